"""Hazards that come from an input being the object's ID."""

from assistant.diagnosis.case import Case
from assistant.model.comparison import Likeness, compare
from assistant.model.paths import Path, format_path, look_up
from assistant.model.state import Resource
from assistant.model.values import opened


def naming_inputs(resource: Resource | None) -> list[Path]:
    if resource is None or not resource.id:
        return []
    return [(name,) for name, value in resource.inputs.items() if opened(value) == resource.id]


def renamed_in_place(case: Case) -> list[Path]:
    naming = naming_inputs(case.carried)
    edited = [path for path in naming if case.likeness(path) is Likeness.DIFFERENT]
    # Another input may hold the ID too: a description that happens to repeat the name.
    if len(edited) < len(naming):
        return []
    return [path for path in edited if look_up(case.program, path) is not None]


def missing_replace(case: Case) -> str | None:
    step = case.rehearsed or case.step
    if step is None or step.op != "update":
        return None
    if paths := [path for path in renamed_in_place(case) if path in step.changes]:
        return (
            f"`{format_path(paths[0])}` is the object's ID and changes in place, "
            "so the new name may never exist"
        )
    for issue in case.known_issues("missing-replace"):
        if any(case.likeness((path,)) is Likeness.DIFFERENT for path in issue.paths):
            return issue.summary
    return None


def same_object(case: Case) -> str | None:
    if case.stored is None or case.step is None:
        return None
    if case.op == "replace" and not case.step.delete_first:
        naming, creates = naming_inputs(case.carried), [case.step]
    elif case.op == "delete":
        naming, creates = (
            naming_inputs(case.stored),
            case.evidence.preview.creates.get(case.type, []),
        )
    else:
        return None
    for step in creates if naming else ():
        if all(compare(case.stored.id, look_up(step.inputs, p)) is Likeness.EQUAL for p in naming):
            return (
                f"the new resource has the same `{format_path(naming[0])}`, which is the ID: "
                "its create may fail, or the delete after it remove the live object"
            )
    return None
