"""Findings that a forecast adds to those of the diagnosis."""

from collections.abc import Sequence

from assistant.model.report import Finding, Remedy
from assistant.model.state import Resource, digest
from assistant.program.required_edits import Need


def new_finding(
    entry: Resource, op: str, cause: str, reason: str, remedies: tuple[Remedy, ...] = ()
) -> Finding:
    return Finding(
        urn=entry.urn,
        type=entry.type,
        op=op,
        causes=(cause,),
        remedies=remedies,
        rule="forecast",
        reason=reason,
        cohort=digest([entry.type, op, cause, reason])[:8],
    )


def with_edits(finding: Finding, edits: Sequence[Need]) -> Finding:
    """The finding with these code edits as its first remedy."""
    if not edits:
        return finding
    steps = tuple(dict.fromkeys(need.summary for need in edits))
    remedy = Remedy(kind="edit-code", summary="The program needs these edits.", steps=steps)
    others = (other for other in finding.remedies if other.kind != "edit-code")
    return finding.model_copy(update={"remedies": (remedy, *others)})
