"""The noise rule `attached`: finds the values that a stack's resources put into one another.

A security group rule is a resource of its own, and also shows up in its group's `ingress`. Here the
rule is an *attachment*, and the group its *owner*. An attachment has an input that identifies its
owner. It is read and judged on its own, so its values are taken out of the owner's differences.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Final

from assistant.drift.values import canonical, items_not_in, name_words
from assistant.model.paths import leaves
from assistant.model.state import Resource
from assistant.model.values import (
    RESERVED,
    Properties,
    Secret,
    Value,
    has_secret,
    is_blank,
    is_object,
    opened,
    revealed,
)

_IDENTIFYING: Final = ("arn", "name", "url", "selfLink")
_FILLERS: Final = frozenset({"configuration", "config", "v2", "id", "arn", "name"})


@dataclass(frozen=True)
class _Attachment:
    stored: Resource
    live: Resource | None

    @cached_property
    def views(self) -> list[Properties]:
        """Its properties three times: as the program gave them, as stored, and as read."""
        sides = [{**side.inputs, **side.outputs} for side in (self.stored, self.live) if side]
        own = [{"id": self.stored.id, **side} for side in (self.stored.inputs, *sides)]
        return [{k: revealed(v) for k, v in view.items() if k not in RESERVED} for view in own]

    @cached_property
    def settings(self) -> list[tuple[str, str]]:
        """The name and value of each text input, as deployed, as stored and as read."""
        return [
            (key, canonical(view[key]))
            for view in self.views
            for key in self.stored.inputs
            if isinstance(view.get(key), str) and view[key]
        ]

    @property
    def has_changed(self) -> bool:
        return self.live is None or canonical(self.views[1]) != canonical(self.views[2])

    def is_for(self, key: str) -> bool:
        """True if its type or an input names this list, as `type: ingress` does."""
        inputs = self.views[0]
        texts = [value.lower() for value in inputs.values() if isinstance(value, str)]
        flags = [name for name, value in inputs.items() if value is True]
        return any(_is_plural(key, word) for word in (*_type_words(self.stored), *texts, *flags))

    def is_not_for(self, key: str) -> bool:
        """True if an input rules this list out, as `egress: false` does."""
        return any(v is False and _is_plural(key, name) for name, v in self.views[0].items())


class Attachments:
    def __init__(self, views: Sequence[tuple[Resource, Resource | None]]) -> None:
        """`views` has each resource as stored and as read."""
        self._views = views

    def without_theirs(
        self, stored: Resource, live: Resource
    ) -> tuple[Properties, Properties, list[str]]:
        """The stored and live outputs without the attachments' values, and the keys with such."""
        old, new, keys = dict(stored.outputs), dict(live.outputs), []
        changed = [
            key for key in {**old, **new} if revealed(old.get(key)) != revealed(new.get(key))
        ]
        changed = [key for key in sorted(changed) if key not in RESERVED]
        attached = self._of(stored) if changed else []
        for key in changed if attached else ():
            sides = [revealed(side.get(key)) for side in (old, new)]
            rest = _unexplained(stored, live, key, attached)
            if list(rest) != sides:
                is_secret = has_secret([old.get(key), new.get(key)])
                old[key], new[key] = (Secret(side) if is_secret else side for side in rest)
                keys.append(key)
        return old, new, keys

    def types_in(self, owner: Resource, live: Resource, key: str) -> list[str]:
        """The types of the attachments that have items in this list."""
        items = revealed(live.outputs.get(key))
        if not isinstance(items, list):
            return []
        found = _for_list(owner, live, key, self._of(owner))
        return sorted({a.stored.type for a in found if any(_rest(i, [a]) != [i] for i in items)})

    def _of(self, owner: Resource) -> list[_Attachment]:
        """The resources that are attached to this one."""
        names = [owner.id, *(opened(owner.outputs.get(key)) for key in _IDENTIFYING)]
        found = {
            other.stored.urn: other
            for name in names
            if isinstance(name, str)
            for key, other in self._by_input.get(name, ())
            if _refers_to(other.stored, key, owner)
        }
        return [other for urn, other in found.items() if urn != owner.urn]

    @cached_property
    def _by_input(self) -> dict[str, list[tuple[str, _Attachment]]]:
        found: dict[str, list[tuple[str, _Attachment]]] = {}
        for stored, live in self._views:
            attachment = _Attachment(stored, live)
            # A resource's own name does not refer to another resource with the same name.
            for key in stored.inputs.keys() - RESERVED - {"name", "description"}:
                for text in _members(revealed(stored.inputs[key])):
                    if text and isinstance(text, str) and not _is_far_end(stored, key):
                        found.setdefault(text, []).append((key, attachment))
        return found


