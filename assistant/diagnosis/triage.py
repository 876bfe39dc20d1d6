"""Sorts drift into ignored, known, new and resolved."""

from collections.abc import Sequence
from datetime import date

from assistant.model.drift import UNREAD, DriftRecord
from assistant.model.patterns import fits, names_stack
from assistant.model.report import Finding, Ignored, PropertyFinding, Report, StackReport
from assistant.model.settings import IgnoreRule
from assistant.model.urn import Urn, short_type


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
    token = Urn.parse(urn).type
    by_type = not rule.type or fits(rule.type, token) or fits(rule.type, short_type(token))
    return by_type and (not rule.urn or fits(rule.urn, urn))


def _split(finding: Finding, rule: IgnoreRule) -> tuple[Finding | None, Finding | None]:
    """What the rule takes, and what it leaves. A rule for a property never takes a deletion."""
    if rule.property is None:
        return finding.model_copy(update={"status": None}), None
    patterns = [rule.property + inside for inside in ("", ".*", "[*")]
    taken = [item for item in finding.properties if any(fits(p, item.path) for p in patterns)]
    if not taken:
        return None, finding
    left = [item for item in finding.properties if item not in taken]
    return _with(finding, taken, None), _with(finding, left, finding.status) if left else None


def _with(finding: Finding, items: Sequence[PropertyFinding], status: str | None) -> Finding:
    causes = tuple(sorted({item.cause for item in items}))
    return finding.model_copy(
        update={"properties": tuple(items), "causes": causes, "status": status}
    )


def _marks(finding: Finding) -> set[str]:
    return {f"{item.path}={item.fingerprint}" for item in finding.properties} or {finding.op}


def _keys(stack: StackReport) -> tuple[str, ...]:
    return (stack.drift.record_keys if stack.drift else ()) or (stack.label,)


def _known(record: DriftRecord, stack: StackReport) -> dict[str, tuple[str, ...]]:
    return next((record.known[key] for key in _keys(stack) if key in record.known), {})


def with_statuses(report: Report, record: DriftRecord) -> Report:
    stacks = (_with_status(stack, _known(record, stack)) for stack in report.stacks)
    return report.model_copy(update={"stacks": tuple(stacks)})


def _with_status(stack: StackReport, known: dict[str, tuple[str, ...]]) -> StackReport:
    if stack.drift is None:
        return stack
    findings = tuple(
        f.model_copy(update={"status": "known" if _marks(f) <= {*known.get(f.urn, ())} else "new"})
        for f in stack.findings
    )
    present = {f.urn for f in findings} | {item.finding.urn for item in stack.drift.ignored}
    resolved = () if stack.failing else tuple(sorted(known.keys() - present))
    drift = stack.drift.model_copy(update={"resolved": resolved})
    return stack.model_copy(update={"findings": findings, "drift": drift})


def remembered(record: DriftRecord, report: Report, *, announced: bool) -> DriftRecord:
    """A stack that failed forgets nothing, and what nobody was told of stays new."""
    stacks = dict(record.known)
    for stack in report.stacks:
        if stack.drift is None:
            continue
        before, (key, *others) = _known(record, stack), _keys(stack)
        now = dict(before) if stack.failing else {}
        for finding in stack.findings:
            marks = _marks(finding)
            marks = marks if announced else marks & {*before.get(finding.urn, ())}
            now[finding.urn] = tuple(sorted(marks))
        stacks[key] = {urn: marks for urn, marks in sorted(now.items()) if marks}
        # An entry under another spelling may be another backend's, so it stays. Ours then stays
        # too, even empty, or that one would count again.
        if not stacks[key] and stacks.keys().isdisjoint(others):
            del stacks[key]
    return DriftRecord(format_version=1, known=dict(sorted(stacks.items())))
