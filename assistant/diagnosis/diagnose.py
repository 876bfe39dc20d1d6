"""Runs the rules on every resource that changes, and builds a finding from their answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assistant.diagnosis.case import NOT_PLANNED, Case, Explanation
from assistant.diagnosis.cases import cases
from assistant.diagnosis.hazards import HAZARD_RULES
from assistant.diagnosis.keys import changed_keys
from assistant.diagnosis.outputs import output_finding
from assistant.diagnosis.property_findings import property_finding
from assistant.diagnosis.remedies import remedies
from assistant.diagnosis.rules import PROPERTY_RULES, RESOURCE_RULES, UNDECIDED, library
from assistant.diagnosis.rules.component import dropped_child, instead_of_program
from assistant.diagnosis.rules.edited import beside_edit
from assistant.diagnosis.rules.live import unrecorded_settings
from assistant.model.comparison import Likeness
from assistant.model.evidence import Evidence, Unread
from assistant.model.paths import Path, format_path, look_up, may_overlap_any
from assistant.model.report import CAUSES, Finding, PropertyFinding
from assistant.model.state import digest
from assistant.model.values import UNKNOWN

_LONGEST_ERROR = 600
_Judged = dict[Path, tuple[str, Explanation]]


def diagnose(evidence: Evidence) -> tuple[Finding, ...]:
    """Return the findings of a preview, sorted by URN."""
    others, deleted, false_steps = [], [], False
    # Deletes are judged last, since they depend on the other findings. The other cases are not
    # kept, because each caches much.
    for case in cases(evidence):
        if case.op == "delete":
            deleted.append(case)
        else:
            others.append(finding := _finding(case))
            false_steps = false_steps or _is_false_step(case, finding)
    deletes = (replace(case, false_steps=false_steps) for case in deleted)
    findings = [*others, *map(_finding, deletes), output_finding(evidence)]
    return tuple(sorted(filter(None, findings), key=lambda finding: finding.urn))


def _is_false_step(case: Case, finding: Finding) -> bool:
    """True if the upgrade causes a step here that no repair removes, so its outputs are unknown."""
    causes = {*finding.causes} - {"program", "cascade", "drift", "pre-existing"}
    if case.rehearsed and case.key in case.evidence.repaired:
        causes -= {"churn", "renamed"}
    return bool(causes) and not (case.rehearsed and case.rehearsed.quiet)


def _finding(case: Case) -> Finding:
    answers = ((name, rule(case)) for name, rule in RESOURCE_RULES.items())
    decided = next((_attributed(case, name, found) for name, found in answers if found), None)
    rule, explanation = decided or ("", None)
    judged = _judge_properties(case)
    # If the provider misreads state or is itself replaced, its diff may leave out real edits.
    # Compare the inputs as well.
    if not case.rehearsed and any(
        found.cause == "churn" or name == "provider-replaced" for name, found in judged.values()
    ):
        trusted, case = case, case.with_distrust()
        judged = judged if case is trusted else _judge_properties(case)
    if explanation and explanation.cause == "churn":
        # An error names no property, so report those that the repair edits.
        culprit = Explanation("churn", "its stored form makes the new plugin fail", "probed")
        judged |= {p: ("culprit", culprit) for p in case.culprits if not may_overlap_any(p, judged)}
    if explanation is None:
        # Look for a second cause inside an edited block, unless its keys were already judged one by
        # one.
        whole = judged.keys() & case.changes.keys()
        edited = (p for p in case.changes if p in whole and judged[p][1].cause == "program")
        if not case.probe:
            edited = (p for p in case.changes if case.likeness(p) is Likeness.DIFFERENT)
        explanation = next(filter(None, (beside_edit(case, path) for path in edited)), None)
        rule = "beside-edit" if explanation else ""
    # This cause stands beside any other, since only a repair ends it.
    unrecorded = unrecorded_settings(case)
    if explanation is None and unrecorded:
        rule, explanation = "unrecorded-settings", unrecorded
    explanations = [
        *filter(None, (explanation, unrecorded)),
        *(found for _, found in judged.values()),
    ]
    if not explanations:
        rule, explanation = "undecided", UNDECIDED
        explanations = [explanation]
    causes = tuple(cause for cause in CAUSES if any(e.cause == cause for e in explanations))
    hazards = {name: why for name, judge in HAZARD_RULES.items() if (why := judge(case))}
    properties = tuple(property_finding(case, path, *found) for path, found in judged.items())
    advice = remedies(case, causes, hazards, rule, properties)
    state = case.evidence.state
    return Finding(
        urn=case.urn,
        previous_urn=case.key if case.key != case.urn else None,
        type=case.type,
        op=case.op,
        causes=causes,
        hazards=tuple(hazards),
        remedies=advice,
        properties=properties,
        evidence="probed" if all(e.evidence == "probed" for e in explanations) else "inferred",
        rule=rule,
        reason=explanation.reason if explanation else "",
        hazard_reasons=hazards,
        culprits=() if _only_records(rule, properties) else tuple(map(format_path, case.culprits)),
        roots=tuple(dict.fromkeys(root for found in explanations for root in found.roots)),
        dependents=tuple(state.dependents.get(case.key, ())) if state else (),
        error=_error(case),
        op_after_repair=case.rehearsed.op if case.rehearsed else None,
        notes=tuple(_notes(case)),
        release=_release(case),
        cohort=digest([case.type, case.op, causes, [remedy.kind for remedy in advice]])[:8],
    )


def _only_records(rule: str, properties: Sequence[PropertyFinding]) -> bool:
    """True if the repair only stores live settings, so that no stored value is at fault."""
    return rule == "unrecorded-settings" and all(item.cause != "churn" for item in properties)


def _release(case: Case) -> str | None:
    """The release that an `[[accept]]` rule is tied to. For a child, that is its component's."""
    if case.component and case.component[1].new:
        return f"{case.component[0]}@{case.component[1].new}"
    return f"{case.release.package}@{case.release.version}" if case.release else None


