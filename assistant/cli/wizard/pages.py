"""The wizard's short pages. None leaves out a real change, a doubt or a refusal."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from assistant.forecast.page import forecast_page
from assistant.model.plan import Plan
from assistant.model.release import Release
from assistant.model.report import Finding, StackReport
from assistant.model.shell import command_line
from assistant.model.urn import name_of, short_type
from assistant.project.deployments import DeploymentCheck
from assistant.reports.findings import headline, problem_entry, stack_page
from assistant.reports.outline import Action, Code, Entry, Line, Page, Section, count, listing
from assistant.reports.repairs import cautions, cautions_section, repair_sections


def previews_page(stacks: Sequence[StackReport]) -> Page:
    errors = [problem_entry(problem) for stack in stacks for problem in stack.errors]
    lines: list[Line] = [[Code(stack.stack), f": {headline(stack)}"] for stack in stacks]
    return Page(["== Before the bump =="], lines, _merged([Section("Errors", errors, "danger")]))


def forecasts_page(release: Release, stacks: Sequence[StackReport]) -> Page:
    pages = [forecast_page(stack, brief=True) for stack in stacks]
    lines = [[Code(s.stack), ": ", *page.summary[0]] for s, page in zip(stacks, pages, strict=True)]
    return Page(
        [f"== Forecast for {release} =="],
        lines,
        _merged(s for page in pages for s in page.sections),
    )


def check_page(stack: StackReport) -> Page:
    """A stack's report, without the steps that the repair removes."""
    page = stack_page(stack, brief=True)
    if stack.repair:
        return replace(page, title=page.summary[0], summary=())
    return replace(page, title=["== ", *page.title, " =="], closing=())


def without_repeats(page: Page, shown: Page) -> Page:
    """The page without the entries that are still on the screen from `shown`."""
    seen = [entry for section in shown.sections for entry in section.entries]
    sections = (
        replace(section, entries=[entry for entry in section.entries if entry not in seen])
        for section in page.sections
    )
    return replace(page, sections=[section for section in sections if section.entries])


def brief_plan_page(plan: Plan, told: set[str]) -> Page:
    """A repair in a few lines. It shows only the cautions not in `told`, and adds them to it."""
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


def deployment_page(check: DeploymentCheck) -> Page:
    """What the check after `pulumi up` found."""
    lines: list[Line] = []
    sections: list[Section] = []
    if check.lost_outputs:
        lines.append(["Outputs that are gone: ", *listing(check.lost_outputs)])
    if check.changed_outputs:
        lines.append(["Outputs that changed: ", *listing(check.changed_outputs)])
    if not lines:
        secret = f" Of the {check.secret_outputs} secret ones, only the names are compared."
        lines.append([f"Outputs: {check.outputs} as before.{secret * bool(check.secret_outputs)}"])
    if check.drift is None:
        lines.append(["Drift was not checked, because of --no-live."])
    elif not (check.drift.findings or check.drift.errors):
        lines.append([f"Drift: none in {count(check.drift.quiet, 'resource')}."])
    if check.stale:
        targets = (word for urn in check.stale for word in ("--target", urn))
        command = command_line(["pulumi", "refresh", "--stack", check.stack, *targets])
        stale = count(len(check.stale), "resource")
        why = f"The cloud has values for {stale} that state lacks. Refresh only those:"
        sections = [Section("Refresh", [Entry([why], actions=[Action(["Run:"], [command])])])]
    elif check.drift and not check.drift.verdict().exit_code:
        lines.append(["No refresh is needed."])
    title: Line = ["== After `pulumi up` on ", Code(check.stack), " =="]
    return Page(title, lines, sections, tone="warning" if check.exit_code else "good")


def _merged(sections: Iterable[Section]) -> list[Section]:
    """One section for each title, with each entry once."""
    by_title: dict[str, Section] = {}
    for section in sections:
        earlier = by_title.get(section.title, section).entries
        entries = {repr(entry): entry for entry in (*earlier, *section.entries)}
        by_title[section.title] = replace(section, entries=list(entries.values()))
    return [section for section in by_title.values() if section.entries]
