"""Lays out one stack's report: errors, then real changes, then the upgrade's false changes."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import partial

from assistant.model.errors import ProgramError, sentence, state_sentence
from assistant.model.report import Finding, Problem, PropertyFinding, StackReport, cohorts
from assistant.model.urn import STACK_TYPE, name_of, short_type
from assistant.reports.advice import PrintedSteps, accept_actions, advice_lines, hazard_lines
from assistant.reports.causes import DOUBTFUL, FALSE_CAUSES, is_doubtful, is_false
from assistant.reports.closing import stack_closing
from assistant.reports.groups import counted, joined, type_lines
from assistant.reports.outline import Code, Entry, Line, Page, Section, Tone, count, listing
from assistant.reports.repairs import repair_sections


def stack_page(stack: StackReport, *, brief: bool = False) -> Page:
    """Lay out a stack's report.

    `brief` omits the repair, and the steps and errors that it will end.
    """
    upgrades = ", ".join(f"{item.provider} {item.old} → {item.new}" for item in stack.upgrades)
    title: list[str | Code] = ["Stack ", Code(stack.stack)] if stack.stack else ["Stack"]
    findings = sorted(stack.findings, key=lambda finding: _natural_order(name_of(finding.urn)))
    accepted = [f for f in findings if f.accepted]
    false = [
        f for f in findings if FALSE_CAUSES & {*f.causes} and (f.is_repairable or not f.accepted)
    ]
    findings = [f for f in findings if not f.accepted]
    own = [f for f in findings if "program" in f.causes]
    doubtful = [f for f in findings if is_doubtful(f)]
    following = [f for f in findings if "cascade" in f.causes]
    written = stack.repair is not None and stack.repair.status == "repaired"
    errors = stack.errors
    if brief and not written:
        errors, false, following = (), [], []
    printed_steps: PrintedSteps = set()
    sections = [
        Section("Errors", [problem_entry(problem) for problem in errors], "danger"),
        Section("Policies that stop a deployment", list(_policy_entries(stack)), "danger"),
        Section("Warnings", [Entry([warning]) for warning in stack.warnings], "warning"),
        Section("Your changes", list(_own_entries(own, printed_steps)), "good"),
        Section("Accepted in assistant.toml", list(map(_accepted_entry, accepted)), "good"),
        Section("Needs a decision", list(_doubtful_entries(doubtful, printed_steps)), "danger"),
        Section("Caused by the upgrade", list(_false_entries(false, printed_steps)), "warning"),
        Section(
            "Caused by the changes above", [_cascade_entry(group) for group in _by_root(following)]
        ),
    ]
    repair = list(repair_sections(stack.repair, stack)) if stack.repair and not brief else []
    stopped = not stack.complete or stack.policy_violations
    tone: Tone = "danger" if stopped else "good" if stack.safe_to_deploy else "warning"
    return Page(
        [*title, f": {upgrades}"] if upgrades else title,
        [[headline(stack)]] if stack.complete or stack.findings or stack.unreached else [],
        [
            section
            for section in (repair + sections if written else sections + repair)
            if section.entries
        ],
        tone,
        closing=stack_closing(stack),
    )


def headline(stack: StackReport) -> str:
    """Return the report's first sentence, which counts the changes by their cause."""
    findings = stack.findings
    lead = "" if stack.complete else "The preview is incomplete. "
    if stack.unreached:
        missed = count(len(stack.unreached), "resource")
        lead = f"The preview is incomplete: it did not reach {missed}. "
    if stack.repair and stack.repair.status == "repaired":
        lead = f"Repaired and verified {count(len(stack.repair.repairs), 'resource')}. "
    if not findings:
        quiet = f"The preview shows no changes: {count(stack.quiet, 'resource')} unchanged."
        return (lead + quiet) if stack.complete else lead.strip()
    open_ones = [finding for finding in findings if not finding.accepted]
    false = sum(map(is_false, open_ones))
    own = sum("program" in finding.causes for finding in open_ones)
    doubtful = sum(map(is_doubtful, open_ones))
    parts = [
        f"{number:,} {label}"
        for number, label in (
            (false, "only because of the upgrade"),
            (own, "changed by you"),
            (len(findings) - len(open_ones), "accepted"),
            (doubtful, "to decide on"),
            (sum(finding.causes == ("cascade",) for finding in open_ones), "following from others"),
        )
        if number
    ]
    verb = "change or fail" if any(finding.op == "error" for finding in findings) else "change"
    unchanged = f" {stack.quiet:,} unchanged." if stack.quiet else ""
    twice = sum("program" in f.causes and is_doubtful(f) for f in open_ones)
    counts = ", ".join(parts) + (f" ({twice:,} counted twice)" if twice else "")
    return f"{lead}{count(len(findings), 'resource')} would {verb}: {counts}.{unchanged}"


