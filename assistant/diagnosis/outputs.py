"""Stack outputs that change or vanish. Other stacks read them."""

from assistant.model.comparison import differences
from assistant.model.evidence import Evidence
from assistant.model.paths import format_path, look_up
from assistant.model.report import Finding, PropertyFinding, Remedy
from assistant.model.state import digest
from assistant.model.urn import STACK_TYPE
from assistant.model.values import MASK, Value, has_secret

_HAZARD = "a stack output changes or vanishes under a bump, and other stacks may read it"
_REVIEW = Remedy(
    kind="review", summary="Check who reads these outputs, or export the old values again."
)


def output_finding(evidence: Evidence) -> Finding | None:
    """An output that is new, or only turns unknown, is none."""
    preview = evidence.rehearsal or evidence.preview
    step = next((step for step in preview.steps.values() if step.type == STACK_TYPE), None)
    if not (step and step.old and step.quiet) or preview.stack_outputs is None:
        return None
    old, new = step.old.outputs, preview.stack_outputs
    cause, reason = (
        ("unexplained", "the upgrade or an edit gives it another value")
        if evidence.upgrading
        else ("program", "the program exports another value")
    )

    def shown(value: Value, other: Value) -> str | None:
        # A value that is secret on one side is not shown on the other.
        return (
            None if value is None else MASK if has_secret(other) else evidence.redactor.value(value)
        )

    properties = tuple(
        PropertyFinding(
            path=evidence.redactor.text(format_path(path)),
            cause=cause,
            evidence="inferred",
            rule="stack-output",
            reason=reason,
            before=shown(before, look_up(new, path)),
            after=shown(look_up(new, path), before),
        )
        for path in differences(old, new)
        if (before := look_up(old, path)) is not None
    )
    if not properties:
        return None
    hazards = {"output-changed": _HAZARD} if evidence.upgrading else {}
    return Finding(
        urn=step.urn,
        type=STACK_TYPE,
        op="update",
        causes=(cause,),
        hazards=tuple(hazards),
        hazard_reasons=hazards,
        remedies=(_REVIEW,) if hazards else (),
        properties=properties,
        cohort=digest([STACK_TYPE, cause])[:8],
    )
