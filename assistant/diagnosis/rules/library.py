"""Judges the children of a component from a library, which runs in the program without a plugin.

State does not record such a library's version. So a child's change is the user's only if the
component's own inputs changed.
"""

from assistant.diagnosis.case import Case, Explanation
from assistant.model.comparison import Likeness, compare
from assistant.model.preview import Step
from assistant.model.state import Resource
from assistant.model.urn import STACK_TYPE, short_type


def instead_of_program(case: Case) -> Explanation | None:
    """Return the cause to use instead of `program`, if a library upgrade may explain it."""
    component = _library_component(case)
    if component is None or component.old is None:
        return None
    name, before = short_type(component.type), component.old.inputs
    if not before:
        reason = f"the library component {name} makes this, and does not record its own inputs"
        return Explanation(
            "unexplained", f"{reason}. A new version of the library may be the cause"
        )
    if compare(before, component.inputs) in (Likeness.DIFFERENT, Likeness.UNKNOWN):
        return None
    reason = f"the library component {name} makes this, and its own inputs show no change"
    return Explanation("unexplained", f"{reason}. A new version of the library may be the cause")


def _library_component(case: Case) -> Step | None:
    """The step of the outermost component above this resource that a library's code builds."""
    state, preview = case.evidence.state, case.evidence.preview
    entry = case.stored or (case.step.new if case.step else None)
    if state is None or entry is None:
        return None
    # State has no source position for a new resource, so use that of a deployed sibling.
    if case.stored is None:
        siblings = [other for other in state.resources if other.parent == entry.parent]
        entry = next((other for other in siblings if other.declared_in_a_library), entry)
    found, seen = None, set()
    while entry and entry.declared_in_a_library and entry.urn not in seen:
        seen.add(entry.urn)
        entry = state.by_urn.get(entry.parent)
        if entry and _is_component(entry):
            step = preview.step_for(entry.urn)
            found = step if step and step.new else None
    return found


def _is_component(entry: Resource) -> bool:
    return not entry.fields.get("custom") and entry.type != STACK_TYPE
