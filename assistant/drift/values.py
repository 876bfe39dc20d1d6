"""Compares a cloud's values by content, and trims them for reading."""

import json
from collections import Counter
from collections.abc import Sequence

from assistant.model.values import RESERVED, Value, is_object, is_zero, revealed, scalar_to_string


def canonical(value: Value) -> str:
    """Equal for values that differ only in nulls, or in the layout of JSON text. Never shown."""
    return json.dumps(_plain(revealed(value)), sort_keys=True)


def _plain(value: Value) -> Value:
    if isinstance(value, dict):
        return {k: _plain(v) for k, v in value.items() if k not in RESERVED and v is not None}
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            return json.dumps(json.loads(value), sort_keys=True)
        except (ValueError, RecursionError):
            return value
    return None if value is None else scalar_to_string(value)


def items_not_in(items: Sequence[Value], others: Sequence[Value]) -> list[Value]:
    """An item that is there twice needs two in the other list."""
    left, found = Counter(map(canonical, others)), []
    for item in items:
        left[key := canonical(item)] -= 1
        if left[key] < 0:
            found.append(item)
    return found


def without_blanks(value: Value) -> Value:
    """Less the empty text and lists that stand for what is not set. 0 and false stay."""
    if is_object(value):
        return {
            key: without_blanks(item)
            for key, item in value.items()
            if key not in RESERVED and not (is_zero(item) and isinstance(item, str | list | None))
        }
    return list(map(without_blanks, value)) if isinstance(value, list) else value
