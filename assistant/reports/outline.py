"""A report's layout, free of any format. Renderers escape all of it, so users' text stays text."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Tone = Literal["plain", "good", "warning", "danger"]


@dataclass(frozen=True)
class Code:
    """A name or a value from the user's stack, shown exactly."""

    text: str


Line: TypeAlias = Sequence[str | Code]
"""In a plain string, backticks mark a command or a property."""


@dataclass(frozen=True)
class Action:
    head: Line
    blocks: Sequence[str] = ()
    """Text to paste. No format wraps it or changes a printable character in it."""


@dataclass(frozen=True)
class Entry:
    head: Line
    details: Sequence[Line] = ()
    members: Sequence[str] = ()
    """Every name in a cohort whose details list only the first, for formats with room."""
    actions: Sequence[Action] = ()
    facets: Mapping[str, str] = field(default_factory=dict)
    """What a page can filter it by, such as its severity."""


@dataclass(frozen=True)
class Section:
    title: str
    entries: Sequence[Entry]
    tone: Tone = "plain"


@dataclass(frozen=True)
class Row:
    cells: Sequence[str]
    tone: Tone = "plain"


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Row]


@dataclass(frozen=True)
class Page:
    title: Line
    summary: Sequence[Line] = ()
    sections: Sequence[Section] = ()
    tone: Tone = "plain"
    tables: Sequence[Table] = ()
    """They follow the sections."""
    closing: Line = ()
    """The last line. A format that cuts a report short keeps it."""


def printable(text: str) -> str:
    """With control and direction characters spelt out, so that they cannot redraw a screen."""
    if text.isprintable():
        return text
    return "".join(
        char.encode("unicode_escape").decode()
        if unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp")
        else char
        for char in text
    )


def printable_lines(block: str) -> list[str]:
    return list(map(printable, block.split("\n")))


def spans(line: Line) -> Iterator[str | Code]:
    """The line's printable pieces, with backticked parts as code."""
    for piece in line:
        if isinstance(piece, Code):
            yield Code(printable(piece.text))
        elif piece.count("`") % 2:
            yield printable(piece)
        else:
            for index, part in enumerate(map(printable, piece.split("`"))):
                if part:
                    yield Code(part) if index % 2 else part


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listing(items: Sequence[str], most: int = 6) -> list[str | Code]:
    shown = items if len(items) <= most + 1 else items[:most]
    line: list[str | Code] = []
    for item in shown:
        line += [", ", Code(item)] if line else [Code(item)]
    return line if shown is items else [*line, f" and {len(items) - most:,} more"]
