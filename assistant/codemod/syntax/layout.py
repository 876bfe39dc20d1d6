"""Adds and removes the members of a written list, in the layout that it already has."""

import re
from collections.abc import Sequence

from assistant.codemod.syntax.patches import LINE_END, Leave, Patch, Piece, Span
from assistant.codemod.syntax.tree import Node, Object

_COMMA = re.compile(rb"[ \t]*,[ \t]*")
_REST_OF_LINE = re.compile(rb"[ \t]*(?P<comma>,)?[ \t]*(?P<comment>(?:#|//)[^\r\n]*)?(?=[\r\n]|\Z)")


def indentation(node: Node) -> str:
    before = node.file.before(node.start)
    return before[: len(before) - len(before.lstrip())]


def starts_its_line(node: Node) -> bool:
    return not node.file.before(node.start).strip()


def removals(
    members: Sequence[Node], removed: Sequence[Node], *, block: bool = False
) -> list[Patch]:
    patches = []
    for index, node in enumerate(members):
        if node not in removed:
            continue
        file, data = node.file, node.file.data
        rest = _REST_OF_LINE.match(data, node.end)
        comma = _COMMA.match(data, node.end)
        is_last = all(later in removed for later in members[index:])
        survivors = [earlier for earlier in members[:index] if earlier not in removed]
        if rest and rest["comment"] and starts_its_line(node):
            start, end = node.start, rest.start("comment")
        elif rest and starts_its_line(node):
            start, end = _whole_lines(node, rest.end())
        elif block:
            raise Leave("a key that must go shares its line with the list's dash")
        elif is_last and survivors and file.line(survivors[-1].end) == file.line(node.start):
            start, end = members[index - 1].end, node.end
        else:
            start, end = node.start, comma.end() if comma else node.end
        patches.append(Patch(file, start, end))
    return patches


def _whole_lines(node: Node, end: int) -> tuple[int, int]:
    """The node's lines and the line break before them. The break after may get an insertion."""
    data, start = node.file.data, node.file.line_starts[node.file.line(node.start) - 1]
    if start == 0:
        return 0, min(len(data), end + len(node.file.newline))
    return start - (2 if data.endswith(b"\r\n", 0, start) else 1), end


def insertions(after: Node, new: Sequence[Sequence[Piece]], *, block: bool = False) -> list[Patch]:
    file = after.file
    rest = _REST_OF_LINE.match(file.data, after.end)
    if not (rest and (block or starts_its_line(after))):
        pieces = tuple(piece for member in new for piece in (", ", *member))
        return [Patch(file, after.end, after.end, pieces)]
    # The line keeps its own end, in a file that has two kinds.
    own = LINE_END.match(file.data, rest.end())
    newline = own[0].decode() if own else file.newline
    if block:
        line = newline + " " * len(file.before(after.start))
        pieces = tuple(piece for member in new for piece in (line, *member))
        return [Patch(file, rest.end(), rest.end(), pieces)]
    line = newline + indentation(after)
    pieces = tuple(piece for member in new for piece in (line, *member, ","))
    if rest["comma"]:
        return [Patch(file, rest.end(), rest.end(), pieces)]
    if file.data[rest.end() :].lstrip().startswith(b","):
        raise Leave("its commas start their lines")
    return [
        Patch(file, after.end, after.end, (",",)),
        Patch(file, rest.end(), rest.end(), pieces[:-1]),
    ]


def added_member(written: Object | None, key: str, member: str) -> list[Patch] | None:
    """Adds a member at an object's end. None if the object is empty, or may have that key."""
    if not (written and written.entries) or any(e.key in (None, key) for e in written.entries):
        return None
    return insertions(written.entries[-1], [[member]], block=written.style == "block")


def lines_after(statement: Node, text: str) -> Patch:
    """Inserts text after a statement, and after any comment that ends its line."""
    rest = _REST_OF_LINE.match(statement.file.data, statement.end)
    if rest is None:
        raise Leave("an import shares its line with other code")
    return Patch(statement.file, rest.end(), rest.end(), (text,))


def comments_of(item: Node) -> tuple[Span, Span] | None:
    """The comment lines above an item of a list, and the comment after it. Either may be empty.

    None if the item shares a line with other code.
    """
    file, line = item.file, item.file.line(item.start) - 1
    rest = _REST_OF_LINE.match(file.data, item.end)
    if rest is None or file.before(item.start).strip() not in ("", "-"):
        return None
    first, starts = line, file.line_starts
    while first and file.text(starts[first - 1], starts[first]).lstrip().startswith(("#", "//")):
        first -= 1
    after = rest.end("comma") if rest["comma"] else item.end
    return Span(starts[first], starts[line]), Span(after, rest.end() if rest["comment"] else after)
