"""What a person can do about one drifted resource: revert it, adopt it or ignore it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property, partial
from typing import Final

from assistant.drift.observation import Observation
from assistant.drift.snippets import argument, argument_name, ignore_rule
from assistant.drift.surroundings import Surroundings
from assistant.drift.values import without_blanks
from assistant.model.components import Components
from assistant.model.paths import ABSENT, Path, format_path, look_up, provider_path, update_at
from assistant.model.redaction import Redactor
from assistant.model.report import Finding, Remedy
from assistant.model.schema import Shape
from assistant.model.shell import command_line
from assistant.model.state import Resource, State
from assistant.model.urn import name_of, short_type
from assistant.model.values import MASK, Value, is_object, without_defaults
from assistant.program.source import source_of

_IGNORED_FOR: Final = timedelta(days=30)
_LONGEST_SNIPPET: Final = 8000


@dataclass(frozen=True)
class Actions:
    """Adds the actions, the ID and the line of code to the findings of one stack."""

    state: State
    surroundings: Surroundings
    redactor: Redactor
    project: str
    stack: str
    """The stack's name, as `pulumi --stack` takes it."""
    folder: str
    """The project's folder, seen from where the commands will run. Empty if that is the same."""
    runtime: str
    today: date
    declarations: Mapping[str, str] = field(default_factory=dict)
    """`file:line` by resource name, for a program whose lines state does not record."""

    def added_to(self, finding: Finding, seen: Observation) -> Finding:
        # A refresh would drop from state an object that the plugin only failed to find.
        is_doubtful = finding.op == "delete" and "unexplained" in finding.causes
        remedies = [] if is_doubtful else [self._revert(finding, seen), self._adopt(finding, seen)]
        if _is_only_created_anew(finding, seen):
            remedies = remedies[1:]  # Nothing brings the deleted object back.
        own_id = seen.stored.id
        update = {
            "id": MASK if self.redactor.holds_secret(own_id) else own_id,
            "source": source_of(seen.stored) or self._declaration(seen.stored),
            "first_seen": self.today,
            "remedies": (*remedies, self._ignore(finding)),
            "notes": tuple(self._notes(finding, seen)),
        }
        return finding.model_copy(update=update)

    def _declaration(self, entry: Resource) -> str | None:
        name = name_of(entry.urn)
        is_only = sum(name_of(urn) == name for urn in self.state.by_urn) == 1
        return self.declarations.get(name) if is_only else None

    def _pulumi(self, urn: str, *words: str) -> tuple[str, ...]:
        where = ("--cwd", self.folder) if self.folder else ()
        return (command_line(["pulumi", *words, *where, "--stack", self.stack, "--target", urn]),)

    @cached_property
    def _components(self) -> Components:
        return Components.of(self.state)

    def _declaring_component(self, seen: Observation) -> Resource | None:
        """The component of a package, such as a Helm chart, that declares this resource."""
        parent = self.state.by_urn.get(seen.stored.parent)
        if parent and not parent.fields.get("custom") and seen.parent_is_in_schema:
            return None if source_of(seen.stored) else parent
        return self._components.owners.get(seen.stored.urn)

    def _notes(self, finding: Finding, seen: Observation) -> Iterator[str]:
        if seen.writes and seen.writes.managers:
            # Any client chooses its own name, which must not become markup.
            names = (re.sub(r"[^\w.:/-]", "?", self.redactor.text(n)) for n in seen.writes.managers)
            yield f"The changed fields are now managed by {', '.join(names)}."
        if "*" in finding.urn:
            pattern = re.escape(finding.urn).replace(r"\*\*", ".*").replace(r"\*", "[^:]*")
            if others := sum(bool(re.fullmatch(pattern, urn)) for urn in self.state.by_urn) - 1:
                yield (
                    f"Pulumi takes the `*` in its name for a wildcard, so `--target` also selects "
                    f"{others} other resource(s). Read the preview."
                )

    def _revert(self, finding: Finding, seen: Observation) -> Remedy:
        commands = self._pulumi(finding.urn, "up", "--refresh")
        if finding.op == "delete":
            summary = "Create it again."
            if count := len(self.state.dependents.get(finding.urn, ())):
                summary += f" Then deploy the {count} resource(s) that depend on it."
            return Remedy(kind="revert", summary=summary, commands=commands)
        answer = seen.live_diff
        paths = [path for path in _paths(finding) if not (seen.writes and path == ("id",))]
        # Without the plugin's diff, assume that a deployment puts back only what the program sets.
        kept = [
            path
            for path in paths
            if (seen.would_leave(path) if answer else look_up(seen.stored.inputs, path) is None)
        ]
        # Any command would start with a refresh, which writes these to state and so hides them.
        if kept:
            summary = (
                f"Undo the change to {_listed(kept)} in the cloud. The provider would leave it, "
                "and a refresh would only hide it."
            )
            rest = "" if kept == paths else " The next check then gives the command for the rest."
            return Remedy(kind="revert", summary=summary + rest)
        if answer is None:
            summary = "Deploy it again. That may replace the resource, so read the preview."
        elif answer.op != "replace":
            summary = "Deploy it again."
        elif "drift" in finding.causes:
            summary = "Deploy it again. That replaces the resource: it is deleted and created anew."
        else:
            summary = (
                "Check in the cloud that it was changed. Deploying it with `--refresh` replaces "
                "the resource: it is deleted and created anew."
            )
            commands = ()
        if seen.writes and seen.writes.managers:
            summary += f" {seen.writes.conflict_advice}"
        return Remedy(kind="revert", summary=summary, commands=commands)

    def _adopt(self, finding: Finding, seen: Observation) -> Remedy:
        commands = self._pulumi(finding.urn, "refresh")
        if owner := self._declaring_component(seen):
            summary = (
                f"A {short_type(owner.type)} declares this resource, so make the change through "
                "that component's arguments or a transform. Then refresh."
            )
            return Remedy(kind="adopt", summary=summary, commands=commands)
        if seen.live is None:
            summary = "Remove it from the code, then refresh."
            return Remedy(kind="adopt", summary=summary, commands=commands)
        lines, steps = [], []
        hidden = {provider_path(p.path)[:1] for p in finding.properties if p.after == MASK}
        keys = list(dict.fromkeys(str(path[0]) for path in _paths(finding)))
        for key in keys:
            shape = seen.schema.inputs.child(key) if seen.schema else None
            if shape is None and key not in seen.stored.inputs and (seen.schema or key == "id"):
                continue
            name = f"`{argument_name(key, self.runtime)}`"
            value = _adopted(seen.stored, seen.live, key, _paths(finding))
            line = argument(key, value, shape, self.runtime)
            if types := self.surroundings.attachments.types_in(seen.stored, seen.live, key):
                steps.append(
                    f"Declare and import what is new in {name} as `{short_type(types[0])}`. "
                    "Setting the list here would remove the items of the stack's other resources."
                )
            elif len(keys) > 1 and _is_superseded(seen, key, shape):
                steps.append(f"The refresh alone adopts {name}, which is deprecated.")
            elif value is None:
                steps.append(f"Remove {name} from its arguments.")
            elif (key,) in hidden or self.redactor.holds_secret([key, value, line]):
                steps.append(f"Set {name} to the cloud's value, which is secret and not shown.")
            elif len(line) > _LONGEST_SNIPPET:
                steps.append(f"Set {name} to the cloud's value, which is too long to show.")
            else:
                lines.append(line)
        steps += ["Write this in its arguments."] if lines else []
        summary = " ".join([*steps, "Then refresh." if steps else "Refresh."])
        return Remedy(kind="adopt", summary=summary, snippet="\n".join(lines), commands=commands)

    def _ignore(self, finding: Finding) -> Remedy:
        stack, expires = (
            f"{self.project}/{self.stack.rpartition('/')[2]}",
            self.today + _IGNORED_FOR,
        )
        paths = [item.path for item in finding.properties] or [""]
        return Remedy(
            kind="ignore",
            summary="Add this to `assistant.toml`, with your reason and date.",
            snippet="\n\n".join(ignore_rule(stack, finding.urn, path, expires) for path in paths),
        )


