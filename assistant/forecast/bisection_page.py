"""The report page of `bisect`."""

from assistant.forecast.bisection_result import BadRange, Bisection
from assistant.model.urn import name_of
from assistant.reports.outline import Code, Entry, Page, Section, listing


def bisection_page(result: Bisection) -> Page:
    """One line for each release that was tried, and what to do."""
    width = max((len(probe.version) for probe in result.probes), default=0)
    probes = [
        Entry(
            [f"{probe.version:<{width}}  {probe.status:<7}  {probe.summary}"],
            [listing(sorted(map(name_of, probe.urns)))] if probe.urns else [],
        )
        for probe in result.probes
    ]
    untried = [Entry(listing(result.untried, 12))] if result.untried else []
    sections = [
        Section("Warnings", [Entry([warning]) for warning in result.warnings], "warning"),
        Section("Releases", probes),
        Section("Not tried, so a short-lived fault may hide there", untried, "warning"),
        Section("Recommended", [Entry([r.summary]) for r in result.recommendations], "good"),
    ]
    clean = "No release that could be judged shows it."
    return Page(
        ["Bisection for ", Code(result.stack), f": {result.provider}, from {result.current}"],
        [
            [f"Symptom: {result.symptom}."],
            *([[_range_text(found)] for found in result.ranges] or [[clean]]),
        ],
        [section for section in sections if section.entries],
        ("good", "danger", "plain", "warning")[result.exit_code()],
    )


def _range_text(found: BadRange) -> str:
    start = f"after {found.good_before}" if found.good_before else "the oldest one tried"
    end = f"ends with {found.good_after}" if found.good_after else "no later release tried ends it"
    return f"It starts with {found.first} ({start}), and {end}."
