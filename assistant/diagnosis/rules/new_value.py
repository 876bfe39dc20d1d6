"""The program is unchanged, but the new release would really write another value."""

from assistant.diagnosis.case import NOT_PLANNED, Case, Verdict
from assistant.model.comparison import Likeness, compare
from assistant.model.paths import Path, look_up


def judge(case: Case, path: Path) -> Verdict | None:
    wanted = case.wanted_value(path)
    if not case.bumped or not path:
        return None
    if wanted is NOT_PLANNED:
        if case.probe and case.is_unrecorded(path):
            return Verdict("unexplained", "the new plugin wants a value that state lacks", "probed")
        return None
    if compare(case.present_value(path), wanted) is not Likeness.DIFFERENT:
        return None
    if case.probe:
        reason = f"{case.probe.new} would write this value. {case.probe.old} left it alone"
        return Verdict("provider-change", reason, "probed")
    # Without the old plugin, only a default tells the upgrade's doing from drift.
    if wanted is not None and look_up(case.program, path) is None:
        return Verdict("provider-change", "the new release has a default that state does not hold")
    return None
