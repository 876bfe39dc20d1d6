"""Finds stack outputs that `pulumi up` would change or delete. Other stacks may read them.

A preview shows an output as unknown in two cases: a step will compute it, or it reads a property
that state does not hold. In the second case `up` deletes the output. Events do not say which
resource an output reads, so its old value is traced to the resources that hold it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Final

from assistant.model.comparison import Likeness, compare
from assistant.model.evidence import Evidence
from assistant.model.paths import Path, format_path, leaves
from assistant.model.preview import Preview, Step
from assistant.model.report import Finding, PropertyFinding, Remedy
from assistant.model.state import Resource, digest
from assistant.model.urn import STACK_TYPE, provider_urn
from assistant.model.values import (
    MASK,
    RESERVED,
    UNKNOWN,
    Properties,
    Secret,
    Value,
    has_masked,
    has_secret,
    has_unknown,
    is_masked,
    is_object,
    opened,
    revealed,
)

_SHORTEST_PART: Final = 6
"""A shorter text can occur inside an output by chance."""
_HAZARD: Final = "a stack output may change or be deleted, and other stacks may read it"
_REVIEW: Final = Remedy(
    kind="review", summary="Check who reads these outputs, or export the old values again."
)


class _Fate(Enum):
    """What happens to an output. Each value is the reason that the report gives."""

    CHANGED = "the upgrade or an edit gives it another value"
    EDITED = "the program exports another value"
    LOST = "it reads a property that state does not hold, so `pulumi up` would delete it"
    MAYBE_LOST = (
        "it is unknown, and its old value does not come from a resource that changes. "
        "If it reads a property that state does not hold, `pulumi up` deletes it"
    )
    NOT_COMPARED = "it is secret, and its new value could not be read to compare it"


@dataclass(frozen=True)
class _Change:
    path: Path
    before: Value
    after: Value
    fate: _Fate


def lost_outputs(evidence: Evidence) -> dict[Path, tuple[str, ...]]:
    """The paths of the stack outputs that `pulumi up` would delete, or may delete.

    Each comes with the URNs of the resources with no step that hold its old value, or a part of
    it. There are none where the program computes the value, as with a hash.
    """
    preview = evidence.rehearsal or evidence.preview
    unchanged = [entry for step, entry in _deployed(evidence, preview) if step.quiet]
    return {
        change.path: tuple(e.urn for e in unchanged if _occurs(_properties(e), change.before))
        for change in _changes(evidence)
        if change.fate in (_Fate.LOST, _Fate.MAYBE_LOST)
    }


def output_finding(evidence: Evidence) -> Finding | None:
    """One finding for all the outputs that change. A new output is not a change."""
    changes = list(_changes(evidence))
    root = _root_step(evidence.rehearsal or evidence.preview)
    if not (changes and root):
        return None

    def shown(value: Value, other: Value) -> str | None:
        # A value that is secret on one side is not shown on the other.
        if value is None:
            return None
        return MASK if has_secret(other) and value != UNKNOWN else evidence.redactor.value(value)

    properties = tuple(
        PropertyFinding(
            path=evidence.redactor.text(format_path(change.path)),
            cause="program" if change.fate is _Fate.EDITED else "unexplained",
            evidence="inferred",
            rule="stack-output",
            reason=change.fate.value,
            before=shown(change.before, change.after),
            after=shown(change.after, change.before),
        )
        for change in changes
    )
    causes = tuple(sorted({item.cause for item in properties}))
    hazards = {"output-changed": _HAZARD} if "unexplained" in causes else {}
    return Finding(
        urn=root.urn,
        type=STACK_TYPE,
        op="update",
        causes=causes,
        hazards=tuple(hazards),
        hazard_reasons=hazards,
        remedies=(_REVIEW,) if hazards else (),
        properties=properties,
        cohort=digest([STACK_TYPE, *causes])[:8],
    )


def _root_step(preview: Preview) -> Step | None:
    return next((step for step in preview.steps.values() if step.type == STACK_TYPE), None)


def _changes(evidence: Evidence) -> Iterator[_Change]:
    """Yield each part of the stack's outputs that changes, is lost, or cannot be compared."""
    preview = evidence.rehearsal or evidence.preview
    root = _root_step(preview)
    if not (root and root.old and root.quiet) or preview.stack_outputs is None:
        return
    old = _decrypted(evidence, root.old).outputs
    tracer = None
    for path, before, after in _parts(old, preview.stack_outputs):
        likeness = _likeness(before, after)
        if likeness is Likeness.DIFFERENT:
            tracer = tracer or _Tracer(evidence, preview)
            is_edit = not evidence.upgrading or tracer.follows_an_edit(before, after)
            yield _Change(path, before, after, _Fate.EDITED if is_edit else _Fate.CHANGED)
        elif likeness is Likeness.UNKNOWN:
            tracer = tracer or _Tracer(evidence, preview)
            unknown = (
                old_part
                for _, old_part, new_part in _parts(revealed(before), revealed(after))
                if has_unknown(new_part)
            )
            if fate := next(filter(None, map(tracer.fate_of_unknown, unknown)), None):
                yield _Change(path, before, after, fate)
        elif likeness is Likeness.MASKED and evidence.upgrading and preview.secrets_sought:
            yield _Change(path, before, after, _Fate.NOT_COMPARED)


