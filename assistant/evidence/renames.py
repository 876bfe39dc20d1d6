"""Pairs planned deletes with the creates that are the same object under a new type."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace

from assistant.model.evidence import Pairing
from assistant.model.state import Resource
from assistant.model.urn import PROVIDER_PREFIX, Urn, package_of

Successors = Callable[[Resource], Collection[str]]
"""The types that a schema's aliases, a recipe or the user link a resource's type to."""


def pair(deleted: Iterable[Resource], created: Iterable[str], successors: Successors) -> Pairing:
    """Match deletes with creates of the same name and parent. A pair must match nothing else."""
    creates: dict[tuple[tuple[str, ...], str], list[Urn]] = {}
    for urn in map(Urn.parse, created):
        creates.setdefault((urn.types[:-1], urn.name), []).append(urn)

    by_depth: dict[int, list[Resource]] = {}
    for entry in deleted:
        by_depth.setdefault(len(Urn.parse(entry.urn).types), []).append(entry)

    renamed: dict[str, str] = {}
    moved: dict[str, str] = {}
    alike: dict[str, tuple[str, ...]] = {}
    ambiguous: dict[str, tuple[str, ...]] = {}
    # Parents first: a child's URN spells out its ancestors' types.
    for depth in sorted(by_depth):
        matches: dict[str, list[Urn]] = {}
        for entry in by_depth[depth]:
            old = Urn.parse(entry.urn)
            parent = renamed.get(entry.parent) or moved.get(entry.parent)
            chain = Urn.parse(parent).types if parent else old.types[:-1]
            siblings = creates.get((chain, old.name), [])
            if parent and replace(old, types=(*chain, old.type)) in siblings:
                moved[entry.urn] = str(replace(old, types=(*chain, old.type)))
            elif siblings and not old.type.startswith(PROVIDER_PREFIX):
                linked = successors(entry)
                matches[entry.urn] = [urn for urn in siblings if urn.type in linked]
                similar = [urn for urn in siblings if package_of(urn.type) == package_of(old.type)]
                if similar and not matches[entry.urn]:
                    alike[entry.urn] = tuple(map(str, similar))
        claims = Counter(urn for found in matches.values() for urn in found)
        for stored_urn, found in matches.items():
            if len(found) == 1 and claims[found[0]] == 1:
                renamed[stored_urn] = str(found[0])
            elif found:
                ambiguous[stored_urn] = tuple(map(str, found))
    taken = {*renamed.values(), *moved.values()}
    alike = {urn: rest for urn, found in alike.items() if (rest := _without(found, taken))}
    return Pairing(renamed, moved, alike, ambiguous)


def _without(urns: tuple[str, ...], taken: Collection[str]) -> tuple[str, ...]:
    return tuple(urn for urn in urns if urn not in taken)


def is_named(token: str, name: str) -> bool:
    """True if `name` is this type in full, or its last part. `--rename` takes either."""
    return name in (token, token.rpartition(":")[2])


def named_by_user(renames: Mapping[str, str], token: str, candidates: Iterable[str]) -> list[str]:
    """Return those of the `candidates` that `--rename` gives as the new name of this type."""
    wanted = [new for old, new in renames.items() if is_named(token, old)]
    return [full for full in candidates if any(is_named(full, name) for name in wanted)]
