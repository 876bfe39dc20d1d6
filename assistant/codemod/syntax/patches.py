"""Changes to a file's bytes. A patch may reuse old text, which takes its own patches along."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from assistant.codemod.result import Hunk, Rename
from assistant.codemod.syntax.tree import File, Node

LINE_END = re.compile(rb"\r\n?|\n")


class Leave(Exception):
    """Raised to leave a site for a person, since no edit is certain to keep its meaning."""

    def __init__(self, reason: str, advice: str = "", renames: Sequence[Rename] = ()) -> None:
        """`renames` are those that would let the site be edited, if they are right."""
        super().__init__(reason)
        self.reason, self.advice, self.renames = reason, advice, renames


class OverlapError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int


Piece: TypeAlias = str | Span


@dataclass(frozen=True, slots=True)
class Patch:
    file: File
    start: int
    end: int
    pieces: tuple[Piece, ...] = ()
    slot: bool = field(default=False, kw_only=True)
    """It replaces a whole value. Where that value's text is reused, this patch is not applied."""


@dataclass(frozen=True, slots=True)
class _Removed:
    """Lines that went with the line break before them."""

    line_end: bytes


def replacing(node: Node, *pieces: Piece) -> Patch:
    return Patch(node.file, node.start, node.end, pieces, slot=True)


def loses_a_comment(patches: Sequence[Patch]) -> bool:
    kept = [(p.file, piece) for p in patches for piece in p.pieces if isinstance(piece, Span)]
    for patch in patches:
        lost = bytearray(patch.file.data[patch.start : patch.end])
        for file, span in kept:
            if file is patch.file and patch.start <= span.start and span.end <= patch.end:
                at = span.start - patch.start
                lost[at : at + span.end - span.start] = bytes(span.end - span.start)
        if re.search(patch.file.language.comment_start, lost):
            return True
    return False


def applied(file: File, patches: Iterable[Patch]) -> tuple[bytes, list[Hunk]]:
    """The new bytes, and the lines that changed. Raises OverlapError if two patches collide."""
    data, hunks = file.data, list[Hunk]()
    ordered = sorted(
        dict.fromkeys(patches), key=lambda p: (p.start, p.end > p.start, -p.end, not p.slot)
    )
    starts = [patch.start for patch in ordered]
    waiting = {patch for patch in ordered if patch.start == patch.end}

    def render(start: int, end: int, *, whole: bool) -> bytes:
        parts: list[bytes | _Removed] = []
        position, last = start, None
        for index in range(bisect_left(starts, start), len(ordered)):
            patch = ordered[index]
            if patch.start > end:
                break
            is_beside = patch.start == patch.end and patch.start in (start, end)
            is_own_slot = patch.slot and (patch.start, patch.end) == (start, end)
            if patch.end > end or (not whole and (is_beside or is_own_slot)):
                continue
            if patch.start < position:
                if patch.end > position or last == (patch.start, patch.end, patch.slot):
                    raise OverlapError("two patches claim the same bytes")
                continue
            parts.append(data[position : patch.start])
            waiting.discard(patch)
            first = len(parts)
            if not patch.pieces and (found := LINE_END.match(data, patch.start, patch.end)):
                parts.append(_Removed(found[0]))
            for piece in patch.pieces:
                if isinstance(piece, str):
                    parts.append(piece.encode())
                else:
                    parts.append(render(piece.start, piece.end, whole=False))
            if whole:
                _note_lines(
                    hunks, patch, b"".join(p for p in parts[first:] if isinstance(p, bytes))
                )
            position, last = patch.end, (patch.start, patch.end, patch.slot)
        return _joined([*parts, data[position:end]])

    result = render(0, len(data), whole=True)
    if waiting:
        raise OverlapError("an insertion lies in text that is replaced")
    return result, hunks


def _note_lines(hunks: list[Hunk], patch: Patch, text: bytes) -> None:
    """Adds the lines that a patch touches, joined with the last hunk if they share one."""
    start, end = patch.file.line(patch.start) - 1, patch.file.line(patch.end)
    shift = hunks[-1].new_end - hunks[-1].end if hunks else 0
    new_end = start + shift + 1 + len(LINE_END.findall(text))
    new_start = start + shift
    if hunks and start < hunks[-1].end:
        start, _, new_start, _ = hunks.pop()
    hunks.append(Hunk(start, end, new_start, new_end))


def _joined(parts: Iterable[bytes | _Removed]) -> bytes:
    """Joins the pieces. The line before a removal keeps its own kind of line end."""
    texts, own_end = [], b""
    for part in filter(None, parts):
        if isinstance(part, _Removed):
            own_end = own_end or part.line_end
            continue
        found = LINE_END.match(part) if own_end else None
        texts.append(own_end + part[found.end() :] if found else part)
        own_end = b""
    return b"".join(texts)
