"""Collects what is known about one resource, in the form in which the rules ask for it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final

from assistant.model.comparison import Likeness, compare, differences, is_rearranged
from assistant.model.evidence import ComponentPackage, Evidence, LiveObject, Target, Trial
from assistant.model.failures import Failure
from assistant.model.paths import Path, look_up, may_overlap_any, parse_path, surely_overlaps_any
from assistant.model.preview import Changes, Step
from assistant.model.recipe import KnownIssue, Recipe
from assistant.model.release import Release, version_in_default_name
from assistant.model.report import EvidenceKind
from assistant.model.state import Resource
from assistant.model.urn import Urn, package_of, provider_urn
from assistant.model.values import RESERVED, Properties, Value, opened, without_defaults

NOT_PLANNED: Final = object()
"""Stands for a property's new value where the preview does not give it."""


@dataclass(frozen=True)
class Explanation:
    """A rule's answer: the cause of one change, and the reason that the report prints."""

    cause: str
    reason: str
    evidence: EvidenceKind = "inferred"
    roots: tuple[str, ...] = ()
    """For a cascade: the URNs of the resources whose steps cause this one."""


@dataclass(frozen=True)
class Case:
    """One resource under diagnosis: its stored entry, its step, and the plugins' answers."""

    evidence: Evidence
    urn: str
    """The program's URN."""
    stored: Resource | None
    step: Step | None
    """Its step in the preview. For a resource whose type is renamed, the create."""
    failure: Failure | None = None
    false_steps: bool = False
    """For a delete: True if the upgrade causes other steps, whose outputs are then unknown.

    The preview skips an `apply()` on such an output, so this delete may not be real.
    """
    distrusted: bool = False
    """True if its step may not list every edit, so that the inputs must be compared as well."""

    @cached_property
    def key(self) -> str:
        """Its URN in state, which is its key in the evidence.

        For a new resource, the program's URN.
        """
        return self.stored.urn if self.stored else self.urn

    @property
    def type(self) -> str:
        return Urn.parse(self.urn).type

    @cached_property
    def target(self) -> Target | None:
        return self.evidence.mapping.targets.get(self.key)

    @cached_property
    def trial(self) -> Trial | None:
        """What the old and the new plugin said about it, if they were asked."""
        return self.evidence.trials.get(self.key)

    @cached_property
    def probe(self) -> Trial | None:
        """The trial, but only if its answers can be relied on."""
        return self.trial if self.trial and not self.trial.void else None

    @property
    def strength(self) -> EvidenceKind:
        """The kind of evidence at hand: `probed` only with reliable answers from plugins."""
        return "probed" if self.probe else "inferred"

    @property
    def paired(self) -> bool:
        """True if the preview's delete of it is matched with a create under another URN."""
        return (
            self.key in self.evidence.mapping.pairing.renamed
            or self.key in self.evidence.mapping.pairing.moved
        )

    @cached_property
    def rehearsed(self) -> Step | None:
        """Its step in the rehearsal, which is the preview of a repaired copy of the stack."""
        rehearsal = self.evidence.rehearsal
        after = self.evidence.repaired.get(self.key, self.key)
        return rehearsal.step_for(after) if rehearsal else None

    @property
    def refresh(self) -> Step | None:
        """The refresh step that found it changed or gone."""
        refreshes = self.evidence.preview.refreshes
        return refreshes.get(self.key) or refreshes.get(self.urn)

    @cached_property
    def op(self) -> str:
        """The step to report. If the preview did not reach it, the plugins or the rehearsal say."""
        if self.failure:
            return "error"
        if self.paired:
            return "replace"
        if self.step:
            return self.step.op
        if self.rehearsed and self.rehearsed.op == "delete":
            return "delete"
        if self.trial and not self.trial.void and self.trial.bump.op != "same":
            return self.trial.bump.op
        if self.trial and self.trial.void:
            return "error" if self.trial.bump.error is not None else "update"
        return self.rehearsed.op if self.rehearsed else "same"

    @cached_property
    def changes(self) -> Changes:
        """Each changed path, before or after the repair, with whether it forces a replacement."""
        changes: dict[Path, bool] = {}
        if self.step and not self.paired:
            changes |= self.step.changes if self.step.op in ("update", "replace") else {}
        elif self.trial and not self.paired and self.op != "delete":
            changes |= self.trial.bump.changes
        later: Changes = {}
        if self.stored and self.stored.is_provider:
            pass  # A provider's step already lists just the edits to its config.
        elif self.rehearsed:
            later = {} if self.rehearsed.quiet else self.rehearsed.changes
        elif self.paired or self.op == "error":
            later = {**(self.trial.outcome.changes if self.trial else {}), **self._edited_inputs()}
        elif self.distrusted:
            later = self._edited_inputs()
        for path, replaces in later.items():
            if path in changes or not surely_overlaps_any(path, changes):
                changes[path] = changes.get(path, False) or replaces
        if changes.keys() <= {()} and changes:
            return self._edited_inputs(changes[()]) or changes
        return changes

    def _edited_inputs(self, replaces: bool = False) -> dict[Path, bool]:
        """Return the top-level inputs that differ from the deployed ones, or are unknown."""
        names = sorted((self.deployed.keys() | (self.program or {}).keys()) - RESERVED)
        differing = (Likeness.DIFFERENT, Likeness.UNKNOWN)
        return {(name,): replaces for name in names if self.likeness((name,)) in differing}

    @cached_property
    def culprits(self) -> tuple[Path, ...]:
        """The stored paths that the repair edits, which are what causes the false change."""
        edits = self.trial.candidate.edits if self.trial and self.trial.candidate else ()
        # Any edit of the outputs also drops the bridge's delta, so it counts only if it is alone.
        own = [edit for edit in edits if edit.source != "delta"] or edits
        paths = dict.fromkeys(parse_path(edit.path) for edit in own)
        return tuple(path for path in paths if not (self.live and path in self.live.recorded))

    @cached_property
    def carried(self) -> Resource | None:
        """The stored resource, under the new release's names."""
        return (
            self.trial.carried if self.trial else self.evidence.carried.get(self.key, self.stored)
        )

    @cached_property
    def deployed(self) -> Properties:
        """The inputs that the program would send if nobody had edited it."""
        if self.probe:
            return self.probe.sent
        return dict(without_defaults(self.carried.inputs)) if self.carried else {}

    @cached_property
    def program_step(self) -> Step | None:
        """The step that shows the program's inputs, from the preview or else from the rehearsal."""
        return next((step for step in (self.step, self.rehearsed) if step and step.new), None)

    @cached_property
    def program(self) -> Properties | None:
        """What the program sends, with secrets masked. None if no preview reached it."""
        return dict(without_defaults(self.program_step.inputs)) if self.program_step else None

    def likeness(self, path: Path) -> Likeness | None:
        """How the program's input compares with the deployed one."""
        if self.program is None:
            return None
        if (known := self._likenesses.get(path)) is None:
            deployed, program = look_up(self.deployed, path), look_up(self.program, path)
            known = compare(deployed, program, typed=self._keeps_its_type(path))
            self._likenesses[path] = known
        return known

    def _keeps_its_type(self, path: Path) -> bool:
        """True if no release changed this input's type, so that `"80"` to `80` is an edit."""
        if self.bumped:
            if not (self.probe and self.probe.schema):
                return False
            converted = (parse_path(e.path) for e in self.probe.carrying if e.op == "convert")
            return bool(path) and not may_overlap_any(path, converted)
        same_release = self.target is not None or bool(self.step and self.step.provider)
        return same_release and not self.evidence.upgrading

    @cached_property
    def _likenesses(self) -> dict[Path, Likeness]:
        """A cache for `likeness`, which nearly every rule calls."""
        return {}

    def with_distrust(self) -> "Case":
        """Return a case that counts edited inputs as changes, or this one if that adds none."""
        named = self.step.changes if self.step and self.op in ("update", "replace") else {}
        if named and () not in named and self._edited_inputs().keys() <= named.keys():
            return self
        return replace(self, distrusted=True)

    @cached_property
    def edits(self) -> tuple[Path, ...]:
        """The smallest paths at which the program's inputs differ from the deployed ones."""
        if self.program is None:
            return ()
        found = differences(self.deployed, self.program, typed=True)
        return tuple(path for path in found if self.likeness(path) is Likeness.DIFFERENT)

    def is_shifted(self, path: Path) -> bool:
        """True if the path indexes a list that the program reordered, grew or shortened."""
        for end, index in enumerate(path):
            if isinstance(index, int) and self.likeness(path[:end]) is Likeness.DIFFERENT:
                before, after = (
                    opened(look_up(s, path[:end])) for s in (self.deployed, self.program)
                )
                if not (isinstance(before, list) and isinstance(after, list)):
                    return before is None or after is None
                stored = opened(self.stored_value(path[:end]))
                if is_rearranged(before, after) or _is_reordered(before, stored):
                    return True
        return False

    @cached_property
    def live(self) -> LiveObject | None:
        """The resource as the cloud has it, if it was read."""
        return self.trial.live if self.trial else None

    @cached_property
    def step_remains(self) -> bool:
        """True if `pulumi up` would write to this resource, even after the repair."""
        if self.rehearsed:
            return not self.rehearsed.quiet
        if self.key in self.evidence.repaired and self.trial and self.trial.candidate:
            return bool(self.trial.candidate.answer.changes or self.edits)
        return self.op in ("update", "replace", "error")

    @cached_property
    def drifted(self) -> tuple[Path, ...]:
        """The paths of drift to report.

        Without `--live`, only if `up` will write to the resource.
        """
        counts = self.live and (self.evidence.reads_everything or self.step_remains)
        return self.live.drifted if self.live and counts else ()

    def present_value(self, path: Path) -> Value:
        """The value in the cloud if it was read, and otherwise the one in state."""
        return look_up(self.live.outputs, path) if self.live else self.stored_value(path)

    def planned_value(self, path: Path) -> Value:
        """What `up` would write, with the provider's own defaults, or NOT_PLANNED."""
        steps = (self.rehearsed, None if self.paired else self.step)
        planned = next((step.planned for step in steps if step and step.planned), None)
        return NOT_PLANNED if planned is None else look_up(planned, path)

    def can_pin(self, path: Path) -> bool:
        """Whether the program could keep the stored value by setting it."""
        if self.trial:
            return not surely_overlaps_any(path, self.trial.unsettable)
        return look_up(self.program, path) is None

    def stored_value(self, path: Path) -> Value:
        """Return the stored output at this path, which is in the new release's names."""
        return look_up(self.carried.outputs, path) if self.carried else None

    def is_unrecorded(self, path: Path) -> bool:
        """Whether neither state nor the program has a value here."""
        sides = (self.deployed, self.program, self.carried.outputs if self.carried else None)
        return bool(path) and all(look_up(side, path) is None for side in sides)

    def checked_input(self, path: Path) -> Value:
        """Return the input after the new plugin's `Check`, which fills in defaults."""
        checked = self.trial.bump.checked if self.trial else None
        return look_up(self.program_step.inputs if self.program_step else checked, path)

    def wanted_value(self, path: Path) -> Value:
        """What the new plugin would make the value, or NOT_PLANNED."""
        given = self.checked_input(path)
        return self.planned_value(path) if given is None else given

    def changing_dependencies(self, path: Path) -> Iterator[Step]:
        """Yield the steps of the changing resources that this input depended on."""
        for urn in self.stored.dependencies(path[0] if path else None) if self.stored else ():
            step = self.evidence.preview.step_for(urn)
            if step and not step.quiet:
                yield replace(step, urn=self.evidence.mapping.program_urns.get(urn, step.urn))

    @cached_property
    def release(self) -> Release | None:
        """The provider release that the program uses for it, or None if nothing tells."""
        if self.target:
            return self.target.new
        urn = provider_urn(self.step.provider) if self.step else ""
        provider = self.evidence.preview.steps.get(urn)
        if provider and provider.new:
            return provider.new.release
        version = version_in_default_name(urn)
        return Release(package_of(self.type), version) if version else None

    @cached_property
    def bumped(self) -> bool:
        """True if the version of its provider changes."""
        if self.target:
            return self.target.bumped
        if not (self.step and self.stored):
            return False
        before, after = provider_urn(self.stored.provider), provider_urn(self.step.provider)
        provider = self.evidence.preview.steps.get(after)
        if provider and provider.old and provider.new:
            return provider.old.release != provider.new.release
        return bool(before and after) and before != after

    @cached_property
    def component(self) -> tuple[str, ComponentPackage, Step] | None:
        """The outermost component that holds or is this resource, if its package may be upgraded.

        It is given as the package's name, its versions, and the component's step.
        """
        packages, preview = self.evidence.mapping.component_packages, self.evidence.preview
        found, step = None, self.step or self.rehearsed or preview.steps.get(self.urn)
        entry = (step and step.new) or self.stored
        urn, seen = self.urn, set()
        while packages and urn and urn not in seen:
            seen.add(urn)
            step = preview.steps.get(urn) or preview.step_for(urn)
            entry = (step.new or step.old) if step else entry if urn == self.urn else None
            package = package_of(entry.type) if entry and not entry.fields.get("custom") else ""
            if package in packages and step and step.old and step.new:
                found = package, packages[package], step
            urn = entry.parent if entry else ""
        return found

    @cached_property
    def recipes(self) -> tuple[Recipe, ...]:
        """The recipes that apply to it in this upgrade."""
        if self.trial:
            return self.trial.recipes
        if not (self.stored and self.target):
            return ()
        return self.evidence.recipes.matching(self.stored, self.target.old, self.target.new)

    def known_issues(self, symptom: str) -> Iterator[KnownIssue]:
        """Yield the known issues of its release with this symptom on a property that changes."""
        issues = self.evidence.recipes.issues_of(self.type, self.release) if self.release else ()
        for issue in issues:
            if issue.symptom == symptom:
                paths = [parse_path(path) for path in issue.paths]
                if not paths or any(may_overlap_any(path, self.changes) for path in paths):
                    yield issue


def _is_reordered(inputs: list[Value], outputs: Value) -> bool:
    """True if the outputs list these items in another order than the inputs, as for a set."""

    def fits(item: Value, output: Value) -> bool:
        return all(look_up(item, path) is None for path in differences(item, output))

    return isinstance(outputs, list) and any(
        not fits(item, output) and any(fits(item, other) for other in outputs)
        for item, output in zip(inputs, outputs, strict=False)
    )
