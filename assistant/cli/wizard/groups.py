"""Asks which groups of a plan to repair. A group is resources of one type with the same edits."""

from typing import Final

from assistant.cli.terminal import Terminal
from assistant.model.edit import Repair
from assistant.model.plan import Plan
from assistant.model.urn import name_of, short_type
from assistant.reports.outline import Code, Line, Page, Section, count
from assistant.reports.repairs import edit_entries

_MOST_ASKED_SINGLY: Final = 5


def left_out_by_user(terminal: Terminal, plan: Plan) -> list[str]:
    """The URNs of the resources that the user does not want repaired."""
    groups: dict[str, list[Repair]] = {}
    for repair in plan.repairs:
        groups.setdefault(repair.cohort, []).append(repair)
    if len(groups) < 2:
        return []
    if len(groups) > _MOST_ASKED_SINGLY:
        question = f"Include all {len(groups)} groups? If not, you choose one by one."
        if terminal.confirm(question, default=True):
            return []
    causes = {finding.cohort: " and ".join(finding.causes) for finding in plan.report.findings}
    left_out = []
    for number, repairs in enumerate(sorted(groups.values(), key=len, reverse=True), 1):
        first = repairs[0]
        title: Line = [f"Group {number} of {len(groups)}: ", Code(short_type(first.type))]
        summary = [[f"{count(len(repairs), 'resource')}: {causes.get(first.cohort, 'renamed')}"]]
        terminal.say()
        terminal.show(
            [Page(title, summary, [Section("Edits", list(edit_entries(repairs, plan.report)))])]
        )
        subject = name_of(first.urn) if len(repairs) == 1 else f"these {len(repairs)}"
        if not terminal.confirm(f"Include {subject} in the repair?", default=True):
            left_out += [repair.urn for repair in repairs]
    return left_out
