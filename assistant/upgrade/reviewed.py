"""The report of a live stack: its diagnosis, with earlier causes kept and `[[accept]]` applied.

`check`, a plan and the verification after a repair all get their report here.
"""

from collections.abc import Sequence

from assistant.diagnosis.acceptance import with_acceptance
from assistant.diagnosis.earlier import with_earlier_causes
from assistant.model.evidence import Evidence
from assistant.model.repair_note import RepairNote
from assistant.model.report import StackReport
from assistant.upgrade.previewed import PreviewedStack
from assistant.upgrade.summary import stack_report


def reviewed_report(
    stack: PreviewedStack, evidence: Evidence, warnings: Sequence[str] = ()
) -> StackReport:
    session, runner = stack.session, stack.runner
    report = stack_report(
        session.cli.stack,
        session.identity.project,
        evidence,
        runner.errors,
        [*runner.warnings, *warnings],
    )
    return with_acceptance(
        with_earlier_causes(report, stack.note or RepairNote()), stack.accept_rules
    )
