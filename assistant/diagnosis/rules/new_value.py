"""The program is unchanged, but the new release would really write another value."""

from assistant.diagnosis.case import NOT_PLANNED, Case, Explanation
from assistant.model.comparison import Likeness, compare
from assistant.model.paths import Path, look_up


def judge(case: Case, path: Path) -> Explanation | None:
    """Answer `provider-change` if the new release wants another value for an unedited input."""
    wanted = case.wanted_value(path)
    if not case.bumped or not path:
        return None
    if wanted is NOT_PLANNED:
        if case.probe and case.is_unrecorded(path):
            return Explanation(
                "unexplained", "the new plugin wants a value that state lacks", "probed"
            )
        return None
    if compare(case.present_value(path), wanted) is not Likeness.DIFFERENT:
        return None
    if case.probe:
        reason = f"{case.probe.new} would write this value. {case.probe.old} left it alone"
        return Explanation("provider-change", reason, "probed")
    # The old plugin was not asked, so this could be drift. Blame the upgrade only if the value is a
    # default, which the program does not set.
    if wanted is not None and look_up(case.program, path) is None:
        return Explanation(
            "provider-change", "the new release has a default that state does not hold"
        )
    return None
