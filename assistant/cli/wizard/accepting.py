"""Offers to write the `[[accept]]` rules for the changes that are left to decide on."""

from pathlib import Path

from assistant.cli.wizard.dialogue import Dialogue
from assistant.diagnosis.acceptance import with_acceptance, with_reason
from assistant.files.settings import append_to_settings, load_accept_rules
from assistant.model.report import StackReport
from assistant.reports.closing import name_in_report, stack_closing
from assistant.reports.outline import Page


def offer_to_accept(dialogue: Dialogue, project: Path, report: StackReport) -> StackReport:
    """Ask about each change that blocks the deployment, and save the rules for those accepted.

    Returns the report with those rules applied. `--yes` never accepts a change.
    """
    if not dialogue.asking or report.failing:
        return report
    rules = []
    for finding in report.verdict().blocking:
        # One keypress must not approve destroying an object, so that rule is only printed.
        if not finding.accept_rules or finding.real_op in ("replace", "delete"):
            continue
        question = f"Accept the change to {name_in_report(finding)} that is shown above?"
        if dialogue.terminal.confirm(question):
            reason = dialogue.terminal.ask("Why is it fine?", "reviewed").strip() or "reviewed"
            rules.append(with_reason(finding.accept_rules, reason))
    if not rules:
        return report
    path = append_to_settings(project, "\n\n".join(rules))
    report = with_acceptance(report, load_accept_rules(project))
    dialogue.show(Page([f"Wrote {path}. Commit it with the bump."], [stack_closing(report)]))
    return report
