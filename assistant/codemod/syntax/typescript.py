"""Builds the syntax tree for TypeScript's statements, scopes and modules, with tree-sitter."""

from collections.abc import Callable
from functools import cache

import tree_sitter_typescript
from tree_sitter import Language, Parser
from tree_sitter import Node as Syntax

from assistant.codemod.syntax.tree import (
    Class,
    Either,
    Element,
    File,
    Function,
    Import,
    Literal,
    Member,
    Name,
    Node,
    Parameter,
    ParseError,
    Scope,
    Store,
)
from assistant.codemod.syntax.typescript_values import ValueReader, parts, text_of


@cache
def _parser(with_markup: bool) -> Parser:
    grammars = tree_sitter_typescript
    return Parser(
        Language(grammars.language_tsx() if with_markup else grammars.language_typescript())
    )


def check(path: str, data: bytes) -> Syntax:
    # The grammar lacks `export type *`, which differs from `export *` in nothing that matters here.
    readable = data.replace(b"export type *", b"export      *")
    node = root = _parser(not path.endswith("ts")).parse(readable).root_node
    if root.has_error:
        while inner := next((child for child in node.children if child.has_error), None):
            node = inner
        raise ParseError(data.count(b"\n", 0, node.start_byte) + 1)
    return root


def parse(file: File) -> File:
    reader = _Reader(file)
    root = check(file.path, file.data)
    reader.children(root)
    for statement in parts(root):
        if statement.type == "import_statement":
            file.imports_end = statement.end_byte
        elif statement.type != "hash_bang_line":
            break
    for name, value in reader.assignments:
        (name.variable or file.scope.declare(name.name)).values.append(value)
    return file


