"""Finds the resources in state that a component package, such as awsx or eks, declares itself."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Final

from assistant.model.state import Resource, State
from assistant.model.urn import package_of

_IN_PLUGIN_CACHE: Final = re.compile(r"/plugins/resource-[^/]+/")


@dataclass(frozen=True)
class Components:
    """The components in state that come from packages, and the resources that those declare."""

    by_package: Mapping[str, list[Resource]]
    """Each package's components, but for those inside another component of the same package."""
    owners: Mapping[str, Resource]
    """For each resource that a package declares, by URN: the outermost component above it."""

    @classmethod
    def of(cls, state: State) -> "Components":
        packages = _component_packages(state)
        by_package: dict[str, list[Resource]] = {}
        owners = {}
        for entry in state.by_urn.values():
            above = [one for one in _components_above(state, entry) if _package(one) in packages]
            if above:
                owners[entry.urn] = above[-1]
            if entry.is_component and _package(entry) in packages - {*map(_package, above)}:
                by_package.setdefault(_package(entry), []).append(entry)
        return cls(by_package, owners)


def _component_packages(state: State) -> set[str]:
    """The packages that have a plugin, and that this stack uses only through their components.

    That leaves out a provider whose components make only its own resources, as a Helm chart does,
    and a provider whose name the user has borrowed for a component.
    """
    direct, managing, wrapping = set(), set(), set()
    for entry in state.by_urn.values():
        if entry.is_managed:
            own = _package(entry)
            above = {_package(one) for one in _components_above(state, entry)}
            managing.add(own)
            wrapping |= above - {own}
            direct |= {own} - above
    with_plugin = {_package(entry) for entry in state.providers.values()} - {"pulumi"}
    return with_plugin - direct - (managing - wrapping)


def _components_above(state: State, entry: Resource) -> Iterator[Resource]:
    """Yield the components that declare this resource, innermost first.

    There are none if the user's code declares it, and only gives it a component as its parent.
    """
    position = str(entry.fields.get("sourcePosition") or "")
    if not position or entry.declared_in_a_library or _IN_PLUGIN_CACHE.search(position):
        yield from state.components_above(entry)


def _package(entry: Resource) -> str:
    return package_of(entry.type)
