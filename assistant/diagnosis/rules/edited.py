"""The user's own edits."""

from assistant.diagnosis.case import Case, Verdict
from assistant.model.paths import Path
from assistant.model.values import Likeness


def judge(case: Case, path: Path) -> Verdict | None:
    if case.likeness(path) is Likeness.DIFFERENT:
        return Verdict(
            "program", "the program's value differs from the stored input", case.strength
        )
    # Adding or removing an item shifts the others, and brings the new item's defaults with it.
    index = next((n for n, part in enumerate(path) if isinstance(part, int)), None)
    if index and case.likeness(path[:index]) is Likeness.DIFFERENT:
        return Verdict("program", "the program changes the list that holds it", case.strength)
    return None


def side_effect(case: Case, path: Path) -> Verdict | None:
    """Providers list computed properties beside an edit."""
    probe = case.probe
    if not probe or probe.outcome.error is not None or probe.outcome.shows(path):
        return None
    edits = (Likeness.DIFFERENT, Likeness.MASKED, Likeness.UNKNOWN)
    # A property that replaces is harmless only where an edited one replaces as well.
    forcing = case.changes.get(path, False)
    others = [case.likeness(p) for p, flag in case.changes.items() if p != path and flag >= forcing]
    if any(likeness in edits for likeness in others):
        cause = "cascade" if Likeness.UNKNOWN in others else "program"
        return Verdict(cause, "it shows only beside another changed input", "probed")
    reason = "the plugin is quiet for the deployed inputs; an option or provider config may differ"
    return Verdict("unexplained", reason, "probed")
