"""One resource's share of the evidence, as the rules read it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final

from assistant.model.evidence import Evidence, Target, Trial
from assistant.model.paths import Path, look_up, parse_path, touches
from assistant.model.preview import Changes, Failure, Step
from assistant.model.recipe import KnownIssue, Recipe
from assistant.model.release import Release, version_in_default_name
from assistant.model.report import EvidenceKind
from assistant.model.state import Resource
from assistant.model.urn import Urn, package_of, provider_urn
from assistant.model.values import (
    RESERVED,
    Likeness,
    Properties,
    Value,
    compare,
    without_defaults,
)

NOT_PLANNED: Final = object()
"""The preview did not say what value a property would get."""


@dataclass(frozen=True)
class Verdict:
    cause: str
    reason: str
    evidence: EvidenceKind = "inferred"
    roots: tuple[str, ...] = ()


@dataclass(frozen=True)
class Case:
    evidence: Evidence
    urn: str
    """The program's URN."""
    stored: Resource | None
    step: Step | None
    """For a renamed resource, its create."""
    failure: Failure | None = None

    @cached_property
    def key(self) -> str:
        """The URN by which the evidence knows this resource."""
        return self.stored.urn if self.stored else self.urn

    @property
    def type(self) -> str:
        return Urn.parse(self.urn).type

    @cached_property
    def target(self) -> Target | None:
        return self.evidence.targets.get(self.key)

    @cached_property
    def trial(self) -> Trial | None:
        return self.evidence.trials.get(self.key)

    @cached_property
    def probe(self) -> Trial | None:
        """The experiments, if they can be relied on."""
        return self.trial if self.trial and not self.trial.void else None

    @property
    def strength(self) -> EvidenceKind:
        return "probed" if self.probe else "inferred"

    @property
    def paired(self) -> bool:
        return self.key in self.evidence.pairing.renamed or self.key in self.evidence.pairing.moved

    @cached_property
    def rehearsed(self) -> Step | None:
        """The step on repaired state."""
        rehearsal = self.evidence.rehearsal
        after = self.evidence.repaired.get(self.key, self.key)
        return rehearsal.step_for(after) if rehearsal else None

    @cached_property
    def op(self) -> str:
        if self.failure:
            return "error"
        if self.paired:
            return "replace"
        if self.step:
            return self.step.op
        if self.trial and not self.trial.void and self.trial.bump.op != "same":
            return self.trial.bump.op
        if self.trial and self.trial.void:
            return "error" if self.trial.bump.error is not None else "update"
        return self.rehearsed.op if self.rehearsed else "same"

    @cached_property
    def changes(self) -> Changes:
        """All that the preview shows or would show, and all that is left after the repair."""
        changes: dict[Path, bool] = {}
        if self.step and not self.paired:
            changes |= self.step.changes if self.step.op in ("update", "replace") else {}
        elif self.trial and not self.paired:
            changes |= self.trial.bump.changes
        if self.rehearsed and self.rehearsed.op in ("update", "replace"):
            later = self.rehearsed.changes
        elif self.rehearsed or not (self.paired or self.op == "error"):
            later = {}
        else:
            later = {**(self.trial.outcome.changes if self.trial else {}), **self._edited_inputs()}
        for path, replaces in later.items():
            if path in changes or not touches(path, changes):
                changes[path] = changes.get(path, False) or replaces
        if changes.keys() <= {()} and changes:
            return self._edited_inputs(changes[()]) or changes
        return changes

    def _edited_inputs(self, replaces: bool = False) -> dict[Path, bool]:
        names = (self.deployed.keys() | (self.program or {}).keys()) - RESERVED
        differing = (Likeness.DIFFERENT, Likeness.UNKNOWN)
        return {(name,): replaces for name in names if self.likeness((name,)) in differing}

    @cached_property
    def culprits(self) -> tuple[Path, ...]:
        edits = self.trial.candidate.edits if self.trial and self.trial.candidate else ()
        # The delta goes with any other edit, so it is at fault only by itself.
        own = [edit for edit in edits if edit.source != "delta"] or edits
        return tuple(dict.fromkeys(parse_path(edit.path) for edit in own))

    @cached_property
    def carried(self) -> Resource | None:
        """The stored resource, under the new release's names."""
        return (
            self.trial.carried if self.trial else self.evidence.carried.get(self.key, self.stored)
        )

    @cached_property
    def deployed(self) -> Properties:
        """What an unchanged program sends."""
        if self.probe:
            return dict(without_defaults(self.probe.bump.checked or self.probe.deployed))
        return dict(without_defaults(self.carried.inputs)) if self.carried else {}

    @cached_property
    def program_step(self) -> Step | None:
        return next((step for step in (self.step, self.rehearsed) if step and step.new), None)

    @cached_property
    def program(self) -> Properties | None:
        """What the program sends, with secrets masked. None if no preview reached it."""
        return dict(without_defaults(self.program_step.inputs)) if self.program_step else None

    def likeness(self, path: Path) -> Likeness | None:
        """How the program's input compares with the deployed one."""
        if self.program is None:
            return None
        return compare(look_up(self.deployed, path), look_up(self.program, path))

    def stored_value(self, path: Path) -> Value:
        return look_up(self.carried.outputs, path) if self.carried else None

    def is_unrecorded(self, path: Path) -> bool:
        """Whether neither state nor the program has a value here."""
        sides = (self.deployed, self.program, self.carried.outputs if self.carried else None)
        return bool(path) and all(look_up(side, path) is None for side in sides)

    def wanted_value(self, path: Path) -> Value:
        """What the new plugin would make the value, or NOT_PLANNED."""
        checked = self.trial.bump.checked if self.trial else None
        given = look_up(self.program_step.inputs if self.program_step else checked, path)
        if given is not None:
            return given
        steps = (self.rehearsed, None if self.paired else self.step)
        planned = next((step.planned for step in steps if step and step.planned), None)
        return NOT_PLANNED if planned is None else look_up(planned, path)

    def changing_dependencies(self, path: Path) -> Iterator[Step]:
        """Steps of the resources that this input was last computed from."""
        for urn in self.stored.dependencies(path[0] if path else None) if self.stored else ():
            step = self.evidence.preview.step_for(urn)
            if step and not step.quiet:
                yield replace(step, urn=self.evidence.program_urns.get(urn, step.urn))

    @cached_property
    def release(self) -> Release | None:
        """The release that the program uses, as far as even a bare event tells."""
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
    def recipes(self) -> tuple[Recipe, ...]:
        if self.trial:
            return self.trial.recipes
        if not (self.stored and self.target and self.bumped):
            return ()
        old, new = self.target.old, self.target.new
        return tuple(r for r in self.evidence.recipes if r.applies(self.stored, old, new))

    def known_issues(self, symptom: str) -> Iterator[KnownIssue]:
        for issue in self.evidence.known_issues:
            if issue.symptom == symptom and self.release and issue.covers(self.type, self.release):
                paths = [parse_path(path) for path in issue.paths]
                if not paths or any(touches(path, self.changes) for path in paths):
                    yield issue
