"""Changes that follow from another resource's step."""

from assistant.diagnosis.case import Case, Explanation
from assistant.model.comparison import Likeness, compare
from assistant.model.paths import Path, leaves, look_up, may_overlap_any
from assistant.model.values import opened


def unknown_input(case: Case, path: Path) -> Explanation | None:
    """Judge an input whose value is not known until another resource is created or updated."""
    if case.likeness(path) is not Likeness.UNKNOWN:
        return None
    after = case.rehearsed
    if after and after.old and may_overlap_any(path, after.changes):
        settled = compare(look_up(after.old.inputs, path), look_up(after.inputs, path))
        if settled in (Likeness.DIFFERENT, Likeness.MASKED):
            return Explanation(
                "program",
                "its value is known after the repair, and differs from the stored one",
                "probed",
            )
    if roots := tuple(step.urn for step in case.changing_dependencies(path)):
        return Explanation(
            "cascade", "its value is unknown until another step is done", roots=roots
        )
    steps = case.evidence.preview.steps.values()
    if any(not step.quiet and step.urn != case.urn and step.provider for step in steps):
        if case.evidence.state is None:
            return Explanation("cascade", "its value is unknown until another step is done")
        return Explanation("program", "it now comes from a resource that it did not depend on")
    return Explanation("unexplained", "its value is unknown, and no other step says why")


def forced(case: Case, path: Path) -> Explanation | None:
    """Judge a replacement that the engine forces, although the provider reported no difference."""
    if not case.step or case.step.diffed or case.op != "replace" or case.paired:
        return None
    if case.likeness(path) is Likeness.DIFFERENT:
        return None
    if roots := tuple(s.urn for s in case.changing_dependencies(path) if s.op == "replace"):
        return Explanation("cascade", "a resource that it depends on is replaced", roots=roots)
    if case.trial and case.trial.bump.shows(path):
        return None
    return Explanation("unexplained", "the engine forces this replacement, and no input says why")


def edited_input(case: Case, path: Path) -> Explanation | None:
    """Answer `cascade` for an input that takes its value from an edited input of a dependency."""
    likeness = case.likeness(path)
    if likeness not in (Likeness.DIFFERENT, Likeness.MASKED):
        return None
    # The program's value is masked, so look for the dependency's old value in the stored one.
    is_masked = likeness is Likeness.MASKED
    value = opened(look_up(case.deployed if is_masked else case.program, path))
    for step in case.changing_dependencies(path):
        if not step.old:
            continue
        for changed in step.changes:
            old, new = look_up(step.old.inputs, changed), look_up(step.inputs, changed)
            traced = [item for _, item in leaves([old if is_masked else new])]
            if compare(old, new) is Likeness.DIFFERENT and any(_holds(value, x) for x in traced):
                reason = "it takes its value from an edited input of another resource"
                return Explanation("cascade", reason, roots=(step.urn,))
    return None


def _holds(value: object, part: object) -> bool:
    if isinstance(value, str) and isinstance(part, str):
        return bool(part) and part in value
    return part is not None and compare(value, part) is Likeness.EQUAL
