"""Judges a replacement that a new release plans for a field that state has never held."""

from assistant.diagnosis.case import NOT_PLANNED, Case, Explanation
from assistant.model.paths import Path


def judge(case: Case, path: Path) -> Explanation | None:
    """Answer `unexplained`: the cloud most likely has the value already, but it was not read."""
    if case.probe or not case.bumped or case.op != "replace" or not case.is_unrecorded(path):
        return None
    if case.wanted_value(path) in (None, NOT_PLANNED):
        return None
    return Explanation(
        "unexplained", "state lacks this new field; the cloud may have the value already"
    )
