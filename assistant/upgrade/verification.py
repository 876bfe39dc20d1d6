"""Previews the real stack after a repair is written, and compares that with the plan."""

from collections.abc import Collection

from assistant.diagnosis.wording import violation_text
from assistant.engine.failures import incomplete_because
from assistant.evidence.mapping import map_resources
from assistant.model.errors import VerificationError
from assistant.model.plan import Backup, Bypass, Plan
from assistant.model.preview import Preview
from assistant.model.report import Finding, Problem, Remedy, Report, StackReport, stored_urn
from assistant.model.state import State
from assistant.model.urn import name_of
from assistant.proof.partial import comparable
from assistant.proof.preview_check import PreviewCheck, judge, unused_release
from assistant.upgrade.bypassing import rehearse_past
from assistant.upgrade.options import Options
from assistant.upgrade.previewed import gather_evidence, prepared
from assistant.upgrade.reviewed import reviewed_report
from assistant.upgrade.session import Session


def verify(session: Session, plan: Plan, state: State, backup: Backup) -> Report:
    """Return a report of what the preview still shows.

    Raises VerificationError if it is unexpected.
    """
    preview = session.preview("Verifying")
    if plan.bypass:
        # The stack's own preview stops early, so a copy of what was written covers the rest.
        _judged(session, plan, comparable(preview, plan.bypass, state), state, whole=False)
        state, preview = rehearse_past(session, state, plan.bypass, "Verifying the rest on a copy")
    checked = _judged(session, plan, preview, state)
    remaining = _remaining(session, plan, state, preview, checked.unpredicted_deletes)
    if plan.bypass:
        remaining = _with_failing(remaining, plan, plan.bypass)
    summary = plan.summary("repaired", backup.path)
    return Report(stacks=(remaining.model_copy(update={"repair": summary}),))


def _judged(
    session: Session, plan: Plan, preview: Preview, state: State, *, whole: bool = True
) -> PreviewCheck:
    """Compare a preview with the plan, or raise. If `whole`, it must also reach every resource."""
    checked = judge(plan.expectations, preview, state, exact=plan.rehearsed)
    if preview.failures or preview.gaps or (whole and not checked.complete):
        why = incomplete_because(preview, session.redactor)
        raise VerificationError(f"The verifying preview did not complete. {why}")
    if change := unused_release(plan.rebinds, preview, state):
        raise VerificationError(
            f"The program does not use {change.package} {change.version}, "
            "and deploying other code would undo the repair"
        )
    if checked.violations:
        first, *others = checked.violations
        more = f" (and {len(others)} more)" if others else ""
        raise VerificationError(
            f"Verification failed on {name_of(first.urn)}{more}: {violation_text(first)}"
        )
    return checked


def _with_failing(report: StackReport, plan: Plan, bypass: Bypass) -> StackReport:
    """Add the findings of the resources a partial repair left failing, and an error for them."""
    failing = [f for f in plan.report.findings if {f.urn, stored_urn(f)} & {*bypass.urns}]
    names = ", ".join(dict.fromkeys(map(name_of, bypass.urns)))
    problem = Problem(
        kind="preview",
        message=f"The preview still fails on {names}, so `pulumi up` is not safe yet",
        advice="Fix that, then run `assistant repair` again.",
        state_changed=True,
    )
    findings = tuple(sorted((*report.findings, *failing), key=lambda finding: finding.urn))
    return report.model_copy(
        update={"complete": False, "errors": (problem, *report.errors), "findings": findings}
    )


def _remaining(
    session: Session, plan: Plan, state: State, preview: Preview, unpredicted: Collection[str]
) -> StackReport:
    """What `check` would say now. The steps that are left keep the causes that the plan gave."""
    stack = prepared(session, Options(live=plan.live), state, preview)
    evidence = gather_evidence(stack, map_resources(state, preview, stack.knowledge))
    report = reviewed_report(stack, evidence, plan=plan.report)
    findings = tuple(
        _as_unexplained(f) if stored_urn(f) in unpredicted else f for f in report.findings
    )
    return report.model_copy(update={"findings": findings})


def _as_unexplained(delete: Finding) -> Finding:
    """Mark as `unexplained` a delete that no preview before the repair had shown."""
    if not delete.is_own:
        return delete
    summary = "Run `assistant check` before `pulumi up`: the new release may have renamed its type."
    update = {
        "causes": ("unexplained",),
        "rule": "unpredicted-delete",
        "reason": "no preview before the repair reached it, so this delete was not predicted",
        "remedies": (Remedy(kind="review", summary=summary),),
        "cohort": f"{delete.cohort}-unexplained",
    }
    return delete.model_copy(update=update)
