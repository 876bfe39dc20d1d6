"""The report of a live stack: its diagnosis, with earlier causes kept and `[[accept]]` applied.

`check`, a plan and the verification after a repair all get their report here.
"""

from collections.abc import Sequence

from assistant.diagnosis.acceptance import with_acceptance
from assistant.diagnosis.earlier import note_for, with_earlier_causes
from assistant.model.evidence import Evidence
from assistant.model.repair_note import RepairNote
from assistant.model.report import StackReport
from assistant.upgrade.previewed import PreviewedStack
from assistant.upgrade.summary import stack_report


def reviewed_report(
    stack: PreviewedStack,
    evidence: Evidence,
    warnings: Sequence[str] = (),
    plan: StackReport | None = None,
) -> StackReport:
    """Build the report. `plan` is the plan's own report, if a repair has just been written."""
    session, runner = stack.session, stack.runner
    report = stack_report(
        session.cli.stack,
        session.identity.project,
        evidence,
        runner.errors,
        [*runner.warnings, *warnings],
    )
    note = note_for(plan) if plan else _still_needed(stack.note or RepairNote(), evidence)
    return with_acceptance(with_earlier_causes(report, note), stack.accept_rules)


def _still_needed(note: RepairNote, evidence: Evidence) -> RepairNote:
    """Drop the note's findings for resources on the old release, whose plugins were asked again."""
    mapping = evidence.mapping
    bumped = {mapping.program_urns.get(u, u) for u, t in mapping.targets.items() if t.bumped}
    findings = tuple(finding for finding in note.findings if finding.urn not in bumped)
    return note.model_copy(update={"findings": findings})
