"""The children of a component package, whose inputs the package writes and not the user."""

from assistant.diagnosis.case import Case, Verdict
from assistant.model.comparison import Likeness, compare


def instead_of_program(case: Case) -> Verdict | None:
    """The cause of what would be `program`, where the package may have a new version."""
    if case.component is None:
        return None
    name, package, step = case.component
    if step.urn == case.urn and case.op != "error":
        return None  # Its own inputs are the user's.
    before = step.old.inputs if step.old else {}
    likeness = compare(before, step.inputs) if before else None
    if package.new is None:
        if likeness is Likeness.DIFFERENT:
            return None
        return Verdict(
            "unexplained", f"{name} makes this, and the preview does not give its version"
        )
    bump = f"{name} goes from {package.old} to {package.new}"
    if likeness is Likeness.EQUAL:
        return Verdict("provider-change", f"{bump}, and its component's inputs are unchanged")
    return Verdict("unexplained", f"{bump}, and its component's inputs may have changed too")
