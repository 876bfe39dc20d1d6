"""The user's own edits."""

from assistant.diagnosis.case import NOT_PLANNED, Case, Explanation
from assistant.diagnosis.rules import authorship
from assistant.model.comparison import Likeness, compare, differences
from assistant.model.paths import Path, look_up, surely_overlaps_any
from assistant.model.values import is_blank


def judge(case: Case, path: Path) -> Explanation | None:
    """Answer `program` if the input differs from the deployed one."""
    if case.likeness(path) is Likeness.DIFFERENT:
        reason = "the program's value differs from the stored input"
        return Explanation("program", reason, case.strength)
    # Adding or removing an item shifts the others, and brings the new item's defaults with it.
    if case.is_shifted(path):
        return Explanation("program", "the program changes the list that holds it", case.strength)
    return None


def provider_config(case: Case, path: Path) -> Explanation | None:
    """Answer `program` for an update that an edit to the provider's config causes."""
    if (
        case.probe
        and surely_overlaps_any(path, case.probe.from_config)
        and not case.changes.get(path)
    ):
        return Explanation("program", "it follows from an edit to the provider's config", "probed")
    return None


def beside_edit(case: Case, path: Path) -> Explanation | None:
    """Answer `unexplained` if the user edited part of a property, and the upgrade changes another.

    A provider may name only the whole property, so the edit would otherwise hide the upgrade's
    part.
    """
    if (
        not case.bumped
        or not path
        or any(len(e) <= len(path) for e in case.edits if surely_overlaps_any(e, [path]))
    ):
        return None
    if probe := case.probe:
        also = probe.outcome.surely_shows(path) and not probe.baseline.surely_shows(path)
    else:
        stored, wanted = case.stored_value(path), case.wanted_value(path)
        parts = () if wanted is NOT_PLANNED or stored is None else differences(stored, wanted, path)
        also = any(
            _is_new_default(case, part)
            for part in parts
            if not surely_overlaps_any(part, case.edits)
        )
    reason = "the new release changes another part of it too"
    return Explanation("unexplained", reason, case.strength) if also else None


def _is_new_default(case: Case, path: Path) -> bool:
    wanted = case.wanted_value(path)
    known = wanted is not NOT_PLANNED and not is_blank(wanted)
    differs = known and compare(case.stored_value(path), wanted) is Likeness.DIFFERENT
    return differs and look_up(case.program, path) is None


def side_effect(case: Case, path: Path) -> Explanation | None:
    """Judge a path that changes in the preview, but not when the plugin gets the deployed inputs.

    Beside an edit, providers also list the properties that they will compute again.
    """
    probe = case.probe
    if not probe or probe.outcome.error is not None or probe.outcome.shows(path):
        return None
    # A property that replaces is harmless only where an edited one replaces as well.
    forcing = case.changes.get(path, False)
    others = [
        case.likeness(other)
        for other, replaces in case.changes.items()
        if other != path and replaces >= forcing and not authorship.judge(case, other)
    ]
    if any(likeness not in (None, Likeness.EQUAL) for likeness in others):
        cause = "cascade" if Likeness.UNKNOWN in others else "program"
        return Explanation(cause, "it shows only because another input changes", "probed")
    reason = "the deployed inputs do not cause this; a resource option or provider config may"
    return Explanation("unexplained", reason, "probed")
