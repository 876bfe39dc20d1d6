"""Rules that use what was read from the cloud, or explain that the read was not possible."""

from assistant.diagnosis.case import NOT_PLANNED, Case, Explanation
from assistant.model.comparison import Likeness, compare, same_but_for_zeros
from assistant.model.evidence import Unread
from assistant.model.loose_comparison import really_differ
from assistant.model.paths import Path, format_path, look_up, surely_overlaps_any


def drift(case: Case, path: Path) -> Explanation | None:
    """Answer `drift` if the cloud differs from state, and the program does not edit this value."""
    if case.live is None or case.likeness(path) is Likeness.DIFFERENT:
        return None
    if not surely_overlaps_any(path, case.drifted):
        return None
    risk = ", and this step may overwrite it" if case.step_remains else ""
    return Explanation("drift", f"the cloud has another value than state{risk}", "probed")


def moved_value(case: Case, path: Path) -> Explanation | None:
    """Answer `drift` if a recipe moved a stored value that the cloud turns out not to have.

    The old release may have stored it without ever sending it.
    """
    if case.live and surely_overlaps_any(path, case.live.corrected):
        if case.likeness(path) is not Likeness.DIFFERENT:
            return Explanation(
                "drift", "the cloud does not have the value that was deployed", "probed"
            )
    return None


def value(case: Case, path: Path) -> Explanation | None:
    """Judge a change that the new release wants: churn if the cloud has it, and else real."""
    probe, live = case.probe, case.live
    if not (probe and live and path and probe.bumped and probe.outcome.shows(path)):
        return None
    if not live.answer.shows(path):
        return Explanation("churn", f"the cloud already has what {probe.new} wants", "probed")
    present, wanted = case.present_value(path), case.wanted_value(path)
    if wanted is NOT_PLANNED or same_but_for_zeros(present, wanted):
        return None
    if compare(present, wanted) is not Likeness.DIFFERENT:
        return None
    reason = f"{probe.new} would write this value. {probe.old} left it alone"
    return Explanation("provider-change", reason, "probed")


def unread(case: Case, path: Path) -> Explanation | None:
    """Answer `unexplained` if only the cloud could tell, and it was not read."""
    probe = case.probe
    if probe and probe.read_problem and probe.bumped and probe.outcome.shows(path):
        return Explanation("unexplained", probe.read_problem.message)
    return None


def missing_object(case: Case) -> Explanation | None:
    """Answer `unexplained` for an update or replacement of an object that the cloud lacks."""
    problem = case.trial.read_problem if case.trial else None
    if problem and problem.kind is Unread.NOT_FOUND and case.op in ("update", "replace"):
        if case.step_remains:
            return Explanation("unexplained", f"{problem.message}, so this step may fail", "probed")
    return None


def edited_in_both(case: Case) -> Explanation | None:
    """Answer `drift` if the program edits a value that was also changed in the cloud.

    Some providers read a deleted object as an empty one, and their update then creates it again.
    """
    for path in case.drifted:
        present = case.present_value(path)
        if case.likeness(path) is Likeness.DIFFERENT:
            if really_differ(present, look_up(case.program, path)):
                shown = case.evidence.redactor.value(present)
                reason = f"the cloud has {shown} for `{format_path(path)}`, not what was deployed"
                return Explanation("drift", f"{reason}. Your edit would overwrite that", "probed")
    return None


def unrecorded_settings(case: Case) -> Explanation | None:
    """Answer `churn` for an update that could reset settings which state lacks."""
    step = case.rehearsed or case.step
    if not (case.live and case.live.recorded and step and step.op == "update"):
        return None
    names = ", ".join(f"`{format_path(path)}`" for path in case.live.recorded)
    reason = f"this update could reset {names}, which the cloud has and state lacks"
    return Explanation("churn", reason, "probed")
