"""The wizard's short pages. None leaves out a real change, a doubt or a refusal."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Final

from assistant.forecast.page import forecast_page
from assistant.model.errors import AssistantError
from assistant.model.plan import Plan
from assistant.model.report import Finding, RepairSummary, StackReport
from assistant.model.shell import command_line
from assistant.model.urn import name_of, short_type
from assistant.reports.findings import headline, problem_entry, stack_page
from assistant.reports.outline import Code, Entry, Line, Page, Section, count, listing
from assistant.reports.repairs import cautions, cautions_section, repair_sections

_STATUSES: Final = {
    "repaired": "repaired and verified",
    "partial": "repaired in part: mend the error above",
    "fine": "nothing to repair",
    "undecided": "has changes to decide on, shown above",
    "failed": "not repaired: mend the error above",
    "declined": "not repaired, as you chose",
    "unchecked": "not checked, and not repaired",
}


@dataclass(frozen=True)
class Outcome:
    """How the wizard left one stack."""

    stack: str
    status: str
    code: int
    repair: RepairSummary | None = None


def baseline_page(stacks: Sequence[StackReport]) -> Page:
    errors = [problem_entry(problem) for stack in stacks for problem in stack.errors]
    lines: list[Line] = [[Code(stack.stack), f": {headline(stack)}"] for stack in stacks]
    return Page(["== Baseline =="], lines, _merged([Section("Errors", errors, "danger")]))


def forecasts_page(stacks: Sequence[StackReport]) -> Page:
    pages = [forecast_page(stack, brief=True) for stack in stacks]
    lines = [[Code(s.stack), ": ", *page.summary[0]] for s, page in zip(stacks, pages, strict=True)]
    return Page(["== Forecast =="], lines, _merged(s for page in pages for s in page.sections))


def check_page(stack: StackReport) -> Page:
    """Without the steps that the repair ends."""
    page = stack_page(stack, brief=True)
    if stack.repair:
        return replace(page, title=page.summary[0], summary=())
    return replace(page, title=["== ", *page.title, " =="], closing=())


def brief_plan_page(plan: Plan, told: set[str]) -> Page:
    """`told` holds the cautions that other stacks' plans have shown, and gets this one's."""
    types = Counter(
        short_type(r.type) + (f" → {short_type(r.new_type)}" if r.new_type else "")
        for r in plan.repairs
    )
    paths = Counter(edit.path for repair in plan.repairs for edit in repair.edits)
    lines: list[Line] = [
        ["  ", *listing([f"{number:,} {name}" for name, number in types.most_common()], 3)],
        ["  edits to ", *listing([path for path, _ in paths.most_common()])] * bool(paths),
    ]
    summary = plan.summary("planned")
    untold = [line for line in cautions(summary) if line not in told]
    told.update(untold)
    sections = [*repair_sections(summary, plan.report, brief=True), cautions_section(untold)]
    how = "rehearsed on a private copy" if plan.rehearsed else "not rehearsed"
    title = f"The repair: {count(len(plan.repairs), 'resource')}, {how}"
    return Page([title], [line for line in lines if line], _merged(sections))


def side_effects_page(findings: Iterable[tuple[Finding, str | None]]) -> Page:
    entries = []
    for finding, source in findings:
        place: Line = [Code(source), ": "] if source else []
        paths = [item.path for item in finding.properties if item.path]
        head: Line = [*place, f"{finding.op} ", Code(name_of(finding.urn))]
        entries.append(Entry(head, [listing(paths)] if paths else []))
    advice = "An edit must change nothing. Compare these with the diff before you deploy."
    title = "The code edits may have caused these"
    return Page([title], [[advice]], [Section("Changes", entries)], "danger")


def closing_page(
    outcomes: Sequence[Outcome], release: str | None, bumped: bool, unlisted: AssistantError | None
) -> Page:
    lines: list[Line] = [[Code(one.stack), f": {_STATUSES[one.status]}"] for one in outcomes]
    ready = [one.stack for one in outcomes if one.status in ("repaired", "fine")]
    unready = [one.stack for one in outcomes if one.stack not in ready]
    entries = []
    if unready:
        flags = [part for name in unready for part in ("-s", name)]
        again = command_line(["assistant", "upgrade", *filter(None, [release]), *flags])
        head = ["Do not deploy the new code to ", *listing(unready, len(unready)), " yet."]
        entries.append(Entry(head, [["To go on, run ", Code(again)]]))
    if unlisted:
        entries.append(Entry([f"Other stacks may need this too. {unlisted.message}."]))
    if ready:
        entries.append(Entry(["Run `pulumi up` on ", *listing(ready, len(ready)), "."]))
    if any(one.repair for one in outcomes):
        entries += [
            Entry(
                ["Until you deploy, `assistant rollback` undoes a repair. So does the old code."]
            ),
            Entry(["After you deploy, going back to the old provider version may fail."]),
        ]
    if not bumped and not any(one.code == 1 or one.repair for one in outcomes):
        entries.append(
            Entry(["No bump was found. Start one: `assistant upgrade PROVIDER@VERSION`."])
        )
    return Page(
        ["== Summary =="], lines, [Section("Next", entries, "warning" if unready else "good")]
    )


def _merged(sections: Iterable[Section]) -> list[Section]:
    """One section for each title, with each entry once."""
    by_title: dict[str, Section] = {}
    for section in sections:
        earlier = by_title.get(section.title, section).entries
        entries = {repr(entry): entry for entry in (*earlier, *section.entries)}
        by_title[section.title] = replace(section, entries=list(entries.values()))
    return [section for section in by_title.values() if section.entries]
