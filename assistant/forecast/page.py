"""The report page of `forecast`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from assistant.model.forecast import (
    NEEDS_A_READ,
    CodeEdit,
    Forecast,
    ResourceForecast,
    Site,
)
from assistant.model.report import Finding, StackReport, stored_urn
from assistant.model.urn import name_of, short_type
from assistant.reports.findings import problem_entry
from assistant.reports.groups import counted, joined, type_lines
from assistant.reports.outline import Code, Entry, Line, Page, Section, Tone, count, listing

_LABELS: Final = {
    "quiet": "unchanged",
    "repairable": "repairable",
    "code-edit": "in need of a code edit",
    "unread": "to be decided by a read of the cloud",
    "person": "in need of review",
}


def forecast_page(stack: StackReport, *, brief: bool = False) -> Page:
    """`brief` leaves out what a codemod or a repair takes care of."""
    forecast = stack.forecast
    assert forecast
    olds = ", ".join(upgrade.old for upgrade in stack.upgrades)
    versions = f"{olds} → {forecast.version}" if olds else forecast.version
    findings = {stored_urn(finding): finding for finding in stack.findings}
    kinds: dict[str, list[ResourceForecast]] = {kind: [] for kind in _LABELS}
    for resource in forecast.resources:
        kinds["unread" if resource.reason == NEEDS_A_READ else resource.verdict].append(resource)
    tally = ", ".join(f"{len(found):,} {_LABELS[kind]}" for kind, found in kinds.items() if found)
    edits = forecast.code_edits

    def group(title: str, kind: str, tone: Tone) -> Section:
        return Section(title, list(_resource_entries(kinds[kind], findings)), tone)

    routine = [
        group("Needs a code edit", "code-edit", "warning"),
        group("Repairable", "repairable", "good"),
        Section("Code edits", [_edit_entry(e) for e in edits if e.certain], "warning"),
        Section("Check your code for these", list(_possible_edits(edits))),
    ]
    sections = [
        Section("Errors", [problem_entry(problem) for problem in stack.errors], "danger"),
        Section("Warnings", [Entry([warning]) for warning in stack.warnings], "warning"),
        removals_section(forecast),
        group("Needs review", "person", "danger"),
        group("Decided after the bump", "unread", "warning"),
        Section("Not reached by this bump", list(_left_to_components(forecast)), "warning"),
        *([] if brief else routine),
        Section("Known issues", list(_notices(forecast))),
    ]
    grave = not stack.complete or kinds["person"]
    unused = "none that this bump reaches" if forecast.components else "it is not used"
    lead = "" if stack.complete else "The forecast is incomplete. "
    return Page(
        ["Forecast for ", Code(stack.stack), f": {forecast.provider} {versions}"],
        [[f"{lead}{count(len(forecast.resources), 'resource')}: {tally or unused}."]],
        [section for section in sections if section.entries],
        "danger" if grave else "warning" if stack.findings else "good",
    )


def removals_section(forecast: Forecast) -> Section:
    title = "Types that are gone: run these in order, before the bump and before the code goes"
    entries = []
    told: set[tuple[str, str]] = set()
    for removal in forecast.removals:
        lines: list[Line] = [[step] for step in removal.steps if (removal.type, step) not in told]
        told.update((removal.type, step) for step in removal.steps)
        if removal.needed_by:
            names = listing(sorted(map(name_of, removal.needed_by)))
            lines.append(["First edit ", *names, " to no longer depend on it, and deploy that."])
        entries.append(Entry([Code(removal.command)], lines))
    return Section(title, entries, "danger")


def _left_to_components(forecast: Forecast) -> Iterator[Entry]:
    for group in forecast.components:
        name, provider = group.package, forecast.provider
        owner = f"{name} {group.version}".strip()
        kept = f"{provider} {', '.join(group.provider_versions)}".strip()
        them = "it" if len(group.urns) == 1 else "them"
        yield Entry(
            [f"{owner} declares {count(len(group.urns), 'resource')}, and keeps {them} on {kept}."],
            [
                listing(sorted({*map(name_of, group.urns)})),
                [f"To change that, bump {name}: ", Code(f"assistant upgrade {name}")],
            ],
        )


def _resource_entries(
    resources: Sequence[ResourceForecast], findings: dict[str, Finding]
) -> Iterator[Entry]:
    groups: dict[object, list[ResourceForecast]] = {}
    for item in resources:
        groups.setdefault((item.type, item.op, item.op_after_repair, item.reason), []).append(item)

    def likeness(group: Sequence[ResourceForecast]) -> str:
        details = list(_details([findings[item.urn] for item in group], group[0].reason))
        return repr((group[0].op, group[0].op_after_repair, group[0].reason, details))

    for group in sorted(joined(groups.values(), likeness), key=len, reverse=True):
        first, found = group[0], [findings[item.urn] for item in group]
        step = {None: "", "same": "", "error": " would fail"}.get(first.op, f" would {first.op}")
        if first.op_after_repair:
            after = "no change" if first.op_after_repair == "same" else first.op_after_repair
            step += f"; after a state repair: {after}"
        names = listing(sorted(name_of(item.urn) for item in group))
        reason = [[first.reason]] if first.reason else []
        details = [names, *type_lines(group), *reason, *_details(found, first.reason)]
        yield Entry([*counted(group), step], details)


def _details(found: Sequence[Finding], reason: str) -> Iterator[Line]:
    error = next((finding.error for finding in found if finding.error), None)
    if error and error not in reason:
        yield ["fails: ", Code(error)]
    shown: dict[str, Counter[str]] = {}
    for finding in found:
        for item in finding.properties:
            if item.rule != "culprit":
                shown.setdefault(item.cause, Counter())[item.path or "(no property named)"] += 1
    for cause, paths in shown.items():
        yield [f"{cause}: ", *listing([path for path, _ in paths.most_common()])]
    for hazard, number in Counter(name for f in found for name in f.hazards).items():
        reason = next(f.hazard_reasons[hazard] for f in found if hazard in f.hazards)
        yield [f"hazard {hazard} ({number:,} of them): {reason}"]
    for remedy in found[0].remedies:
        if remedy.kind in ("reimport", "read-live"):
            yield [f"→ {remedy.summary}"]
            yield from ([f"  {number}. {step}"] for number, step in enumerate(remedy.steps, 1))


def _edit_entry(edit: CodeEdit) -> Entry:
    places: dict[tuple[str | None, str | None], list[Site]] = {}
    for site in edit.sites:
        places.setdefault((site.source, site.value), []).append(site)
    lines: list[Line] = []
    for (source, value), sites in places.items():
        where: Line = [Code(source), ": "] if source else []
        keep: Line = [" = ", Code(value)] if value else []
        lines.append([*where, *listing(sorted(name_of(site.urn) for site in sites), 3), *keep])
    return Entry([Code(short_type(edit.type)), f": {edit.summary}"], lines)


def _possible_edits(edits: Sequence[CodeEdit]) -> Iterator[Entry]:
    """The edits that state cannot confirm, grouped by resource type."""
    by_type: dict[str, list[CodeEdit]] = {}
    for edit in edits:
        if not edit.certain:
            by_type.setdefault(edit.type, []).append(edit)
    for token, group in by_type.items():
        sources = {site.source: None for edit in group for site in edit.sites if site.source}
        where: Line = [" at ", *listing(list(sources))] if sources else []
        yield Entry([Code(short_type(token)), *where], [[edit.summary] for edit in group])


def _notices(forecast: Forecast) -> Iterator[Entry]:
    for issue in forecast.known_issues:
        fixed = f"Fixed in {issue.fixed}. " if issue.fixed else ""
        yield Entry([issue.summary], [[f"{fixed}See ", Code(issue.link)]])
