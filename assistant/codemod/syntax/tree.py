"""The part of a program that says where values go, the same for every language.

Positions are offsets into the file's UTF-8 bytes. A node's `parent` is what takes its value. None
means a use that the tree does not model, which must be taken for any use at all.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING
from typing import Literal as OneOf

if TYPE_CHECKING:
    from assistant.codemod.languages.base import Language

Scalar = str | int | float | bool | None


class ParseError(Exception):
    def __init__(self, line: int) -> None:
        super().__init__(f"line {line}")
        self.line = line


@dataclass(eq=False, slots=True)
class Variable:
    name: str
    values: list[Node] = field(default_factory=list)
    """All that is ever assigned to it."""
    annotation: Node | None = None
    exported: bool = False


@dataclass(eq=False, slots=True)
class Scope:
    outer: Scope | None = None
    variables: dict[str, Variable] = field(default_factory=dict)

    def declare(self, name: str, value: Node | None = None) -> Variable:
        variable = self.variables.get(name) or self.variables.setdefault(name, Variable(name))
        if value is not None:
            variable.values.append(value)
            value.parent = variable
        return variable

    def find(self, name: str) -> Variable | None:
        scope: Scope | None = self
        while scope is not None:
            if name in scope.variables:
                return scope.variables[name]
            scope = scope.outer
        return None


@dataclass(eq=False)
class File:
    path: str
    language: Language
    data: bytes = field(repr=False)
    scope: Scope = field(default_factory=Scope, repr=False)
    names: list[Name] = field(default_factory=list, repr=False)
    members: list[Member] = field(default_factory=list, repr=False)
    calls: list[Call] = field(default_factory=list, repr=False)
    stores: list[Store] = field(default_factory=list, repr=False)
    imports: list[Import] = field(default_factory=list, repr=False)
    bases: list[Node] = field(default_factory=list, repr=False)
    exports: dict[str, Node] = field(default_factory=dict, repr=False)
    """What is exported under another name than a variable's own."""
    stars: list[Import] = field(default_factory=list, repr=False)
    """Modules of which every name is imported, or exported again."""
    imports_end: int = 0
    """The end of the last import that comes before any other code."""

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(rb"\r\n?|\n", self.data))]

    @cached_property
    def newline(self) -> str:
        match = re.search(rb"\r\n?|\n", self.data)
        return match[0].decode() if match else "\n"

    def line(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def text(self, start: int, end: int) -> str:
        return self.data[start:end].decode()

    def before(self, offset: int) -> str:
        """The line up to this offset."""
        return self.text(self.line_starts[self.line(offset) - 1], offset)


@dataclass(eq=False, slots=True, repr=False)
class Node:
    """An expression. A plain Node, of no subclass, is one of which nothing is known."""

    file: File
    start: int
    end: int
    parent: Node | Variable | None = field(default=None, kw_only=True)

    @property
    def text(self) -> str:
        return self.file.text(self.start, self.end)

    def adopt(self, *children: Node | None) -> None:
        for child in children:
            if child is not None:
                child.parent = self


@dataclass(eq=False, slots=True, repr=False)
class Literal(Node):
    value: Scalar


@dataclass(eq=False, slots=True, repr=False)
class Text(Node):
    """A string made of parts."""

    parts: list[str | Node]


@dataclass(eq=False, slots=True, repr=False)
class Name(Node):
    name: str
    scope: Scope
    in_type: bool = False

    def __post_init__(self) -> None:
        self.file.names.append(self)

    @property
    def variable(self) -> Variable | None:
        return self.scope.find(self.name)


@dataclass(eq=False, slots=True, repr=False)
class Member(Node):
    """`a.b`, `a["b"]`, `a[0]`, or one name of a destructuring."""

    target: Node
    name: str
    name_start: int
    form: OneOf["dot", "index", "pattern", "shorthand", "fixed"] = "dot"
    """`fixed` is a place where only one name may be written, and no expression."""
    in_type: bool = False

    def __post_init__(self) -> None:
        self.target.parent = self
        self.file.members.append(self)


@dataclass(eq=False, slots=True, repr=False)
class Element(Node):
    """Any item of a container: by a computed index, or in a loop."""

    target: Node
    iterated: bool = False

    def __post_init__(self) -> None:
        self.target.parent = self


@dataclass(eq=False, slots=True, repr=False)
class Entry(Node):
    """One member of an object. With no key it is a spread, or its key is computed."""

    key: str | None
    key_end: int
    value: Node
    form: OneOf["pair", "shorthand", "spread"] = "pair"

    def __post_init__(self) -> None:
        self.value.parent = self


@dataclass(eq=False, slots=True, repr=False)
class Object(Node):
    entries: list[Entry]
    style: OneOf["braces", "keywords", "block"] = "braces"

    def __post_init__(self) -> None:
        self.adopt(*self.entries)

    def get(self, key: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.key == key), None)


