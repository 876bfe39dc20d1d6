"""The parts of a report, in no particular format. Renderers escape all the text in them."""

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
    """Something that the user can do: a line that says what, and the text to paste for it."""

    head: Line
    blocks: Sequence[str] = ()
    """Text to paste. No format wraps it or changes a printable character in it."""


@dataclass(frozen=True)
class Entry:
    """One item of a section: a heading line, with details under it."""

    head: Line
    details: Sequence[Line] = ()
    members: Sequence[str] = ()
    """All the names in a group whose details list only the first few. Only HTML shows them."""
    actions: Sequence[Action] = ()
    facets: Mapping[str, str] = field(default_factory=dict)
    """What a page can filter it by, such as its severity."""


@dataclass(frozen=True)
class Section:
    """A titled list of entries. Its tone gives its colour."""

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
    """One report, or one stack's part of it."""

    title: Line
    summary: Sequence[Line] = ()
    sections: Sequence[Section] = ()
    tone: Tone = "plain"
    tables: Sequence[Table] = ()
    """Tables are printed after the sections."""
    closing: Line = ()
    """The last line. A format that cuts a report short keeps it."""


def printable(text: str) -> str:
    """Escape control and text-direction characters, so that users' text cannot redraw a screen."""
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
    """Return `1 stack` or `2 stacks`."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listing(items: Sequence[str], most: int = 6) -> list[str | Code]:
    """List names with commas. A long list is cut after `most`, and ends in `and N more`."""
    shown = items if len(items) <= most + 1 else items[:most]
    line: list[str | Code] = []
    for item in shown:
        line += [", ", Code(item)] if line else [Code(item)]
    return line if shown is items else [*line, f" and {len(items) - most:,} more"]
