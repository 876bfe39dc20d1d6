"""Turns an edited draft into patches, which leave all that did not change as it is written."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from assistant.codemod.edits import layout
from assistant.codemod.edits.drafts import Constant, Draft, Field, Group, Source
from assistant.codemod.edits.patches import Leave, Patch, Piece, Span, replacing
from assistant.codemod.edits.spelling import key_text, scalar, spelled
from assistant.codemod.syntax.tree import (
    Element,
    Entry,
    File,
    Items,
    Literal,
    Node,
    Object,
    is_plain,
)


@dataclass
class Part:
    """The edits to one object or list that is written in one piece."""

    written: Node | None = None
    patches: list[Patch] = field(default_factory=list)
    renames: dict[Node, str] = field(default_factory=dict)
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
            if draft.call and draft.class_name:
                self._part.renames[draft.call.callee] = draft.class_name
            if isinstance(draft.written, Items):
                self._list(draft, draft.written)
            elif draft.written:
                self._object(draft, draft.written)
            for spread in draft.spreads:
                self.in_place(spread)

    def _stays(self, value: Draft, node: Node) -> bool:
        if isinstance(value, Source):
            return value.node is node and value.fallback is None
        if not isinstance(value, Group) or value.node is not node:
            return False
        if isinstance(node, Items):
            return len(value.fields) == len(node.items)
        return bool(value.fields or value.spreads) or getattr(node, "style", "") != "block"

    def _list(self, group: Group, written: Items) -> None:
        if len(group.fields) != len(written.items):
            raise Leave("a list that is written elsewhere would lose an item")
        moves = any(
            getattr(f.value, "node", None) in written.items and not self._stays(f.value, item)
            for f, item in zip(group.fields, written.items, strict=True)
        )
        if moves and _has_comments_between(written):
            raise Leave("a list must be sorted, and its comments would be left behind")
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
                self._entry(written, entry, one)
                if before != (len(part.patches), len(part.renames)):
                    changed += [entry.key or "", one.key]
        if is_top:
            part.keys.update(changed)
        block = written.style == "block"
        members = [
            self._member(one, written, written.entries[-1] if written.entries else written)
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

    def _entry(self, written: Object, entry: Entry, one: Field) -> None:
        file, patches = entry.file, self._part.patches
        key = file.text(entry.start, entry.key_end)
        if one.key != entry.key:
            quote = key[0] if key[0] in "'\"" else ""
            name = one.key if one.is_data else spelled(one.key, file.language)
            key = f"{quote}{name}{quote}"
        stays = self._stays(one.value, entry.value)
        if stays:
            self.in_place(one.value)
        if stays and one.key == entry.key:
            return
        if entry.form == "shorthand" or (file.language == "yaml" and not stays):
            value = [_span(entry.value)] if stays else self._pieces(one.value, entry)
            patches.append(Patch(file, entry.start, entry.end, (key, ": ", *value), slot=True))
            return
        if one.key != entry.key:
            patches.append(Patch(file, entry.start, entry.key_end, (key,)))
        if not stays:
            patches.append(replacing(entry.value, *self._pieces(one.value, entry)))

    def _member(self, one: Field, into: Object | None, near: Node) -> list[Piece]:
        file = near.file
        name = one.key if one.is_data else spelled(one.key, file.language)
        value = self._pieces(one.value, near)
        if into and into.style == "keywords":
            return [name, "=", *value]
        if file.language == "typescript" and isinstance(one.value, Source):
            if one.value.node.text == name and one.value.fallback is None:
                return value
        return [key_text(name, file), ": ", *value]

    def _pieces(self, draft: Draft, near: Node) -> list[Piece]:
        """The draft as text, for a place other than its own."""
        file = near.file
        if isinstance(draft, Constant):
            return [scalar(draft.value, file)]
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
            members = [self._member(one, None, near) for one in draft.fields]
            space = " " if file.language == "typescript" and members else ""
            return ["{" + space, *_joined(members, ", "), space + "}"]
        items = [self._pieces(one.value, near) for one in draft.fields]
        first = getattr(draft.fields[0].value, "node", None) if draft.fields else None
        if first and layout.starts_its_line(first) and file.language != "yaml":
            line = file.newline + layout.indentation(first)
            closing = f",{file.newline}{layout.indentation(near)}]"
            return ["[", line, *_joined(items, f",{line}"), closing]
        return ["[", *_joined(items, ", "), "]"]


def _span(node: Node) -> Span:
    return Span(node.start, node.end)


def _joined(members: Iterable[Sequence[Piece]], separator: str) -> list[Piece]:
    return [piece for member in members for piece in (separator, *member)][1:]


def _source(draft: Source) -> list[Piece]:
    node, file = draft.node, draft.node.file
    if file.language == "yaml":
        return _in_flow_style(node, file)
    if draft.fallback is None:
        return [_span(node)]
    fallback = scalar(draft.fallback, file)
    if file.language == "python":
        return [f"{fallback} if ", _span(node), " is None else ", _span(node)]
    is_simple = is_plain(node) or hasattr(node, "callee")
    return [_span(node), f" ?? {fallback}"] if is_simple else ["(", _span(node), f") ?? {fallback}"]


def _in_flow_style(node: Node, file: File) -> list[Piece]:
    text = node.text
    if "\n" in text or "\r" in text or text[:1] in "|>&!*" or getattr(node, "name", "") == "*":
        raise Leave("a value of several lines, or a shared one, would have to move")
    if text[0] in "'\"{" or not any(char in text for char in ",[]{}:?"):
        return [_span(node)]
    if text.startswith("fn::") or "'" in text:
        raise Leave("a computed value would have to move")
    return (
        [scalar(node.value, file)]
        if isinstance(node, Literal) and "$" not in text
        else ["'", _span(node), "'"]
    )


def _into_empty(written: Object, members: Sequence[Sequence[Piece]]) -> Patch:
    if written.style == "keywords" and getattr(written.parent, "arguments", None):
        raise Leave("its arguments are given by position")
    return Patch(written.file, written.end - 1, written.end - 1, tuple(_joined(members, ", ")))


def _has_comments_between(written: Items) -> bool:
    starts = [written.start, *(item.end for item in written.items)]
    ends = [*(item.start for item in written.items), written.end]
    gaps = (written.file.data[start:end] for start, end in zip(starts, ends, strict=True))
    return any(b"#" in gap or b"/" in gap for gap in gaps)