def problem_entry(problem: Problem) -> Entry:
    state = state_sentence(problem.state_changed, problem.state_unknown)
    first, *rest = message_lines(problem.kind, problem.message)
    details: list[Line] = [[Code(line)] for line in rest]
    details.append([f"{state} {problem.advice}".strip()])
    return Entry([first if rest else sentence(first)], details)


def _policy_entries(stack: StackReport) -> Iterator[Entry]:
    names: dict[tuple[str, str, str], list[str]] = {}
    for item in stack.policy_violations:
        found = names.setdefault((item.pack, item.policy, item.message), [])
        found += [name_of(item.urn)] if item.urn else []
    for (pack, policy, message), found in names.items():
        details: list[Line] = [*([listing(found)] if found else ()), [Code(message)]]
        yield Entry([Code(policy), " of the pack ", Code(pack), " is violated"], details)


def message_lines(kind: str, message: str) -> list[str]:
    """Split a compiler's error into lines.

    Any other message stays whole, as it may quote user text.
    """
    return message.split("\n") if kind == ProgramError.kind else [message]


def _natural_order(name: str) -> list[tuple[int, int | str]]:
    """Return a sort key that puts `host2` before `host10`."""
    parts = re.findall(r"[0-9]{1,18}|[^0-9]+", name)
    return [(0, int(part)) if part[0] in "0123456789" else (1, part) for part in parts]


def _head(group: Sequence[Finding], op: str) -> list[str | Code]:
    op = "no step on" if op == "same" else op
    if group[0].type == STACK_TYPE:
        return ["change the stack's outputs"]
    if len(group) == 1:
        return [f"{op} ", Code(name_of(group[0].urn)), " (", Code(short_type(group[0].type)), ")"]
    return [f"{op} ", *counted(group)]


def _names(group: Sequence[Finding], most: int = 6) -> list[Line]:
    names = listing([name_of(finding.urn) for finding in group], most)
    return [names, *type_lines(group)] if len(group) > 1 else []


def _members(group: Sequence[Finding]) -> list[str]:
    return [name_of(finding.urn) for finding in group] if len(group) > 7 else []


def _real_op(finding: Finding) -> str:
    """Return the step that is left once the false changes are repaired, or `change` if unknown."""
    if not FALSE_CAUSES & {*finding.causes}:
        return finding.op
    return finding.op_after_repair or "change"


def change_line(item: PropertyFinding) -> list[str | Code]:
    """Show one property's old and new value."""
    line: list[str | Code] = [Code(item.path or "(no property named)")]
    before, after = Code(item.before or "not set"), Code(item.after or "not set")
    if item.rule == "live-drift":
        line += [": state has ", before, ", the cloud has ", after]
    elif item.rule in ("live-value", "live-moved") and item.cause != "churn":
        line += [": the cloud has ", before, ", `up` would write ", after]
    elif item.before is not None or item.after is not None:
        line += [": ", before, " → ", after]
    return [*line, " (forces replacement)"] if item.replaces else line


