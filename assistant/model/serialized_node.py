"""Parses a serialized Node.js dynamic provider, dropping comments and layout. It is never run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Final

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

_PACKAGE_FOLDER: Final = re.compile(r".*node_modules[/\\]+")
_COMPILER_HELPER: Final = re.compile(
    r"__(?:awaiter|generator|assign|rest|extends|values|read|spread\w*|async\w+|await|import\w+"
    r"|classPrivate\w+|decorate)|tslib(?:_\d+)?"
)
_ENDS_AT_A_BREAK: Final = ("return", "throw", "break", "continue", "yield", "async")
_COMMENTS: Final = ("comment", "html_comment")


@dataclass(frozen=True)
class Script:
    """A script in a form that can be compared: its syntax tree as a flat sequence."""

    syntax: tuple[str, ...]
    helpers: frozenset[str]
    """The helpers, such as `__awaiter`, that the compiler added for an older JavaScript target."""


def parse_script(text: str) -> Script | None:
    """Parse JavaScript. Returns None if it has a syntax error."""
    parser = Parser(Language(tree_sitter_typescript.language_typescript()))
    root = parser.parse(text.encode(errors="surrogatepass")).root_node
    if root.has_error:
        return None
    syntax = tuple(_syntax(root))
    return Script(syntax, frozenset(filter(_COMPILER_HELPER.fullmatch, syntax)))


def _syntax(root: Node) -> Iterator[str]:
    """Flatten the syntax tree.

    Tokens alone would not do, since a line break can end a statement.
    """
    pending = [root]
    while pending:
        node = pending.pop()
        text = (node.text or b"").decode(errors="backslashreplace") if _is_leaf(node) else None
        if text is None:
            children = _meaningful(node)
            yield f"<{node.type} {len(children)} {_is_cut_short(children)}>"
            pending += reversed(children)
        elif node.type == "string":
            inner = text[1:-1]
            yield '"' + (_PACKAGE_FOLDER.sub("", inner) if _is_required(node) else inner)
        else:
            yield text


def _is_leaf(node: Node) -> bool:
    return not node.child_count or node.type in ("string", "regex")


def _meaningful(node: Node) -> list[Node]:
    """Return a node's children without comments, a closing semicolon or a trailing comma."""
    children = [child for child in node.children if child.type not in _COMMENTS]
    types = [child.type for child in children]
    if types[-1:] == [";"] and len(types) > 1:
        return children[:-1]
    # In `[a,,]` the last comma makes a hole.
    if len(types) > 3 and types[-2] == "," and types[-1] in (")", "]", "}") and types[-3] != ",":
        return [*children[:-2], children[-1]]
    return children


def _is_cut_short(children: list[Node]) -> bool:
    """True if a line break ends the statement in JavaScript, although the parser reads on."""
    return any(
        (one.type in _ENDS_AT_A_BREAK or other.type in ("++", "--"))
        and one.end_point.row != other.start_point.row
        for one, other in pairwise(children)
    )


def _is_required(string: Node) -> bool:
    """True if the string is the argument of `require`.

    The SDK names a dependency by its path, which under pnpm and Yarn includes its version.
    """
    call = string.parent.parent if string.parent else None
    function = call.child_by_field_name("function") if call else None
    return function is not None and function.text == b"require"
