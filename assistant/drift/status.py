"""Compares findings with the record of earlier runs: each is new, known or resolved."""

from collections.abc import Sequence
from datetime import date

from assistant.drift.record import DriftRecord
from assistant.model.report import Finding, Report, StackReport

_Known = dict[str, tuple[str, ...]]


def _marks(finding: Finding) -> set[str]:
    """What the record holds for a finding: each path with a digest of its value, or `delete`."""
    return {f"{item.path}={item.fingerprint}" for item in finding.properties} or {finding.op}


def _keys(stack: StackReport) -> tuple[str, ...]:
    """The stack's key in the record, then the keys for the other spellings of its name."""
    return (stack.drift.record_keys if stack.drift else ()) or (stack.label,)


def _entries(record: DriftRecord, stack: StackReport) -> tuple[_Known, dict[str, date]]:
    """The stack's marks and first sightings, by URN."""
    key = next((k for k in _keys(stack) if k in record.known or k in record.first_seen), "")
    return record.known.get(key, {}), record.first_seen.get(key, {})


def with_statuses(report: Report, record: DriftRecord) -> Report:
    """The report with each finding marked new or known, and the resolved resources listed."""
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
    """The finding with its status and age. It keeps its age while any recorded value remains."""
    told = _marks(finding).intersection(recorded)
    first_seen = since if told else today if recorded else since or today
    status = "known" if told == _marks(finding) else "new"
    return finding.model_copy(update={"status": status, "first_seen": first_seen})


def remembered(record: DriftRecord, report: Report, *, announced: bool) -> DriftRecord:
    """The record after this run.

    A stack that failed keeps its old entries. Findings that were not `announced` stay new.
    """
    stacks, first_seen = dict(record.known), dict(record.first_seen)
    for stack in report.stacks:
        if stack.drift is None:
            continue
        (before, dates), (key, *others) = _entries(record, stack), _keys(stack)
        now = dict(before) if stack.failing else {}
        since: dict[str, date | None] = dict(dates) if stack.failing else {}
        for finding in stack.findings:
            marks = _marks(finding)
            marks = marks if announced else marks.intersection(before.get(finding.urn, ()))
            now[finding.urn], since[finding.urn] = tuple(sorted(marks)), finding.first_seen
        stacks[key] = {urn: marks for urn, marks in sorted(now.items()) if marks}
        first_seen[key] = {urn: day for urn, day in sorted(since.items()) if day}
        # An entry under another spelling of the name may belong to another backend, so it is kept.
        # This stack's entry is then kept too, even if empty, or the next run would use the other.
        if not stacks[key] and stacks.keys().isdisjoint(others):
            del stacks[key]
    return DriftRecord(
        format_version=1,
        known=dict(sorted(stacks.items())),
        first_seen={key: days for key, days in sorted(first_seen.items()) if days},
    )
