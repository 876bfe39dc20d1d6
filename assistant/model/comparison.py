"""Whether two values mean the same. A loose match may find a suspect; only these may clear one."""

from collections.abc import Iterator
from enum import IntEnum

from assistant.model.paths import Path
from assistant.model.values import (
    REFERENCE_SIGNATURE,
    RESERVED,
    SIGNATURE,
    UNKNOWN,
    Properties,
    Value,
    is_masked,
    is_object,
    is_zero,
    opened,
    scalar_to_string,
)

_SCALARS = (str, int, float)


class Likeness(IntEnum):
    """How two values compare. Among the parts of a value, the highest decides."""

    EQUAL = 1
    MASKED = 2
    UNKNOWN = 3
    DIFFERENT = 4


def compare(old: Value, new: Value, *, typed: bool = False) -> Likeness:
    """Compare by meaning, across the shapes that provider versions give one value.

    `[x]` equals `x` for an object. `"1"` equals `1`, unless `typed` is set. Every zero differs from
    null, since setting one is an edit: `{allow: {}}` opens a firewall, and `ingress: []` removes
    every rule.
    """
    old, new = opened(old), opened(new)
    if UNKNOWN in (old, new):
        return Likeness.UNKNOWN
    if is_masked(old) or is_masked(new):
        return Likeness.DIFFERENT if old is None or new is None else Likeness.MASKED
    old, new = _unwrapped(old, new), _unwrapped(new, old)
    if isinstance(old, dict) and isinstance(new, dict):
        if SIGNATURE in old:
            return _compare_special(old, new)
        parts = [compare(old.get(key), new.get(key), typed=typed) for key in _keys(old, new)]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        parts = [compare(item, new[index], typed=typed) for index, item in enumerate(old)]
    elif typed and _scalar_type(old) != _scalar_type(new):
        return Likeness.DIFFERENT
    else:
        return Likeness.EQUAL if _same_scalar(old, new) else Likeness.DIFFERENT
    return max(parts, default=Likeness.EQUAL)


def differences(old: Value, new: Value, path: Path = (), *, typed: bool = False) -> Iterator[Path]:
    """The smallest paths at which two values surely differ.

    It stays out of secrets, whose keys are secret too, and out of rearranged lists.
    """
    if compare(old, new, typed=typed) is not Likeness.DIFFERENT:
        return
    old, new = _unwrapped(old, new), _unwrapped(new, old)
    if is_object(old) and is_object(new):
        for key in sorted(_keys(old, new)):
            yield from differences(old.get(key), new.get(key), (*path, key), typed=typed)
    elif isinstance(old, list) and isinstance(new, list) and not is_rearranged(old, new):
        for index, item in enumerate(old):
            yield from differences(item, new[index], (*path, index), typed=typed)
    else:
        yield path


def is_rearranged(old: list[Value], new: list[Value]) -> bool:
    """Whether items were added, removed or moved, so that an index names two different ones."""
    if len(old) != len(new):
        return True
    changed = [i for i, item in enumerate(old) if compare(item, new[i]) is Likeness.DIFFERENT]
    return any(compare(old[i], new[j]) <= Likeness.MASKED for i in changed for j in changed)


def same_but_for_zeros(old: Value, new: Value) -> bool:
    """Whether they differ at most in `""`, 0, false and `[]`, which providers store for unset."""
    return compare(_without_zeros(old), _without_zeros(new)) is Likeness.EQUAL


def _without_zeros(value: Value) -> Value:
    value = opened(value)
    if is_object(value):
        return {key: _without_zeros(item) for key, item in value.items()}
    if isinstance(value, list) and value:
        return [_without_zeros(item) for item in value]
    return None if is_zero(value) else value


def _keys(old: Properties, new: Properties) -> set[str]:
    return (old.keys() | new.keys()) - RESERVED


def _unwrapped(value: Value, other: Value) -> Value:
    if isinstance(value, list) and len(value) == 1 and is_object(other):
        return opened(value[0])
    return value


def _compare_special(old: Properties, new: Properties) -> Likeness:
    if old.get(SIGNATURE) != new.get(SIGNATURE):
        return Likeness.DIFFERENT
    # Events elide an asset's content, and a reference's package version moves with a bump.
    keys = ("urn", "id") if old[SIGNATURE] == REFERENCE_SIGNATURE else ("hash",)
    if not (old.get(keys[0]) and new.get(keys[0])):
        return Likeness.EQUAL if old == new else Likeness.MASKED
    return compare([old.get(key) for key in keys], [new.get(key) for key in keys])


def _same_scalar(old: Value, new: Value) -> bool:
    if isinstance(old, _SCALARS) and isinstance(new, _SCALARS):
        return scalar_to_string(old) == scalar_to_string(new)
    return old is None and new is None


def _scalar_type(value: Value) -> type:
    """Pulumi has one type for all numbers."""
    return float if type(value) is int else type(value)
