"""Lays out the result of `outdated`: one table, the reasons, and the commands that come next."""

from assistant.model.shell import command_line
from assistant.project.forecasts import Cost
from assistant.project.outdated import Outdated, OutdatedPackage
from assistant.reports.findings import problem_entry
from assistant.reports.outline import Code, Line, Page, Row, Section, Table, count


def outdated_pages(result: Outdated, *, with_commands: bool = True) -> list[Page]:
    packages = result.packages
    behind = [one for one in packages if one.recommended != one.current]
    many = len({one.folder for one in packages}) > 1
    costs = any(one.cost for one in packages)
    columns = ["Project"] * many + ["Package", "Current", "Latest", "Recommended", "Moves with"]
    rows = [
        Row(
            [one.project] * many
            + [one.name, one.current, one.latest, one.recommended, ", ".join(one.moves_with)]
            + [_cost_text(one.cost)] * costs,
            "warning" if one in behind else "plain",
        )
        for one in packages
    ]
    if packages:
        title = f"{len(behind)} of {count(len(packages), 'package')} can be upgraded"
    else:
        title = "No provider package was found"
    errors = Section("Errors", list(map(problem_entry, result.errors)), "danger")
    table = Table("Packages", columns + ["Cost"] * costs, rows)
    pages = [
        Page([title], sections=[errors] if errors.entries else [], tables=[table] if rows else [])
    ]
    reasons = {reason: _subject(one, many) for one in reversed(packages) for reason in one.reasons}
    if reasons:
        pages.append(Page(["Why"], [["  ", *who, why] for why, who in reversed(reasons.items())]))
    commands = [
        command_line(
            ["assistant", "upgrade", *one.releases, *["-C", one.folder] * (one.folder != ".")]
        )
        for one in result.groups
    ]
    if commands and with_commands:
        pages.append(Page(["Next"], [["  ", Code(command)] for command in commands]))
    return pages


def _subject(package: OutdatedPackage, many: bool) -> Line:
    return [f"{package.project}, " * many, Code(package.name), ": "]


def _cost_text(cost: Cost | None) -> str:
    if cost is None:
        return ""
    parts = ((cost.code_edits, "code edit"), (cost.repairs, "state repair"))
    return ", ".join(count(number, noun) for number, noun in parts if number) or "none"
