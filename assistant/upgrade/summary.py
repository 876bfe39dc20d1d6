"""Builds one stack's report from its evidence: the findings, the errors and the counts."""

from collections.abc import Iterable, Sequence

from assistant.diagnosis.diagnose import diagnose
from assistant.engine.failures import UnknownConfigError, preview_errors
from assistant.model.errors import AssistantError, PluginError, ProgramError
from assistant.model.evidence import Evidence
from assistant.model.report import Finding, PolicyViolation, Problem, StackReport, Upgrade
from assistant.model.urn import PROVIDER_PREFIX, STACK_TYPE, name_of


def stack_report(
    stack: str,
    project: str,
    evidence: Evidence,
    errors: Iterable[AssistantError] = (),
    warnings: Sequence[str] = (),
) -> StackReport:
    preview, state = evidence.preview, evidence.state
    findings = diagnose(evidence)
    unreached = preview.unreached(state)
    problems = _problems(evidence, findings, list(errors))
    if unreached and not problems:
        message = f"The preview did not reach {len(unreached)} resource(s) that state holds"
        problems.append(Problem(kind="incomplete", message=message))
    with_findings = {finding.urn for finding in findings}
    return StackReport(
        stack=stack,
        project=project,
        complete=not problems,
        errors=tuple(problems),
        unreached=tuple(unreached),
        findings=findings,
        warnings=tuple(warnings),
        upgrades=tuple(
            Upgrade(provider=p, old=old, new=new) for p, old, new in evidence.mapping.upgrades
        ),
        policy_violations=tuple(
            PolicyViolation(
                pack=broken.pack,
                policy=broken.policy,
                urn=broken.urn or None,
                message=evidence.redactor.message(broken.message),
            )
            for broken in preview.policies
        ),
        quiet=preview.unlisted_quiet
        + sum(
            step.quiet
            and urn not in with_findings
            and not step.type.startswith((PROVIDER_PREFIX, STACK_TYPE))
            for urn, step in preview.steps.items()
        ),
    )


def _problems(
    evidence: Evidence, findings: Sequence[Finding], own: list[AssistantError]
) -> list[Problem]:
    """Merge the preview's errors with `own`, the tool's, so that each fault is reported once."""
    preview = evidence.preview
    errors = preview_errors(preview, evidence.redactor)
    if any(isinstance(error, UnknownConfigError) for error in errors):
        own = []  # The plugins that the tool started failed on the same config key.
    elif any(isinstance(error, PluginError) for error in own):
        # The preview failed on the same plugin, and says less about it.
        errors = [error for error in errors if isinstance(error, ProgramError)]
    problems = [Problem.of(error) for error in (*errors, *own)]
    failed = {failure.urn for failure in preview.failures}
    failing_on_state = [
        f for f in findings if f.urn in failed and f.op == "error" and "churn" in f.causes
    ]
    if failing_on_state and not own:
        first = failing_on_state[0]
        ability = "can" if evidence.trials else "may"
        problems = [
            Problem(
                kind="preview",
                message=f"The preview stopped at {name_of(first.urn)}: {first.error}",
                advice="The provider fails on stored state"
                + (f", which `assistant repair` {ability} fix." if first.is_repairable else "."),
                urn=first.urn,
            ),
            *(problem for problem in problems if problem.kind == "program"),
        ]
    advice = "Nothing can be said of the rest. Save the whole preview."
    gaps = preview.gaps[:1] if not problems else ()
    return problems + [
        Problem(kind="incomplete", message=f"The preview is incomplete: {gap}", advice=advice)
        for gap in gaps
    ]
