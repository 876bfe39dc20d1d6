"""Sorts drift into ignored, known, new and resolved, and by severity."""

from collections.abc import Sequence
from datetime import date
from typing import Final

from assistant.drift.record import UNREAD, DriftRecord
from assistant.model.paths import provider_path
from assistant.model.patterns import fits, names_path, names_stack, names_type
from assistant.model.report import Finding, Ignored, PropertyFinding, Report, StackReport
from assistant.model.settings import Guard, IgnoreRule
from assistant.model.urn import Urn

_LABELS: Final = frozenset({"tags", "tagsall", "labels", "annotations"})
"""Maps whose keys are the user's own words."""
_Known = dict[str, tuple[str, ...]]


def with_ignores(stack: StackReport, rules: Sequence[IgnoreRule], today: date) -> StackReport:
    if stack.drift is None:
        return stack
    own = [r for r in rules if not r.stack or names_stack(r.stack, stack.project, stack.stack)]
    active = [rule for rule in own if rule.expires is None or today <= rule.expires]
    findings, ignored = [], list(stack.drift.ignored)
    for finding in stack.findings:
        rest: Finding | None = finding
        for rule in active:
            if rest and _fits_resource(rule, finding.urn):
                taken, rest = _split(rest, rule)
                ignored += [Ignored(finding=taken, reason=rule.reason)] if taken else []
        findings += [rest] if rest else []
    excused = set()
    for urn in stack.unreached:
        if found := next((r for r in active if r.unreadable and _fits_resource(r, urn)), None):
            unread = Finding(urn=urn, type=Urn.parse(urn).type, op="error", causes=("unexplained",))
            ignored.append(Ignored(finding=unread, reason=found.reason))
            excused.add(urn)
    unreached = tuple(urn for urn in stack.unreached if urn not in excused)
    errors = tuple(e for e in stack.errors if not (e.kind == UNREAD and e.urn in excused))
    expired = [
        f"An ignore rule expired on {rule.expires}: {rule.reason}"
        for rule in own
        if rule not in active and any(_fits_resource(rule, f.urn) for f in findings)
    ]
    update = {
        "findings": tuple(findings),
        "unreached": unreached,
        "errors": errors,
        "complete": stack.complete or (bool(excused) and not errors and not unreached),
        "warnings": (*stack.warnings, *expired),
        "drift": stack.drift.model_copy(update={"ignored": tuple(ignored)}),
    }
    return stack.model_copy(update=update)


def _fits_resource(rule: IgnoreRule, urn: str) -> bool:
    by_type = not rule.type or names_type(rule.type, Urn.parse(urn).type)
    return by_type and (not rule.urn or fits(rule.urn, urn))


def _split(finding: Finding, rule: IgnoreRule) -> tuple[Finding | None, Finding | None]:
    """What the rule takes, and what it leaves. A rule for a property never takes a deletion."""
    if rule.property is None:
        return finding.model_copy(update={"status": None}), None
    taken = [item for item in finding.properties if names_path(rule.property, item.path)]
    if not taken:
        return None, finding
    left = [item for item in finding.properties if item not in taken]
    return _with(finding, taken, None), _with(finding, left, finding.status) if left else None


def _with(finding: Finding, items: Sequence[PropertyFinding], status: str | None) -> Finding:
    causes = tuple(sorted({item.cause for item in items}))
    return finding.model_copy(
        update={"properties": tuple(items), "causes": causes, "status": status}
    )


def with_severities(stack: StackReport, guards: Sequence[Guard]) -> StackReport:
    """Its findings rated, the severe ones first."""
    rated = (
        f.model_copy(update={"severity": "high" if _is_severe(f, guards) else "normal"})
        for f in stack.findings
    )
    findings = sorted(rated, key=lambda finding: (not finding.is_severe, finding.urn))
    return stack.model_copy(update={"findings": tuple(findings)})


def _is_severe(finding: Finding, guards: Sequence[Guard]) -> bool:
    return finding.op == "delete" or any(
        is_guarded(finding.type, item.path, guards) for item in finding.properties
    )


