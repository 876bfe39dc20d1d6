"""The result of `propose`, and each stack's report as it will be after the proposed repair."""

from collections.abc import Sequence
from typing import Literal

from pydantic import computed_field

from assistant.codemod.result import CodeNote
from assistant.diagnosis.acceptance import with_acceptance
from assistant.model.base import Model
from assistant.model.edit import Repair
from assistant.model.errors import PreviewError
from assistant.model.plan import Plan
from assistant.model.report import Finding, Problem, Report, StackReport, Upgrade, stored_urn
from assistant.model.settings import AcceptRule
from assistant.reports.causes import FALSE_CAUSES


class Proposal(Model):
    """The result of `propose`: the branch, and what deploying it would do."""

    format_version: Literal[1] = 1
    branch: str
    commit: str
    commits: tuple[str, ...] = ()
    """The subject of each commit that the branch adds, oldest first."""
    upgrades: tuple[Upgrade, ...] = ()
    stacks: tuple[StackReport, ...] = ()
    """What `pulumi up` will do to each stack, once the pipeline has written the repair."""
    repaired: int = 0
    """How many resources the repair edits in state, over all the stacks."""
    left: tuple[CodeNote, ...] = ()
    """What a person must do or look at before the merge."""
    warnings: tuple[str, ...] = ()
    title: str = ""
    text: str = ""
    """The pull request's title, and its description in Markdown."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def safe_to_deploy(self) -> bool:
        return self.exit_code() == 0

    def exit_code(self) -> int:
        """1 if a stack could not be judged, 3 if none was or something is left to do, else 0."""
        return Report(stacks=self.stacks).exit_code() or (3 if self.left or not self.stacks else 0)


def after_repair(plan: Plan, rules: Sequence[AcceptRule]) -> StackReport:
    """Return the plan's report without the steps and errors that its rehearsal showed gone."""
    report = plan.report
    if not plan.repairs:
        return report
    if not plan.rehearsed or plan.bypass:
        error = PreviewError(
            "The repair could not be rehearsed in full, so what it leaves is not known",
            " ".join([*plan.notes, "Use `assistant upgrade` on the branch."]),
        )
        return report.model_copy(update={"errors": (Problem.of(error),), "findings": ()})
    repairs = {repair.urn: repair for repair in plan.repairs}
    findings = tuple(
        _left_of(finding, repairs.get(stored_urn(finding)))
        for finding in report.findings
        if finding.op_after_repair != "same" or "output-changed" in finding.hazards
    )
    # Only the preview's own errors go, since the rehearsal ran to its end without them.
    errors = tuple(problem for problem in report.errors if problem.kind != PreviewError.kind)
    update = {"findings": findings, "complete": True, "errors": errors, "unreached": ()}
    return with_acceptance(report.model_copy(update=update), rules)


def _left_of(finding: Finding, repair: Repair | None) -> Finding:
    """Return what is left of a finding after the repair.

    It keeps its false part unless the repair is known to remove all of that.
    """
    finding = finding.model_copy(update={"op": finding.real_op, "op_after_repair": None})
    causes = tuple(cause for cause in finding.causes if cause not in FALSE_CAUSES)
    if repair is None or not causes:
        return finding
    properties = tuple(item for item in finding.properties if item.cause not in FALSE_CAUSES)
    if not repair.complete and {*causes} <= {"program", "cascade"}:
        causes, properties = finding.causes, finding.properties
    of_replacing = ("protected", "same-object") if finding.op == "update" else ()
    return finding.model_copy(
        update={
            "causes": causes,
            "properties": properties,
            "hazards": tuple(hazard for hazard in finding.hazards if hazard not in of_replacing),
            "remedies": tuple(remedy for remedy in finding.remedies if remedy.kind != "repair"),
            "error": None,
            "accept_rules": "",
        }
    )
