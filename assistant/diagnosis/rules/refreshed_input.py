"""Judges inputs that differ from the program's because an earlier refresh rewrote them in state."""

from assistant.diagnosis.case import Case, Explanation
from assistant.model.comparison import Likeness, compare
from assistant.model.paths import Path, look_up
from assistant.model.values import without_defaults

_UNDECIDED = Explanation(
    "unexplained",
    "a refresh changed this resource after its last deployment, so this may not be your edit",
)


def judge(case: Case, path: Path) -> Explanation | None:
    """Answer `drift` if a refresh rewrote this input, or `unexplained` if it may have."""
    refreshed, stored = case.evidence.refreshed, case.stored
    if not (refreshed and stored and case.key in refreshed.urns):
        return None
    if case.likeness(path) not in (Likeness.DIFFERENT, Likeness.MASKED):
        return None
    entry = refreshed.deployed.by_urn.get(case.key) if refreshed.deployed else None
    if entry is None:
        return _UNDECIDED
    deployed, now = without_defaults(entry.inputs), without_defaults(stored.inputs)
    if case.carried and case.carried.inputs.keys() != stored.inputs.keys():
        # A recipe renamed inputs, so this path may have another name in state. Compare them whole.
        return None if compare(deployed, now) is Likeness.EQUAL else _UNDECIDED
    was = look_up(deployed, path)
    if compare(was, look_up(now, path)) is Likeness.EQUAL:
        return None
    if compare(was, look_up(case.program, path)) is Likeness.DIFFERENT:
        return None  # The program changed too.
    reason = "a refresh stored the cloud's value, and `up` would write the program's over it"
    return Explanation("drift", reason, case.strength)
