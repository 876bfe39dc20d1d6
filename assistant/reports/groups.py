"""Merges entries across resource types, so that a change to many types is printed once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Protocol, TypeVar

from assistant.model.urn import short_type
from assistant.reports.outline import Code, Line, count, listing


class Typed(Protocol):
    @property
    def type(self) -> str: ...


T = TypeVar("T")


def joined(groups: Iterable[list[T]], likeness: Callable[[list[T]], Hashable]) -> list[list[T]]:
    """Merge the groups for which `likeness` gives the same key."""
    alike: dict[Hashable, list[T]] = {}
    for group in groups:
        alike.setdefault(likeness(group), []).extend(group)
    return list(alike.values())


def counted(group: Sequence[Typed]) -> Line:
    """Say how many resources a group has, and their type or how many types."""
    types = _types(group)
    if len(types) == 1:
        return [f"{count(len(group), 'resource')} of type ", Code(types[0])]
    return [f"{len(group):,} resources of {len(types):,} types"]


def type_lines(group: Sequence[Typed]) -> list[Line]:
    """List the group's types if there are several, since `counted` then gives only their number."""
    types = _types(group)
    return [["types: ", *listing(types, len(types))]] if len(types) > 1 else []


def _types(group: Sequence[Typed]) -> list[str]:
    return sorted({short_type(item.type) for item in group})
