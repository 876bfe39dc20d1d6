"""Answers `churn` where the provider reports a change between values that are the same."""

from assistant.diagnosis.case import NOT_PLANNED, Case, Explanation
from assistant.model.comparison import Likeness, compare, same_but_for_zeros
from assistant.model.paths import Path, look_up
from assistant.model.values import META, opened


def judge(case: Case, path: Path) -> Explanation | None:
    if case.likeness(path) is not Likeness.EQUAL and not (case.probe and case.program is None):
        return None
    if not path or path == (META,):
        if case.probe and len(case.changes) == 1 and case.op == "update":
            return Explanation(
                "churn",
                "only the new release plans this update, and it names no property",
                "probed",
            )
        return None
    stored, wanted = case.present_value(path), case.wanted_value(path)
    if case.live and case.live.answer.shows(path) and isinstance(opened(wanted), dict | list):
        wanted = case.planned_value(path)  # The inputs lack the defaults inside a block.
    # Equal inputs are not enough: the stored output may hold drift, or a default may be new.
    if wanted is NOT_PLANNED or not (case.carried and case.carried.outputs):
        return None
    if case.checked_input(path) is None and case.stored:
        # An output can force a step by itself, as a certificate's expiry does. The planned value
        # is then the one after the step, so only a new spelling of it shows a false change.
        as_stored = look_up(case.stored.outputs, path)
        if case.op == "replace" or compare(as_stored, wanted) is Likeness.EQUAL:
            return None
    if same_but_for_zeros(stored, wanted):
        return Explanation("churn", "the old and the new value are the same", case.strength)
    return None