def _refers_to(other: Resource, key: str, owner: Resource) -> bool:
    """True if this input means the owner, by a dependency or by the input's name.

    An equal value is not enough: a user and a role may share a name, and so may two regions.
    """
    if owner.urn in other.dependencies(key):
        return True
    # Only the type's last word counts, since a BucketPolicy has the same ID as its Bucket.
    return other.provider == owner.provider and bool(
        _stems(_words(key)) & _stems(_type_words(owner)[-1:])
    )


def _is_far_end(entry: Resource, key: str) -> bool:
    """True for `sourceGroupId` beside `groupId`: a rule puts nothing into its source group."""
    words = _words(key)
    shorter = (_words(name) for name, value in entry.inputs.items() if value)
    return any(0 < len(rest) < len(words) and words[-len(rest) :] == rest for rest in shorter)


def _unexplained(
    owner: Resource, live: Resource, key: str, attached: Sequence[_Attachment]
) -> tuple[Value, Value]:
    """One property's stored and live value, without what the attachments account for."""
    before, after = (revealed(side.outputs.get(key)) for side in (owner, live))
    is_declared = owner.inputs.get(key) is not None
    if not is_declared and any(_is_part(other.stored, owner, key) for other in attached):
        return after, after
    if isinstance(before, list | None) and isinstance(after, list | None):
        own = _for_list(owner, live, key, attached)
        old, new = before or [], after or []
        removed, added = items_not_in(old, new), items_not_in(new, old)
        # An unchanged attachment cannot have removed an item from a list that the program sets.
        takers = [other for other in own if other.has_changed or not is_declared]
        rests = [
            [rest for item in items for rest in _rest(item, by)]
            for items, by in ((removed, takers), (added, own))
        ]
        if rests == [removed, added]:
            return before, after
        common = items_not_in(old, removed)
        return common + rests[0], common + rests[1]
    if isinstance(before, dict | None) and isinstance(after, dict):
        # An attachment with a `key` and a `value` sets one entry of a map, such as a tag.
        pairs = {
            (view.get("key"), canonical(view.get("value")))
            for a in attached
            for view in a.views
            if isinstance(view.get("key"), str)
        }
        theirs = {name: item for name, item in after.items() if (name, canonical(item)) in pairs}
        return ({**(before or {}), **theirs} if theirs else before), after
    # A deleted attachment explains the value that went with it. It has a finding of its own.
    if not is_declared and any(
        _sets(other, owner, key, before if other.live is None else after) for other in attached
    ):
        return after, after
    return before, after


def _is_part(other: Resource, owner: Resource, key: str) -> bool:
    """True if `other` manages this one property, as BucketVersioning does `versioning`."""
    if other.type == owner.type or other.id.split(",")[0] != owner.id:
        return False
    extra = [word for word in _type_words(other) if word not in _type_words(owner)]
    words = _words(key)
    if not extra or len(words) < len(extra) or extra[0][:5] != words[0][:5]:
        return False
    return all(one[:3] == two[:3] for one, two in zip(extra, words, strict=False))


