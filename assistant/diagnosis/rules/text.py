"""Rules for a preview that was parsed from text. They answer `unexplained` where it omits much.

Text shows less than events do, so these rules run first, before the others can blame the program.
"""

from typing import Final

from assistant.diagnosis.case import Case, Explanation
from assistant.model.comparison import Likeness, compare
from assistant.model.paths import Path, look_up
from assistant.model.preview import Step
from assistant.model.text_preview import Doubt, TextPreview
from assistant.model.urn import Urn, name_of, short_type

_REASONS: Final = {
    Doubt.NO_VALUES: "the table shows neither values nor provider versions",
    Doubt.SHORTENED: "the text does not show this value as it is stored",
    Doubt.NO_STATE: "text does not say whether your program or the provider wrote these values",
    Doubt.ONLY_AN_OUTPUT: "state holds this value, but your program never set it",
    Doubt.OTHER_STATE: "the state file does not match what the text shows as stored",
    Doubt.MAYBE_COMPUTED: "the text compares outputs, so the provider may compute this value",
    Doubt.UNMARKED: "the text does not mark everything that the provider reports as changed",
    Doubt.CUT: "some of this resource's lines are missing from the text, or unreadable",
    Doubt.MAYBE_REFRESH: "the text does not say whether a refresh found this in the cloud",
    Doubt.STACK_OUTPUT: "a stack output changes, and text does not say whether an upgrade does it",
}


def whole_step(case: Case) -> Explanation | None:
    """Answer `unexplained` if the text leaves the cause of the step as a whole open."""
    preview, step = case.evidence.preview, case.step
    if not isinstance(preview, TextPreview) or step is None:
        return None
    if doubt := preview.step_doubts.get(case.urn):
        return Explanation("unexplained", _REASONS[doubt])
    if case.op not in ("update", "replace"):
        return _inside_a_parent(case) or _maybe_moved(case, step)
    looks_own = not any(
        judge(case, path) or case.likeness(path) is Likeness.EQUAL for path in case.changes
    )
    if looks_own and _may_be_upgraded(case, step):
        reason = "an upgrade may add changes between empty values, which text leaves out"
        return Explanation("unexplained", reason)
    return None


def judge(case: Case, path: Path) -> Explanation | None:
    """Answer `unexplained` if the text leaves the cause of this property's change open."""
    preview, step = case.evidence.preview, case.step
    if not isinstance(preview, TextPreview) or step is None:
        return None
    doubt, likeness = preview.doubts.get(case.urn, {}).get(path), case.likeness(path)
    if doubt is Doubt.NO_STATE and not step.type.startswith("pulumi:"):
        if likeness in (Likeness.EQUAL, Likeness.MASKED) or _is_set_by_the_program(
            case, step, path
        ):
            return None
    if doubt:
        return Explanation("unexplained", _REASONS[doubt])
    if likeness is not Likeness.DIFFERENT:
        return None
    if preview.step_doubts.get(case.urn) is Doubt.MAYBE_REFRESH:
        return Explanation("unexplained", _REASONS[Doubt.MAYBE_REFRESH])
    if None in (look_up(case.deployed, path), look_up(case.program, path)):
        if _may_be_upgraded(case, step):
            reason = "text does not mark defaults, so a new release may add or remove this value"
            return Explanation("unexplained", reason)
    return _inside_a_parent(case)


def _may_be_upgraded(case: Case, step: Step) -> bool:
    """True unless the text shows that the resource's provider version stays the same."""
    if step.type.startswith("pulumi:"):
        return False
    return case.bumped or not step.provider or bool(step.old and step.old.provider != step.provider)


def _inside_a_parent(case: Case) -> Explanation | None:
    if not (parents := Urn.parse(case.urn).types[:-1]):
        return None
    reason = f"its parent {short_type(parents[0])} may make this change, and not your program"
    return Explanation("unexplained", reason)


def _maybe_moved(case: Case, step: Step) -> Explanation | None:
    """Answer `unexplained` for a delete if a create may be the same object, renamed or retyped."""
    if case.op != "delete":
        return None
    has_inputs = bool(case.stored and case.stored.inputs)
    for creates in case.evidence.preview.creates.values():
        for create in creates:
            same_name = name_of(create.urn) == name_of(step.urn)
            if same_name or (create.type == step.type and not has_inputs):
                reason = f"the new resource {name_of(create.urn)} may be the same object"
                return Explanation("unexplained", reason)
    return None


def _is_set_by_the_program(case: Case, step: Step, path: Path) -> bool:
    """True if the text itself shows that the program sets this property, and not the provider.

    Three things must hold. The old and the new value are free text, and neither contains the other.
    Another resource of the type has a third value, equal in state and in the program, whereas a
    default would be the same for both. And this step lists at least two other properties, all with
    equal values: those count as churn, so a wrong answer here cannot make the step pass as safe.
    """
    others = [case.likeness(other) for other in step.changes if other != path]
    if len(others) < 2 or any(likeness is not Likeness.EQUAL for likeness in others):
        return False
    old, new = look_up(case.deployed, path), look_up(case.program, path)
    if not (_is_free_text(old) and _is_free_text(new)) or _inside_a_parent(case):
        return False
    if old.lower() in new.lower() or new.lower() in old.lower():
        return False
    return any(
        other.type == step.type
        and other.old is not None
        and path in other.changes
        and (value := look_up(other.inputs, path)) not in (None, old, new)
        and compare(look_up(other.old.inputs, path), value) is Likeness.EQUAL
        for other in case.evidence.preview.steps.values()
    )


def _is_free_text(value: object) -> bool:
    """Such as a host name or a sentence. Defaults are flags, numbers, versions and keywords."""
    words = value.replace(".", " ").split() if isinstance(value, str) else []
    return sum(word.isalpha() for word in words) >= 2