class _Reader(ValueReader):
    def __init__(self, file: File) -> None:
        super().__init__(file)
        self.function: Function | None = None
        self.function_scope = file.scope
        self.assignments: list[tuple[Name, Node]] = []
        """Resolved at the end, when every declaration is known."""

    def on_statement_block(self, node: Syntax) -> None:
        outer, self.scope = self.scope, Scope(self.scope)
        if caught := node.child_by_field_name("parameter"):
            self.bind(caught, Node(*self.span(caught)), self.scope)
        self.children(node)
        self.scope = outer

    on_for_statement = on_catch_clause = on_switch_body = on_statement_block

    def on_for_in_statement(self, node: Syntax) -> None:
        source = self.part(node, "right")
        outer, self.scope = self.scope, Scope(self.scope)
        is_of = text_of(node.child_by_field_name("operator")) == "of"
        item = Element(*self.span(node), source, True) if is_of else Node(*self.span(node))
        kind = text_of(node.child_by_field_name("kind"))
        scope = self.function_scope if kind == "var" else self.scope if kind else None
        self.bind(node.child_by_field_name("left"), item, scope)
        self.part(node, "body")
        self.scope = outer

    def on_lexical_declaration(self, node: Syntax) -> None:
        scope = self.function_scope if node.type == "variable_declaration" else self.scope
        for declarator in parts(node):
            name = declarator.child_by_field_name("name")
            given = declarator.child_by_field_name("value")
            value = self.value(given) if given else Literal(*self.span(declarator), None)
            self.bind(name, value, scope, self.annotation(declarator.child_by_field_name("type")))

    on_variable_declaration = on_lexical_declaration

    def on_assignment_expression(self, node: Syntax) -> None:
        value = self.part(node, "right")
        if node.type != "assignment_expression":
            value = Either(*self.span(node), [value, Node(*self.span(node))])
        self.bind(node.child_by_field_name("left"), value, None)

    on_augmented_assignment_expression = on_assignment_expression

    def bind(
        self,
        target: Syntax | None,
        value: Node,
        scope: Scope | None,
        annotation: Node | None = None,
    ) -> None:
        """Declare the names of a pattern in `scope`, or without one assign to them."""
        if target is None:
            return
        at, kind = self.span(target), target.type
        if kind in ("identifier", "shorthand_property_identifier_pattern"):
            if scope is None:
                self.assignments.append((Name(*at, text_of(target), self.scope), value))
            else:
                scope.declare(text_of(target), value).annotation = annotation
        elif kind in ("assignment_pattern", "object_assignment_pattern"):
            either = Either(*at, [value, self.part(target, "right")], fallback=True)
            self.bind(target.child_by_field_name("left"), either, scope)
        elif kind in ("object_pattern", "array_pattern"):
            # A variable of its own keeps the annotation, which the pattern's names rest on.
            whole = Scope()
            whole.declare("", value).annotation = annotation
            self.destructure(target, lambda: Name(*at, "", whole), scope)
        elif kind in ("member_expression", "subscript_expression"):
            self.store(target, value)
        elif kind == "rest_pattern":
            self.bind(parts(target)[0], Node(*at), scope)
        else:
            self.value(target)

    def destructure(self, pattern: Syntax, whole: Callable[[], Node], scope: Scope | None) -> None:
        position = 0
        for item in pattern.children:
            position += item.type == ","
            if not item.is_named or item.type == "comment":
                continue
            at = self.span(item)
            if item.type == "rest_pattern":
                self.bind(item, whole(), scope)
            elif pattern.type == "array_pattern":
                self.bind(item, Member(*at, whole(), str(position), at[1], "index"), scope)
            elif key := item.child_by_field_name("key"):
                name, source = self.key(key), whole()
                part = Member(*at, source, name, at[1], "pattern") if name else Element(*at, source)
                self.bind(item.child_by_field_name("value"), part, scope)
            else:
                name = text_of(item.child_by_field_name("left") or item)
                self.bind(item, Member(*at, whole(), name, at[1], "shorthand"), scope)

    def store(self, target: Syntax, value: Node) -> None:
        owner = self.part(target, "object")
        name: str | None = text_of(target.child_by_field_name("property"))
        if not name:
            key = self.part(target, "index")
            name = str(key.value) if isinstance(key, Literal) else None
        if text_of(target) == "module.exports":
            self.file.exports["="] = value
        elif name and owner.text in ("exports", "module.exports"):
            self.file.exports[name] = value
        else:
            self.file.stores.append(Store(owner, name, value))

    def on_return_statement(self, node: Syntax) -> None:
        values = [self.value(item) for item in parts(node)]
        if self.function:
            self.function.returns += values or [Literal(*self.span(node), None)]

    def on_arrow_function(self, node: Syntax, owner: Class | None = None) -> Function:
        made = Function(*self.span(node), text_of(node.child_by_field_name("name")), owner=owner)
        outer = self.scope, self.function_scope, self.function
        self.scope = self.function_scope = Scope(self.scope)
        self.function = made
        if node.type.endswith("declaration"):
            outer[0].declare(made.name, made)
        elif made.name and node.type != "method_definition":
            self.scope.declare(made.name).values.append(made)
        if node.type != "arrow_function":
            self.scope.declare("this").values.append(owner or Node(*self.span(node)))
        self.parameters(node, made)
        made.annotation = self.annotation(node.child_by_field_name("return_type"))
        body = node.child_by_field_name("body")
        if body and body.type == "statement_block":
            self.children(body)
        elif body:
            made.returns.append(self.value(body))
        if "generator" in node.type:
            made.returns.append(Node(*self.span(node)))
        made.adopt(*made.returns)
        self.scope, self.function_scope, self.function = outer
        return made

    on_function_expression = on_function_declaration = on_method_definition = on_arrow_function
    on_generator_function = on_generator_function_declaration = on_arrow_function

    def parameters(self, node: Syntax, made: Function) -> None:
        if only := node.child_by_field_name("parameter"):
            made.parameters.append(Parameter(*self.span(only), made, "", 0))
            self.bind(only, made.parameters[0], self.scope)
        for position, item in enumerate(parts(node.child_by_field_name("parameters"))):
            pattern, given = item.child_by_field_name("pattern"), item.child_by_field_name("value")
            value = Parameter(*self.span(item), made, "", position, given and self.value(given))
            annotation = self.annotation(item.child_by_field_name("type"))
            made.parameters.append(value)
            self.bind(pattern, value, self.scope, annotation)
            is_field = item.children[0].type in ("accessibility_modifier", "readonly")
            if is_field and made.owner:
                field = Name(*self.span(item), text_of(pattern), self.scope)
                made.owner.members.declare(field.name).values.append(field)

    def on_class(self, node: Syntax) -> Node:
        made = Class(*self.span(node), text_of(node.child_by_field_name("name")))
        if node.type != "class":
            self.scope.declare(made.name, made)
        outer, self.scope = self.scope, Scope(self.scope)
        self.scope.declare("this").values.append(made)
        for clause in (item for item in node.named_children if item.type == "class_heritage"):
            for item in parts(clause):
                made.bases += [self.value(base) for base in item.children_by_field_name("value")]
        self.file.bases += made.bases
        self.members(node.child_by_field_name("body"), made)
        self.scope = outer
        return made

    on_class_declaration = on_abstract_class_declaration = on_interface_declaration = on_class

    def members(self, body: Syntax | None, made: Class) -> None:
        for item in parts(body):
            name = text_of(item.child_by_field_name("name"))
            if item.type == "method_definition":
                method = self.on_arrow_function(item, made)
                method.is_getter = any(child.type == "get" for child in item.children)
                made.members.declare(name, method)
            elif item.type in ("public_field_definition", "property_signature"):
                given = item.child_by_field_name("value")
                variable = made.members.declare(name, given and self.value(given))
                variable.exported = True
                variable.annotation = self.annotation(item.child_by_field_name("type"))
                if variable.annotation and any(child.type == "?" for child in item.children):
                    options = [variable.annotation, Literal(*self.span(item), None)]
                    variable.annotation = Either(*self.span(item), options)
            else:
                self.value(item)

    def on_type_alias_declaration(self, node: Syntax) -> None:
        meaning = self.annotation(node.child_by_field_name("value"))
        self.scope.declare(text_of(node.child_by_field_name("name"))).annotation = meaning

    def on_enum_declaration(self, node: Syntax) -> None:
        self.scope.declare(text_of(node.child_by_field_name("name")), Node(*self.span(node)))
        self.part(node, "body")

    on_internal_module = on_enum_declaration

    def on_import_statement(self, node: Syntax) -> None:
        statement = Node(*self.span(node))
        module = text_of(node.child_by_field_name("source"))[1:-1]
        for clause in parts(node):
            if clause.type == "import_require_clause":
                module = text_of(clause.child_by_field_name("source"))[1:-1]
                self.imported(clause, module, None, text_of(parts(clause)[0]))
            for item in parts(clause) if clause.type == "import_clause" else ():
                if item.type == "identifier":
                    self.imported(item, module, "default", text_of(item))
                elif item.type == "namespace_import":
                    whole = self.imported(item, module, None, text_of(parts(item)[0]))
                    whole.statement = statement if len(parts(clause)) == 1 else None
                for one in parts(item) if item.type == "named_imports" else ():
                    name = text_of(one.child_by_field_name("name"))
                    local = text_of(one.child_by_field_name("alias")) or name
                    self.imported(one, module, name, local).statement = statement

    def imported(self, node: Syntax, module: str, name: str | None, local: str) -> Import:
        made = Import(*self.span(node), module, name, local)
        self.scope.declare(local, made)
        return made

    def on_export_statement(self, node: Syntax) -> None:
        at, exports = self.span(node), self.file.exports
        module = text_of(node.child_by_field_name("source"))[1:-1]
        words = {child.type for child in node.children}
        if "*" in words:
            self.file.stars.append(Import(*at, module))
        for item in parts(node):
            if item.type == "namespace_export":
                exports[text_of(parts(item)[0])] = Import(*at, module)
            elif item.type == "export_clause":
                for one in parts(item):
                    name = text_of(one.child_by_field_name("name"))
                    alias, at = text_of(one.child_by_field_name("alias")) or name, self.span(one)
                    exports[alias] = (
                        Import(*at, module, name, alias) if module else Name(*at, name, self.scope)
                    )
            elif words & {"default", "="}:
                exports["default" if "default" in words else "="] = self.value(item)
            else:
                known = len(self.scope.variables)
                self.value(item)
                for variable in list(self.scope.variables.values())[known:]:
                    variable.exported = True
