"""Builds the syntax tree for Python's statements, scopes and modules, with the `ast` module."""

import ast
import warnings

from assistant.codemod.syntax.python_values import ValueReader
from assistant.codemod.syntax.tree import (
    Class,
    Element,
    Entry,
    File,
    Function,
    Import,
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
)
from assistant.model.python_parser import parse_module


def check(data: bytes) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return parse_module(data.decode())
    except (SyntaxError, ValueError) as error:
        raise ParseError(getattr(error, "lineno", None) or 1) from None


def parse(file: File) -> File:
    reader = _Reader(file)
    module = check(file.data)
    for statement in module.body:
        reader.read(statement)
        for target in statement.targets if isinstance(statement, ast.Assign) else ():
            _end_import(file, getattr(target, "id", ""))
    for statement in module.body[ast.get_docstring(module, clean=False) is not None :]:
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            break
        file.imports_end = reader.span(statement)[2]
    return file


def _end_import(file: File, name: str) -> None:
    """Stops a name from standing for its import after a top-level `cache = cache.Redis()`.

    So the mentions up to here get a variable of their own, unless a function may run later.
    """
    variable = file.scope.variables.get(name)
    if variable and len(variable.values) == 2 and isinstance(variable.values[0], Import):
        mentions = [one for one in file.names if one.name == name and one.variable is variable]
        if all(one.scope is file.scope for one in mentions):
            earlier = Scope()
            earlier.declare(name, variable.values.pop(0))
            for mention in mentions:
                mention.scope = earlier


class _Reader(ValueReader):
    def __init__(self, file: File) -> None:
        super().__init__(file)
        self.function: Function | None = None
        self.owner: Class | None = None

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
        statement = Node(*self.span(node)) if len(node.names) == 1 else None
        for alias in node.names:
            module = alias.name if alias.asname else alias.name.partition(".")[0]
            local = alias.asname or module
            self.scope.declare(local, Import(*self.span(alias), module, None, local, statement))
            if module != alias.name:  # `import a.b` binds `a`, and loads `a.b`.
                Import(*self.span(alias), alias.name, None, "", statement)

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
