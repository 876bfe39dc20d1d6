"""A draft is a site's arguments as a tree that can be edited. Each part knows its source text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final, TypeAlias

from assistant.codemod.edits.flow import Flow
from assistant.codemod.edits.origins import is_null
from assistant.codemod.syntax.patches import Leave
from assistant.codemod.syntax.tree import (
    Call,
    Entry,
    Function,
    Items,
    Literal,
    Node,
    Object,
    Scalar,
    Text,
)
from assistant.model.paths import ANY, Path
from assistant.model.values import Value
from assistant.program.spelling import folded
from assistant.schemas.tokens import SdkPath

NOT_LITERAL: Final = object()


class Hidden(Leave):
    """Raised where an edit needs to see a value, and the program computes it."""

    def __init__(self, node: Node) -> None:
        self.line = node.file.line(node.start)
        reason = f"the value on line {self.line} is computed, so it cannot be checked or edited"
        super().__init__(reason)


@dataclass(eq=False)
class Source:
    """An expression, kept as it is written."""

    node: Node
    groups: list[Group] | None = None
    """Once it is looked into: the objects or lists, written elsewhere, that it can be."""
    may_be_other: bool = False
    """It can also be null, or a scalar."""
    fallback: Scalar = None
    """What to give in its place where it is null."""
    wrapper: tuple[str, str] | None = None
    """The text before and after it of a call that makes it JSON."""
    spread_into: frozenset[Node] = frozenset()
    """The objects that it is spread into. In `a = {...a}` it can be one of them itself."""
    is_final: bool = False
    """A recipe's function gives it the new shape, so no edit may touch it."""


@dataclass(eq=False)
class Constant:
    value: Scalar


@dataclass(eq=False)
class Field:
    """A member of an object, or an item of a list."""

    key: str
    value: Draft
    entry: Entry | None = None
    """Where it is written, or where what it took the place of was."""
    is_data: bool = False
    """The key is the user's own, and no property's name."""


@dataclass(eq=False)
class Group:
    is_list: bool
    fields: list[Field] = field(default_factory=list)
    written: Object | Items | None = None
    spreads: list[Source] = field(default_factory=list)
    call: Call | None = None
    """In Python, the call of an `Args` class that holds it."""
    old_class: SdkPath | None = None
    """The `Args` class that is called there."""
    new_class: SdkPath | None = None
    as_dict: bool = False
    """The call of that class becomes a dict."""
    class_text: str | None = None
    """It is no call yet, and is to be written as a call of this class."""
    type_token: str | None = None
    """Its type in the new schema."""
    keeps_its_type: bool = False
    ignored: Sequence[Entry] = ()
    """Keywords that are no inputs, such as `opts`."""

    @property
    def node(self) -> Node | None:
        return self.call or self.written

    @property
    def is_exact(self) -> bool:
        return not self.spreads and getattr(self.written, "exact", True)

    def get(self, key: object) -> Field | None:
        return next((one for one in self.fields if folded(one.key) == folded(str(key))), None)

    def overrides_spreads(self, key: object) -> bool:
        """Whether this member is written after every spread, so that none of them can set it."""
        entry = None if self.is_list else getattr(self.get(key), "entry", None)
        is_own = entry is not None and entry.parent is self.written
        return bool(is_own and entry and all(s.node.start < entry.start for s in self.spreads))


Draft: TypeAlias = Source | Constant | Group


@dataclass(frozen=True)
class Slot:
    holder: Group
    field: Field
    above: tuple[Group, ...]
    """The groups on the way from the root, ending with the holder."""

    def remove(self) -> None:
        self.holder.fields.remove(self.field)


def drafted(draft: Draft) -> list[Group]:
    """The objects or lists that a value is, as far as an edit has looked into it."""
    return [draft] if isinstance(draft, Group) else getattr(draft, "groups", None) or []


def constant(value: Value) -> Draft:
    if isinstance(value, list):
        return list_of([constant(item) for item in value])
    if isinstance(value, dict):
        return Group(False, [Field(key, constant(item)) for key, item in value.items()])
    return Constant(value)


def list_of(items: Sequence[Draft]) -> Group:
    return Group(True, [Field("", item) for item in items])


def literal_of(draft: Draft) -> Value:
    """The value, where all of it is written out on the spot. Otherwise NOT_LITERAL."""
    if isinstance(draft, Constant):
        return draft.value
    if isinstance(draft, Source):
        return draft.node.value if isinstance(draft.node, Literal) else NOT_LITERAL
    values = [literal_of(one.value) for one in draft.fields]
    if not draft.is_exact or any(value is NOT_LITERAL for value in values):
        return NOT_LITERAL
    return (
        values if draft.is_list else dict(zip((f.key for f in draft.fields), values, strict=True))
    )


def is_empty(draft: Draft) -> bool:
    """Whether it holds no value at all. A 0 or a false that someone wrote is a value."""
    if isinstance(draft, Group):
        return draft.is_exact and all(is_empty(one.value) for one in draft.fields)
    return literal_of(draft) in (None, "")


