"""The recipes' operations on one value, for a value that is written in a program.

Each returns the new value, or None to remove it. Each leaves a value in its new shape as it is.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Final

from assistant.codemod.edits.drafts import (
    NOT_LITERAL,
    Draft,
    Drafter,
    Field,
    Group,
    Hidden,
    Source,
    constant,
    is_empty,
    list_of,
    literal_of,
)
from assistant.codemod.edits.origins import is_null
from assistant.codemod.syntax.patches import Leave
from assistant.codemod.syntax.tree import (
    Call,
    Either,
    Items,
    Literal,
    Member,
    Node,
    Object,
    Text,
    is_plain,
)
from assistant.model.values import Value
from assistant.program.spelling import folded
from assistant.repairs.reshape import RESHAPES, EditError


@dataclass
class Reshaper:
    drafter: Drafter
    is_old: bool
    """The site names a type of the old release, so its values have the old shapes."""
    is_text: Callable[[Node], bool]
    """Whether a schema shows that a computed value is text."""
    unsorted: bool = field(default=False, init=False)
    """A list whose order matters to the new plugin could not be sorted."""

    def reshape(self, op: str, value: Draft, argument: Value) -> Draft | None:
        if literal_of(value) is None or (isinstance(value, Source) and value.is_final):
            return value
        if special := _BY_STRUCTURE.get(op):
            return special(self, value, argument)
        return self._by_value(op, value, argument)

    def kind(self, value: Draft) -> str | None:
        """`array`, `object` or `scalar`, where that is certain."""
        if not isinstance(value, Source):
            return (
                "scalar" if not isinstance(value, Group) else "array" if value.is_list else "object"
            )
        node = value.node
        while isinstance(node, Either) and len(node.options) == 1:
            node = node.options[0]
        is_id = isinstance(node, Member) and node.name == "id"
        if is_id or _is_json_text(value) or self.is_text(node):
            return "scalar"
        names = {Items: "array", Object: "object", Literal: "scalar", Text: "scalar"}
        origins = self.drafter.flow.origins(value.node)
        if any(isinstance(one, Items) and one.is_guess for one in origins):
            return None
        kinds = {names.get(type(one)) for one in origins if not is_null(one)}
        return kinds.pop() if len(kinds) == 1 else None

    def _by_value(self, op: str, value: Draft, argument: Value) -> Draft | None:
        """Reshapes a literal with the same function that reshapes state."""
        plain = literal_of(value)
        try:
            if plain is not NOT_LITERAL:
                made = RESHAPES[op](plain, argument)
                is_same = repr(made) == repr(plain)
                return value if is_same else None if made is None else constant(made)
            if self._is_unaffected(op, value, argument):
                return value
            if op == "to-json" and (written := _as_json(value)):
                return written
        except EditError as error:
            raise Leave(f"a value cannot be carried over: {error}") from None
        raise Hidden(node_of(value))

    def _is_unaffected(self, op: str, value: Draft, argument: Value) -> bool:
        kind = self.kind(value)
        if op == "convert" and argument == "string" and _is_json_text(value):
            return True
        if op == "to-json":
            return kind == "scalar" or any(w in node_of(value).text[:40] for w in _JSON_WRITERS)
        if op == "translate" and kind in ("array", "object"):
            wanted = list if kind == "array" else dict
            rows = [old for old, _ in argument if isinstance(old, wanted)]
            return not rows or (
                isinstance(value, Group) and all(len(r) < len(value.fields) for r in rows)
            )
        if kind in ("array", "object"):
            return op in ("split", "seconds")
        origins = self.drafter.flow.origins(node_of(value))
        return all(
            is_null(one)
            or (
                isinstance(one, Literal)
                and repr(RESHAPES[op](one.value, argument)) == repr(one.value)
            )
            for one in origins
        )

    def _clear(self, value: Draft, _: Value) -> Draft | None:
        return None if is_empty(value) else value

    def _wrap(self, value: Draft, _: Value) -> Draft:
        kind = self.kind(value)
        if kind is None and not self.is_old:
            raise Hidden(node_of(value))
        return value if kind == "array" else list_of([self._never_null(value)])

    def _unwrap(self, value: Draft, _: Value) -> Draft | None:
        if self.kind(value) in ("object", "scalar"):
            return value
        items = items_of(value)
        if len(items) > 1:
            raise Leave("a list holds several items, and the new release has room for one")
        return items[0] if items else None

    def _nest(self, value: Draft, key: Value) -> Draft | None:
        kind = self.kind(value)
        if kind is None and not self.is_old:
            raise Hidden(node_of(value))
        if kind == "object" or literal_of(value) == "":
            return value if kind == "object" else None
        return Group(False, [Field(key, self._never_null(value))])

    def _never_null(self, value: Draft) -> Draft:
        """Raises Hidden for a value that may be null, since `[null]` does not mean "unset"."""
        if isinstance(value, Source) and any(map(is_null, self.drafter.flow.origins(value.node))):
            raise Hidden(value.node)
        return value

    def _key_by(self, value: Draft, key: Value) -> Draft | None:
        if self.kind(value) == "object":
            return value
        keyed = Group(False)
        for item in map(members_of, items_of(value)):
            named = item.get(key)
            name = literal_of(named.value) if named else None
            if not named or not isinstance(name, str) or any(f.key == name for f in keyed.fields):
                raise Leave(f"the items of a list do not each have their own `{key}` written out")
            item.fields.remove(named)
            keyed.fields.append(Field(name, item, is_data=True))
        return keyed if keyed.fields else None

    def _sort(self, value: Draft, key: Value) -> Draft:
        """Sorts a list of literals. Any other stays, since the old release ignored the order."""
        if not isinstance(value, Group) or not value.is_list or not value.is_exact:
            self.unsorted |= self.kind(value) in ("array", None)
            return value

        def rank(item: Field) -> Value:
            inner = item.value.get(key) if key and isinstance(item.value, Group) else item
            return literal_of(inner.value) if inner else None

        if all(isinstance(rank(item), str) for item in value.fields):
            value.fields.sort(key=rank)
        else:
            self.unsorted |= len(value.fields) > 1
        return value

    def _unroll(self, value: Draft, key: Value) -> Draft:
        if self.kind(value) == "object":
            return value
        made: list[Draft] = []
        for item in map(members_of, items_of(value)):
            many = item.get(key)
            ones = items_of(many.value) if many and self.kind(many.value) != "scalar" else []
            others = [one for one in item.fields if one is not many]
            if len(ones) > 1 and not all(is_plain(node_of(one.value)) for one in others):
                raise Leave("a computed value would have to be written several times")
            copies = ([*map(replace, others), Field(key, one)] for one in ones)
            made += [Group(False, fields) for fields in copies] or [item]
        return list_of(made)

    def _spread(self, value: Draft, keys: Value) -> Draft:
        if self._is_spread(value, keys):
            return value
        items, known = list(map(members_of, items_of(value))), set(map(folded, keys))
        if any(folded(one.key) not in known for item in items for one in item.fields):
            raise Leave("an item has a member that the recipe does not list")
        made = []
        for key in keys:
            for one in filter(None, (item.get(key) for item in items)):
                plain = literal_of(one.value)
                if plain is NOT_LITERAL or isinstance(plain, dict) or plain:
                    is_many = self.kind(one.value) in ("array", None)
                    parts = items_of(one.value) if is_many else [one.value]
                    made += [Group(False, [Field(key, part)]) for part in parts]
        return list_of(made)

    def _is_spread(self, value: Draft, keys: Value) -> bool:
        known = set(map(folded, keys))
        for rules in self.drafter.groups(value):
            for item in (g for one in rules.fields for g in self.drafter.groups(one.value)):
                if len(item.fields) != 1 or item.spreads or rules.spreads:
                    return False
                (only,) = item.fields
                is_one = (
                    self.kind(only.value) in ("object", "scalar")
                    and literal_of(only.value) is not False
                )
                if folded(only.key) in known and not is_one:
                    return False
        return True


def _is_json_text(value: Draft) -> bool:
    """True if the whole value is a call such as `JSON.stringify(...)`, or is to become one."""
    if not isinstance(value, Source):
        return False
    is_call = isinstance(value.node, Call) and f"{value.node.callee.text}(".endswith(_JSON_WRITERS)
    return is_call or value.wrapper is not None


def _as_json(value: Draft) -> Source | None:
    """A map of literal texts under computed keys, in a call that makes JSON of it.

    A computed key shows that the keys are data, which no SDK would have spelt in another way.
    """
    node = value.written if isinstance(value, Group) and value.call is None else None
    if not isinstance(node, Object) or all(entry.key is not None for entry in node.entries):
        return None
    for entry in node.entries:
        is_text = isinstance(entry.value, Literal) and isinstance(entry.value.value, str)
        if entry.form != "pair" or not is_text:
            return None
    wrapper = node.file.language.json_writer(node)
    return Source(node, groups=[], may_be_other=True, wrapper=wrapper) if wrapper else None


def node_of(value: Draft) -> Node:
    node = getattr(value, "node", None)
    if node is None:
        inner = value.fields if isinstance(value, Group) else []
        if not inner:
            raise Leave("the recipes' edits do not fit what is written")
        return node_of(inner[0].value)
    return node  # type: ignore[no-any-return]


def items_of(value: Draft) -> list[Draft]:
    """The items of a list that is written out on the spot."""
    if not isinstance(value, Group) or not value.is_list or not value.is_exact:
        raise Hidden(node_of(value))
    return [item.value for item in value.fields]


def members_of(value: Draft) -> Group:
    if not isinstance(value, Group) or value.is_list or not value.is_exact:
        raise Hidden(node_of(value))
    return value


_JSON_WRITERS: Final = ("JSON.stringify(", "jsonStringify(", "dumps(", "fn::toJSON")
_BY_STRUCTURE: Final[dict[str, Callable[[Reshaper, Draft, Value], Draft | None]]] = {
    "clear": Reshaper._clear,
    "wrap": Reshaper._wrap,
    "unwrap": Reshaper._unwrap,
    "nest": Reshaper._nest,
    "key-by": Reshaper._key_by,
    "sort": Reshaper._sort,
    "unroll": Reshaper._unroll,
    "spread": Reshaper._spread,
}
