"""The provider reports a change between values that are the same."""

from assistant.diagnosis.case import NOT_PLANNED, Case, Verdict
from assistant.model.paths import Path
from assistant.model.values import Likeness, compare, without_zeros


def judge(case: Case, path: Path) -> Verdict | None:
    if case.likeness(path) is not Likeness.EQUAL and not (case.probe and case.program is None):
        return None
    if not path or path == ("__meta",):
        if case.probe and len(case.changes) == 1:
            return Verdict("churn", "the new plugin alone plans it, and names nothing", "probed")
        return None
    wanted = case.wanted_value(path)
    # Equal inputs are not enough: the stored output may hold drift, or a default may be new.
    if wanted is NOT_PLANNED or not (case.carried and case.carried.outputs):
        return None
    if compare(without_zeros(case.stored_value(path)), without_zeros(wanted)) is Likeness.EQUAL:
        return Verdict("churn", "the stored and the wanted value are the same", case.strength)
    return None
