"""The recipe operations that change one value's form. Each raises EditError rather than lose data.

Each takes the stored value, and the `value` that the recipe gives the edit.
"""

import json
import math
import re
from collections.abc import Callable
from typing import Final

from assistant.model.paths import children
from assistant.model.values import (
    Secret,
    Value,
    has_masked,
    has_secret,
    is_blank,
    is_object,
    is_zero,
    opened,
    revealed,
    scalar_to_string,
    without_defaults,
)

_LARGEST_EXACT: Final = 2**53
_DURATION: Final = re.compile(r"(?:([0-9]{1,9})h)?(?:([0-9]{1,9})m)?(?:([0-9]{1,9})s)?")


class EditError(Exception):
    """An edit does not fit the value. The message never quotes the value."""


def clear(value: Value, _: Value) -> Value:
    """Turn an empty value into null."""
    return None if is_blank(value) else value


def wrap(value: Value, _: Value) -> Value:
    """Turn `x` into `[x]`."""
    return value if isinstance(value, list) else [value]


def unwrap(value: Value, _: Value) -> Value:
    """Turn `[x]` into `x`, and `[]` into null."""
    if not isinstance(value, list):
        return value
    if len(value) > 1:
        raise EditError("it holds several items, and the new schema has room for one")
    return value[0] if value else None


def convert(value: Value, kind: Value) -> Value:
    """Convert a scalar to `kind`, if converting back gives the same text. `"007"` is refused."""
    if isinstance(value, list | dict):
        raise EditError("it is not a scalar")
    if kind == "string":
        return scalar_to_string(value)
    if not isinstance(value, str):
        if isinstance(value, bool) != (kind == "boolean"):
            raise EditError(f"it is not a {kind}")
        return value
    if value == "":
        return None
    if kind == "boolean" and value in ("true", "false"):
        return value == "true"
    try:
        number = float(value) if kind == "number" else math.nan
    except ValueError:
        number = math.nan
    if not abs(number) < _LARGEST_EXACT or scalar_to_string(number) != value:
        raise EditError(f"it cannot become a {kind} without loss")
    return int(number) if number.is_integer() else number


def split(value: Value, separator: Value) -> Value:
    """Split a string into a list."""
    if not isinstance(value, str):
        return value
    return [part.strip() for part in value.split(separator)] if value else []


def nest(value: Value, key: Value) -> Value:
    """Turn `x` into `{key: x}`."""
    return value if is_object(value) else None if value == "" else {key: value}


def key_by(value: Value, key: Value) -> Value:
    """Turn a list of objects into a map, keyed by their member `key`."""
    if not isinstance(value, list):
        return value
    keyed = {}
    for item in value:
        name = opened(item).get(key) if is_object(opened(item)) else None
        if isinstance(item, Secret) or not isinstance(name, str) or name in keyed:
            raise EditError(f"its items do not each have their own `{key}` in the clear")
        keyed[name] = {field: inner for field, inner in item.items() if field != key}
    return keyed or None


def pairs(value: Value, names: Value) -> Value:
    """Turn `{a: 1}` into `[{key: a, value: 1}]`, where `names` are those of the two members."""
    if not is_object(value):
        return value
    key, member = names
    found = sorted(children(value), key=lambda pair: pair[0])
    return [{key: name, member: item} for name, item in found] or None


def translate(value: Value, table: Value) -> Value:
    """Replace the value by a table of `[old, new]` pairs. A value that is not listed is kept."""
    text = json.dumps(revealed(value), sort_keys=True)
    for old, new in table:
        if json.dumps(old, sort_keys=True) == text:
            return Secret(new) if has_secret(value) else new
    return value


def seconds(value: Value, _: Value) -> Value:
    """Turn a duration such as `"1m30s"` or `"90"` into a number of seconds."""
    if not isinstance(value, str):
        return value
    match = _DURATION.fullmatch(f"{value}s" if value.isdecimal() else value)
    if match is None:
        raise EditError("it is not a duration in whole hours, minutes and seconds")
    hours, minutes, rest = (int(part or 0) for part in match.groups())
    return hours * 3600 + minutes * 60 + rest if value else None


