"""Reads one resource once, and asks its plugin what it would do about the live values."""

from dataclasses import dataclass, field, replace

from assistant.drift.field_managers import with_edits_only
from assistant.drift.observation import Observation
from assistant.drift.values import with_more_items
from assistant.model.evidence import Answer
from assistant.model.paths import Path, generalised, look_up, update_at
from assistant.model.recipe import Recipes
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.secrecy import with_secrets_marked
from assistant.model.state import Resource
from assistant.model.urn import Urn
from assistant.model.values import (
    DELTA,
    META,
    Properties,
    Value,
    opened,
    revealed,
    without_defaults,
)
from assistant.repairs.questions import Plugin, baseline_of, read_live


@dataclass(frozen=True)
class FailedRead:
    """A resource that could not be read."""

    why: str = field(repr=False)
    """With no `advice`, this is the provider's own error, which may quote secrets."""
    advice: str = ""
    lasting: bool = False
    """True if another attempt would fail in the same way."""


@dataclass(frozen=True)
class Reader:
    """Reads the resources of one configured provider."""

    plugin: Plugin
    release: Release
    package: PackageSchema
    recipes: Recipes
    stack_managers: frozenset[str] = frozenset()
    """The field managers of the stack's own resources."""
    _noticed: dict[tuple[str, Path], bool] = field(default_factory=dict)

    def observe(self, entry: Resource) -> Observation | FailedRead:
        stored_diff = baseline_of(self.plugin, entry)
        if stored_diff.unanswered:
            return FailedRead(stored_diff.error or "", lasting=True)
        # A plugin that misreads state asks for the wrong object, and answers "gone".
        if stored_diff.op in ("error", "replace"):
            return FailedRead(
                f"{self.release} fails on its stored state, or would replace it",
                "If another version wrote the state, name that one with --from.",
                lasting=True,
            )
        schema = self.package.resource(entry.type)
        reading = read_live(self.plugin, entry, schema)
        if reading.error is not None:
            return FailedRead(reading.error)
        stored = with_secrets_marked(entry, schema)
        parent_type = Urn.parse(entry.urn).types[-2:-1]
        seen = Observation(
            stored, stored_diff, parent_is_in_schema=any(map(self.package.resource, parent_type))
        )
        if reading.outputs is None:
            known = (r for r in self.recipes.matching(entry, None, self.release) if r.even_if_quiet)
            return replace(seen, misread=next((r.reason for r in known), ""))
        live = replace(entry, outputs=reading.outputs, inputs=reading.inputs or stored.inputs)
        deployed = stored_diff.checked or without_defaults(entry.inputs)
        answer = self.plugin.diff(live, deployed)
        # Some plugins diff inputs alone, so their diff sees the cloud only if the read gave inputs.
        usable = answer.error is None and (reading.inputs is not None or META in reading.outputs)
        found = live.with_fields(id=reading.id)
        seen = replace(seen, live=found, live_diff=answer if usable else None, schema=schema)
        seen = with_edits_only(seen, self.stack_managers)
        if seen.writes:
            return seen
        noticed = (
            path
            for path in seen.possible_respellings()
            if self._notices(stored, live, deployed, path)
        )
        recomputed = [
            path
            for path in seen.outputs_in_diff()
            if self._diff_with_one_live_value(stored, live, deployed, path) == stored_diff
        ]
        recomputed += [
            path
            for path in seen.unset_inputs_in_diff()
            if self._leaves_it_alone(stored, live, deployed, answer, path)
        ]
        return replace(seen, noticed=frozenset(noticed), recomputed=frozenset(recomputed))

    def _diff_with_one_live_value(
        self, stored: Resource, live: Resource, deployed: Properties, path: Path
    ) -> Answer | None:
        try:
            outputs = update_at(stored.outputs, path, lambda _: look_up(live.outputs, path))
        except ValueError:
            return None
        return self.plugin.diff(replace(stored, outputs=outputs), deployed)

    def _leaves_it_alone(
        self, stored: Resource, live: Resource, deployed: Properties, answer: Answer, path: Path
    ) -> bool:
        """True if the diff is empty once every other property that it lists is as stored."""
        others = {other[0] for other in answer.changes if other} - {path[0]}
        if not others:
            return False
        # The bridge's raw state delta describes the live values, and would override these.
        outputs = {k: v for k, v in live.outputs.items() if k not in others and k != DELTA}
        outputs |= {key: value for key, value in stored.outputs.items() if key in others}
        return self.plugin.diff(replace(live, outputs=outputs), deployed).op == "same"

    def _notices(self, stored: Resource, live: Resource, deployed: Properties, path: Path) -> bool:
        """True if the plugin notices changes to this property. If not, its diff proves nothing."""
        before, after = look_up(stored.outputs, path), look_up(live.outputs, path)
        # A plugin may notice that a deployed item is gone, and yet be blind to added ones.
        if (longer := with_more_items(before, after)) is not None:
            return self._diff_with(longer, stored, live, deployed, path).shows(path)
        key = (live.type, generalised(path))
        if not self._noticed.get(key):
            other = _third_value(before, after)
            self._noticed[key] = self._diff_with(other, stored, live, deployed, path).shows(path)
        return self._noticed[key]

    def _diff_with(
        self, other: Value, stored: Resource, live: Resource, deployed: Properties, path: Path
    ) -> Answer:
        """The plugin's diff if the cloud had this other value at the path."""
        try:
            varied = replace(live, outputs=update_at(live.outputs, path, lambda _: other))
            if revealed(look_up(live.inputs, path)) != revealed(look_up(stored.inputs, path)):
                varied = replace(varied, inputs=update_at(live.inputs, path, lambda _: other))
        except ValueError:
            return Answer()
        return self.plugin.diff(varied, deployed)


def _third_value(before: Value, after: Value) -> Value:
    """A value of the same type that is neither of these. Text is valid JSON, in case it must be."""
    before, after = opened(before), opened(after)
    if isinstance(before, bool):
        return after
    if isinstance(before, int | float):
        return max(before, after if isinstance(after, int | float) else 0) + 1
    return '{"another":1}' if isinstance(before, str) else type(before)()