@dataclass(eq=False, slots=True, repr=False)
class Items(Node):
    items: list[Node]
    exact: bool = True
    """False where an item stands for any number, as in a spread or a comprehension."""
    block: bool = False
    is_guess: bool = False
    """True for the result of a call such as `slice`, which may be a string and not a list."""

    def __post_init__(self) -> None:
        self.adopt(*self.items)


@dataclass(eq=False, slots=True, repr=False)
class Either(Node):
    options: list[Node]
    fallback: bool = False
    """The last option stands in where an earlier one is null."""

    def __post_init__(self) -> None:
        self.adopt(*self.options)


@dataclass(eq=False, slots=True, repr=False)
class Call(Node):
    callee: Node
    arguments: list[Node]
    keywords: Object | None = None
    new: bool = False
    exact: bool = True
    """False where arguments are spread, so that their positions are not known."""

    def __post_init__(self) -> None:
        self.adopt(self.callee, self.keywords, *self.arguments)
        self.file.calls.append(self)


@dataclass(eq=False, slots=True, repr=False)
class Function(Node):
    name: str
    parameters: list[Parameter] = field(default_factory=list)
    returns: list[Node] = field(default_factory=list)
    annotation: Node | None = None
    owner: Class | None = None
    is_getter: bool = False
    other_keywords: Variable | None = None
    """Python's `**kwargs`."""


@dataclass(eq=False, slots=True, repr=False)
class Parameter(Node):
    function: Function
    name: str
    position: int | None
    default: Node | None = None


@dataclass(eq=False, slots=True, repr=False)
class Class(Node):
    """A class or an interface. It stands for its instances too."""

    name: str
    members: Scope = field(default_factory=Scope)
    bases: list[Node] = field(default_factory=list)


@dataclass(eq=False, slots=True, repr=False)
class Instance(Node):
    """A value of the type that an annotation names."""

    type: Node

    def __post_init__(self) -> None:
        self.type.parent = self


@dataclass(eq=False, slots=True, repr=False)
class Import(Node):
    module: str
    name: str | None = None
    """None for the module itself."""
    local: str = ""
    statement: Node | None = None
    """The import statement that holds it. None where it cannot be edited, as for `require`."""

    def __post_init__(self) -> None:
        self.file.imports.append(self)


@dataclass(eq=False, slots=True, repr=False)
class Token(Node):
    """A type or a function as YAML names it."""

    token: str


@dataclass(eq=False, slots=True)
class Store:
    """`target.key = value`. With no key: an item that is added, or any key."""

    target: Node
    key: str | None
    value: Node


def is_plain(node: Node) -> bool:
    """Whether evaluating it twice, or not at all, makes no difference."""
    if isinstance(node, Member):
        return is_plain(node.target)
    if isinstance(node, Object):
        return all(entry.key is not None and is_plain(entry.value) for entry in node.entries)
    if isinstance(node, Items):
        return node.exact and all(map(is_plain, node.items))
    if isinstance(node, Text):
        return all(isinstance(part, str) or is_plain(part) for part in node.parts)
    if isinstance(node, Either):
        return node.file.language.is_declarative and all(map(is_plain, node.options))
    return isinstance(node, Literal | Name)
