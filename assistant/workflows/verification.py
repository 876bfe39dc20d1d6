"""The real preview after a write, judged against what the plan predicted."""

from assistant.model.edit import Rebind
from assistant.model.errors import VerificationError
from assistant.model.evidence import Evidence
from assistant.model.plan import Backup, Plan
from assistant.model.preview import Preview
from assistant.model.report import Finding, Report, StackReport, stored_urn
from assistant.model.state import State
from assistant.model.urn import name_of, provider_urn
from assistant.proof.expectations import violations
from assistant.workflows.session import Session
from assistant.workflows.summary import preview_errors, stack_report


def verify(session: Session, plan: Plan, state: State, backup: Backup) -> Report:
    """Raises VerificationError. The report holds what the preview still shows."""
    preview = session.preview("Verifying")
    if not preview.complete(state):
        errors = preview_errors(preview, session.redactor)
        why = errors[0].message if errors else "It did not reach every resource"
        raise VerificationError(f"The verifying preview did not complete. {why}")
    for change in plan.rebinds:
        if not _runs_release(change, preview, state):
            raise VerificationError(
                f"The program does not use {change.package} {change.version}, "
                "and deploying other code would undo the repair"
            )
    faults = list(violations(plan.expectations, preview, state))
    if faults:
        urn, why = faults[0]
        more = f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
        raise VerificationError(f"Verification failed on {name_of(urn)}{more}: {why}")
    remaining = _remaining(session, plan, state, preview)
    summary = plan.summary("repaired", backup.path)
    return Report(stacks=(remaining.model_copy(update={"repair": summary}),))


def _runs_release(change: Rebind, preview: Preview, state: State) -> bool:
    """The old plugin can be quiet on repaired state too, so a quiet preview does not show this."""
    if change.new_provider is None:
        step = preview.step_for(provider_urn(change.provider))
        return step is None or step.new is None or step.new.release.version == change.version
    users = (entry.urn for entry in state.resources if entry.provider == change.new_provider)
    steps = (step for urn in users if (step := preview.step_for(urn)) and step.new)
    return all(provider_urn(step.provider) == provider_urn(change.new_provider) for step in steps)


def _remaining(session: Session, plan: Plan, state: State, preview: Preview) -> StackReport:
    """The steps that are left keep the causes that the experiments gave them."""
    evidence = Evidence(preview, state, session.redactor)
    report = stack_report(session.cli.stack, session.identity.project, evidence)
    earlier = {finding.urn: finding for finding in plan.report.findings}
    repaired = {repair.urn for repair in plan.repairs}
    findings = tuple(_merged(now, earlier.get(now.urn), repaired) for now in report.findings)
    return report.model_copy(update={"findings": findings, "upgrades": plan.report.upgrades})


def _merged(now: Finding, before: Finding | None, repaired: set[str]) -> Finding:
    if before is None:
        return now
    if stored_urn(before) not in repaired and before.op == now.op:
        return before
    judged = {item.path: item for item in before.properties if item.cause != "churn"}
    properties = tuple(judged.get(item.path, item) for item in now.properties)
    causes = tuple(dict.fromkeys(item.cause for item in properties)) or now.causes
    done = {"repair", "alias", "edit-code", *(() if "unexplained" in causes else ("review",))}
    remedies = tuple(remedy for remedy in before.remedies if remedy.kind not in done)
    kept = {name: why for name, why in before.hazard_reasons.items() if name.endswith("-replace")}
    hazards = now.hazard_reasons | kept
    update = {
        "properties": properties,
        "causes": causes,
        "hazards": tuple(hazards),
        "hazard_reasons": hazards,
        "remedies": remedies if hazards or causes != ("program",) else (),
        "evidence": "probed" if all(p.evidence == "probed" for p in properties) else "inferred",
        "cohort": f"{now.cohort}-{'-'.join(causes)}",
    }
    return now.model_copy(update=update)
