"""Runs the rules over every resource that is not quiet."""

from collections.abc import Iterator

from assistant.diagnosis.case import NOT_PLANNED, Case, Verdict
from assistant.diagnosis.cases import cases
from assistant.diagnosis.hazards import HAZARD_RULES
from assistant.diagnosis.remedies import remedies
from assistant.diagnosis.rules import PROPERTY_RULES, RESOURCE_RULES, UNDECIDED
from assistant.evidence.targets import TARGET_KEYS
from assistant.model.evidence import Evidence
from assistant.model.paths import Path, format_path, look_up, related, touches
from assistant.model.report import CAUSES, Finding, PropertyFinding
from assistant.model.serialized import PROVIDER_KEY
from assistant.model.state import digest
from assistant.model.values import MASK, UNKNOWN, Likeness, Value, has_secret

_LONGEST_ERROR = 600
_SHOWN_CONFIG = {*TARGET_KEYS, "version"} - {"kubeconfig", "assumeRole", "assumeRoles"}


def diagnose(evidence: Evidence) -> tuple[Finding, ...]:
    return tuple(sorted(map(_finding, cases(evidence)), key=lambda finding: finding.urn))


def _finding(case: Case) -> Finding:
    answers = ((name, rule(case)) for name, rule in RESOURCE_RULES.items())
    rule, verdict = next(((name, found) for name, found in answers if found), ("", None))
    paths = {*case.changes, *(case.trial.drifted if case.trial else ())}
    paths = {path for path in paths if not _recomputed(case, path)} or paths
    judged = {path: _judge(case, path) for path in sorted(paths, key=format_path)}
    if verdict and verdict.cause == "churn":
        # An error names no property, so those whose repair ends it stand in.
        culprit = Verdict("churn", "its stored form makes the new plugin fail", "probed")
        judged |= {p: ("culprit", culprit) for p in case.culprits if not touches(p, judged)}
    verdicts = [*([verdict] if verdict else []), *(found for _, found in judged.values())]
    if not verdicts:
        rule, verdict = "undecided", UNDECIDED
        verdicts = [verdict]
    causes = tuple(cause for cause in CAUSES if any(v.cause == cause for v in verdicts))
    hazards = {name: why for name, judge in HAZARD_RULES.items() if (why := judge(case))}
    advice = remedies(case, causes, hazards)
    state = case.evidence.state
    return Finding(
        urn=case.urn,
        previous_urn=case.key if case.key != case.urn else None,
        type=case.type,
        op=case.op,
        causes=causes,
        hazards=tuple(hazards),
        remedies=advice,
        properties=tuple(_property(case, path, *found) for path, found in judged.items()),
        evidence="probed" if all(v.evidence == "probed" for v in verdicts) else "inferred",
        rule=rule,
        reason=verdict.reason if verdict else "",
        hazard_reasons=hazards,
        culprits=tuple(map(format_path, case.culprits)),
        roots=tuple(dict.fromkeys(root for found in verdicts for root in found.roots)),
        dependents=tuple(state.dependents.get(case.key, ())) if state else (),
        error=_error(case),
        op_after_repair=case.rehearsed.op if case.rehearsed else None,
        notes=tuple(_notes(case)),
        cohort=digest([case.type, case.op, causes, [remedy.kind for remedy in advice]])[:8],
    )


def _recomputed(case: Case, path: Path) -> bool:
    """An output that no input sets, and that only turns unknown along with any other change."""
    if not path or case.changes.get(path, True) or case.program is None:
        return False
    unset = look_up(case.program, path) is None and look_up(case.deployed, path) is None
    return unset and case.wanted_value(path) == UNKNOWN


def _judge(case: Case, path: Path) -> tuple[str, Verdict]:
    for name, rule in PROPERTY_RULES.items():
        if verdict := rule(case, path):
            return name, verdict
    return "undecided", UNDECIDED


def _property(case: Case, path: Path, rule: str, verdict: Verdict) -> PropertyFinding:
    before, after = (None, None) if rule == "culprit" else _values(case, path, verdict)
    # Provider config holds credentials that are not always marked.
    is_config = case.stored is not None and case.stored.is_provider
    hidden = (is_config and not _SHOWN_CONFIG & {*path[:1]}) or path == (PROVIDER_KEY,)
    secret = has_secret([before, after, look_up(case.deployed, path)]) and len(path) > 0

    def shown(value: Value) -> str | None:
        if value is None or value is NOT_PLANNED or not path:
            return None
        if hidden:
            return "[hidden]"
        return MASK if secret and not has_secret(value) else case.evidence.redactor.value(value)

    return PropertyFinding(
        path=format_path(path),
        cause=verdict.cause,
        evidence=verdict.evidence,
        rule=rule,
        reason=verdict.reason,
        replaces=_replaces(case, path, verdict),
        before=shown(before),
        after=shown(after),
    )


def _replaces(case: Case, path: Path, verdict: Verdict) -> bool:
    """For a real change, what it does once the churn around it is gone."""
    if verdict.cause != "churn" and case.rehearsed and touches(path, case.rehearsed.changes):
        return any(flag and related(path, other) for other, flag in case.rehearsed.changes.items())
    return case.changes.get(path, False)


def _values(case: Case, path: Path, verdict: Verdict) -> tuple[Value, Value]:
    if verdict.cause == "drift" and case.trial and path in case.trial.drifted:
        return case.stored_value(path), case.trial.drifted[path]
    if case.likeness(path) not in (None, Likeness.EQUAL):
        return look_up(case.deployed, path), look_up(case.program, path)
    return case.stored_value(path), case.wanted_value(path)


def _error(case: Case) -> str | None:
    if case.op != "error":
        return None
    text = case.failure.message if case.failure else case.trial.bump.error if case.trial else ""
    text = (text or "").replace(f"diffing {case.urn}: ", "").replace(case.urn, "the resource")
    return case.evidence.redactor.message(text)[:_LONGEST_ERROR]


def _notes(case: Case) -> Iterator[str]:
    trial, step = case.trial, case.rehearsed or case.step
    if case.program is None and case.op != "delete":
        yield "No preview reached this resource, so edits in the program are not seen."
    if trial and trial.live_problem:
        yield f"Not confirmed: {trial.live_problem}."
    old = trial.old_plugin_on_program if trial else None
    if trial and old and step and {old.op, step.op} == {"update", "replace"}:
        if case.rehearsed or trial.bump.op == "same":
            yield f"For this edit, {trial.old} plans: {old.op}; {trial.new}: {step.op}."
