"""Finds updates that change the input which is the object's ID."""

from assistant.diagnosis.case import Case
from assistant.model.comparison import Likeness
from assistant.model.paths import Path, format_path, look_up
from assistant.model.state import Resource
from assistant.model.text_preview import Doubt, TextPreview
from assistant.model.values import opened


def naming_inputs(resource: Resource | None) -> list[Path]:
    """The inputs whose value is the resource's ID."""
    if resource is None or not resource.id:
        return []
    return [(name,) for name, value in resource.inputs.items() if opened(value) == resource.id]


def renamed_in_place(case: Case) -> list[Path]:
    """The inputs that held the ID, if the program gives every one of them another value."""
    naming = naming_inputs(case.carried)
    edited = [path for path in naming if case.likeness(path) is Likeness.DIFFERENT]
    # Another input may hold the ID too: a description that happens to repeat the name.
    if len(edited) < len(naming):
        return []
    return [path for path in edited if look_up(case.program, path) is not None]


def missing_replace(case: Case) -> str | None:
    """Warn if an update changes the object's ID in place, where it should be replaced."""
    step = case.rehearsed or case.step
    if step is None or step.op != "update":
        return None
    preview = case.evidence.preview
    if isinstance(preview, TextPreview) and preview.step_doubts.get(case.urn) is Doubt.CUT:
        return None  # The step may be a replacement.
    if paths := [path for path in renamed_in_place(case) if path in step.changes]:
        return (
            f"`{format_path(paths[0])}` is the object's ID and changes in place, "
            "so the new name may never exist"
        )
    for issue in case.known_issues("missing-replace"):
        if any(case.likeness((path,)) is Likeness.DIFFERENT for path in issue.paths):
            return issue.summary
    return None