def _judge_properties(case: Case) -> _Judged:
    """Return the deciding rule and its answer for each changed path, or each changed key in it."""
    paths = {*case.changes, *case.drifted}
    paths |= {path for path in (case.refresh.changes if case.refresh else ()) if path}
    paths = {path for path in paths if not _is_only_recomputed(case, path)} or paths
    judged: _Judged = {}
    for path in sorted(paths, key=format_path):
        whole = _judge(case, path)
        is_named = whole[1].cause in ("churn", "cascade") and whole[0] != "equal-values"
        keys = [path] if is_named or path not in case.changes else changed_keys(case, path)
        for key in keys:
            shares_cause = key == path or key in case.edits or whole[0] == "void"
            judged[key] = whole if shares_cause else _judge(case, key)
    return judged


def _is_only_recomputed(case: Case, path: Path) -> bool:
    """True for a computed output that only shows as changed because something else changes."""
    if not path or case.changes.get(path, True) or case.program is None:
        return False
    if look_up(case.program, path) is not None or look_up(case.deployed, path) is not None:
        return False
    wanted = case.wanted_value(path)
    if wanted is not NOT_PLANNED or case.probe or case.step is None:
        return bool(wanted == UNKNOWN)
    # `preview --json` has no planned values. If the provider gives only a list of names, that
    # includes the computed outputs.
    beside_an_edit = not case.step.detailed and bool(case.edits)
    return beside_an_edit and (case.op == "replace" or not case.bumped)


def _judge(case: Case, path: Path) -> tuple[str, Explanation]:
    for name, rule in PROPERTY_RULES.items():
        if explanation := rule(case, path):
            return _attributed(case, name, explanation)
    return "undecided", UNDECIDED


def _attributed(case: Case, rule: str, explanation: Explanation) -> tuple[str, Explanation]:
    """Take the blame off the program if a component from a package or a library wrote the input."""
    if rule == "inside-apply" and explanation.cause == "unexplained":
        if instead := dropped_child(case):
            return "component-package", instead
    if explanation.cause == "program" or rule == "unknown-author":
        if instead := instead_of_program(case):
            return "component-package", instead
        if case.component is None and (instead := library.instead_of_program(case)):
            return "component-library", instead
    return rule, explanation


def _error(case: Case) -> str | None:
    if case.op != "error":
        return None
    text = case.failure.message if case.failure else case.trial.bump.error if case.trial else ""
    text = (text or "").replace(f"diffing {case.urn}: ", "").replace(case.urn, "the resource")
    about = case.failure.urn if case.failure else ""
    return case.evidence.redactor.message(text, about=about)[:_LONGEST_ERROR]


def _notes(case: Case) -> Iterator[str]:
    trial, step = case.trial, case.rehearsed or case.step
    if case.program is None and case.op != "delete" and not case.refresh:
        yield "No preview reached this resource, so edits in the program are not seen."
    if case.key in case.evidence.mapping.maybe_skipped and case.key in case.evidence.repaired:
        yield "Its state is repaired in any case: the program may register it in an `apply()`."
    if trial and trial.read_problem and trial.read_problem.message != trial.refusal:
        if trial.read_problem.kind not in (Unread.NOT_ALLOWED, Unread.NOT_FOUND):
            yield f"It was not compared with the cloud: {trial.read_problem.message}."
    old = trial.old_plugin_on_program if trial else None
    if trial and old and step and {old.op, step.op} == {"update", "replace"}:
        if case.rehearsed or trial.bump.op == "same":
            yield f"For this edit, {trial.old} would {old.op} it, {trial.new} would {step.op} it."
