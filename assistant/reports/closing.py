"""The last line of a report: whether it is safe to run `pulumi up`, and if not, what is missing."""

from collections.abc import Sequence

from assistant.model.deploy_verdict import FAILED, SAFE
from assistant.model.report import Finding, Report, StackReport
from assistant.model.urn import STACK_TYPE, name_of
from assistant.reports.causes import is_doubtful
from assistant.reports.outline import Code, Line, listing


def stack_closing(stack: StackReport) -> Line:
    """Return one stack's last line: that it is safe to deploy, or what must be done first."""
    verdict = stack.verdict()
    if verdict.exit_code == SAFE:
        accepted = any(finding.accepted for finding in stack.findings)
        own = "what you wrote or accepted" if accepted else "what you wrote"
        does = f"does only {own}" if stack.findings else "changes nothing"
        return [f"Safe to deploy: `pulumi up` {does}."]
    planned = stack.repair is not None and stack.repair.status == "planned"
    repairs = planned or any(_needs_repair(finding) for finding in verdict.blocking)
    undecided = [
        name_in_report(f)
        for f in verdict.blocking
        if not f.accepted and _outlasts_repair(f, repairs)
    ]
    todo: list[Line] = []
    if verdict.exit_code == FAILED and not repairs:
        todo.append(["fix the error above"])
    if undecided:
        todo.append(["decide on ", *listing(list(dict.fromkeys(undecided)), 3)])
    if repairs:
        todo.append(["write the repair" if planned else "run `assistant repair`"])
    if stack.policy_violations:
        todo.append(["fix the policy violation"])
    return ["Not safe to deploy yet: ", *_joined(todo or [["see above"]]), "."]


def fleet_closing(report: Report) -> Line:
    """Return the last line for many stacks. Empty for forecasts and drift, which run no program."""
    if not report.stacks or any(stack.safe_to_deploy is None for stack in report.stacks):
        return ()
    if unsafe := [stack.label for stack in report.stacks if not stack.safe_to_deploy]:
        return ["Not safe to deploy yet: ", *listing(unsafe), "."]
    if report.errors:
        return ["Not safe to deploy yet: the run is incomplete."]
    return ["Safe to deploy: on each stack, `pulumi up` does only what you wrote or accepted."]


def name_in_report(finding: Finding) -> str:
    """Return what a report calls the finding's resource."""
    return "the stack's outputs" if finding.type == STACK_TYPE else name_of(finding.urn)


def _needs_repair(finding: Finding) -> bool:
    return finding.is_repairable or finding.op_after_repair == "same"


def _outlasts_repair(finding: Finding, repairs: bool) -> bool:
    """True if the finding still needs a decision after the repair.

    `repairs` says that there is one.
    """
    if repairs and (_needs_repair(finding) or finding.causes == ("cascade",)):
        return is_doubtful(finding)
    return True


def _joined(parts: Sequence[Line]) -> list[str | Code]:
    return [
        piece for i, part in enumerate(parts) for piece in ((", then ",) if i else ()) + (*part,)
    ]
