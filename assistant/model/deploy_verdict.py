"""Decides whether `pulumi up` would do only what the user wrote or accepted.

Every exit code, `safe_to_deploy` and the last line of a report come from `deploy_verdict`.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from assistant.model.report import Finding, StackReport

POLICY: Final = "policy"
HARMFUL_DELETE: Final = "harmful-delete"
"""The one hazard that blocks a deployment whatever `--fail-on` says, and that no rule accepts."""
SAFE: Final = 0
FAILED: Final = 1
UNDECIDED: Final = 3


@dataclass(frozen=True)
class DeployVerdict:
    """Whether a stack is safe to deploy, as an exit code, and the findings that block it."""

    exit_code: int
    blocking: tuple["Finding", ...]
    """The findings that a repair, an edit or an `[[accept]]` rule must settle first."""


def deploy_verdict(stack: "StackReport", fail_on: Collection[str]) -> DeployVerdict:
    """Judge one stack's report. `fail_on` lists the causes, hazards and steps that make it unsafe.

    Only the report is consulted, so the verdict is the same whichever command made the report.
    """
    # Accepting the real part of a step does not stand in for repairing its false part.
    blocking = tuple(
        finding
        for finding in needing_review(stack.findings, {*fail_on, HARMFUL_DELETE})
        if finding.accepted is None or finding.is_repairable
    )
    # A failed preview is no failure of a plan: it may have failed on the state that the plan
    # repairs.
    planned = stack.repair is not None and stack.repair.status == "planned"
    if stack.failing and not planned:
        return DeployVerdict(FAILED, blocking)
    violates = POLICY in fail_on and bool(stack.policy_violations)
    waits_for_repair = planned and "churn" in fail_on
    return DeployVerdict(UNDECIDED if blocking or violates or waits_for_repair else SAFE, blocking)


def needing_review(findings: Sequence["Finding"], fail_on: Collection[str]) -> list["Finding"]:
    """Return the findings that match `fail_on`, and the replacements and deletes that they cause.

    The latter need a review of their own: accepting an update does not mean agreeing to lose a
    resource that depends on it.
    """
    matching = {finding.urn for finding in findings if finding.matches(fail_on)}
    followers: dict[str, list[str]] = {}
    for finding in findings:
        for root in finding.roots:
            followers.setdefault(root, []).append(finding.urn)
    reached = list(matching)
    for urn in reached:  # The list grows as it is read.
        reached += followers.pop(urn, ())
    following = set(reached)
    return [
        finding
        for finding in findings
        if finding.urn in matching
        or (finding.urn in following and finding.op in ("replace", "delete"))
    ]