def _parts(old: Value, new: Value, path: Path = ()) -> Iterator[tuple[Path, Value, Value]]:
    """Each part of the old value, beside the new one. A secret is one part: its keys are secret."""
    if is_object(old) and is_object(new):
        for key in sorted(old):
            yield from _parts(old[key], new.get(key), (*path, key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, item in enumerate(old):
            yield from _parts(item, new[index], (*path, index))
    elif old is not None:
        yield path, old, new


def _likeness(old: Value, new: Value) -> Likeness:
    """Compares strictly: to a stack that reads the output, `"80"` is not `80`, nor `[x]` `x`."""
    if opened(new) == UNKNOWN:
        return Likeness.UNKNOWN
    if new is not None and (is_masked(old) or is_masked(new)):
        return Likeness.MASKED
    if isinstance(old, Secret) or isinstance(new, Secret):
        inside = _parts(opened(old), opened(new))
        return max((_likeness(one, other) for _, one, other in inside), default=Likeness.EQUAL)
    both_numbers = {type(old), type(new)} <= {int, float}
    return compare(old, new) if both_numbers or type(old) is type(new) else Likeness.DIFFERENT


class _Tracer:
    """Traces an output that changes, or turns unknown, to the steps of the preview."""

    def __init__(self, evidence: Evidence, preview: Preview) -> None:
        self._upgrading = evidence.upgrading
        self._has_steps = preview.leaves_unknowns
        deployed = list(_deployed(evidence, preview))
        self._recomputed = _scalars(
            [_recomputed(step, entry) for step, entry in deployed if not step.quiet]
        )
        self._deleted = _scalars([_properties(e) for s, e in deployed if s.op == "delete"])
        self._surviving = _scalars([_properties(e) for s, e in deployed if s.op != "delete"])
        self._edits = [
            (revealed(entry.outputs.get(name)), revealed(value))
            for step, entry in deployed
            for name, value in step.inputs.items()
            if not step.quiet and compare(entry.inputs.get(name), value) is Likeness.DIFFERENT
        ]
        self._kept = _scalars([_computed(entry) for step, entry in deployed if step.quiet])

    def follows_an_edit(self, old: Value, new: Value) -> bool:
        """True if the output takes an input's new value, or goes with a resource that is deleted.

        That step has a finding of its own, which says whether it is the user's.
        """
        old, new = revealed(old), revealed(new)
        if new is not None:
            return (old, new) in self._edits
        gone = _scalars(old)
        return bool(gone) and gone <= self._deleted and not gone & self._surviving

    def fate_of_unknown(self, old: Value) -> _Fate | None:
        """None if a step gives the output a value."""
        if not self._has_steps:
            return _Fate.LOST
        # Only a new release renames properties, so without one the steps account for it.
        if self._upgrading and not all(map(self._comes_from_a_step, _scalars(old))):
            return _Fate.MAYBE_LOST
        return None

    def _comes_from_a_step(self, value: Value) -> bool:
        """True if a step recomputes it or a part of it, and no other resource supplies a part."""
        if value in self._kept:
            return False
        if value in self._recomputed:
            return True
        parts = sorted((part for part in self._recomputed if _is_part(part, value)), key=len)
        for part in reversed(parts):
            value = value.replace(part, " ")
        return bool(parts) and not any(_is_part(part, value) for part in self._kept)


def _deployed(evidence: Evidence, preview: Preview) -> Iterator[tuple[Step, Resource]]:
    """Each step of a resource that a provider manages, with the resource's entry in state."""
    for step in preview.steps.values():
        if step.old and step.old.provider:
            yield step, _decrypted(evidence, step.old)


def _decrypted(evidence: Evidence, shown: Resource) -> Resource:
    """Events mask secrets, and state does not."""
    return evidence.state.by_urn.get(shown.urn, shown) if evidence.state else shown


def _properties(entry: Resource) -> Properties:
    return {key: v for key, v in entry.outputs.items() if key not in RESERVED} | {"id": entry.id}


def _computed(entry: Resource) -> Properties:
    """The outputs that the provider chose. An ID is left out, as state always holds it."""
    return {k: v for k, v in _properties(entry).items() if k != "id" and k not in entry.inputs}


def _recomputed(step: Step, entry: Resource) -> Properties:
    """The stored properties that are unknown in the preview because of this step."""
    planned, stored = step.planned or {}, _properties(entry)
    # A provider that cannot preview gives the inputs back, so all else is unknown.
    previewed = bool(planned.keys() - step.inputs.keys())
    bumped = provider_urn(step.provider) != provider_urn(entry.provider)
    renames = any(has_unknown(value) for key, value in planned.items() if key not in stored)

    def is_unknown(key: str) -> bool:
        if key == "id":
            return step.op != "update"
        if key in planned:
            return has_unknown(planned[key]) or has_masked(planned[key])
        # A new release that leaves a property out of its plan may have dropped the property.
        return renames or not (previewed and bumped)

    return {key: value for key, value in stored.items() if is_unknown(key)}


def _scalars(value: Value) -> set[Value]:
    found = (revealed(item) for _, item in leaves([value]))
    return {item for item in found if isinstance(item, str | int | float)}


def _is_part(part: Value, whole: Value) -> bool:
    texts = isinstance(part, str) and isinstance(whole, str)
    return texts and len(part) >= _SHORTEST_PART and part in whole


def _occurs(properties: Properties, output: Value) -> bool:
    """True if a resource's properties hold this stack output's value, or a part of it."""
    held = _scalars(properties)
    return any(
        value in held or any(_is_part(part, value) for part in held) for value in _scalars(output)
    )
