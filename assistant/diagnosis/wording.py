"""The words in which a report says why a repair is not offered, or failed its preview."""

from assistant.model.objections import Breach, Ground, Objection, Violation
from assistant.model.urn import name_of

_GROUNDS = {
    Ground.NO_CANDIDATE: "{subject}",
    Ground.LEFT_OUT: "you left it out",
    Ground.TARGET_MOVED: "the provider's {subject} changed, so it may target another place",
    Ground.PROVIDER_REPLACED: "the provider {provider} is itself replaced, "
    "and a repair could hide that",
    Ground.PROVIDER_UNANSWERED: "the new plugin did not say whether it replaces the provider "
    "{provider}, which a repair could hide",
    Ground.OTHER_PROVIDER: "it also moves from the provider {provider} to another; "
    "make that move separately",
    Ground.AWAITS_DELETE: "an older copy of it still waits to be deleted",
    Ground.NAME_TAKEN: "state already holds a resource of the new type with this name",
    Ground.HELD_BACK: "the provider {provider} changes version for all its resources at once, "
    "and a refresh could then drop {name}, which is not repaired",
    Ground.FAULTED: "on a repaired copy of the stack, {violation}",
    Ground.STILL_FAILS: "the preview fails on it even when it is repaired",
    Ground.HARMS_ANOTHER: "on a repaired copy of the stack, {name} goes wrong: {violation}",
    Ground.REHEARSAL_INCOMPLETE: "the rehearsal did not complete ({subject})",
    Ground.UNSETTLED: "each preview of a repaired copy led to a different repair",
}


def objection_text(objection: Objection) -> str:
    violation = objection.violation
    return _GROUNDS[objection.ground].format(
        subject=objection.subject,
        provider=name_of(objection.provider),
        name=name_of(violation.urn if violation else objection.subject),
        violation=violation_text(violation) if violation else "",
    )


def violation_text(violation: Violation) -> str:
    if violation.breach is Breach.HIDDEN_CHANGE:
        return f"the real change to `{violation.path}` no longer shows"
    if violation.breach is Breach.UNPREDICTED_CHANGE:
        return f"it shows a change to `{violation.path}` that was not predicted"
    expected = "no step" if violation.expected_op == "same" else f"`{violation.expected_op}`"
    return f"its step is now `{violation.op}`, where {expected} was expected"
