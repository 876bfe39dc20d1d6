"""Judges the differences that a refresh found, in a saved preview that ran with `--refresh`."""

from assistant.diagnosis.case import Case, Explanation
from assistant.model.comparison import Likeness
from assistant.model.paths import Path, look_up, surely_overlaps_any


def whole_object(case: Case) -> Explanation | None:
    """Answer `drift` if the refresh found the object gone, or changed with no property named."""
    refresh = case.refresh
    if refresh is None or refresh.changes.keys() - {()}:
        return None
    what = "did not find the object" if refresh.op == "delete" else "found the object changed"
    return Explanation("drift", f"the refresh {what}")


def computed_value(case: Case, path: Path) -> Explanation | None:
    """Answer `unexplained` if the refresh turns a computed value into an input."""
    refresh = case.refresh
    if not (refresh and refresh.old and refresh.new and surely_overlaps_any(path, refresh.changes)):
        return None
    unset = all(look_up(side, path) is None for side in (refresh.old.inputs, case.program))
    copied = None not in (look_up(refresh.old.outputs, path), look_up(refresh.new.inputs, path))
    if unset and copied:
        reason = "the refresh copies into the inputs a value that the program never set"
        return Explanation("unexplained", reason)
    return None


def changed_value(case: Case, path: Path) -> Explanation | None:
    """Answer `drift` if the refresh found another value, and the program does not edit it."""
    if case.refresh and surely_overlaps_any(path, case.refresh.changes):
        if case.likeness(path) is not Likeness.DIFFERENT:
            return Explanation("drift", "the refresh found another value in the cloud")
    return None
