"""Changes to one value's shape. Each raises EditError rather than lose information."""

import json
import math
from collections.abc import Callable
from typing import Final

from assistant.model.values import (
    Secret,
    Value,
    has_secret,
    is_blank,
    is_object,
    opened,
    revealed,
    scalar_to_string,
)

_LARGEST_EXACT: Final = 2**53


class EditError(Exception):
    """An edit does not fit the value. The message never quotes the value."""


def clear(value: Value, _: Value) -> Value:
    return None if is_blank(value) else value


def wrap(value: Value, _: Value) -> Value:
    return value if isinstance(value, list) else [value]


def unwrap(value: Value, _: Value) -> Value:
    if not isinstance(value, list):
        return value
    if len(value) > 1:
        raise EditError("it holds several items, and the new schema has room for one")
    return value[0] if value else None


def convert(value: Value, kind: Value) -> Value:
    """Only where converting back gives the same text, so `"007"` stays a string."""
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
    if not isinstance(value, str):
        return value
    return [part.strip() for part in value.split(separator)] if value else []


def nest(value: Value, key: Value) -> Value:
    """`x` as `{key: x}`."""
    return value if is_object(value) else None if value == "" else {key: value}


def key_by(value: Value, key: Value) -> Value:
    """A list of objects as a map, keyed by one of their members."""
    if not isinstance(value, list):
        return value
    keyed = {}
    for item in value:
        name = opened(item).get(key) if is_object(opened(item)) else None
        if isinstance(item, Secret) or not isinstance(name, str) or name in keyed:
            raise EditError(f"its items do not each have their own `{key}` in the clear")
        keyed[name] = {field: inner for field, inner in item.items() if field != key}
    return keyed or None


def translate(value: Value, table: Value) -> Value:
    """Look the value up in `[[old, new], ...]`. Others stay."""
    text = json.dumps(revealed(value), sort_keys=True)
    for old, new in table:
        if json.dumps(old, sort_keys=True) == text:
            return Secret(new) if has_secret(value) else new
    return value


RESHAPES: Final[dict[str, Callable[[Value, Value], Value]]] = {
    "clear": clear,
    "wrap": wrap,
    "unwrap": unwrap,
    "convert": convert,
    "split": split,
    "nest": nest,
    "key-by": key_by,
    "translate": translate,
}


def _is_text(argument: Value) -> bool:
    return isinstance(argument, str) and bool(argument)


def _is_table(argument: Value) -> bool:
    return isinstance(argument, list) and all(
        isinstance(row, list) and len(row) == 2 for row in argument
    )


ARGUMENTS: Final[dict[str, tuple[Callable[[Value], bool], str]]] = {
    "convert": (lambda kind: kind in ("string", "number", "boolean"), "string, number or boolean"),
    "split": (_is_text, "the separator"),
    "nest": (_is_text, "the key"),
    "key-by": (_is_text, "the key"),
    "translate": (_is_table, "a list of [old, new] pairs"),
}
"""What `value` must be, for the operations that take one."""
