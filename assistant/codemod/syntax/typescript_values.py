"""TypeScript's expressions and annotations."""

import json
from collections.abc import Callable
from typing import ClassVar

from tree_sitter import Node as Syntax

from assistant.codemod.syntax.tree import (
    Call,
    Class,
    Either,
    Element,
    Entry,
    File,
    Import,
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

_SEQUENCES = ("Array", "ReadonlyArray", "Set")
_MAPS = ("Record", "Map")
_WRAPPERS = ("Input", "Output", "Promise", "Readonly", "Awaited")


def text_of(node: Syntax | None) -> str:
    return (node.text or b"").decode() if node else ""


def parts(node: Syntax | None) -> list[Syntax]:
    return [child for child in node.named_children if not child.is_extra] if node else []


class ValueReader:
    """A method `on_KIND` reads that kind of syntax. Of any other, only the children are read."""

    handlers: ClassVar[dict[str, Callable[..., Node | None]]]

    def __init_subclass__(cls) -> None:
        names = (name for name in dir(cls) if name.startswith("on_"))
        cls.handlers = {name.removeprefix("on_"): getattr(cls, name) for name in names}

    def __init__(self, file: File) -> None:
        self.file = file
        self.scope = file.scope

    def span(self, node: Syntax) -> tuple[File, int, int]:
        return self.file, node.start_byte, node.end_byte

    def children(self, node: Syntax) -> None:
        handlers = self.handlers
        for child in node.named_children:
            if handler := handlers.get(child.type):
                handler(self, child)
            else:
                self.children(child)

    def value(self, node: Syntax) -> Node:
        handler = self.handlers.get(node.type)
        if handler is None:
            self.children(node)
        return (handler and handler(self, node)) or Node(*self.span(node))

    def part(self, node: Syntax, field: str) -> Node:
        child = node.child_by_field_name(field)
        return self.value(child) if child else Node(*self.span(node))

    def members(self, body: Syntax | None, made: Class) -> None:
        raise NotImplementedError

    def on_identifier(self, node: Syntax) -> Node:
        file, start, end = self.span(node)
        return Name(file, start, end, file.data[start:end].decode(), self.scope)

    on_this = on_shorthand_property_identifier = on_identifier

    def on_null(self, node: Syntax) -> Node:
        return Literal(*self.span(node), {"true": True, "false": False}.get(node.type))

    on_undefined = on_true = on_false = on_null

    def on_number(self, node: Syntax) -> Node | None:
        try:
            return Literal(*self.span(node), json.loads(text_of(node)))
        except ValueError:
            return None

    def on_string(self, node: Syntax) -> Node:
        file, start, end = self.span(node)
        text = file.text(start + 1, end - 1)
        return Node(file, start, end) if "\\" in text else Literal(file, start, end, text)

    def on_template_string(self, node: Syntax) -> Node:
        pieces: list[str | Node] = []
        for item in node.named_children:
            if item.type == "string_fragment":
                pieces.append(text_of(item))
            else:
                inner = parts(item)
                pieces.append(self.value(inner[0]) if inner else Node(*self.span(item)))
        if all(isinstance(piece, str) for piece in pieces):
            return self.on_string(node)
        return Text(*self.span(node), pieces)

    def on_member_expression(self, node: Syntax) -> Node:
        file, start, end = self.span(node)
        name = text_of(node.child_by_field_name("property"))
        return Member(file, start, end, self.part(node, "object"), name, end - len(name.encode()))

    def on_subscript_expression(self, node: Syntax) -> Node:
        target, key = self.part(node, "object"), self.part(node, "index")
        if isinstance(key, Literal):
            return Member(*self.span(node), target, str(key.value), key.start + 1, "index")
        return Element(*self.span(node), target)

    def on_call_expression(self, node: Syntax) -> Node:
        new = node.type == "new_expression"
        callee = self.part(node, "constructor" if new else "function")
        listed = node.child_by_field_name("arguments")
        if listed and listed.type == "template_string":
            self.value(listed)
            return Text(*self.span(node), [Node(*self.span(node))])
        given = parts(listed)
        arguments = [self.value(item) for item in given]
        first = arguments[0] if arguments else None
        if isinstance(first, Literal) and callee.end - callee.start < 8:
            if callee.text in ("require", "import"):
                return Import(*self.span(node), str(first.value))
        if types := node.child_by_field_name("type_arguments"):
            self.children(types)
        exact = all(item.type != "spread_element" for item in given)
        return Call(*self.span(node), callee, arguments, None, new, exact)

    on_new_expression = on_call_expression

    def key(self, node: Syntax) -> str | None:
        if node.type == "property_identifier":
            return text_of(node)
        value = self.value(node)
        return str(value.value) if isinstance(value, Literal) else None

    def on_object(self, node: Syntax) -> Node:
        entries = []
        for item in parts(node):
            at = self.span(item)
            if key := item.child_by_field_name("key"):
                entries.append(Entry(*at, self.key(key), key.end_byte, self.part(item, "value")))
            elif item.type == "spread_element":
                entries.append(Entry(*at, None, at[1], self.value(parts(item)[0]), "spread"))
            elif item.type == "shorthand_property_identifier":
                entries.append(Entry(*at, text_of(item), at[2], self.value(item), "shorthand"))
            else:
                entries.append(Entry(*at, None, at[1], self.value(item)))
        return Object(*self.span(node), entries)

    def on_array(self, node: Syntax) -> Node:
        given = parts(node)
        exact = all(item.type != "spread_element" for item in given)
        return Items(*self.span(node), [self.value(item) for item in given], exact)

    def on_spread_element(self, node: Syntax) -> Node:
        return Element(*self.span(node), self.value(parts(node)[0]), iterated=True)

    def on_ternary_expression(self, node: Syntax) -> Node:
        self.part(node, "condition")
        options = [self.part(node, "consequence"), self.part(node, "alternative")]
        return Either(*self.span(node), options)

    def on_binary_expression(self, node: Syntax) -> Node | None:
        left, right = self.part(node, "left"), self.part(node, "right")
        operator, at = text_of(node.child_by_field_name("operator")), self.span(node)
        if operator in ("||", "??"):
            return Either(*at, [left, right], fallback=True)
        if operator == "&&":
            return Either(*at, [Literal(*at, False), Literal(*at, None), right])
        is_text = any(
            isinstance(side, Text) or isinstance(getattr(side, "value", None), str)
            for side in (left, right)
        )
        return Text(*at, [left, right]) if operator == "+" and is_text else None

    def on_unary_expression(self, node: Syntax) -> Node | None:
        value = self.part(node, "argument")
        operator = text_of(node.child_by_field_name("operator"))
        if operator == "delete" and isinstance(value, Member | Element):
            self.file.stores.append(Store(value.target, None, Node(*self.span(node))))
        return self.on_number(node) if operator == "-" else None

    def on_parenthesized_expression(self, node: Syntax) -> Node:
        first, *rest = parts(node)
        for item in rest:
            self.annotation(item)
        return Either(*self.span(node), [self.value(first)])

    on_await_expression = on_as_expression = on_parenthesized_expression
    on_satisfies_expression = on_parenthesized_expression

    def on_non_null_expression(self, node: Syntax) -> Node:
        at = self.span(node)
        return Either(*at, [self.value(parts(node)[0]), Either(*at, [])], fallback=True)

    def on_type_query(self, node: Syntax) -> None:
        for read in map(self.value, parts(node)):
            if isinstance(read, Member):
                read.form = "fixed"

    def on_type_identifier(self, node: Syntax) -> Node:
        return Name(*self.span(node), text_of(node), self.scope, in_type=True)

    def on_nested_type_identifier(self, node: Syntax) -> Node:
        first, last = parts(node)
        target, in_type = self.value(first), node.type == "nested_type_identifier"
        return Member(*self.span(node), target, text_of(last), last.start_byte, "dot", in_type)

    on_nested_identifier = on_nested_type_identifier

    def on_generic_type(self, node: Syntax) -> Node:
        # No class of an SDK takes type arguments, so `Record<K, V>` is never the provider's.
        at, outer = self.span(node), text_of(node.child_by_field_name("name")).rpartition(".")[2]
        given = parts(node.child_by_field_name("type_arguments"))
        types = [found for item in given if (found := self.annotation(item))]
        if outer in _SEQUENCES:
            return Items(*at, types, exact=False)
        if outer in _MAPS and types:
            return Object(*at, [Entry(*at, None, at[1], types[-1])])
        return Either(*at, types) if outer in _WRAPPERS else Node(*at)

    def annotation(self, node: Syntax | None) -> Node | None:
        if node is None:
            return None
        at, kind = self.span(node), node.type
        if kind in ("type_identifier", "nested_type_identifier"):
            return Instance(*at, self.value(node))
        if kind == "object_type":
            made = Class(*at, "")
            self.members(node, made)
            return made
        if kind in ("type_annotation", "union_type", "parenthesized_type", "array_type"):
            inner = [found for item in parts(node) if (found := self.annotation(item))]
            return Items(*at, inner, exact=False) if kind == "array_type" else Either(*at, inner)
        if kind == "literal_type" and text_of(node) in ("null", "undefined"):
            return Literal(*at, None)
        return self.value(node)
