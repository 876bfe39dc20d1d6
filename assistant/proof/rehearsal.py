"""What a rehearsal that did not pass means: which repairs go, or that the copy is at fault."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from assistant.model.objections import Breach, Ground, Objection
from assistant.model.preview import Preview
from assistant.proof.expectations import is_judged
from assistant.proof.verdict import PreviewVerdict


@dataclass(frozen=True)
class CopyFaults:
    """How the copy previews unlike the stack, both unrepaired. Empty where that is unknown."""

    fails: bool = False
    differing: frozenset[str] = frozenset()


def copy_faults(real: Preview, control: Preview) -> CopyFaults:
    if control.failures and not real.failures:
        return CopyFaults(fails=True)
    differing = set()
    for step in filter(is_judged, (*control.steps.values(), *real.steps.values())):
        one, other = real.steps.get(step.urn), control.steps.get(step.urn)
        # A preview that fails stops at no fixed place.
        if (one and other) or not real.failures:
            if not (one and other) or (one.op, one.changes) != (other.op, other.changes):
                differing.add(step.old.urn if step.old else step.urn)
    return CopyFaults(differing=frozenset(differing))


def hides_a_change(verdict: PreviewVerdict) -> bool:
    """True if an expected change disappeared."""
    return any(violation.breach is Breach.HIDDEN_CHANGE for violation in verdict.violations)


def exclusions(
    verdict: PreviewVerdict,
    copy: CopyFaults,
    repairs: Collection[str],
    urns_after: Mapping[str, str],
    error: str,
) -> dict[str, Objection]:
    """The repairs to drop: those at fault, or all where the fault lies elsewhere.

    Empty where the copy accounts for all that went wrong. `error` is the rehearsal's first.
    """
    stored = {after: urn for urn, after in urns_after.items()}
    standing = {
        urn: violation
        for violation in verdict.violations
        if (urn := stored.get(violation.urn, violation.urn)) not in copy.differing
        or violation.breach is Breach.HIDDEN_CHANGE
    }
    at_fault = {
        u: Objection(Ground.FAULTED, violation=v) for u, v in standing.items() if u in repairs
    }
    if at_fault:
        return at_fault
    if standing:
        first = next(iter(standing.values()))
        return dict.fromkeys(repairs, Objection(Ground.HARMS_ANOTHER, violation=first))
    if verdict.complete or copy.fails:
        return {}
    return dict.fromkeys(repairs, Objection(Ground.REHEARSAL_INCOMPLETE, error))
