"""Python's expressions and annotations."""

import ast
import re
from collections.abc import Callable
from typing import Any, ClassVar

from assistant.codemod.syntax.tree import (
    Call,
    Either,
    Element,
    Entry,
    File,
    Instance,
    Items,
    Literal,
    Member,
    Name,
    Node,
    Object,
    Store,
    Text,
)
from assistant.model.python_parser import parse_expression

_CLOSING_PARENTHESES = re.compile(rb"(?:(?:\s|#[^\r\n]*+)*+\))*")
_SEQUENCES = ("list", "List", "Sequence", "Iterable", "set", "Set", "tuple", "Tuple")
_MAPS = ("dict", "Dict", "Mapping")
_WRAPPERS = ("Optional", "Union", "Input", "Output", "Awaitable", "Final")


class ValueReader:
    """A method `on_KIND` reads that kind of syntax. Of any other, only the children are read."""

    handlers: ClassVar[dict[type, Callable[..., Node | None]]]

    def __init_subclass__(cls) -> None:
        names = (name for name in dir(cls) if name.startswith("on_"))
        cls.handlers = {
            getattr(ast, name.removeprefix("on_")): getattr(cls, name) for name in names
        }

    def __init__(self, file: File) -> None:
        self.file = file
        self.lines = [0, *file.line_starts]
        self.scope = file.scope
        self.in_text = False

    def span(self, node: Any) -> tuple[File, int, int]:
        lines = self.lines
        start = lines[node.lineno] + node.col_offset
        return self.file, start, lines[node.end_lineno] + node.end_col_offset

    def read(self, node: ast.AST) -> None:
        if handler := self.handlers.get(type(node)):
            handler(self, node)
            return
        for child in ast.iter_child_nodes(node):
            self.read(child)
        # `except E as name` and the captures of `match` bind a name that is no Name node.
        for name in (getattr(node, "name", None), getattr(node, "rest", None)):
            if isinstance(name, str):
                self.scope.declare(name, Node(*self.span(node)))

    def value(self, node: ast.expr) -> Node:
        handler = self.handlers.get(type(node))
        if handler is None:
            self.read(node)
        return (handler and handler(self, node)) or Node(*self.span(node))

    def on_Constant(self, node: ast.Constant) -> Node | None:
        if node.value is None or isinstance(node.value, str | int | float):
            return Literal(*self.span(node), node.value)
        return None

    def on_Name(self, node: ast.Name) -> Node | None:
        if isinstance(node.ctx, ast.Load):
            return Name(*self.span(node), node.id, self.scope)
        self.scope.declare(node.id, Node(*self.span(node)))
        return None

    def on_Attribute(self, node: ast.Attribute) -> Node:
        file, start, end = self.span(node)
        at = end - len(node.attr.encode())
        target = self.value(node.value)
        return Member(file, start, end, target, node.attr, at, "fixed" if self.in_text else "dot")

    def on_Subscript(self, node: ast.Subscript) -> Node:
        target, key = self.value(node.value), self.value(node.slice)
        if isinstance(node.ctx, ast.Del):
            self.file.stores.append(Store(target, None, Node(*self.span(node))))
        if isinstance(key, Literal):
            return Member(*self.span(node), target, str(key.value), key.start + 1, "index")
        if isinstance(node.slice, ast.Slice):
            at = self.span(node)
            return Items(*at, [Element(*at, target)], exact=False, is_guess=True)
        return Element(*self.span(node), target)

    def on_Call(self, node: ast.Call) -> Node:
        file, start, end = self.span(node)
        callee, arguments = self.value(node.func), [self.value(item) for item in node.args]
        entries = []
        for keyword in node.keywords:
            _, at, until = self.span(keyword)
            value, key_end = self.value(keyword.value), at + len((keyword.arg or "").encode())
            entry = Entry(file, at, until, keyword.arg, key_end, value)
            entry.form = "pair" if keyword.arg else "spread"
            entries.append(entry)
        keywords = Object(file, callee.end, end, entries, "keywords")
        exact = not any(isinstance(item, ast.Starred) for item in node.args)
        return Call(file, start, end, callee, arguments, keywords, exact=exact)

    def on_Dict(self, node: ast.Dict) -> Node:
        entries, data = [], self.file.data
        for key, item in zip(node.keys, node.values, strict=True):
            name, value = self.value(key) if key else None, self.value(item)
            closing = _CLOSING_PARENTHESES.match(data, value.end)
            end = closing.end() if closing else value.end
            if name is None:
                start = data.rfind(b"**", 0, value.start)
                entries.append(Entry(self.file, start, end, None, start, value, "spread"))
            else:
                text = name.value if isinstance(name, Literal) else None
                text = text if isinstance(text, str) else None
                entries.append(Entry(self.file, name.start, end, text, name.end, value))
        return Object(*self.span(node), entries)

    def on_List(self, node: ast.List | ast.Tuple | ast.Set) -> Node:
        exact = not any(isinstance(item, ast.Starred) for item in node.elts)
        items = [self.value(item) for item in node.elts]
        return Items(*self.span(node), items, exact and not isinstance(node, ast.Set))

    on_Tuple = on_Set = on_List

    def on_Starred(self, node: ast.Starred) -> Node:
        return Element(*self.span(node), self.value(node.value), iterated=True)

    def on_IfExp(self, node: ast.IfExp) -> Node:
        self.read(node.test)
        return Either(*self.span(node), [self.value(node.body), self.value(node.orelse)])

    def on_BoolOp(self, node: ast.BoolOp) -> Node:
        options = [self.value(item) for item in node.values]
        return Either(*self.span(node), options, fallback=isinstance(node.op, ast.Or))

    def on_Await(self, node: ast.Await) -> Node:
        return Either(*self.span(node), [self.value(node.value)])

    def on_JoinedStr(self, node: ast.JoinedStr) -> Node:
        was, self.in_text = self.in_text, True
        parts: list[str | Node] = []
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                value = self.value(part.value)
                if part.format_spec:
                    self.read(part.format_spec)
                as_is = part.conversion == -1 and not part.format_spec
                parts.append(value if as_is else Node(*self.span(node)))
            elif isinstance(part, ast.Constant):
                parts.append(str(part.value))
        self.in_text = was
        return Text(*self.span(node), parts)

    def on_BinOp(self, node: ast.BinOp) -> Node | None:
        parts = [self.value(node.left), self.value(node.right)]
        if not isinstance(node.op, ast.Add):
            return None
        if any(isinstance(getattr(p, "value", None), str) or isinstance(p, Text) for p in parts):
            return Text(*self.span(node), [*parts])
        return None

    def annotation(self, node: ast.expr) -> Node:
        at = self.span(node)
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return self.quoted_annotation(node.value, Node(*at))
        if isinstance(node, ast.BinOp):
            return Either(*at, [self.annotation(node.left), self.annotation(node.right)])
        if isinstance(node, ast.Subscript):
            outer = getattr(self.value(node.value), "name", "")
            inner = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            inner = [] if outer == "Literal" else inner
            types = [self.annotation(item) for item in inner[: 1 if outer == "Annotated" else None]]
            if outer in _SEQUENCES:
                return Items(*at, types, exact=False)
            if outer in _MAPS and types:
                return Object(*at, [Entry(*at, None, at[1], types[-1])])
            return Either(*at, types) if outer in _WRAPPERS else Node(*at)
        value = self.value(node)
        if isinstance(value, Name | Member):
            value.in_type = True
            return Instance(*at, value)
        return value if isinstance(value, Literal) and value.value is None else Node(*at)

    def quoted_annotation(self, text: str, whole: Node) -> Node:
        try:
            inner = parse_expression(text)
        except (SyntaxError, ValueError):
            return whole
        if whole.text[1:-1] != text or "\n" in text:
            return whole
        outer, self.lines = self.lines, [0, whole.start + 1]
        found = self.annotation(inner)
        self.lines = outer
        return found