def _paths(finding: Finding) -> list[Path]:
    return [path for item in finding.properties if (path := provider_path(item.path))]


def _is_only_created_anew(finding: Finding, seen: Observation) -> bool:
    return seen.writes is not None and _paths(finding) == [("id",)]


def _is_superseded(seen: Observation, key: str, shape: Shape | None) -> bool:
    """True for a deprecated argument that need not be written. It may clash with its successor."""
    is_deprecated = shape is not None and "deprecationMessage" in shape.spec
    return is_deprecated and seen.would_leave((key,)) and key not in seen.stored.inputs


def _listed(paths: Sequence[Path]) -> str:
    """The top-level names of these paths. A key inside a map is left out: it could be markup."""
    return ", ".join(dict.fromkeys(f"`{format_path(path[:1])}`" for path in paths))


def _adopted(stored: Resource, live: Resource, key: str, paths: Sequence[Path]) -> Value:
    """The value to write for an argument: the deployed one, with live values where it drifted."""
    whole = look_up(live.outputs, (key,))
    whole = look_up(live.inputs, (key,)) if key not in {*stored.outputs, *live.outputs} else whole
    value = without_defaults(stored.inputs).get(key)
    for path in (path[1:] for path in paths if path[0] == key):
        # The cloud may order a list otherwise than the program does.
        if not path or not is_object(value) or not all(isinstance(part, str) for part in path):
            return without_blanks(whole)
        new = without_blanks(look_up(whole, path))
        try:
            value = update_at(value, path, partial(_given, new))
        except ValueError:
            return without_blanks(whole)
    return value


def _given(new: Value, old: Value) -> Value:
    return ABSENT if new is None else new
