"""Python, by the standard library's parser."""

import ast
import re
import warnings
from collections.abc import Callable
from typing import Any

from assistant.program.edits.syntax.tree import (
    Call,
    Class,
    Either,
    Element,
    Entry,
    File,
    Function,
    Import,
    Instance,
    Items,
    Literal,
    Member,
    Name,
    Node,
    Object,
    Parameter,
    ParseError,
    Scope,
    Store,
    Text,
)

_CLOSING_PARENTHESES = re.compile(rb"(?:(?:\s|#[^\r\n]*+)*+\))*")
_SEQUENCES = ("list", "List", "Sequence", "Iterable", "set", "Set", "tuple", "Tuple")
_MAPS = ("dict", "Dict", "Mapping")
_WRAPPERS = ("Optional", "Union", "Input", "Output", "Awaitable", "Final")


def check(data: bytes) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(data.decode())
    except (SyntaxError, ValueError) as error:
        raise ParseError(getattr(error, "lineno", None) or 1) from None


def parse(path: str, data: bytes) -> File:
    file = File(path, "python", data)
    reader = _Reader(file)
    for statement in check(data).body:
        reader.read(statement)
    return file


class _Reader:
    def __init__(self, file: File) -> None:
        self.file = file
        self.lines = [0, *file.line_starts]
        self.scope = file.scope
        self.function: Function | None = None
        self.owner: Class | None = None
        self.in_text = False

    def span(self, node: Any) -> tuple[File, int, int]:
        lines = self.lines
        start = lines[node.lineno] + node.col_offset
        return self.file, start, lines[node.end_lineno] + node.end_col_offset

    def read(self, node: ast.AST) -> None:
        if handler := _HANDLERS.get(type(node)):
            handler(self, node)
            return
        for child in ast.iter_child_nodes(node):
            self.read(child)
        # `except E as name` and the captures of `match` bind a name that is no Name node.
        for name in (getattr(node, "name", None), getattr(node, "rest", None)):
            if isinstance(name, str):
                self.scope.declare(name, Node(*self.span(node)))

    def value(self, node: ast.expr) -> Node:
        handler = _HANDLERS.get(type(node))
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
            return Items(*self.span(node), [Element(*self.span(node), target)], exact=False)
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

    def on_ListComp(self, node: ast.ListComp | ast.DictComp) -> Node:
        outer, self.scope = self.scope, Scope(self.scope)
        for loop in node.generators:
            self.bind(loop.target, Element(*self.span(loop.iter), self.value(loop.iter), True))
            for test in loop.ifs:
                self.read(test)
        made: Node
        if isinstance(node, ast.DictComp):
            key, value = self.value(node.key), self.value(node.value)
            entry = Entry(self.file, key.start, value.end, None, key.end, value)
            made = Object(*self.span(node), [entry])
        else:
            made = Items(*self.span(node), [self.value(node.elt)], exact=False)
        self.scope = outer
        return made

    on_SetComp = on_GeneratorExp = on_DictComp = on_ListComp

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

    def on_NamedExpr(self, node: ast.NamedExpr) -> None:
        self.bind(node.target, self.value(node.value))
        self.scope.declare(node.target.id).exported = True  # Its value goes on, unfollowed.

    def on_Assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self.bind(target, value)
        if len(node.targets) > 1:
            value.parent = None

    def on_AnnAssign(self, node: ast.AnnAssign) -> None:
        annotation = self.annotation(node.annotation)
        if node.value:
            self.bind(node.target, self.value(node.value))
        if isinstance(node.target, ast.Name):
            self.scope.declare(node.target.id).annotation = annotation

    def on_AugAssign(self, node: ast.AugAssign) -> None:
        self.read(node.value)
        unknown = Node(*self.span(node))
        if isinstance(node.target, ast.Name):
            self.file.stores.append(
                Store(Name(*self.span(node.target), node.target.id, self.scope), None, unknown)
            )
        self.bind(node.target, unknown)

    def on_For(self, node: ast.For) -> None:
        self.bind(node.target, Element(*self.span(node.iter), self.value(node.iter), True))
        for statement in (*node.body, *node.orelse):
            self.read(statement)

    on_AsyncFor = on_For

    def bind(self, target: ast.expr, value: Node) -> None:
        if isinstance(target, ast.Name):
            self.scope.declare(target.id, value)
        elif isinstance(target, ast.Attribute):
            self.file.stores.append(Store(self.value(target.value), target.attr, value))
        elif isinstance(target, ast.Subscript):
            key = self.value(target.slice)
            name = str(key.value) if isinstance(key, Literal) else None
            self.file.stores.append(Store(self.value(target.value), name, value))
        elif isinstance(target, ast.Tuple | ast.List):
            exact = not any(isinstance(item, ast.Starred) for item in target.elts)
            whole = Scope()
            whole.declare("", value)
            for index, item in enumerate(target.elts):
                at = self.span(item)
                source = Name(*at, "", whole)
                self.bind(item, Member(*at, source, str(index), at[1]) if exact else Node(*at))
        else:
            self.read(target)

    def on_Return(self, node: ast.Return) -> None:
        value = self.value(node.value) if node.value else Literal(*self.span(node), None)
        if self.function:
            self.function.returns.append(value)

    def on_Yield(self, node: ast.Yield) -> None:
        if node.value:
            self.read(node.value)
        if self.function:
            self.function.returns.append(Node(*self.span(node)))

    on_YieldFrom = on_Yield

    def on_Global(self, node: ast.Global | ast.Nonlocal) -> None:
        for name in node.names:
            found = None if isinstance(node, ast.Global) else self.scope.find(name)
            self.scope.variables[name] = found or self.file.scope.declare(name)

    on_Nonlocal = on_Global

    def on_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            module = alias.name if alias.asname else alias.name.partition(".")[0]
            local = alias.asname or module
            self.scope.declare(local, Import(*self.span(alias), module, None, local))

    def on_ImportFrom(self, node: ast.ImportFrom) -> None:
        module, statement = "." * node.level + (node.module or ""), Node(*self.span(node))
        for alias in node.names:
            local = alias.asname or alias.name
            if local == "*":
                self.file.stars.append(Import(*self.span(node), module))
            else:
                imported = Import(*self.span(alias), module, alias.name, local, statement)
                self.scope.declare(local, imported)

    def on_ClassDef(self, node: ast.ClassDef) -> None:
        made = Class(*self.span(node), node.name, Scope(self.scope))
        made.bases = [self.value(base) for base in node.bases]
        self.file.bases += made.bases
        for other in (*node.decorator_list, *node.keywords):
            self.read(other)
        self.scope.declare(node.name, made)
        outer = self.scope, self.owner
        self.scope, self.owner = made.members, made
        for statement in node.body:
            self.read(statement)
        self.scope, self.owner = outer

    def on_FunctionDef(self, node: ast.FunctionDef | ast.Lambda) -> Node:
        at, owner = self.span(node), self.owner
        made, marks = Function(*at, getattr(node, "name", "")), []
        if not isinstance(node, ast.Lambda):
            marks = [getattr(self.value(mark), "name", "") for mark in node.decorator_list]
            made.annotation = self.annotation(node.returns) if node.returns else None
            made.owner, made.is_getter = owner, any("property" in mark for mark in marks)
            self.scope.declare(node.name, made)
        # A method does not see the names of its class.
        scope = Scope(owner.members.outer if owner else self.scope)
        has_self = made.owner is not None and "staticmethod" not in marks
        self.parameters(node.args, made, scope, has_self)
        outer = self.scope, self.function
        self.scope, self.function, self.owner = scope, made, None
        if isinstance(node, ast.Lambda):
            made.returns.append(self.value(node.body))
        else:
            for statement in node.body:
                self.read(statement)
        made.adopt(*made.returns)
        (self.scope, self.function), self.owner = outer, owner
        return made

    on_AsyncFunctionDef = on_Lambda = on_FunctionDef

    def parameters(self, node: ast.arguments, made: Function, scope: Scope, has_self: bool) -> None:
        ordered = [*node.posonlyargs, *node.args]
        defaults = [*[None] * (len(ordered) - len(node.defaults)), *node.defaults]
        pairs = zip((*ordered, *node.kwonlyargs), (*defaults, *node.kw_defaults), strict=True)
        for index, (argument, default) in enumerate(pairs):
            if has_self and index == 0 and made.owner:
                scope.declare(argument.arg).values.append(made.owner)
                continue
            position = index - has_self if index < len(ordered) else None
            given = self.value(default) if default else None
            value = Parameter(*self.span(argument), made, argument.arg, position, given)
            annotation = self.annotation(argument.annotation) if argument.annotation else None
            scope.declare(argument.arg, value).annotation = annotation
            made.parameters.append(value)
        if node.vararg:
            scope.declare(node.vararg.arg, Node(*self.span(node.vararg)))
        if node.kwarg:
            others = Parameter(*self.span(node.kwarg), made, "**", None)
            made.other_keywords = scope.declare(node.kwarg.arg, others)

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
            inner = ast.parse(text, mode="eval").body
        except (SyntaxError, ValueError):
            return whole
        if whole.text[1:-1] != text or "\n" in text:
            return whole
        outer, self.lines = self.lines, [0, whole.start + 1]
        found = self.annotation(inner)
        self.lines = outer
        return found


_HANDLERS: dict[type, Callable[[_Reader, Any], Node | None]] = {
    getattr(ast, name.removeprefix("on_")): handler
    for name, handler in vars(_Reader).items()
    if name.startswith("on_")
}