def to_json(value: Value, _: Value) -> Value:
    """Turn an object or a list into compact JSON text with sorted keys."""
    if not isinstance(value, dict | list):
        return value
    if has_masked(value):
        raise EditError("it holds a secret that cannot be read")
    plain = revealed(without_defaults(value))
    text = json.dumps(plain, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return Secret(text) if has_secret(value) else text


def sort(value: Value, key: Value) -> Value:
    """Sort a list, by its items' `key` if given.

    It is for a set that became a list, whose order in inputs and outputs must now agree.
    """
    if not isinstance(value, list):
        return value

    def rank(item: Value) -> str:
        plain = revealed(item)
        found = plain.get(key) if key and isinstance(plain, dict) else plain
        return found if isinstance(found, str) else json.dumps(found, sort_keys=True)

    return sorted(value, key=rank)


def unroll(value: Value, key: Value) -> Value:
    """Turn `[{key: [a, b], c: d}]` into `[{key: a, c: d}, {key: b, c: d}]`."""
    if not isinstance(value, list):
        return value
    unrolled = []
    for item in value:
        members = _members(item)
        copies = [{**members, key: one} for one in _items(members.get(key))] or [members]
        unrolled += [_as_secret_as(item, copy) for copy in copies]
    return unrolled


def spread(value: Value, keys: Value) -> Value:
    """Turn `[{a: [1, 2], b: 3}]` into `[{a: 1}, {a: 2}, {b: 3}]`, in the order of `keys`."""
    if not isinstance(value, list):
        return value
    objects = [(item, _members(item)) for item in value]
    if any(
        name not in keys and not _is_unset(member)
        for _, members in objects
        for name, member in children(members)
    ):
        raise EditError("an item has a member that the recipe does not list")
    return [
        _as_secret_as(item, {key: one})
        for key in keys
        for item, members in objects
        if not _is_unset(members.get(key))
        for one in _items(members[key]) or [members[key]]
    ]


def _members(item: Value) -> dict[str, Value]:
    if not is_object(opened(item)):
        raise EditError("an item is not an object")
    return dict(opened(item))


def _items(value: Value) -> list[Value]:
    inner = opened(value)
    return [_as_secret_as(value, item) for item in inner] if isinstance(inner, list) else []


def _is_unset(value: Value) -> bool:
    """True for an empty value other than an object. `{everyone: {}}` is a setting."""
    return not isinstance(opened(value), dict) and is_zero(value)


def _as_secret_as(source: Value, value: Value) -> Value:
    return Secret(opened(value)) if isinstance(source, Secret) else value


RESHAPES: Final[dict[str, Callable[[Value, Value], Value]]] = {
    "clear": clear,
    "wrap": wrap,
    "unwrap": unwrap,
    "convert": convert,
    "split": split,
    "nest": nest,
    "key-by": key_by,
    "pairs": pairs,
    "translate": translate,
    "seconds": seconds,
    "to-json": to_json,
    "sort": sort,
    "unroll": unroll,
    "spread": spread,
}


def _is_text(argument: Value) -> bool:
    return isinstance(argument, str) and bool(argument)


def _is_keys(argument: Value) -> bool:
    is_texts = isinstance(argument, list) and all(map(_is_text, argument))
    return is_texts and len(set(argument)) == len(argument) > 0


def _is_table(argument: Value) -> bool:
    return isinstance(argument, list) and all(
        isinstance(row, list) and len(row) == 2 for row in argument
    )


ARGUMENTS: Final[dict[str, tuple[Callable[[Value], bool], str]]] = {
    "convert": (lambda kind: kind in ("string", "number", "boolean"), "string, number or boolean"),
    "split": (_is_text, "the separator"),
    "nest": (_is_text, "the key"),
    "key-by": (_is_text, "the key"),
    "pairs": (lambda names: _is_keys(names) and len(names) == 2, "the two members' names"),
    "translate": (_is_table, "a list of [old, new] pairs"),
    "sort": (lambda key: key is None or _is_text(key), "the key to sort by, if any"),
    "unroll": (_is_text, "the key"),
    "spread": (_is_keys, "a list of keys, each once"),
}
"""What `value` must be, for the operations that take one."""
