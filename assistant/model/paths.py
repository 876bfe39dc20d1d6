"""Parses property paths such as `rules[0].action`, and reads and edits values at them.

A path may lead into a secret. What is read there stays marked as secret.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import lru_cache
from typing import Final, TypeAlias

from assistant.model.values import RESERVED, UNKNOWN, Secret, Value, is_masked, is_object, opened


class Special(Enum):
    ABSENT = "absent"
    ANY = "*"


ABSENT: Final = Special.ABSENT
"""No value at a path, as opposed to null."""
ANY: Final = Special.ANY
"""In a pattern: every item of a list, or every key of an object."""

Path: TypeAlias = tuple[str | int | Special, ...]

_PART = re.compile(
    r'\[(\d{1,9})\]|\[("(?:[^"\\]|\\.)*")\]|(\[\*\])|(?:^|\.)([^.\[\]"]+)', re.DOTALL
)
_PLAIN_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")


@lru_cache(maxsize=8192)
def parse_path(text: str) -> Path:
    """Parse text such as `tags["a.b"]`. Raises ValueError if it is not a path."""
    parts: list[str | int | Special] = []
    position = 0
    while position < len(text):
        match = _PART.match(text, position)
        if not match:
            raise ValueError(f"not a property path at character {position + 1}: {text!r}")
        index, quoted, star, key = match.groups()
        if index is not None:
            parts.append(int(index))
        elif quoted is not None:
            parts.append(json.loads(quoted, strict=False))
        else:
            parts.append(ANY if star or key == "*" else key)
        position = match.end()
    return tuple(parts)


def provider_path(text: str) -> Path:
    """Parse a path that a provider reported. Text that does not parse is taken as a single key."""
    try:
        return parse_path(text)
    except ValueError:
        return (text,)


@lru_cache(maxsize=8192)
def format_path(path: Path) -> str:
    text = ""
    for part in path:
        if isinstance(part, Special):
            text += "[*]"
        elif isinstance(part, int):
            text += f"[{part}]"
        elif _PLAIN_KEY.fullmatch(part):
            text += f".{part}" if text else part
        else:
            text += f"[{json.dumps(part, ensure_ascii=False)}]"
    return text


@lru_cache(maxsize=8192)
def may_overlap(one: Path, other: Path) -> bool:
    """True if one path may contain the other. List indexes are ignored, as sets reorder."""
    first, second = _keys(one), _keys(other)
    if not first or not second:
        return first == second
    return first[: len(second)] == second[: len(first)]


def may_overlap_any(path: Path, others: Iterable[Path]) -> bool:
    return any(may_overlap(path, other) for other in others)


def surely_overlaps(one: Path, other: Path) -> bool:
    """True if one path certainly contains the other. Indexes count, but `a[0].b` is `a.b`."""
    return _same_branch(one, other) if one and other else one == other


def surely_overlaps_any(path: Path, others: Iterable[Path]) -> bool:
    """True if the path certainly overlaps one of the others.

    Use this, and not `may_overlap_any`, where a match makes a change count as harmless.
    """
    return any(surely_overlaps(path, other) for other in others)


def _same_branch(one: Path, other: Path) -> bool:
    if not one or not other:
        return True
    if one[0] == other[0]:
        return _same_branch(one[1:], other[1:])
    if one[0] == 0 and isinstance(other[0], str):
        return _same_branch(one[1:], other)
    return other[0] == 0 and isinstance(one[0], str) and _same_branch(one, other[1:])


@lru_cache(maxsize=8192)
def _keys(path: Path) -> Path:
    return tuple(part for part in path if isinstance(part, str))


def generalised(path: Path) -> Path:
    """Return the path with each list index replaced by a wildcard: `a[0].b` gives `a[*].b`."""
    return tuple(ANY if isinstance(part, int) else part for part in path)


def get_at(value: Value, path: Path) -> Value:
    """The value at a path, or ABSENT. What lies inside a secret comes back secret."""
    if not path:
        return value
    if isinstance(value, Secret):
        inner = value if value.sealed else get_at(value.value, path)
        return inner if inner is ABSENT or isinstance(inner, Secret) else Secret(inner)
    part = path[0]
    if isinstance(value, dict) and part in value:
        return get_at(value[part], path[1:])
    if isinstance(value, list) and isinstance(part, int) and part < len(value):
        return get_at(value[part], path[1:])
    return ABSENT


def look_up(value: Value, path: Path) -> Value:
    """Like `get_at`, but a missing value is None, and `a.b` also finds `a[0].b` and the reverse."""
    for part in path:
        if type(value) is dict and type(part) is str:  # The usual case, many times a resource.
            if (value := value.get(part)) is None:
                return None
            continue
        inner = opened(value)
        if inner == UNKNOWN or is_masked(inner):
            return value
        if isinstance(part, str) and isinstance(inner, list) and len(inner) == 1:
            value = get_at(value, (0,))
        elif part == 0 and not isinstance(inner, list):
            continue
        value = get_at(value, (part,))
        if value is ABSENT:
            return None
    return value


def update_at(value: Value, path: Path, change: Callable[[Value], Value]) -> Value:
    """Return a copy in which the value at `path` is replaced by `change(value)`.

    `change` gets ABSENT if there is no value, and returns ABSENT to remove one. Missing objects on
    the way are created. Raises ValueError if the path cannot exist in this value.
    """
    if not path:
        return change(value)
    if isinstance(value, Secret) and not value.sealed:
        return Secret(update_at(value.value, path, change))
    part = path[0]
    if isinstance(part, str) and (value is ABSENT or value is None or is_object(value)):
        copy = dict(value) if isinstance(value, dict) else {}
        copy[part] = update_at(copy.get(part, ABSENT), path[1:], change)
        if copy[part] is ABSENT:
            del copy[part]
        return copy
    if isinstance(part, int) and isinstance(value, list) and part < len(value):
        item = update_at(value[part], path[1:], change)
        return [*value[:part], *([] if item is ABSENT else [item]), *value[part + 1 :]]
    raise ValueError("the path does not fit the stored shape")


def children(value: Value) -> Iterator[tuple[str | int, Value]]:
    """Yield a list's indexes or an object's keys, with their values.

    Keys like `__meta` are skipped.
    """
    inner = opened(value)
    if isinstance(inner, list):
        yield from enumerate(inner)
    elif is_object(inner):
        yield from ((key, item) for key, item in inner.items() if key not in RESERVED)


def leaves(value: Value, path: Path = ()) -> Iterator[tuple[Path, Value]]:
    """Every scalar and every empty container, with its path."""
    inside = list(children(value))
    if not inside and path:
        yield path, value
    for part, item in inside:
        yield from leaves(item, (*path, part))


def expand(value: Value, pattern: Path) -> list[Path]:
    """Return the paths in `value` that match a pattern.

    What follows the last `*` need not exist.
    """
    if ANY not in pattern:
        return [pattern]
    split = pattern.index(ANY)
    head, tail = pattern[:split], pattern[split + 1 :]
    return [
        (*head, part, *rest)
        for part, item in children(get_at(value, head))
        for rest in expand(item, tail)
    ]


def bind(pattern: Path, source_pattern: Path, source: Path) -> Path:
    """Replace the wildcards of `pattern` with what those of `source_pattern` matched in `source`.

    `b[*].y`, with `a[*].x` and `a[2].x`, gives `b[2].y`.
    """
    matched = iter(part for part, slot in zip(source, source_pattern, strict=True) if slot is ANY)
    return tuple(next(matched, ANY) if part is ANY else part for part in pattern)
