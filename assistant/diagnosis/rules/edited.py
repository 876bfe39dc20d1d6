"""The user's own edits."""

from assistant.diagnosis.case import Case, Verdict
from assistant.model.paths import Path
from assistant.model.values import Likeness


def judge(case: Case, path: Path) -> Verdict | None:
    if case.likeness(path) is Likeness.DIFFERENT:
        return Verdict(
            "program", "the program's value differs from the stored input", case.strength
        )
    return None


def side_effect(case: Case, path: Path) -> Verdict | None:
    """Providers list computed properties beside an edit. One that replaces is never waved on."""
    probe = case.probe
    if not probe or probe.outcome.error is not None or probe.outcome.shows(path):
        return None
    edits = (Likeness.DIFFERENT, Likeness.MASKED, Likeness.UNKNOWN)
    others = [case.likeness(other) for other in case.changes if other != path]
    if not case.changes.get(path) and any(likeness in edits for likeness in others):
        cause = "cascade" if Likeness.UNKNOWN in others else "program"
        return Verdict(cause, "it shows only beside another changed input", "probed")
    reason = "the plugin is quiet for the deployed inputs; an option or provider config may differ"
    return Verdict("unexplained", reason, "probed")
