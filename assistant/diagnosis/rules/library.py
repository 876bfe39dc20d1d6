"""Judges the children of a component from a library, which runs in the program without a plugin.

State does not record such a library's version. So a child's change is the user's only if the
component's own inputs changed.
"""

from itertools import pairwise
from typing import Final

from assistant.diagnosis.case import Case, Explanation
from assistant.model.comparison import Likeness, compare
from assistant.model.preview import Step
from assistant.model.state import Resource
from assistant.model.urn import short_type

_OUTSIDE: Final = "project:///../"


def instead_of_program(case: Case) -> Explanation | None:
    """Return the cause to use instead of `program`, if a library upgrade may explain it."""
    component = _library_component(case)
    if component is None or component.old is None:
        return None
    before = component.old.inputs
    if before and compare(before, component.inputs) in (Likeness.DIFFERENT, Likeness.UNKNOWN):
        return None
    inputs = "its own inputs show no change" if before else "it does not record its own inputs"
    return Explanation(
        "unexplained",
        f"the library component {short_type(component.type)} makes this, and {inputs}. "
        "A new version of the library may be the cause",
    )


def _library_component(case: Case) -> Step | None:
    """The step of the outermost component above this resource that a library's code builds."""
    state, preview = case.evidence.state, case.evidence.preview
    entry = case.stored or (case.step.new if case.step else None)
    if state is None or entry is None:
        return None
    # A new resource has no position in state yet, so its deployed siblings speak for it.
    if case.stored is None and entry.parent:
        siblings = (other for other in state.resources if other.parent == entry.parent)
        entry = next((other for other in siblings if other.declared_in_a_library), entry)
    components = list(state.components_above(entry))
    if not components or entry.urn in case.evidence.components.owners:
        return None  # State has the version of a component that a plugin serves.
    outermost, found = components[-1], None
    for child, parent in pairwise([entry, *components]):
        if not _is_in_a_library(child, outermost):
            break
        found = preview.step_for(parent.urn)
    return found if found and found.new else None


def _is_in_a_library(entry: Resource, outermost: Resource) -> bool:
    """True if an installed package, or code outside the program's own folder, declares it.

    An inline program lies outside its project's folder. Its folder is where it declares the
    outermost component.
    """
    file, program = (str(one.fields.get("sourcePosition", "")) for one in (entry, outermost))
    folder = program.rpartition("/")[0] + "/"
    is_beside = program.startswith(_OUTSIDE) and file.startswith(folder)
    return entry.declared_in_a_package or (file.startswith(_OUTSIDE) and not is_beside)
