"""Evidence on whether a value that state lacks is the server's default, or somebody's edit.

After an upgrade, a resource that `pulumi up` did not touch keeps the outputs that the old release
wrote. The new release reads fields that the old one did not have, or did not fill in. State does
not name the release that wrote a resource, so that is inferred from the fields that it knew.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Final

from assistant.drift.observation import Difference, Observation
from assistant.drift.values import canonical
from assistant.model.paths import Path, expand, generalised, look_up
from assistant.model.state import Resource
from assistant.model.values import (
    DEFAULTS,
    DELTA,
    META,
    RESERVED,
    Value,
    is_blank,
    is_object,
    opened,
    revealed,
)

_ZEROS: Final = (canonical(0), canonical(False))


def is_new_field(seen: Observation, path: Path) -> bool:
    """True if the release that wrote the resource provably had no such field."""
    parent = seen.schema.outputs.at(path[:-1]) if seen.schema else None
    if parent is None or parent.kind != "object":
        return False
    known = _known_fields(seen.stored, path[:-1])
    return known is not None and path[-1] not in known


def is_from_another_release(seen: Observation) -> bool:
    """True if the plugin that read the resource writes another set of fields than state has."""
    if seen.live is None:
        return False
    stored, live = _known_fields(seen.stored, ()), _known_fields(seen.live, ())
    # An old bridge wrote no list of unset fields, and a repair may remove that list.
    return seen.stored.marker != seen.live.marker or (live is not None and stored != live)


def may_be_unrecorded(seen: Observation, difference: Difference) -> bool:
    """True if the program does not set this field, and another release left it empty in state."""
    path, before = difference.path, opened(difference.before)
    parent = seen.schema.outputs.at(path[:-1]) if seen.schema else None
    return (
        parent is not None
        and parent.kind == "object"
        and before in (None, "", [], {})
        and look_up(seen.stored.inputs, path) is None
        and (is_new_field(seen, path) or is_from_another_release(seen))
    )


def is_known_unset(seen: Observation, path: Path) -> bool:
    """True if the release that wrote the resource provably had this field, and found it empty."""
    is_stored = look_up(seen.stored.outputs, path) is not None
    return is_stored or path[-1] in (_known_fields(seen.stored, path[:-1]) or ())


def _known_fields(resource: Resource, path: Path) -> set[str] | None:
    """Every field, set or not, that the writing release had in this block. None if not recorded.

    Pulumi's Terraform bridge records an unset field as a null, or else in its raw state delta.
    """
    block = opened(look_up(resource.outputs, path))
    if not is_object(block):
        return None
    fields: set[str] = block.keys() - RESERVED
    if DELTA in resource.outputs:
        node = _delta_at(revealed(resource.outputs[DELTA]), path)
        return fields | set(look_up(node, ("obj", "ps")) or ()) if "obj" in node else None
    is_bridged = META in resource.outputs or DEFAULTS in resource.inputs
    return fields if is_bridged and any(value is None for value in block.values()) else None


def _delta_at(node: Value, path: Path) -> dict[str, Value]:
    """The part of a raw state delta that describes the value at a path, or an empty one."""
    for part in path:
        inside = ("arr", "el", str(part)) if isinstance(part, int) else ("obj", "ps", part)
        node = look_up(node, inside)
        node = look_up(node, ("plu", "i")) or node  # A list of one block, shown as the block.
    return node if isinstance(node, dict) else {}


@dataclass(frozen=True)
class Agreement:
    """How one live value compares among the resources of a type that do not set the field."""

    same: int
    """How many have this value, the resource itself included."""
    total: int
    some_lack_it: bool
    """True if the field is empty on one of them, so that the server does not fill it in."""
    is_contradicted: bool
    """True if those with the same arguments have 0 or false, or mostly share another value."""

    @property
    def is_majority(self) -> bool:
        return self.same >= 2 and 2 * self.same > self.total and not self.some_lack_it

    @property
    def is_unanimous(self) -> bool:
        return self.same >= 2 and self.same == self.total


class Peers:
    """The resources of each type and provider, which a server gives the same defaults."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        self._observations = observations
        self._counts = cache(self._count_values)

    def agreement(self, seen: Observation, difference: Difference) -> Agreement:
        pattern, own = generalised(difference.path), _vote(difference.after)
        counts = self._counts(_kind(seen.stored), pattern)
        # A default can depend on other arguments, as a signature's size does on the key's type.
        twins = self._counts(_kind_and_settings(seen.stored), pattern)
        is_contradicted = any(
            vote in _ZEROS or (count >= 2 and 2 * count > twins.total())
            for vote, count in twins.items()
            if vote not in (None, own)
        )
        return Agreement(counts[own], counts.total(), None in counts, is_contradicted)

    @cached_property
    def _groups(self) -> dict[tuple[str, ...], list[Observation]]:
        groups: dict[tuple[str, ...], list[Observation]] = {}
        for seen in self._observations:
            for group in (_kind(seen.stored), _kind_and_settings(seen.stored)):
                groups.setdefault(group, []).append(seen)
        return groups

    def _count_values(self, group: tuple[str, ...], pattern: Path) -> Counter[str | None]:
        return Counter(
            vote
            for seen in self._groups.get(group, ())
            for vote in set(map(_vote, _undeclared_values(seen, pattern)))
        )


def _kind(resource: Resource) -> tuple[str, ...]:
    return resource.provider, resource.type


def _kind_and_settings(resource: Resource) -> tuple[str, ...]:
    """Equal for resources whose arguments differ only in names and in parts of their IDs."""
    settings = {
        key: value
        for key, value in resource.inputs.items()
        if key != "name" and not (isinstance(value, str) and value in resource.id)
    }
    return *_kind(resource), canonical(settings)


def _undeclared_values(seen: Observation, pattern: Path) -> Iterator[Value]:
    """The live values of a field, in each block of the resource that does not set it."""
    outputs = seen.live.outputs if seen.live else None
    for parent in expand(outputs, pattern[:-1]):
        path = (*parent, pattern[-1])
        if look_up(outputs, parent) is not None and look_up(seen.stored.inputs, path) is None:
            yield look_up(outputs, path)


def _vote(value: Value) -> str | None:
    """The value in a form that can be counted, or None if it is empty. False and 0 are values."""
    return None if is_blank(value) and opened(value) not in (0, False) else canonical(value)
