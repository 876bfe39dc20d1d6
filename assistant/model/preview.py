"""What a preview planned, one logical step per resource."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from assistant.model.failures import Failure
from assistant.model.paths import Path, may_overlap, provider_path
from assistant.model.state import Resource, State
from assistant.model.urn import STACK_TYPE, is_default_provider, name_of
from assistant.model.values import Properties

Changes: TypeAlias = Mapping[Path, bool]
"""Changed paths, each with whether it forces a replacement. `()` is a change with no name."""


def changes_of(detailed: Mapping[str, bool], diffs: Iterable[str], keys: Iterable[str]) -> Changes:
    """Merge the three ways in which a provider names what changed."""
    changes = {provider_path(path): replaces for path, replaces in detailed.items()}
    for name in diffs:
        if name not in detailed and not any(
            may_overlap(provider_path(name), path) for path in changes
        ):
            changes[provider_path(name)] = False
    for name in keys:
        inside = [path for path in changes if may_overlap(provider_path(name), path)]
        if not any(changes[path] for path in inside):
            changes.update(dict.fromkeys(inside or [provider_path(name)], True))
    return changes


@dataclass(frozen=True, slots=True)
class Step:
    """What a preview plans for one resource. The parts of a replacement are one step."""

    op: str
    urn: str
    type: str
    old: Resource | None = None
    new: Resource | None = None
    provider: str = ""
    changes: Changes = field(default_factory=dict)
    diffed: bool = True
    """False where the engine forced the step and the provider named no difference."""
    detailed: bool = False
    """Whether the provider named each changed path, rather than top-level properties alone."""
    delete_first: bool = False
    planned: Properties | None = field(default=None, repr=False)
    """The outputs that the provider expects after the step."""

    @property
    def quiet(self) -> bool:
        """True if the step changes nothing."""
        return self.op in ("same", "read")

    @property
    def inputs(self) -> Properties:
        return self.new.inputs if self.new else {}


@dataclass(frozen=True, slots=True)
class BrokenPolicy:
    """A mandatory policy that the program violates. The preview fails, but is still complete."""

    urn: str
    pack: str
    policy: str
    message: str = field(repr=False)
    """The policy's own message, which may quote secrets."""


@dataclass(frozen=True)
class Preview:
    """One preview: its steps, its errors, and whatever it lacks."""

    steps: Mapping[str, Step] = field(default_factory=dict)
    """Each resource's step, by the URN that the program uses."""
    failures: tuple[Failure, ...] = ()
    protected: frozenset[str] = frozenset()
    """Protected resources that would be deleted. The preview fails, but is still complete."""
    policies: tuple[BrokenPolicy, ...] = ()
    gaps: tuple[str, ...] = ()
    """Why the events themselves are incomplete."""
    refreshes: Mapping[str, Step] = field(default_factory=dict)
    """Refresh steps that found the cloud different from state."""
    config: Properties | None = field(default=None, repr=False)
    """The stack's config, as text. None where the record does not say."""
    stack_outputs: Properties | None = field(default=None, repr=False)
    """What the program exports. None unless it ran to its end."""
    caveats: tuple[str, ...] = ()
    """Warnings about what this form of saved preview cannot show."""
    unlisted_quiet: int = 0
    """How many unchanged resources have no step, as `pulumi preview --json` only counts them."""
    left_out: frozenset[str] = frozenset()
    """Resources that the preview was told to exclude."""
    migrated: frozenset[str] = frozenset()
    """Resources whose state, with their descendants', a state migration of the program rewrote."""
    secrets_sought: bool = False
    """True if this tool ran the preview, and so tried to read the secrets that events mask."""

    @cached_property
    def by_stored_urn(self) -> Mapping[str, Step]:
        """Steps by the URN in state, which differs under an alias."""
        return {step.old.urn: step for step in self.steps.values() if step.old}

    @cached_property
    def creates(self) -> Mapping[str, list[Step]]:
        """The steps that create a resource, by the resource's type."""
        found: dict[str, list[Step]] = {}
        for step in self.steps.values():
            if step.op == "create":
                found.setdefault(step.type, []).append(step)
        return found

    @cached_property
    def leaves_unknowns(self) -> bool:
        """Whether some output may be unknown, so that the program skips an `apply()` of it."""
        return any(step.new and step.provider and not step.quiet for step in self.steps.values())

    def step_for(self, stored_urn: str) -> Step | None:
        """Return the step of the resource that has this URN in state."""
        return self.by_stored_urn.get(stored_urn) or self.steps.get(stored_urn)

    def unreached(self, state: State | None) -> list[str]:
        """Resources in state for which the preview has no step."""
        missing = [
            urn
            for urn, entry in (state.by_urn if state else {}).items()
            if not self.step_for(urn)
            and urn not in self.left_out
            and not is_default_provider(urn)
            and entry.type != STACK_TYPE
            and not entry.fields.get("viewOf")
        ]
        if state and self.migrated and not (self.failures or self.gaps):
            # A migration renames or merges entries. The engine requires a successor for each,
            # and plans the step for the successor.
            missing = [urn for urn in missing if not self._is_migrated(urn, state)]
        return [] if len(missing) <= self.unlisted_quiet and not self.failures else missing

    def _is_migrated(self, stored_urn: str, state: State) -> bool:
        entry = state.by_urn.get(stored_urn)
        for _ in state.resources:  # A damaged state can have a cycle of parents.
            if entry is None:
                break
            step = self.step_for(entry.urn)
            if (step.urn if step else entry.urn) in self.migrated:
                return True
            if step is None and any(_is_alias(entry, self.steps.get(u)) for u in self.migrated):
                return True
            entry = state.by_urn.get(entry.parent)
        return False

    def complete(self, state: State | None) -> bool:
        """True if the preview ran to its end, and has a step for all that state holds."""
        return not (self.failures or self.gaps or self.unreached(state))


def _is_alias(entry: Resource, step: Step | None) -> bool:
    """True if the step may be this entry under a new type or name. Events omit aliases."""
    if step is None or step.old is None or step.old.parent != entry.parent:
        return False
    return step.type == entry.type or name_of(step.urn) == name_of(entry.urn)
