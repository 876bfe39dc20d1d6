"""Turns an edited draft into patches, which leave all that did not change as it is written."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from assistant.codemod.edits.drafts import Constant, Draft, Field, Group, Source
from assistant.codemod.syntax import layout
from assistant.codemod.syntax.patches import Leave, Patch, Piece, Span, replacing
from assistant.codemod.syntax.tree import (
    Call,
    Element,
    Entry,
    Items,
    Node,
    Object,
)
from assistant.schemas.tokens import SdkPath

_EQUALS_SIGN = re.compile(rb"\s*=[ \t]*")


@dataclass
class Part:
    """The edits to one object or list that is written in one piece."""

    written: Node | None = None
    patches: list[Patch] = field(default_factory=list)
    renames: dict[Node, SdkPath] = field(default_factory=dict)
    keys: set[str] = field(default_factory=set)
    """The keys under which something changed, by their old and their new names."""


class Printer:
    def __init__(self) -> None:
        self.parts = [Part()]
        """The site's own first, then those that are written elsewhere."""
        self._part = self.parts[0]

    def in_place(self, draft: Draft) -> None:
        """Patch what the draft was made from. Raises Leave."""
        if isinstance(draft, Source):
            for group in draft.groups or ():
                outer, self._part = self._part, Part(group.node)
                self.parts.append(self._part)
                self.in_place(group)
                self._part = outer
        elif isinstance(draft, Group):
            if draft.call and draft.as_dict:
                self._part.patches += _braces(draft.call)
            elif draft.call and draft.new_class:
                self._part.renames[draft.call.callee] = draft.new_class
            if isinstance(draft.written, Items):
                self._list(draft, draft.written)
            elif draft.written:
                self._object(draft, draft.written)
            for spread in draft.spreads:
                self.in_place(spread)

    def _stays(self, value: Draft, node: Node) -> bool:
        if isinstance(value, Source):
            return value.node is node and value.fallback is None and value.wrapper is None
        if not isinstance(value, Group) or value.node is not node or value.class_text:
            return False
        if isinstance(node, Items):
            return len(value.fields) == len(node.items)
        return bool(value.fields or value.spreads) or getattr(node, "style", "") != "block"

    def _list(self, group: Group, written: Items) -> None:
        if len(group.fields) != len(written.items):
            raise Leave("a list that is written elsewhere would lose an item")
        self._part.patches += _moved_comments(group, written)
        for one, item in zip(group.fields, written.items, strict=True):
            if self._stays(one.value, item):
                self.in_place(one.value)
            elif not written.exact and (isinstance(item, Element) or item.start == written.start):
                raise Leave("the items of a list are computed, and need another shape")
            else:
                self._part.patches.append(replacing(item, *self._pieces(one.value, item)))

    def _object(self, group: Group, written: Object) -> None:
        part, is_top = self._part, group.node is self._part.written
        placed = {one.entry: one for one in group.fields if one.entry in written.entries}
        new = [one for one in group.fields if one.entry not in written.entries]
        free = [e for e in written.entries if e.key is not None and e not in placed]
        free = [entry for entry in free if entry not in group.ignored]
        changed = [*(entry.key or "" for entry in free), *(one.key for one in new)]
        survivors = [e for e in written.entries if e not in free and e not in group.ignored]
        if new and not survivors and free:
            placed[free.pop(0)] = new.pop(0)
        for entry, one in placed.items():
            before = len(part.patches), len(part.renames)
            if entry:
                self._entry(group, entry, one)
                if before != (len(part.patches), len(part.renames)):
                    changed += [entry.key or "", one.key]
        if is_top:
            part.keys.update(changed)
        block = written.style == "block"
        members = [
            self._member(
                one,
                written.entries[-1] if written.entries else written,
                as_keyword=written.style == "keywords" and not group.as_dict,
            )
            for one in new
        ]
        staying = [entry for entry in written.entries if entry not in free]
        if block and not staying:
            raise Leave("none of its properties would remain")
        anchors = [entry for entry in staying if entry not in group.ignored] or staying
        if members and anchors:
            part.patches += layout.insertions(anchors[-1], members, block=block)
        elif members:
            part.patches.append(_into_empty(written, members))
        part.patches += layout.removals(written.entries, free, block=block)

    def _entry(self, group: Group, entry: Entry, one: Field) -> None:
        file, patches = entry.file, self._part.patches
        key = file.text(entry.start, entry.key_end)
        if one.key != entry.key:
            quote = key[0] if key[0] in "'\"" else ""
            name = one.key if one.is_data else file.language.spelled(one.key)
            key = f"{quote}{name}{quote}"
        stays = self._stays(one.value, entry.value)
        if stays:
            self.in_place(one.value)
        if group.as_dict:
            sign = _EQUALS_SIGN.match(file.data, entry.key_end)
            end = sign.end() if sign else entry.key_end
            patches.append(Patch(file, entry.start, end, (file.language.key(key, file), ": ")))
        if stays and one.key == entry.key:
            return
        if entry.form == "shorthand" or (file.language.is_declarative and not stays):
            value = [_span(entry.value)] if stays else self._pieces(one.value, entry)
            patches.append(Patch(file, entry.start, entry.end, (key, ": ", *value), slot=True))
            return
        if one.key != entry.key and not group.as_dict:
            patches.append(Patch(file, entry.start, entry.key_end, (key,)))
        if not stays:
            patches.append(replacing(entry.value, *self._pieces(one.value, entry)))

    def _member(self, one: Field, near: Node, *, as_keyword: bool) -> list[Piece]:
        file = near.file
        name = one.key if one.is_data else file.language.spelled(one.key)
        value = self._pieces(one.value, near)
        if as_keyword:
            return [name, "=", *value]
        if file.language.has_shorthand_keys and isinstance(one.value, Source):
            if one.value.node.text == name and one.value.fallback is None:
                return value
        return [file.language.key(name, file), ": ", *value]

    def _pieces(self, draft: Draft, near: Node) -> list[Piece]:
        """The draft as text, for a place other than its own."""
        file = near.file
        if isinstance(draft, Constant):
            return [file.language.scalar(draft.value, file)]
        if draft.node and draft.node.file is not file:
            raise Leave("a value would have to move to another file")
        if isinstance(draft, Source):
            self.in_place(draft)
            return _source(draft)
        is_block = (
            getattr(draft.written, "block", False) or getattr(draft.written, "style", "") == "block"
        )
        if draft.node and self._stays(draft, draft.node) and not is_block:
            self.in_place(draft)
            return [_span(draft.node)]
        if not draft.is_exact:
            raise Leave("a value that is partly computed would have to be written again")
        if not draft.is_list:
            is_call = draft.class_text is not None
            members = [self._member(one, near, as_keyword=is_call) for one in draft.fields]
            if is_call:
                return [f"{draft.class_text}(", *_joined(members, ", "), ")"]
            space = file.language.padding_in_braces if members else ""
            return ["{" + space, *_joined(members, ", "), space + "}"]
        items = [self._pieces(one.value, near) for one in draft.fields]
        first = getattr(draft.fields[0].value, "node", None) if draft.fields else None
        if first and layout.starts_its_line(first) and not file.language.is_declarative:
            line = file.newline + layout.indentation(first)
            closing = f",{file.newline}{layout.indentation(near)}]"
            return ["[", line, *_joined(items, f",{line}"), closing]
        return ["[", *_joined(items, ", "), "]"]


