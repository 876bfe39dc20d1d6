"""Follows an object forward to all that uses it, to tell whether its keys can be edited."""

from collections.abc import Iterable
from typing import TypeAlias

from assistant.codemod.edits.flow import Flow
from assistant.codemod.edits.origins import Module, Other
from assistant.codemod.syntax.tree import (
    Call,
    Class,
    Either,
    Element,
    Entry,
    Function,
    Items,
    Literal,
    Member,
    Name,
    Node,
    Object,
    Variable,
)
from assistant.program.spelling import folded

_Way: TypeAlias = tuple[str | None, ...]
"""The keys that lead from a value to the object, the outermost last. None is any item."""


class _Escapes(Exception):
    pass


def consumers(flow: Flow, written: Node, keys: Iterable[str]) -> set[Call] | None:
    """The SDK calls that get this object, or None if anything else could notice these keys."""
    follower = _Follower(flow, None if isinstance(written, Items) else set(map(folded, keys)))
    try:
        follower.follow(written, ())
    except _Escapes:
        return None
    return follower.found


class _Follower:
    def __init__(self, flow: Flow, keys: set[str] | None) -> None:
        self.flow, self.keys = flow, keys
        self.found: set[Call] = set()
        self.seen: set[tuple[Node, _Way]] = set()

    def follow(self, node: Node, way: _Way) -> None:
        if (node, way) in self.seen:
            return
        self.seen.add((node, way))
        user = node.parent
        if len(way) > 8 or user is None:
            raise _Escapes
        if isinstance(user, Variable):
            self._variable(user, node, way)
        elif isinstance(user, Either):
            self.follow(user, way)
        elif isinstance(user, Items):
            index = str(user.items.index(node)) if user.exact and node in user.items else None
            self.follow(user, (*way, index))
        elif isinstance(user, Entry) and isinstance(user.parent, Object):
            self.follow(user.parent, way if user.form == "spread" else (*way, user.key))
        elif isinstance(user, Element) and way:
            self.follow(user, way[:-1])
        elif isinstance(user, Member):
            self._member(user, way)
        elif isinstance(user, Call) and user.callee is not node:
            self._argument(user, node, way)
        elif isinstance(user, Function):
            self._result(user, way)
        else:
            raise _Escapes

    def _require_untyped(self, annotation: Node | None, depth: int = 0) -> None:
        """Refuses an object that has one of the program's own types, which would change too."""
        for one in self.flow.origins(annotation) if annotation and depth < 6 else ():
            if isinstance(one, Class):
                raise _Escapes
            inner = one.items if isinstance(one, Items) else []
            for item in [e.value for e in one.entries] if isinstance(one, Object) else inner:
                self._require_untyped(item, depth + 1)

    def _variable(self, variable: Variable, value: Node, way: _Way) -> None:
        self._require_untyped(variable.annotation)
        if variable.exported:
            raise _Escapes
        for mention in self.flow.callers.mentions.get(variable.name, ()):
            if isinstance(mention, Name):
                is_elsewhere = (
                    mention.file is not value.file and mention.file.language.exports_every_name
                )
                if mention.variable is variable or (is_elsewhere and self._reaches(mention, value)):
                    self.follow(mention, way)
            elif self._reaches(mention, value):
                self.follow(mention, way)
            elif value.file.scope.variables.get(variable.name) is not variable:
                # It may be a class's variable, read from an instance that was not followed.
                is_field = any(
                    isinstance(o, Class | Module) for o in self.flow.origins(mention.target)
                )
                if is_field and Other.UNKNOWN in self.flow.origins(mention):
                    raise _Escapes

    def _reaches(self, mention: Node, value: Node) -> bool:
        own = {one for one in self.flow.origins(value) if isinstance(one, Object | Items)}
        return not own.isdisjoint(self.flow.origins(mention))

    def _member(self, member: Member, way: _Way) -> None:
        call = member.parent
        if isinstance(call, Call) and call.callee is member:
            self._method(call, member.name, way)
        else:
            self._read(member, member.name, way)

    def _read(self, result: Node, key: str, way: _Way) -> None:
        if not way:
            if self.keys is None or folded(key) in self.keys:
                raise _Escapes
        elif key != "length" and way[-1] in (None, key):
            self.follow(result, way[:-1])

    def _method(self, call: Call, name: str, way: _Way) -> None:
        first = call.arguments[0] if call.arguments else None
        if name == "get" and isinstance(first, Literal):
            self._read(call, str(first.value), way)
        elif way and name in ("map", "forEach") and isinstance(first, Function):
            if len(first.parameters) > 2:
                raise _Escapes
            for parameter in first.parameters[:1]:
                self.follow(parameter, way[:-1])
        elif way and name in ("values", "items") and first is None:
            self.follow(call, (*way[:-1], *(["1"] if name == "items" else []), None))
        else:
            raise _Escapes

    def _argument(self, call: Call, node: Node, way: _Way) -> None:
        text = call.callee.text
        if node is call.keywords and self.flow.origins(call) == {node}:
            self.follow(call, way)
        elif self.flow.sdk_path(call.callee) is not None:
            self.found.add(call)
        elif way and text in ("enumerate", "Object.entries", "Object.values"):
            self.follow(call, (*way[:-1], *([] if text.endswith("values") else ["1"]), None))
        else:
            for callee in self.flow.origins(call.callee):
                if not isinstance(callee, Function) or not call.exact:
                    raise _Escapes
                self._parameter(callee, call, node, way)

    def _parameter(self, function: Function, call: Call, node: Node, way: _Way) -> None:
        if node is not call.keywords:
            position = call.arguments.index(node)
            taken = [(p, way) for p in function.parameters if p.position == position]
        else:
            taken = [(p, way[:-1]) for p in function.parameters if way and p.name == way[-1]]
        for parameter, rest in taken:
            self.follow(parameter, rest)
        if not taken:
            if node is not call.keywords or function.other_keywords is None:
                raise _Escapes
            self.follow(function.other_keywords.values[0], way)

    def _result(self, function: Function, way: _Way) -> None:
        self._require_untyped(function.annotation)
        uses = self.flow.callers.uses(function)
        if not uses or function.is_getter:
            raise _Escapes
        for use in uses:
            call = use.parent
            if isinstance(call, Call) and call.callee is use:
                self.follow(call, way)
            elif isinstance(call, Call) and getattr(call.callee, "name", "") == "map":
                self.follow(call, (*way, None))
            else:
                raise _Escapes
