"""Differences that were there before the upgrade."""

from assistant.diagnosis.case import Case, Explanation
from assistant.model.comparison import Likeness
from assistant.model.paths import Path


def judge(case: Case, path: Path) -> Explanation | None:
    """Answer `pre-existing` if the old plugin plans the change too, or the last update failed."""
    if case.probe and case.probe.baseline.surely_shows(path):
        reason = f"{case.probe.old} wants this change too, so it is older than the upgrade"
        if not case.probe.bumped:
            reason = f"{case.probe.old} wants this change although the program is unchanged"
        return Explanation("pre-existing", reason, "probed")
    if case.stored and case.stored.init_errors and case.likeness(path) is not Likeness.MASKED:
        return Explanation("pre-existing", "the last update of this resource failed part-way")
    return None


def unfinished(case: Case) -> Explanation | None:
    """Answer `pre-existing` for a step that finishes what an interrupted update began."""
    old = case.step.old if case.step else None
    if old and case.op == "delete" and old.pending_delete:
        return Explanation("pre-existing", "an earlier update could not finish this delete")
    if case.stored and case.stored.fields.get("pendingReplacement"):
        return Explanation(
            "pre-existing", "an earlier update deleted it and did not create it again"
        )
    return None
