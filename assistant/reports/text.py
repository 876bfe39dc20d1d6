"""Renders pages as text for a terminal."""

from collections.abc import Iterator, Sequence
from typing import Final

from rich.cells import cell_len, set_cell_size
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.text import Text

from assistant.reports.outline import Code, Line, Page, Row, Table, printable, printable_lines

_STYLES: Final = {
    "plain": "bold",
    "good": "bold green",
    "warning": "bold yellow",
    "danger": "bold red",
}
_UNWRAPPED: Final = 100_000


def show(pages: Sequence[Page], console: Console) -> None:
    # Wrapping is for people. In a pipe or a file it would only break searches.
    width = console.width if console.is_terminal else _UNWRAPPED
    for indent, text in _lines(pages):
        fits = text.no_wrap or indent + text.cell_len <= width
        item: RenderableType = Text(" " * indent) + text if fits else Padding.indent(text, indent)
        console.print(item, soft_wrap=fits)


def as_text(pages: Sequence[Page]) -> str:
    return "".join(f"{' ' * indent}{text.plain}\n" for indent, text in _lines(pages))


def _lines(pages: Sequence[Page]) -> Iterator[tuple[int, Text]]:
    for number, page in enumerate(pages):
        if number:
            yield 0, Text()
        if page.title:
            yield 0, _text(page.title, _STYLES[page.tone])
        yield from ((0, _text(line)) for line in page.summary)
        for section in page.sections:
            yield 0, Text()
            yield 0, Text(printable(section.title), _STYLES[section.tone])
            for entry in section.entries:
                yield 2, _text(entry.head)
                yield from ((4, _text(line)) for line in entry.details)
                for action in entry.actions:
                    yield 4, _text(action.head)
                    for line in printable_lines("\n".join(action.blocks)) if action.blocks else ():
                        yield 6 if line else 0, Text(line, "cyan", no_wrap=True)
        for table in page.tables:
            yield 0, Text()
            yield 0, Text(printable(table.title), _STYLES["plain"])
            yield from ((2, line) for line in _aligned(table))
        if page.closing:
            yield from [(0, Text())] if page.title else ()
            yield 0, _text(page.closing, _STYLES[page.tone])


def _aligned(table: Table) -> Iterator[Text]:
    rows = [Row(table.columns), *table.rows]
    cells = [list(map(printable, row.cells)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row, texts in zip(rows, cells, strict=True):
        line = "  ".join(map(set_cell_size, texts, widths)).rstrip()
        yield Text(line, _STYLES[row.tone].removeprefix("bold").strip())


def _text(line: Line, style: str = "") -> Text:
    text = Text(style=style)
    for piece in line:
        if isinstance(piece, Code):
            text.append(printable(piece.text), "cyan")
        else:
            text.append(printable(piece))
    return text
