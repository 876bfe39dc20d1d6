"""Tells a name that the cloud completed from one that somebody changed, by comparing peers.

A cloud that returns `www.example.com` for `www` adds the same suffix to every name in that zone.
A provider may accept `www.old.example.com` as the same name too, but that record was renamed.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache, cached_property

from assistant.drift.observation import Difference
from assistant.drift.values import canonical
from assistant.model.paths import Path, look_up
from assistant.model.state import Resource
from assistant.model.values import Value, opened


class Spellings:
    def __init__(self, views: Sequence[tuple[Resource, Resource | None]]) -> None:
        """`views` has each resource as stored and as read."""
        self._views = views
        self._peers = cache(self._find_peers)

    def differs_from_peers(self, stored: Resource, difference: Difference) -> bool:
        """True if the name gained a longer suffix than the zone's other names have."""
        added = _added_suffix(difference.before, difference.after)
        if added is None:
            return False
        additions, unchanged = self._peers(_scope(stored), difference.path)
        if any(added != other and added.endswith(other) for other in additions):
            return True
        # A placeholder such as `@` stands for the part that every full name ends in.
        is_apex = _is_placeholder(opened(difference.before))
        return is_apex and not all(name.endswith(added) for name in unchanged)

    def is_unconfirmed(self, stored: Resource, difference: Difference) -> bool:
        """True if the name gained a suffix that no other name in the zone has."""
        added = _added_suffix(difference.before, difference.after)
        if added is None:
            return False
        additions, unchanged = self._peers(_scope(stored), difference.path)
        return additions[added] < 2 and not any(name.endswith(added) for name in unchanged)

    @cached_property
    def _by_scope(self) -> dict[Hashable, list[tuple[Resource, Resource]]]:
        found: dict[Hashable, list[tuple[Resource, Resource]]] = {}
        for stored, live in self._views:
            if live:
                found.setdefault(_scope(stored), []).append((stored, live))
        return found

    def _find_peers(self, scope: Hashable, path: Path) -> tuple[Counter[str], set[str]]:
        """The suffixes that the cloud added in a zone, and the names that it left unchanged."""
        additions: Counter[str] = Counter()
        unchanged = set()
        for stored, live in self._by_scope.get(scope, ()):
            before, after = (opened(look_up(side.outputs, path)) for side in (stored, live))
            if not (isinstance(before, str) and isinstance(after, str)):
                continue
            if before == after:
                unchanged.add(after.lower().rstrip("."))
            elif added := _added_suffix(before, after):
                additions[added] += 1
        return additions, unchanged


def _scope(entry: Resource) -> Hashable:
    """What peers have in common: the provider, the type, and the zone or other container."""
    ids = {key: value for key, value in entry.inputs.items() if key.endswith("Id")}
    return entry.provider, entry.type, canonical(ids)


def _is_placeholder(text: str) -> bool:
    return len(text) == 1 and not text.isalnum()


def _added_suffix(before: Value, after: Value) -> str | None:
    before, after = opened(before), opened(after)
    if not (isinstance(before, str) and isinstance(after, str)):
        return None
    short, full = before.lower().rstrip("."), after.lower().rstrip(".")
    if _is_placeholder(short):
        return full
    return full.removeprefix(f"{short}.") if full.startswith(f"{short}.") else None
