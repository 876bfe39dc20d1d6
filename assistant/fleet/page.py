"""Lays out the summary of a run over many stacks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from assistant.drift.page import VERBS
from assistant.model.errors import sentence, state_sentence
from assistant.model.report import Finding, Report, StackReport
from assistant.model.urn import short_type
from assistant.reports.causes import is_false
from assistant.reports.findings import problem_entry
from assistant.reports.outline import Code, Entry, Page, Row, Section, Table, Tone, count, listing

_TONES: Final[dict[str, Tone]] = {
    "failed": "danger",
    "needs attention": "warning",
    "repair planned": "warning",
    "real changes only": "plain",
    "repaired": "good",
    "clean": "good",
}
"""Each outcome, worst first."""
_KINDS: Final = (
    "false replacement",
    "false update",
    "false error",
    "real change",
    "drifted resource",
    "undecided change",
    "follow-on change",
)
_MOST_GROUPS: Final = 30


def outcome(stack: StackReport) -> str:
    """Return the word for a stack's result in the summary table."""
    status = stack.repair.status if stack.repair else None
    if status == "planned":
        return "repair planned"  # The preview may have stopped on just what the plan mends.
    if stack.failing:
        return "failed"
    if stack.verdict().exit_code:
        return "needs attention"
    if status == "repaired":
        return "repaired"
    return "real changes only" if stack.findings else "clean"


def worst_first(stacks: Iterable[StackReport]) -> list[StackReport]:
    order = list(_TONES)
    return sorted(stacks, key=lambda s: (order.index(outcome(s)), -_severe(s.findings), s.label))


def _severe(findings: Iterable[Finding]) -> int:
    return sum(finding.is_severe for finding in findings)


def _kind(finding: Finding) -> str:
    """Return the one heading under which a resource is counted.

    It is false only if none of it is real.
    """
    if is_false(finding):
        return {"update": "false update", "error": "false error"}.get(finding.op, _KINDS[0])
    if "program" in finding.causes:
        return "real change"
    if "drift" in finding.causes:
        return "drifted resource"
    return "follow-on change" if finding.causes == ("cascade",) else "undecided change"


def _tally(stacks: Sequence[StackReport]) -> str:
    findings = [finding for stack in stacks for finding in stack.findings]
    kinds = Counter(map(_kind, findings))
    parts = [count(kinds[kind], kind) for kind in _KINDS if kinds[kind]]
    written = [s.repair for s in stacks if s.repair and s.repair.status == "repaired"]
    drifts = [stack.drift for stack in stacks if stack.drift]
    others = {
        "of high severity": _severe(findings),
        "new": sum(finding.status == "new" for finding in findings),
        "with a hazard": sum(bool(finding.hazards) for finding in findings),
        "against a policy": sum(len(stack.policy_violations) for stack in stacks),
        "repaired": sum(len(summary.repairs) for summary in written),
        "resolved": sum(len(drift.resolved) for drift in drifts),
        "ignored": sum(len(drift.ignored) for drift in drifts),
        "not reached": sum(len(stack.unreached) for stack in stacks),
    }
    rest = ", ".join(f"{number:,} {label}" for label, number in others.items() if number)
    return "; ".join(filter(None, [", ".join(parts), rest]))


def fleet_page(report: Report) -> Page:
    stacks = worst_first(report.stacks)
    outcomes = Counter(map(outcome, stacks))
    nothing = "no findings" if report.complete else "no findings, but the run is incomplete"
    summary = [[f"{count(len(stacks), 'stack')}: {_tally(stacks) or nothing}."]]
    if outcomes:
        shares = ", ".join(f"{name}: {number:,}" for name, number in outcomes.items())
        summary.append([f"{shares.capitalize()}."])
    days = sorted({s.drift.checked_on for s in stacks if s.drift and s.drift.checked_on})
    if days:
        summary.append([f"Checked on {' and '.join(map(str, days))} (UTC)."])
    sections = [
        Section("The run failed", list(map(problem_entry, report.errors)), "danger"),
        Section("Failed stacks", list(_failures(stacks)), "danger"),
        Section(
            "Changes by type", list(_change_groups([stack for stack in stacks if not stack.drift]))
        ),
        Section("Drift by type", list(_drift_groups([stack for stack in stacks if stack.drift]))),
    ]
    rows = [Row((s.label, outcome(s), _tally([s])), _TONES[outcome(s)]) for s in stacks]
    shard = report.shard
    return Page(
        [f"Shard {shard.index} of {shard.total}" if shard else "All stacks"],
        summary,
        [section for section in sections if section.entries],
        "danger" if report.errors else rows[0].tone if rows else "plain",
        [Table("Stacks", ("Stack", "Outcome", "Findings"), rows)] if rows else [],
    )


def _failures(stacks: Sequence[StackReport]) -> Iterator[Entry]:
    by_message: dict[str, list[str]] = {}
    for stack in stacks:
        if outcome(stack) == "failed":
            message = sentence(stack.errors[0].message if stack.errors else "It is incomplete")
            if changed := next((p for p in stack.errors if p.state_changed), None):
                message += f" {state_sentence(True, changed.state_unknown)}"
            by_message.setdefault(message, []).append(stack.label)
    yield from (Entry(listing(labels), [[message]]) for message, labels in by_message.items())


def _change_groups(stacks: Sequence[StackReport]) -> Iterator[Entry]:
    """Yield one entry for each set of type, step and causes, with the stacks that have it."""
    groups: dict[tuple[bool, str, str, tuple[str, ...]], list[str]] = {}
    for stack in stacks:
        for finding in stack.findings:
            key = (is_false(finding), finding.op, finding.type, finding.causes)
            groups.setdefault(key, []).append(stack.label)
    # Real changes come first, however few: they are what a reviewer must not miss.
    ranked = sorted(groups.items(), key=lambda group: (group[0][0], -len(group[1]), group[0]))
    for (_, op, token, causes), labels in ranked[:_MOST_GROUPS]:
        where = sorted(set(labels))
        yield Entry(
            [f"{op} {len(labels):,} of ", Code(short_type(token)), f" ({', '.join(causes)})"],
            [[f"in {count(len(where), 'stack')}: ", *listing(where)]],
            where if len(where) > 7 else (),
        )
    if left_out := ranked[_MOST_GROUPS:]:
        yield Entry([f"and {count(len(left_out), 'more group')}, under their stacks"])


def _drift_groups(stacks: Sequence[StackReport]) -> Iterator[Entry]:
    groups: dict[tuple[bool, str, str], list[str]] = {}
    for stack in stacks:
        for finding in stack.findings:
            key = (not finding.is_severe, finding.op, finding.type)
            groups.setdefault(key, []).append(stack.label)
    ranked = sorted(groups.items(), key=lambda group: (group[0][0], -len(group[1]), group[0]))
    for (is_normal, op, token), labels in ranked[:_MOST_GROUPS]:
        where = sorted(set(labels))
        yield Entry(
            [
                f"{len(labels):,} ",
                Code(short_type(token)),
                f" {VERBS.get(op, op)}{'' if is_normal else ' (high severity)'}",
                f" in {count(len(where), 'stack')}: ",
                *listing(where, 3),
            ],
            members=where if len(where) > 4 else (),
        )
    if left_out := ranked[_MOST_GROUPS:]:
        yield Entry([f"and {count(len(left_out), 'more group')}, under their stacks"])