def _grouped(findings: Sequence[Finding], causes: frozenset[str]) -> list[list[Finding]]:
    """Group the findings whose changes with these causes are the same, values included."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        items = tuple(item for item in finding.properties if item.cause in causes)
        key = (finding.cohort, _real_op(finding), items, finding.reason, finding.error)
        groups.setdefault(key, []).append(finding)
    return list(groups.values())


def _entry_content(causes: frozenset[str], group: Sequence[Finding]) -> Hashable:
    """Return a key that is equal for groups whose entries would differ only in names and types."""
    return frozenset(
        (
            (f.op, _real_op(f), f.causes, f.reason, f.error, f.culprits, f.notes),
            tuple(item for item in f.properties if item.cause in causes),
            tuple((remedy.summary, remedy.link, remedy.steps) for remedy in f.remedies),
        )
        for f in group
    )


def _own_entries(findings: Sequence[Finding], printed_steps: PrintedSteps) -> Iterator[Entry]:
    for group in _grouped(findings, frozenset({"program"})):
        first = group[0]
        items = [item for item in first.properties if item.cause == "program"]
        details: list[Line] = [change_line(item) for item in items if item.rule != "side-effect"]
        details += [[item.reason] for item in items if item.rule == "dynamic-provider"]
        if beside := [item.path for item in items if item.rule == "side-effect"]:
            details.append(["the provider also updates, beside any edit: ", *listing(beside)])
        if first.error:
            details.append(["fails: ", Code(first.error)])
        # A finding with other causes too gets its advice once, under those.
        advice = advice_lines(group, printed_steps) if first.is_own else []
        if not advice:
            advice = hazard_lines(group, of_replacing=_real_op(first) != "update")
        yield Entry(
            _head(group, _real_op(first)),
            [*_names(group, len(group)), *details, *advice],
            actions=() if is_doubtful(first) else accept_actions(group),
        )


def _accepted_entry(finding: Finding) -> Entry:
    changes = [
        [*change_line(item), *[" (your edit)"] * (item.cause == "program")]
        for item in finding.properties
        if item.cause != "churn"
    ]
    reason: Line = ["reason: ", Code(finding.accepted or "")]
    return Entry(_head([finding], finding.real_op), [*changes, *hazard_lines([finding]), reason])


def _doubtful_entries(findings: Sequence[Finding], printed_steps: PrintedSteps) -> Iterator[Entry]:
    for group in joined(_grouped(findings, DOUBTFUL), partial(_entry_content, DOUBTFUL)):
        first = group[0]
        is_doubt = first.reason and first.rule != "unrecorded-settings"
        details: list[Line] = [[f"{_resource_cause(first)}: {first.reason}"]] if is_doubt else []
        by_reason: dict[str, list[PropertyFinding]] = {}
        for item in first.properties:
            if item.cause in DOUBTFUL:
                by_reason.setdefault(
                    f"{_cause(item.cause, item.evidence)}: {item.reason}", []
                ).append(item)
        for reason, items in by_reason.items():
            details += [*map(change_line, items), [reason]]
        if first.error:
            details.append(["fails: ", Code(first.error)])
        op = first.op if first.op == "error" else _real_op(first)
        yield Entry(
            _head(group, op),
            [
                *_names(group, len(group)),
                *details,
                *advice_lines(group, printed_steps, churn=False),
            ],
            actions=accept_actions(group),
        )


def _resource_cause(finding: Finding) -> str:
    """The cause that `finding.reason` explains."""
    of_properties = {item.cause for item in finding.properties}
    return next((c for c in finding.causes if c not in of_properties), finding.causes[-1])


def _false_entries(findings: Sequence[Finding], printed_steps: PrintedSteps) -> Iterator[Entry]:
    # Those with real changes too are listed above, and share the advice of their kind here.
    groups: dict[object, list[Finding]] = {}
    for group in cohorts(findings):
        first = group[0]
        key = (first.type, first.op, FALSE_CAUSES & {*first.causes})
        advice = tuple(r for r in first.remedies if r.kind in ("repair", "change-version", "sync"))
        groups.setdefault((*key, advice or first.cohort), []).extend(group)
    for group in joined(groups.values(), partial(_entry_content, FALSE_CAUSES)):
        group.sort(
            key=lambda finding: (not is_false(finding), _natural_order(name_of(finding.urn)))
        )
        first = group[0]
        items = [item for f in group for item in f.properties if item.cause == "churn"]
        probed = (
            all(item.evidence == "probed" for item in items)
            if items
            else first.evidence == "probed"
        )
        cause = "renamed" if "renamed" in first.causes else "churn"
        own = first.reason if first.rule not in ("beside-edit", "edited-in-both") else ""
        why = own or next((item.reason for item in items), "state needs a repair first")
        details = [*_names(group), [f"{_cause(cause, 'probed' if probed else 'inferred')}: {why}"]]
        if first.error:
            details.append(["fails: ", Code(first.error)])
        shown = [item for item in items if item.rule != "culprit"]
        for label, replaces in (("forces replacement: ", True), ("reported as changed: ", False)):
            if paths := _by_frequency([item.path for item in shown if item.replaces == replaces]):
                details.append([label, *listing(paths)])
        if culprits := _by_frequency([path for finding in group for path in finding.culprits]):
            details.append(["caused by what state has, or lacks, for: ", *listing(culprits)])
        if mixed := [name_of(finding.urn) for finding in group if not is_false(finding)]:
            details.append(["still changing after the repair, as listed above: ", *listing(mixed)])
        yield Entry(
            _head(group, first.op),
            [*details, *advice_lines(group, printed_steps, churn=True)],
            _members(group),
            accept_actions([finding for finding in group if is_false(finding)]),
        )


def _cause(cause: str, evidence: str) -> str:
    """Name a cause, and say so if no plugin was asked about it."""
    is_sure = evidence == "probed" or cause == "unexplained"
    return cause if is_sure else f"{cause} (judged from the preview alone)"


def _by_frequency(paths: Sequence[str]) -> list[str]:
    return [path or "(no property named)" for path, _ in Counter(paths).most_common()]


def _by_root(findings: Sequence[Finding]) -> list[list[Finding]]:
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        key = (finding.type, finding.op, finding.roots if len(findings) < 20 else ())
        groups.setdefault(key, []).append(finding)
    return list(groups.values())


def _cascade_entry(group: Sequence[Finding]) -> Entry:
    roots = list(dict.fromkeys(name_of(root) for finding in group for root in finding.roots))
    paths = [item.path for f in group for item in f.properties if item.cause == "cascade"]
    line: list[str | Code] = [*listing(_by_frequency(paths)), " "] if paths else []
    line += ["follows from ", *listing(roots)] if roots else ["follows from another step"]
    details = [*_names(group), line, *hazard_lines(group)]
    return Entry(_head(group, group[0].op), details, _members(group), accept_actions(group))
