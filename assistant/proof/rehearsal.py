"""Decides what to do after a failed rehearsal: drop some repairs, or blame the copy."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from assistant.model.objections import Breach, Ground, Objection
from assistant.model.preview import Preview
from assistant.proof.expectations import is_judged
from assistant.proof.preview_check import PreviewCheck


@dataclass(frozen=True)
class CopyFaults:
    """How the copy's preview differs from the real stack's when neither is repaired.

    The repair is not to blame for these differences. It is empty if they were not compared.
    """

    fails: bool = False
    differing: frozenset[str] = frozenset()


def copy_faults(real: Preview, control: Preview) -> CopyFaults:
    """Compare the real stack's preview with `control`, the preview of an unrepaired copy."""
    if control.failures and not real.failures:
        return CopyFaults(fails=True)
    differing = set()
    for step in filter(is_judged, (*control.steps.values(), *real.steps.values())):
        one, other = real.steps.get(step.urn), control.steps.get(step.urn)
        # A failing preview stops at no fixed place, so a step that one side lacks then means
        # nothing.
        if (one and other) or not real.failures:
            if not (one and other) or (one.op, one.changes) != (other.op, other.changes):
                differing.add(step.old.urn if step.old else step.urn)
    return CopyFaults(differing=frozenset(differing))


def hides_a_change(checked: PreviewCheck) -> bool:
    """True if an expected change disappeared."""
    return any(violation.breach is Breach.HIDDEN_CHANGE for violation in checked.violations)


def exclusions(
    checked: PreviewCheck,
    copy: CopyFaults,
    repairs: Collection[str],
    urns_after: Mapping[str, str],
    error: str,
) -> dict[str, Objection]:
    """Return the repairs to drop, each with its objection.

    These are the repairs of the resources that went wrong, or all of them if another resource did.
    There are none if the unrepaired copy goes wrong in the same way. `error` is the rehearsal's
    first error.
    """
    stored = {after: urn for urn, after in urns_after.items()}
    standing = {
        urn: violation
        for violation in checked.violations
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
    if checked.complete or copy.fails:
        return {}
    return dict.fromkeys(repairs, Objection(Ground.REHEARSAL_INCOMPLETE, error))
