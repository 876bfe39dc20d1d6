"""Lays out one stack's drift: what is severe, new and known, then what was set aside."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from assistant.drift.noise import DESCRIPTIONS
from assistant.model.report import DriftSummary, Finding, Problem, PropertyFinding, StackReport
from assistant.model.urn import name_of, short_type
from assistant.reports.findings import change_line, problem_entry
from assistant.reports.outline import (
    Action,
    Code,
    Entry,
    Line,
    Page,
    Section,
    count,
    listing,
    printable,
)

VERBS = {"delete": "deleted", "update": "edited", "error": "not read"}
_ADVICE = (
    "→ To keep a change, put it in code and run `pulumi refresh`. "
    "To undo it, run `pulumi up --refresh`."
)
"""Shown in place of the actions, for a saved report whose findings have none."""


def drift_page(stack: StackReport, drift: DriftSummary) -> Page:
    severe: list[Entry] = []
    new: list[Entry] = []
    known: list[Entry] = []
    for finding in sorted(stack.findings, key=lambda finding: finding.status == "known"):
        section = severe if finding.is_severe else known if finding.status == "known" else new
        section.append(_entry(stack, finding, drift.checked_on))
    summary: list[Line] = [[_headline(stack, drift)]]
    # A refresh would drop from state an object that the plugin only failed to find.
    if any(f.op == "delete" and "unexplained" in f.causes for f in stack.findings) or (
        stack.failing and stack.findings
    ):
        summary.append(["→ Do not refresh the whole stack until you know why those reads failed."])
    elif not all(finding.remedies for finding in stack.findings):
        summary.append([_ADVICE])
    if drift.checked_on:
        summary.append([f"Checked on {drift.checked_on} (UTC)."])
    ignored = [Entry(head(i.finding), [[*_paths(i.finding), i.reason]]) for i in drift.ignored]
    sections = [
        Section("Errors", list(_errors(stack)), "danger"),
        Section("Warnings", [Entry([warning]) for warning in stack.warnings], "warning"),
        Section("High severity", severe, "danger"),
        Section("New drift", new, "warning"),
        Section("Known drift", known),
        Section("Resolved", [Entry([Code(name_of(urn))]) for urn in drift.resolved], "good"),
        Section("Ignored", ignored),
        Section("Noise, not drift", list(_noise(drift))),
    ]
    return Page(
        ["Stack ", Code(stack.stack), ": drift"],
        summary,
        [section for section in sections if section.entries],
        "danger" if stack.failing or severe else "warning" if stack.findings else "good",
    )


def _errors(stack: StackReport) -> Iterator[Entry]:
    names: dict[Problem, list[str]] = {}
    for problem in stack.errors:
        alike = names.setdefault(problem.model_copy(update={"urn": None}), [])
        alike += [name_of(problem.urn)] if problem.urn else []
    for problem, found in names.items():
        entry = problem_entry(problem)
        yield Entry(entry.head, [listing(found), *entry.details]) if found else entry


def _headline(stack: StackReport, drift: DriftSummary) -> str:
    parts = Counter(VERBS.get(finding.op, finding.op) for finding in stack.findings)
    parts.update({"ignored": len(drift.ignored), "resolved": len(drift.resolved)})
    found = [f"{number:,} {label}" for label, number in parts.items() if number]
    if stack.failing:
        lead = f"The check is incomplete. Read {count(drift.read, 'resource')}"
        return f"{lead}: {', '.join(found)}." if found else f"{lead}."
    found = found if stack.findings else ["no drift", *found]
    return f"Read {count(drift.read, 'resource')}: {', '.join(found)}."


def head(finding: Finding) -> list[str | Code]:
    """A finding's first line, such as `edited www (cloudflare:Record)`."""
    name, kind = Code(name_of(finding.urn)), Code(short_type(finding.type))
    return [f"{VERBS.get(finding.op, finding.op)} ", name, " (", kind, ")"]


def _paths(finding: Finding) -> Line:
    paths = [item.path for item in finding.properties]
    return [*listing(paths), ": "] if paths else []


def _entry(stack: StackReport, finding: Finding, today: date | None) -> Entry:
    details: list[Line] = [[finding.reason]] if finding.reason else []
    for item in finding.properties:
        doubt = f" (unexplained: {item.reason})" if item.cause == "unexplained" else ""
        is_another_object = item.path == "id" and item.cause == "drift"
        details.append([item.reason] if is_another_object else [*_change(item), doubt])
    status = finding.status or "new"
    facts: list[str | Code] = [f"{status}{_age(finding, today)}"]
    facts += ["; ID ", Code(finding.id)] if finding.id else []
    facts += ["; declared at ", Code(finding.source)] if finding.source else []
    return Entry(
        head(finding),
        [*details, facts, *([note] for note in finding.notes)],
        actions=[
            Action(
                [f"→ {r.kind}: {r.summary}"],
                [*filter(None, [r.snippet]), *map(printable, r.commands)],
            )
            for r in finding.remedies
        ],
        facets={
            "stack": stack.label,
            "severity": "high" if finding.is_severe else "normal",
            "status": status,
        },
    )


def _change(item: PropertyFinding) -> Line:
    if not item.items_only:
        return change_line(item)
    removed: Line = [" lost ", Code(item.before)] if item.before else []
    added: Line = [" gained ", Code(item.after)] if item.after else []
    return [Code(item.path), *removed, " and" if removed and added else "", *added]


def _age(finding: Finding, today: date | None) -> str:
    if today is None:
        return ""
    if finding.first_seen is None:
        return ", first seen before the record had dates"
    days = (today - finding.first_seen).days
    return f", first seen {finding.first_seen}" + (
        f" ({count(days, 'day')} old)" if days > 0 else ""
    )


def _noise(drift: DriftSummary) -> Iterator[Entry]:
    for rule, number in Counter(item.rule for item in drift.noise).most_common():
        paths = sorted({item.path for item in drift.noise if item.rule == rule})
        yield Entry(
            [f"{count(number, 'value')}, {DESCRIPTIONS.get(rule, rule)}: ", *listing(paths)]
        )
