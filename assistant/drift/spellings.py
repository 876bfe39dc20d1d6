"""Holds a respelled value against those of its peers, since a provider's own test can be loose.

A cloud that answers `www` with `www.example.com` adds the same to every name in that zone. A
provider may leave `www.old.example.com` as well, but that one was renamed.
"""

from collections.abc import Hashable, Sequence
from functools import cache, cached_property

from assistant.drift.values import canonical
from assistant.model.paths import Path, look_up
from assistant.model.state import Resource
from assistant.model.values import Value, opened


class Spellings:
    def __init__(self, views: Sequence[tuple[Resource, Resource | None]]) -> None:
        """Each resource as stored and as read."""
        self._views = views
        self._peers = cache(self._find_peers)

    def is_odd(self, stored: Resource, path: Path, before: Value, after: Value) -> bool:
        before, after = opened(before), opened(after)
        if not (isinstance(before, str) and isinstance(after, str)):
            return False
        added = _added(before, after)
        if added is None:
            return False
        additions, unchanged = self._peers(_scope(stored), path)
        if any(added != other and added.endswith(other) for other in additions):
            return True
        # A placeholder stands for the part that every full name ends in.
        return _is_placeholder(before) and not all(
            name.lower().rstrip(".").endswith(added) for name in unchanged
        )

    @cached_property
    def _by_scope(self) -> dict[Hashable, list[tuple[Resource, Resource]]]:
        found: dict[Hashable, list[tuple[Resource, Resource]]] = {}
        for stored, live in self._views:
            if live:
                found.setdefault(_scope(stored), []).append((stored, live))
        return found

    def _find_peers(self, scope: Hashable, path: Path) -> tuple[set[str], set[str]]:
        """What the cloud added to their values, and the values that it left as they were."""
        additions, unchanged = set(), set()
        for stored, live in self._by_scope.get(scope, ()):
            before, after = (opened(look_up(side.outputs, path)) for side in (stored, live))
            if not (isinstance(before, str) and isinstance(after, str)):
                continue
            if before == after:
                unchanged.add(after)
            elif added := _added(before, after):
                additions.add(added)
        return additions, unchanged


def _scope(entry: Resource) -> Hashable:
    """Peers have one type and lie in the same zone, project or other container."""
    ids = {key: value for key, value in entry.inputs.items() if key.endswith("Id")}
    return entry.provider, entry.type, canonical(ids)


def _is_placeholder(text: str) -> bool:
    return len(text) == 1 and not text.isalnum()


def _added(before: str, after: str) -> str | None:
    before, after = before.lower().rstrip("."), after.lower().rstrip(".")
    if _is_placeholder(before):
        return after
    return after.removeprefix(f"{before}.") if after.startswith(f"{before}.") else None