class Drafter:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.classes: list[Node] = []
        """Each mention of an `Args` class in what was drafted."""

    def draft(self, node: Node) -> Draft:
        if isinstance(node, Call) and node.keywords and self._is_object(node):
            return self.group(node.keywords)
        if isinstance(node, Items) and node.is_guess:
            return Source(node)
        return self.group(node) if isinstance(node, Object | Items) else Source(node)

    def _is_object(self, call: Call) -> bool:
        is_class = self.flow.sdk_path(call.callee) is not None or call.callee.text == "dict"
        return is_class and self.flow.origins(call) == {call.keywords}

    def group(self, node: Object | Items, ignored: Sequence[str] = ()) -> Group:
        if isinstance(node, Items):
            return Group(True, [Field("", self.draft(item)) for item in node.items], node)
        made, call = Group(False, written=node), node.parent
        if node.style == "keywords" and isinstance(call, Call):
            if self._is_object(call):
                made.call, made.old_class = call, self.flow.sdk_path(call.callee)
                self.classes.append(call.callee)
            for callee in self.flow.origins(call.callee):
                if isinstance(callee, Function):
                    ignored = [*ignored, *(parameter.name for parameter in callee.parameters)]
        made.ignored = [entry for entry in node.entries if entry.key in ignored]
        for entry in node.entries:
            if entry.form == "spread":
                made.spreads.append(Source(entry.value))
            elif entry.key is None:
                made.spreads.append(Source(Node(entry.file, entry.start, entry.end)))
            elif entry.key not in ignored:
                made.fields.append(Field(entry.key, self.draft(entry.value), entry))
        return made

    def groups(self, draft: Draft) -> list[Group]:
        """The objects or lists that a value can be. Raises Hidden."""
        if not isinstance(draft, Source):
            return [draft] if isinstance(draft, Group) else []
        if draft.groups is None:
            origins = self.flow.origins(draft.node)
            found = [one for one in origins if isinstance(one, Object | Items)]
            scalars = [one for one in origins if isinstance(one, Literal | Text) or is_null(one)]
            changed = any(one in self.flow.stores for one in found if isinstance(one, Object))
            is_circular = not draft.spread_into.isdisjoint(found)
            if changed or is_circular or not origins or len(found) + len(scalars) < len(origins):
                raise Hidden(draft.node)
            found.sort(key=lambda one: (one.file.path, one.start))
            draft.groups, draft.may_be_other = [self.group(one) for one in found], bool(scalars)
            for group, one in zip(draft.groups, found, strict=True):
                if stores := self.flow.stores.get(one):
                    added = [Source(store.value) for store in stores]
                    group.spreads += added
                for spread in group.spreads:
                    spread.spread_into = draft.spread_into | {one}
        return draft.groups

    def holders(self, group: Group, depth: int = 0) -> Iterator[tuple[Group, ...]]:
        """The object itself and each that is spread into it, with those on the way there."""
        yield (group,)
        for spread in () if group.is_list else group.spreads:
            if depth > 8:
                raise Hidden(spread.node)
            for inner in self.groups(spread):
                yield from ((group, *chain) for chain in self.holders(inner, depth + 1))

    def slots(
        self, draft: Draft, path: Path, above: tuple[Group, ...] = (), *, inside: bool = False
    ) -> list[Slot]:
        """What is written at a path, which may have wildcards. Raises Hidden.

        `inside` says that the caller changes only what these hold, and does not move them.
        """
        found = []
        for group in self.groups(draft):
            is_settled = (inside or path[1:]) and group.overrides_spreads(path[0])
            for chain in [(group,)] if is_settled else self.holders(group):
                holder, way = chain[-1], (*above, *chain)
                for one in _fields_at(holder, path[0]):
                    inner = (
                        self.slots(one.value, path[1:], way, inside=inside) if path[1:] else None
                    )
                    found += [Slot(holder, one, way)] if inner is None else inner
            # Items that are added later are written elsewhere, so only their insides can change.
            for added in group.spreads if group.is_list and path[0] is ANY else ():
                if not path[1:]:
                    raise Hidden(added.node)
                found += self.slots(added, path[1:], (*above, group))
        return found

    def groups_at(self, draft: Draft, path: Path) -> list[tuple[Group, ...]]:
        """The objects at a path, each with those on the way there."""
        if not path:
            return [(group,) for group in self.groups(draft) if not group.is_list]
        return [
            (*slot.above, group)
            for slot in self.slots(draft, path, inside=True)
            for group in self.groups(slot.field.value)
            if not group.is_list
        ]


def _fields_at(holder: Group, part: object) -> list[Field]:
    if part is ANY:
        return list(holder.fields)
    if holder.is_list:
        return holder.fields[part : part + 1] if isinstance(part, int) else []
    return [one for one in holder.fields if folded(one.key) == folded(str(part))]
