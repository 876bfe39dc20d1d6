"""Writes the drift job's two notifications. They name resources and properties, but no values."""

import re
from dataclasses import dataclass
from typing import Final, Literal

from assistant.drift.page import head
from assistant.model.report import Report
from assistant.reports.outline import Code, Line, count, listing, printable

_MOST_LINES: Final = 25
_LONGEST_LINE: Final = 300
# Chat services have no common way to escape markup. So each character that could start markup is
# replaced by one that looks like it, and an invisible word joiner breaks mentions and links.
_LOOK_ALIKES: Final = str.maketrans("<>`*~|\\", "\u2039\u203a'\u2217\u223c\u2223\u2216")
_LINKED = re.compile(r"[@&#]|\](?=[(\[:])|:(?=//)|(?<=www)\.", re.IGNORECASE)


@dataclass(frozen=True)
class Notification:
    kind: Literal["drift", "failure"]
    title: str
    body: str


def notices(report: Report) -> list[Notification]:
    """One message if there is new drift, and one if the check failed."""
    new = [(s, f) for s in report.stacks for f in s.findings if f.status == "new"]
    drifted: list[Line] = [
        [
            "High: " if finding.is_severe else "",
            Code(stack.label),
            ": ",
            *head(finding),
            " ",
            *listing([item.path for item in finding.properties]),
        ]
        for stack, finding in sorted(new, key=lambda pair: not pair[1].is_severe)
    ]
    failed: list[Line] = [[problem.message] for problem in report.errors]
    for stack in report.stacks:
        if stack.failing:
            why = stack.errors[0].message if stack.errors else "it is incomplete"
            failed.append([f"{stack.label}: " if stack.label else "", why])
    found = []
    if drifted:
        title = f"Drift found: {count(len(drifted), 'new finding')}"
        found.append(Notification("drift", title, _body(drifted)))
    if failed:
        found.append(Notification("failure", "The drift check failed", _body(failed)))
    return found


def _body(lines: list[Line]) -> str:
    texts = [_as_plain_text(line) for line in lines[:_MOST_LINES]]
    if len(lines) > _MOST_LINES:
        texts.append(f"and {len(lines) - _MOST_LINES:,} more, in the job's report")
    return "\n".join(texts)


def _as_plain_text(line: Line) -> str:
    text = printable("".join(p.text if isinstance(p, Code) else p for p in line)).strip()
    text = text if len(text) <= _LONGEST_LINE else text[: _LONGEST_LINE - 1] + "…"
    return _LINKED.sub("\\g<0>\u2060", text.translate(_LOOK_ALIKES))