def _sets(other: _Attachment, owner: Resource, key: str, value: Value) -> bool:
    """True if the attachment sets this text on its owner.

    Equal text could be a coincidence, so the types and the keys must each share a word too.
    """
    mine = _type_words(owner)
    if other.stored.type == owner.type or not mine or mine[-1] not in _type_words(other.stored):
        return False
    return isinstance(value, str) and any(
        text == canonical(value) and {*_words(name)} & {*_words(key)}
        for name, text in other.settings
    )


def _for_list(
    owner: Resource, live: Resource, key: str, attached: Sequence[_Attachment]
) -> list[_Attachment]:
    """The attachments that may have items in this list: no `egress` rule for `ingress`."""

    def shapes(name: str) -> set[frozenset[str]]:
        sides = (revealed(side.outputs.get(name)) for side in (owner, live))
        items = (item for side in sides if isinstance(side, list) for item in side)
        return {frozenset(item) for item in items if isinstance(item, dict)}

    own = shapes(key)
    rivals = [name for name in {*owner.outputs, *live.outputs} - {key} if own & shapes(name)]
    return [
        other
        for other in attached
        if not other.is_not_for(key) and (other.is_for(key) or not any(map(other.is_for, rivals)))
    ]


def _rest(item: Value, attached: Sequence[_Attachment]) -> list[Value]:
    """What is left of a list item without the attachments' values: one item, or none.

    A cloud merges rules that differ only in their sources into one item. So each member of a list
    in it, and each flag that is on, needs an attachment that has it and all the other values too.
    """
    views = [view for other in attached for view in other.views]
    if not is_object(item):
        return [] if item and any(_has(view, "", item, {}) for view in views) else [item]
    lists = {k: v for k, v in item.items() if isinstance(v, list) and not any(map(is_object, v))}
    merged = lists | {key: [True] for key, value in item.items() if value is True}
    shared = {k: v for k, v in item.items() if k not in merged and not isinstance(v, bool)}
    views = [view for view in views if all(_has(view, k, v, item) for k, v in shared.items())]
    left = {
        key: [one for one in members if not any(_has(view, key, one, item) for view in views)]
        for key, members in merged.items()
    }
    if not views or is_blank(item):
        return [item]
    if not any(left.values()):
        return []
    return [item | {key: rest if key in lists else bool(rest) for key, rest in left.items()}]


def _has(view: Properties, key: str, value: Value, item: Properties) -> bool:
    """True if an attachment has this value, under the same key or one that the item lacks."""
    if is_blank(value):
        return is_blank(view.get(key))
    if not is_blank(view.get(key)):
        return canonical(value) in map(canonical, (view[key], *_members(view[key])))
    others = {name: other for name, other in view.items() if name not in item}
    if not isinstance(value, str | dict | list):
        # Numbers and flags are often equal by chance, so keys must be alike: ruleNo, ruleNumber.
        alike = (other for name, other in others.items() if _words(name)[:1] == _words(key)[:1])
        return bool(key) and canonical(value) in map(canonical, alike)
    if isinstance(value, str):
        return any(canonical(value) in map(canonical, _members(v)) for v in others.values())
    return _texts(value) <= _texts(others)


def _texts(value: Value) -> set[str]:
    return {canonical(leaf) for _, leaf in leaves([value]) if not is_blank(leaf)}


def _members(value: Value) -> Iterator[Value]:
    yield from value if isinstance(value, list) else [value]


def _words(name: str) -> list[str]:
    return [word for word in name_words(name) if word not in _FILLERS]


def _stems(words: Sequence[str]) -> set[str]:
    return {word.removesuffix("s") for word in words}


def _type_words(entry: Resource) -> list[str]:
    return _words(entry.type.rpartition(":")[2])


def _is_plural(key: str, word: str) -> bool:
    return key.lower() in (word, f"{word}s", f"{word}es")
