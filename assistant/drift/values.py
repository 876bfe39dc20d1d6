"""Small helpers that compare a cloud's values by content, and names by their words."""

import json
import re
from collections import Counter
from collections.abc import Sequence

from assistant.model.state import digest
from assistant.model.values import (
    RESERVED,
    Value,
    is_object,
    is_zero,
    opened,
    revealed,
    scalar_to_string,
)

_WORD = re.compile(r"[A-Z]?[a-z]+\d*|[A-Z]+\d*(?![a-z])")


def canonical(value: Value) -> str:
    """Text that is equal for values that differ only in nulls, or in the layout of JSON text.

    It holds secrets in the clear, so it is for comparing only.
    """
    return json.dumps(_plain(revealed(value)), sort_keys=True)


def _plain(value: Value) -> Value:
    if isinstance(value, dict):
        return {k: _plain(v) for k, v in value.items() if k not in RESERVED and v is not None}
    if isinstance(value, list):
        return list(map(_plain, value))
    if (document := parsed_json(value)) is not value:
        return json.dumps(document, sort_keys=True)
    return None if value is None else scalar_to_string(value)


def parsed_json(value: Value) -> Value:
    """The object or list that this text holds as JSON. Any other value comes back unchanged."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            pass
    return value


def is_reordered(before: Value, after: Value) -> bool:
    """True for two lists with the same items, in any order."""
    before, after = opened(before), opened(after)
    if not (isinstance(before, list) and isinstance(after, list)):
        return False
    return sorted(map(digest, revealed(before))) == sorted(map(digest, revealed(after)))


def items_not_in(items: Sequence[Value], others: Sequence[Value]) -> list[Value]:
    """The items that the other list lacks. An item that is there twice must be matched twice."""
    left, found = Counter(map(canonical, others)), []
    for item in items:
        left[key := canonical(item)] -= 1
        if left[key] < 0:
            found.append(item)
    return found


def with_more_items(before: Value, after: Value) -> Value:
    """If a list or a map only gained items, it with one more like those. Otherwise None."""
    before, after = revealed(before), revealed(after)
    if isinstance(before, list) and isinstance(after, list) and not items_not_in(before, after):
        gained = items_not_in(after, before)
        return [*after, _varied(gained[0])] if gained else None
    if is_object(before) and is_object(after) and before.keys() < after.keys():
        key = min(after.keys() - before.keys())
        return after | {_varied(key): after[key]}
    return None


def _varied(value: Value) -> Value:
    if isinstance(value, dict):
        return {key: _varied(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_varied, value))
    return f"{value}x" if isinstance(value, str) else value


def without_blanks(value: Value) -> Value:
    """The value without the nulls, empty strings and empty lists of unset fields."""
    if is_object(value):
        return {
            key: without_blanks(item)
            for key, item in value.items()
            if key not in RESERVED and not (is_zero(item) and isinstance(item, str | list | None))
        }
    return list(map(without_blanks, value)) if isinstance(value, list) else value


def name_words(name: str) -> list[str]:
    """`sourceGroupId` as `source`, `group`, `id`."""
    return [word.lower() for word in _WORD.findall(name)]


def singular(word: str) -> str:
    return re.sub("ies$", "y", word).removesuffix("s")
