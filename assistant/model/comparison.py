"""Compares property values strictly enough to conclude that nothing changed."""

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
    """The result of comparing two values.

    For a list or an object, the highest of its parts wins.
    """

    EQUAL = 1
    MASKED = 2
    """Equal as far as can be seen, but a part is a secret whose content is hidden."""
    UNKNOWN = 3
    """A part is not known until `pulumi up` computes it."""
    DIFFERENT = 4


def compare(old: Value, new: Value, *, typed: bool = False) -> Likeness:
    """Compare two values, ignoring the differences in form that provider versions introduce.

    A list of one object equals that object. `"1"` equals `1`, unless `typed` is set. An empty value
    differs from null, since setting one is an edit: `{allow: {}}` opens a firewall, and
    `ingress: []` removes every rule.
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
    """Yield the deepest paths at which two values certainly differ.

    A secret is reported as a whole, because its keys are secret too. So is a list whose items were
    added, removed or moved.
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
    """True if items were added, removed or moved, so that equal indexes mean different items."""
    if len(old) != len(new):
        return True
    changed = [i for i, item in enumerate(old) if compare(item, new[i]) is Likeness.DIFFERENT]
    return any(compare(old[i], new[j]) <= Likeness.MASKED for i in changed for j in changed)


def same_but_for_zeros(old: Value, new: Value) -> bool:
    """True if the values are equal once `""`, 0, false and `[]` count as not set.

    Providers often store those for a property that nobody set.
    """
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
    """Return the only item of a one-item list, if it is being compared with an object."""
    if isinstance(value, list) and len(value) == 1 and is_object(other):
        return opened(value[0])
    return value


def _compare_special(old: Properties, new: Properties) -> Likeness:
    """Compare two assets, archives or resource references."""
    if old.get(SIGNATURE) != new.get(SIGNATURE):
        return Likeness.DIFFERENT
    # Only these keys count: events leave out an asset's content, and a reference's package version
    # changes with every upgrade.
    keys = ("urn", "id") if old[SIGNATURE] == REFERENCE_SIGNATURE else ("hash",)
    if not (old.get(keys[0]) and new.get(keys[0])):
        return Likeness.EQUAL if old == new else Likeness.MASKED
    return compare([old.get(key) for key in keys], [new.get(key) for key in keys])


def _same_scalar(old: Value, new: Value) -> bool:
    if isinstance(old, _SCALARS) and isinstance(new, _SCALARS):
        return scalar_to_string(old) == scalar_to_string(new)
    return old is None and new is None


def _scalar_type(value: Value) -> type:
    """Return the value's type, with int as float: Pulumi has one type for all numbers."""
    return float if type(value) is int else type(value)
