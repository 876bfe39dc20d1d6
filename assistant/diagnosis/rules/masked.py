"""Judges a change to a secret input. Events mask secrets, so two different ones look equal."""

from assistant.diagnosis.case import Case, Explanation
from assistant.model.comparison import Likeness
from assistant.model.paths import Path, surely_overlaps_any


def judge(case: Case, path: Path) -> Explanation | None:
    """Answer `program` if the plugin sees no change with the stored secret, else `unexplained`."""
    if case.likeness(path) is not Likeness.MASKED:
        return None
    probe = case.probe
    if probe:
        on_repaired = case.rehearsed is not None and surely_overlaps_any(
            path, case.rehearsed.changes
        )
        answer = probe.outcome if on_repaired and case.key in case.evidence.repaired else probe.bump
        if answer.error is None and not answer.shows(path):
            reason = "the provider sees no change with the stored secret, so yours differs"
            return Explanation("program", reason, "probed")
    return Explanation("unexplained", "the value is a masked secret, which may have changed")
