"""Lays out a repair: the exact edits, and what to do next."""

from collections.abc import Iterator, Sequence

from assistant.model.edit import Edit, Repair
from assistant.model.plan import Plan
from assistant.model.report import Finding, RepairSummary, StackReport, stored_urn
from assistant.model.urn import name_of
from assistant.reports.groups import counted, type_lines
from assistant.reports.outline import Code, Entry, Line, Page, Section, Tone, count, listing


def plan_page(plan: Plan) -> Page:
    """The plan alone, for when its diagnosis is already on the screen."""
    summary = plan.summary("planned" if plan.repairs else "nothing-to-do")
    sections = [section for section in repair_sections(summary, plan.report) if section.entries]
    return Page(["The plan for ", Code(plan.identity.stack)], sections=sections)


def repair_sections(
    summary: RepairSummary, stack: StackReport, *, brief: bool = False
) -> Iterator[Section]:
    """Lay out a planned repair's edits or a written one's next steps, and what is not repaired."""
    if summary.status == "repaired":
        tone: Tone = "good" if stack.safe_to_deploy else "warning"
        yield Section("Next", list(_next_steps(summary)), tone)
    elif summary.repairs:
        if not brief:
            edits = edit_entries(summary.repairs, stack)
            yield Section("Edits to state", [*edits, *_rebinds(summary)])
            rehearsed = "Rehearsed on a private copy: only the changes listed above remain."
            lines = [*[rehearsed] * summary.rehearsed, *cautions(summary)]
            yield cautions_section(lines)
    elif summary.status == "nothing-to-do":
        what = "No repair can be offered." if summary.refusals else "There is nothing to repair."
        yield Section("Repair", [Entry([what])])
    by_reason: dict[str, list[str]] = {}
    for refusal in summary.refusals:
        by_reason.setdefault(refusal.reason, []).append(name_of(refusal.urn))
    refused = [Entry(listing(names), [[reason]]) for reason, names in by_reason.items()]
    yield Section("Not repaired", refused, "danger")


def edit_entries(repairs: Sequence[Repair], stack: StackReport) -> Iterator[Entry]:
    """Yield one entry for each group of resources that get the same edits, the largest first."""
    findings = {stored_urn(finding): finding for finding in stack.findings}
    unreached = set(stack.unreached)
    outcomes = {r.urn: _outcome(r, findings.get(r.urn), r.urn in unreached) for r in repairs}
    groups: dict[object, list[Repair]] = {}
    for repair in repairs:
        steps = tuple((e.op, e.side, e.path, e.to, repr(e.value)) for e in repair.edits)
        retyping = (repair.type, repair.new_type) if repair.new_type else None
        groups.setdefault((retyping, outcomes[repair.urn], steps), []).append(repair)
    for group in sorted(groups.values(), key=len, reverse=True):
        first = group[0]
        details = [listing([name_of(repair.urn) for repair in group]), *type_lines(group)]
        if first.new_type:
            details.append(["type: ", Code(first.type), " → ", Code(first.new_type)])
        details += _edit_lines(group)
        yield Entry([*counted(group), f" (then {outcomes[first.urn]})"], details)


def _outcome(repair: Repair, finding: Finding | None, unreached: bool) -> str:
    """Say what the next preview will show. `op_after` alone assumes a program with no edits."""
    op = (finding and finding.op_after_repair) or repair.op_after
    if op != "same":
        return f"still: {op}"
    if finding is None or finding.op_after_repair:
        return "unchanged"
    if not {*finding.causes} <= {"churn", "renamed"}:
        return "left with its other changes"
    return "unchanged, unless you edited it" if unreached or finding.error else "unchanged"


def _edit_lines(group: Sequence[Repair]) -> Iterator[Line]:
    empties: list[str] = []
    for column in zip(*(repair.edits for repair in group), strict=True):
        edit = column[0]
        if edit.op == "drop-empty":
            empties.append(f"{edit.side}.{edit.path}")
            continue
        alike = len({(other.before, other.after) for other in column}) == 1
        explained = edit.op in ("drop", "fill", "set")
        yield [*_describe(edit, alike), f"  ({edit.reason})" if explained else ""]
    if empties:
        yield ["remove these empty values: ", *listing(empties, len(empties))]


def _describe(edit: Edit, with_values: bool) -> list[str | Code]:
    where = Code(f"{edit.side}.{edit.path}")
    if edit.op == "marker":
        before: Line = [Code(edit.before), " "] if with_values and edit.before else []
        return [where, " schema version: ", *before, "→ ", Code(str(edit.value))]
    if edit.op == "move":
        return [where, " moves to ", Code(edit.to or "")]
    if edit.op == "copy":
        return [where, " is copied from ", Code(f"outputs.{edit.to}")]
    if not with_values:
        return [where, f": {edit.op}"]
    return [where, ": ", Code(edit.before or "absent"), " → ", Code(edit.after or "absent")]


def _rebinds(summary: RepairSummary) -> Iterator[Entry]:
    for change in summary.rebinds:
        name = name_of(change.provider.rpartition("::")[0])
        versions = f"{change.package} {change.old_version} → {change.version}"
        who = count(len(change.urns), "resource") if change.new_provider else "all its resources"
        # Config holds credentials that are not always marked, so no value is shown.
        edits = [_describe(edit, False) for edit in change.edits if edit.side == "inputs"]
        config = "its config is converted" if edits else "its config stays"
        yield Entry(["Provider ", Code(name), f": {versions}, for {who}; {config}"], edits)
        if change.note:
            yield Entry(["A note of the steps that are left stays in state until `pulumi up`."])


def cautions(summary: RepairSummary) -> list[str]:
    """Return the warnings to read before confirming a repair."""
    warnings = [warning for repair in summary.repairs for warning in repair.warnings]
    order = (
        "Deploying the old version undoes a repair. Merge the upgrade, repair, then `pulumi up`."
    )
    return list(dict.fromkeys([*summary.notes, *warnings, *[order] * bool(summary.rebinds)]))


def cautions_section(lines: Sequence[str]) -> Section:
    return Section("Before you confirm", [Entry([line]) for line in lines], "warning")


def _next_steps(summary: RepairSummary) -> Iterator[Entry]:
    yield Entry(["Deploy only the upgraded code from now on. The old code undoes the repair."])
    if summary.backup:
        yield Entry(["Until you deploy, `assistant rollback` restores ", Code(summary.backup)])
    if summary.rebinds:
        yield Entry(["After you deploy, going back to the old provider version may fail."])
