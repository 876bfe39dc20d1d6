"""The children of a component package, such as awsx. The package writes their inputs."""

from collections.abc import Collection, Sequence
from typing import Final

from assistant.diagnosis.case import Case, Explanation
from assistant.model.comparison import Likeness, compare, differences
from assistant.model.components import Components
from assistant.model.paths import Path, format_path, look_up
from assistant.model.preview import Step
from assistant.model.report import Remedy
from assistant.model.state import Resource
from assistant.model.urn import name_of, package_of, short_type

_SETS_AN_INPUT: Final = ("pin", "adopt")
_SETS_AN_OPTION: Final = ("alias", "replace-on-changes", "ignore-changes")


def instead_of_program(case: Case) -> Explanation | None:
    """The cause of a child's change that looks like the user's edit, if its package is bumped.

    None if it is the user's edit all the same.
    """
    if case.component is None:
        return None
    name, package, step = case.component
    if step.urn == case.urn and case.op != "error":
        return None  # The component's own arguments are the user's.
    before = step.old.inputs if step.old else {}
    likeness = _argument_likeness(step)
    if package.new is None:
        if likeness is Likeness.DIFFERENT:
            return None
        return Explanation(
            "unexplained", f"{name} declares this, and the preview does not give its version"
        )
    bump, component = f"{name} goes from {package.old} to {package.new}", name_of(step.urn)
    if likeness is Likeness.EQUAL:
        return Explanation(
            "provider-change", f"{bump}, and the arguments of {component} are unchanged"
        )
    if likeness is not Likeness.DIFFERENT:
        why = "cannot be compared" if before else "are not recorded in state"
        return Explanation("unexplained", f"{bump}, and the arguments of {component} {why}")
    edited = list(differences(before, step.inputs))
    if _only_follows_arguments(case, step, edited):
        return None
    names = ", ".join(f"`{format_path(path)}`" for path in edited)
    return Explanation("unexplained", f"{bump}, and you also changed {names} of {component}")


def dropped_child(case: Case) -> Explanation | None:
    """The cause of a child's delete that may come from a skipped `apply()`.

    With the component's arguments known and unchanged, it is the bump, real or not.
    """
    bump = instead_of_program(case)
    if bump is None or bump.cause != "provider-change":
        return None
    return Explanation(
        bump.cause,
        f"{bump.reason}. The new release drops this resource, or creates it inside `apply()` "
        "of a value that is now unknown",
    )


def _argument_likeness(component: Step) -> Likeness | None:
    """How its arguments compare with the deployed ones. None if state does not record them."""
    before = component.old.inputs if component.old else {}
    return compare(before, component.inputs) if before else None


def _only_follows_arguments(case: Case, component: Step, arguments: Sequence[Path]) -> bool:
    """True if each changed input has the name, old value and new value of an edited argument."""
    before = component.old.inputs if component.old else {}

    def follows(path: Path, argument: Path) -> bool:
        sides = ((case.deployed, before), (case.program, component.inputs))
        return path[-1:] == argument[-1:] and all(
            compare(look_up(child, path), look_up(parent, argument)) is Likeness.EQUAL
            for child, parent in sides
        )

    if case.op not in ("update", "replace") or not case.edits:
        return False
    # A change to a masked secret is not among the edits, so every changed path must be one.
    if not all(case.likeness(path) is Likeness.DIFFERENT for path in case.changes):
        return False
    return all(any(follows(path, argument) for argument in arguments) for path in case.edits)


def remedies_for_a_child(
    case: Case, components: Components, causes: Collection[str], remedies: Sequence[Remedy]
) -> list[Remedy]:
    """The remedies in terms of the component, if a component package declares this resource."""
    owner = _owner(case, components)
    if owner is None:
        return list(remedies)
    name = package_of(owner.type)
    component = f"the {short_type(owner.type)} {name_of(owner.urn)}"
    reworded, more = [], []
    if "unexplained" in causes and case.component:
        _, package, step = case.component
        if package.new and _argument_likeness(step) is not Likeness.EQUAL:
            summary = f"To tell the upgrade from your edits, deploy on {name} {package.old} first."
            more.append(Remedy(kind="review", summary=summary))
    for remedy in remedies:
        how = None
        if remedy.kind in _SETS_AN_INPUT:
            how = (
                f"{name} declares this resource, so use an argument or a transform of {component}."
            )
        elif remedy.kind == "edit-code" and remedy.steps:
            release = case.release or "this release"
            summary = f"{name} declares this resource. Use a release of it that supports {release}."
            remedy = Remedy(kind="change-version", summary=summary)
        elif remedy.kind in (*_SETS_AN_OPTION, "edit-code"):
            how = f"{name} declares this resource, so do that in a transform of {component}."
        reworded.append(
            remedy.model_copy(update={"summary": f"{remedy.summary} {how}"}) if how else remedy
        )
    # The first remedy is the one that keeps the object.
    return [*reworded[:1], *more, *reworded[1:]]


def _owner(case: Case, components: Components) -> Resource | None:
    if case.key in components.owners:
        return components.owners[case.key]
    # A resource that the bump adds is not in state yet.
    step = case.component[2] if case.component else None
    return step.old if step and step.urn != case.urn else None
