"""Changes to a file's bytes. A patch may reuse old text, which takes its own patches along."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from assistant.codemod.syntax.tree import File, Node

LINE_END = re.compile(rb"\r\n?|\n")
_COMMENT = {"python": rb"#", "typescript": rb"//|/\*", "yaml": rb"(?:^|\s)#"}


class Leave(Exception):
    """No edit of this site is certain to keep its meaning."""

    def __init__(self, reason: str, advice: str = "") -> None:
        super().__init__(reason)
        self.reason, self.advice = reason, advice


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
    """It fills the place of a value, so it stays behind where that value's text is reused."""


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
        if re.search(_COMMENT[patch.file.language], lost):
            return True
    return False


def applied(data: bytes, patches: Iterable[Patch]) -> bytes:
    """Raises OverlapError where two patches claim the same bytes."""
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
            if not patch.pieces and (found := LINE_END.match(data, patch.start, patch.end)):
                parts.append(_Removed(found[0]))
            for piece in patch.pieces:
                if isinstance(piece, str):
                    parts.append(piece.encode())
                else:
                    parts.append(render(piece.start, piece.end, whole=False))
            position, last = patch.end, (patch.start, patch.end, patch.slot)
        return _joined([*parts, data[position:end]])

    result = render(0, len(data), whole=True)
    if waiting:
        raise OverlapError("an insertion lies in text that is replaced")
    return result


def _joined(parts: Iterable[bytes | _Removed]) -> bytes:
    """The line before a removal keeps its own end, in a file that has two kinds."""
    texts, own_end = [], b""
    for part in filter(None, parts):
        if isinstance(part, _Removed):
            own_end = own_end or part.line_end
            continue
        found = LINE_END.match(part) if own_end else None
        texts.append(own_end + part[found.end() :] if found else part)
        own_end = b""
    return b"".join(texts)
