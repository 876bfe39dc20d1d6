"""Lays out one stack's drift: what is new, then what is known, then what was set aside."""

from collections import Counter
from collections.abc import Iterator

from assistant.model.drift import NOISE
from assistant.model.report import DriftSummary, Finding, Problem, StackReport
from assistant.model.urn import name_of, short_type
from assistant.reports.findings import change_line, problem_entry
from assistant.reports.outline import Code, Entry, Line, Page, Section, count, listing

_VERBS = {"delete": "deleted", "update": "edited", "error": "not read"}
_ADVICE = (
    "→ To keep a change, put it in code and run `pulumi refresh`. "
    "To undo it, run `pulumi up --refresh`."
)


def drift_page(stack: StackReport, drift: DriftSummary) -> Page:
    new = [_entry(finding) for finding in stack.findings if finding.status != "known"]
    known = [_entry(finding) for finding in stack.findings if finding.status == "known"]
    # A refresh would drop from state an object that the plugin only failed to find.
    if any(f.op == "delete" and "unexplained" in f.causes for f in stack.findings) or stack.failing:
        advice = "→ Do not run `pulumi refresh` until the doubtful reads are explained."
    else:
        advice = _ADVICE
    if new or known:
        (new or known).append(Entry([advice]))
    ignored = [Entry(head(i.finding), [[*_paths(i.finding), i.reason]]) for i in drift.ignored]
    sections = [
        Section("Errors", list(_errors(stack)), "danger"),
        Section("Warnings", [Entry([warning]) for warning in stack.warnings], "warning"),
        Section("New drift", new, "danger"),
        Section("Known drift", known, "warning"),
        Section("Resolved", [Entry([Code(name_of(urn))]) for urn in drift.resolved], "good"),
        Section("Ignored", ignored),
        Section("Noise, not drift", list(_noise(drift))),
    ]
    return Page(
        ["Stack ", Code(stack.stack), ": drift"],
        [[_headline(stack, drift)]],
        [section for section in sections if section.entries],
        "danger" if stack.failing else "warning" if stack.findings else "good",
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
    parts = Counter(_VERBS.get(finding.op, finding.op) for finding in stack.findings)
    parts.update({"ignored": len(drift.ignored), "resolved": len(drift.resolved)})
    found = [f"{number:,} {label}" for label, number in parts.items() if number]
    if stack.failing:
        lead = f"The check is incomplete. Read {count(drift.read, 'resource')}"
        return f"{lead}: {', '.join(found)}." if found else f"{lead}."
    found = found if stack.findings else ["no drift", *found]
    return f"Read {count(drift.read, 'resource')}: {', '.join(found)}."


def head(finding: Finding) -> list[str | Code]:
    name, kind = Code(name_of(finding.urn)), Code(short_type(finding.type))
    return [f"{_VERBS.get(finding.op, finding.op)} ", name, " (", kind, ")"]


def _paths(finding: Finding) -> Line:
    paths = [item.path for item in finding.properties]
    return [*listing(paths), ": "] if paths else []


def _entry(finding: Finding) -> Entry:
    details: list[Line] = [[finding.reason]] if finding.reason else []
    for item in finding.properties:
        doubt = f" (unexplained: {item.reason})" if item.cause == "unexplained" else ""
        details.append([*change_line(item), doubt])
    return Entry(head(finding), details)


def _noise(drift: DriftSummary) -> Iterator[Entry]:
    for rule, number in Counter(item.rule for item in drift.noise).most_common():
        paths = sorted({item.path for item in drift.noise if item.rule == rule})
        yield Entry([f"{count(number, 'value')}, {NOISE.get(rule, rule)}: ", *listing(paths)])
