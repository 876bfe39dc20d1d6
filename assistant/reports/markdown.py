"""Renders pages as Markdown that fits in a GitHub comment, summary first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

from assistant.reports.outline import Code, Line, Page, count, printable, printable_lines, spans

LONGEST_COMMENT: Final = 65_000
"""GitHub's limit is 65,536 characters. This is counted in bytes, which is stricter."""
_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&#!$]")
# Escaping does not stop GitHub from linking mentions, references and addresses. A word joiner does.
_LINKED = re.compile(r"@|#(?=\d)|:(?=//|\w)|(?<=www)\.", re.IGNORECASE)


def as_markdown(pages: Sequence[Page], longest: int = LONGEST_COMMENT) -> str:
    last = [f"\n{inline(page.closing)}" for page in pages[-1:] if page.closing]
    pages = [*pages[:-1], *(replace(page, closing=()) for page in pages[-1:])]
    blocks = list(_blocks(pages, with_actions=True))
    room = longest - 200 - sum(len(line.encode()) for line in last)
    # If it is too long, drop the text to paste before cutting any finding.
    if sum(len(block.encode()) + 1 for block in blocks) > room:
        if len(brief := list(_blocks(pages, with_actions=False))) < len(blocks):
            blocks = [*brief, "\n**Actions are left out to fit.** The other formats have them."]
    for index, block in enumerate(blocks):
        room -= len(block.encode()) + 1
        if room < 0:
            left_out = count(len(blocks) - index, "more line")
            blocks[index:] = [f"\n**Cut to fit: {left_out}.** `--format json` has everything."]
            break
    return "\n".join([*blocks, *last]).strip() + "\n"


def _blocks(pages: Sequence[Page], *, with_actions: bool) -> Iterator[str]:
    for page in pages:
        if page.title:
            yield f"\n## {inline(page.title)}"
        yield from (f"\n{inline(line)}" for line in page.summary)
        for section in page.sections:
            yield f"\n### {inline([section.title])}\n"
            for entry in section.entries:
                yield f"- {inline(entry.head)}"
                yield from (f"  - {inline(line)}" for line in entry.details)
                for action in entry.actions if with_actions else ():
                    yield f"  - {inline(action.head)}"
                    yield from map(_fenced, action.blocks)
        for table in page.tables:
            yield f"\n### {inline([table.title])}\n\n{_row(table.columns)}"
            yield "|" + " --- |" * len(table.columns)
            yield from (_row(row.cells) for row in table.rows)
        if page.closing:
            yield f"\n{inline(page.closing)}"


def _fenced(block: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block))])
    return "\n".join(f"    {line}" for line in (fence, *printable_lines(block), fence))


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(_prose(printable(cell)) for cell in cells)} |"


def inline(line: Line) -> str:
    """Render one line, escaped so that users' text cannot become markup, a link or a mention."""
    pieces = (
        _code(piece.text) if isinstance(piece, Code) else _prose(piece) for piece in spans(line)
    )
    text = "".join(pieces).strip()
    return re.sub(r"^(\d+)([.)])|^([-+=])", lambda m: f"{m[1] or ''}\\{m[2] or m[3]}", text)


def _prose(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", _LINKED.sub("\\g<0>\u2060", text))


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text or not text or text[0] == text[-1] == " " else ""
    return f"{fence}{padding}{text}{padding}{fence}"