def _span(node: Node) -> Span:
    return Span(node.start, node.end)


def _joined(members: Iterable[Sequence[Piece]], separator: str) -> list[Piece]:
    return [piece for member in members for piece in (separator, *member)][1:]


def _source(draft: Source) -> list[Piece]:
    node, language = draft.node, draft.node.file.language
    if draft.wrapper:
        return [draft.wrapper[0], *language.moved(node), draft.wrapper[1]]
    if draft.fallback is None:
        return language.moved(node)
    pieces = language.with_fallback(node, language.scalar(draft.fallback, node.file))
    if pieces is None:
        raise Leave("a value that is only sometimes set is now needed")
    return pieces


def _into_empty(written: Object, members: Sequence[Sequence[Piece]]) -> Patch:
    if written.style == "keywords" and getattr(written.parent, "arguments", None):
        raise Leave("its arguments are given by position")
    return Patch(written.file, written.end - 1, written.end - 1, tuple(_joined(members, ", ")))


def _braces(call: Call) -> list[Patch]:
    """Turns `Class(` and `)` into the braces of a dict."""
    opening = call.file.data.index(b"(", call.callee.end)
    return [
        Patch(call.file, call.start, opening + 1, ("{",)),
        Patch(call.file, call.end - 1, call.end, ("}",)),
    ]


def _moved_comments(group: Group, written: Items) -> list[Patch]:
    """Where a list is sorted, each item takes its comments along. Raises Leave."""
    file, items = written.file, written.items
    starts = [item.start for item in items]
    places = [_start_of(one.value) for one in group.fields]
    sources = [i if at is None else bisect_right(starts, at) - 1 for i, at in enumerate(places)]
    if sources == list(range(len(items))):
        return []
    comments = [layout.comments_of(item) for item in items]
    movable = [pair for pair in comments if pair] if all(comments) else []
    rest = bytearray(file.data[written.start : written.end])
    for span in (*map(_span, items), *(span for pair in movable for span in pair)):
        start, end = (min(max(at - written.start, 0), len(rest)) for at in (span.start, span.end))
        rest[start:end] = bytes(end - start)
    is_commented = any(span.start < span.end for pair in comments if pair for span in pair)
    if re.search(file.language.comment_start, rest) or (is_commented and not movable):
        raise Leave("a list must be sorted, and its comments would be left behind")
    return [
        Patch(file, place.start, place.end, (comment,) * (comment.start < comment.end), slot=True)
        for index, pair in enumerate(movable)
        for place, comment in zip(pair, movable[sources[index]], strict=True)
        if place != comment and (place.start < place.end or comment.start < comment.end)
    ]


def _start_of(draft: Draft) -> int | None:
    """Where a value was written, though it may since have been put inside a new object."""
    if isinstance(draft, Constant):
        return None
    if draft.node:
        return draft.node.start
    inner = (_start_of(one.value) for one in draft.fields) if isinstance(draft, Group) else ()
    return next((at for at in inner if at is not None), None)