def is_guarded(token: str, path: str, guards: Sequence[Guard]) -> bool:
    """A pattern fits the path from its start, or any one name in it. Case does not count."""
    path = path.lower()
    names = [part for part in provider_path(path) if isinstance(part, str)]
    patterns = [p.lower() for g in guards if names_type(g.type, token) for p in g.properties]
    if labels := _LABELS.intersection(names):
        # A tag called `policy` guards nothing, unless a pattern says so.
        return any(names_path(p, path) for p in patterns if any(word in p for word in labels))
    return any(names_path(p, path) or any(fits(p, name) for name in names) for p in patterns)


def mark_of(item: PropertyFinding) -> str:
    return f"{item.path}={item.fingerprint}"


def _marks(finding: Finding) -> set[str]:
    return set(map(mark_of, finding.properties)) or {finding.op}


def _told(finding: Finding, recorded: Sequence[str]) -> set[str]:
    """Those of its marks that the record has, in today's form or a former one."""
    formerly = (
        i for i in finding.properties if i.former_marks and {*i.former_marks} <= {*recorded}
    )
    return _marks(finding).intersection(recorded).union(map(mark_of, formerly))


def _keys(stack: StackReport) -> tuple[str, ...]:
    return (stack.drift.record_keys if stack.drift else ()) or (stack.label,)


def _entries(record: DriftRecord, stack: StackReport) -> tuple[_Known, dict[str, date]]:
    key = next((k for k in _keys(stack) if k in record.known or k in record.first_seen), "")
    return record.known.get(key, {}), record.first_seen.get(key, {})


def with_statuses(report: Report, record: DriftRecord) -> Report:
    stacks = (_with_status(stack, *_entries(record, stack)) for stack in report.stacks)
    return report.model_copy(update={"stacks": tuple(stacks)})


def _with_status(stack: StackReport, known: _Known, dates: dict[str, date]) -> StackReport:
    if stack.drift is None:
        return stack
    findings = tuple(
        _as_recorded(f, known.get(f.urn, ()), dates.get(f.urn), stack.drift.checked_on)
        for f in stack.findings
    )
    present = {f.urn for f in findings} | {item.finding.urn for item in stack.drift.ignored}
    resolved = () if stack.failing else tuple(sorted(known.keys() - present))
    drift = stack.drift.model_copy(update={"resolved": resolved})
    return stack.model_copy(update={"findings": findings, "drift": drift})


def _as_recorded(
    finding: Finding, recorded: Sequence[str], since: date | None, today: date | None
) -> Finding:
    """Its age is that of its oldest value that still stands."""
    told = _told(finding, recorded)
    first_seen = since if told else today if recorded else since or today
    status = "known" if told == _marks(finding) else "new"
    return finding.model_copy(update={"status": status, "first_seen": first_seen})


def remembered(record: DriftRecord, report: Report, *, announced: bool) -> DriftRecord:
    """A stack that failed forgets nothing, and what nobody was told of stays new."""
    stacks, first_seen = dict(record.known), dict(record.first_seen)
    for stack in report.stacks:
        if stack.drift is None:
            continue
        (before, dates), (key, *others) = _entries(record, stack), _keys(stack)
        now = dict(before) if stack.failing else {}
        since: dict[str, date | None] = dict(dates) if stack.failing else {}
        for finding in stack.findings:
            marks = _marks(finding) if announced else _told(finding, before.get(finding.urn, ()))
            now[finding.urn], since[finding.urn] = tuple(sorted(marks)), finding.first_seen
        stacks[key] = {urn: marks for urn, marks in sorted(now.items()) if marks}
        first_seen[key] = {urn: day for urn, day in sorted(since.items()) if day}
        # An entry under another spelling may be another backend's, so it stays. Ours then stays
        # too, even empty, or that one would count again.
        if not stacks[key] and stacks.keys().isdisjoint(others):
            del stacks[key]
    return DriftRecord(
        format_version=1,
        known=dict(sorted(stacks.items())),
        first_seen={key: days for key, days in sorted(first_seen.items()) if days},
    )
