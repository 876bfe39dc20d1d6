"""Where the resources, functions and object types went that a new release no longer has."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from assistant.model.schema import PackageSchema
from assistant.schemas.tokens import SdkPath, modules_of, name_in


class Moves:
    def __init__(self, old: PackageSchema, new: PackageSchema) -> None:
        self._old, self._new = old, new
        self._module_heirs: dict[SdkPath, set[SdkPath]] = {}

    def resource(self, token: str) -> str | None:
        """The one resource that takes the place of this one, if the new release lacks it.

        That is the resource which declares it as an alias. Among several, the name decides, and
        then the module. A type of one API version also goes to its namesake in the module above.
        """
        if not self._new.lacks(token):
            return None
        name, modules = name_in(token), modules_of(token)
        heirs = list(self._new.successors(token))
        if not heirs and len(modules) > 1:
            heirs = [one for one in self._resources[name] if modules_of(one) == modules[:1]]
        if len(heirs) > 1:
            heirs = [one for one in heirs if name_in(one) == name]
        if len(heirs) > 1:
            heirs = [one for one in heirs if modules_of(one) == modules[:1]]
        return heirs[0] if len(heirs) == 1 else None

    def namesakes(self, token: str) -> list[str]:
        """Resources that may replace this one, though nothing proves it."""
        named = self._followers(modules_of(token), self._resources[name_in(token)])
        beside = {name_in(t): t for t in self._new.tokens if modules_of(t) == modules_of(token)}
        close = [beside[name] for name in get_close_matches(name_in(token), beside, cutoff=0.75)]
        return sorted(self._new.successors(token) or named or close)

    def function(self, token: str) -> str | None:
        """Functions declare no aliases, so one is taken to follow its module's resources."""
        found = self._followers(modules_of(token), self._functions[name_in(token)])
        return found[0] if len(found) == 1 and self._new.function(token) is None else None

    def old_type(self, modules: SdkPath, name: str) -> str | None:
        """The token of an object type or an enum in the old release."""
        return next((one for one in self._old_types[name] if modules_of(one) == modules), None)

    def new_types(self, modules: SdkPath, name: str, *, follow: bool = True) -> list[str]:
        """The types of this name in this module or, if it has none, where its resources went.

        A release may change the case of a name, as from `IpRule` to `IPRule`.
        """
        alike = sorted(self._new_types[name.lower()], key=lambda one: name_in(one) == name)
        named = list({modules_of(one): one for one in alike}.values())
        own = [one for one in named if modules_of(one) == modules]
        return own or (self._followers(modules, named) if follow else [])

    def added_types(self, modules: SdkPath) -> list[str]:
        """The types of this module's default API version that only the new release has."""
        own = (one for one in self._new.types if modules_of(one) == modules[:1])
        return [one for one in own if one not in self._old.types]

    def with_members_of(self, old_type: str, new_types: Iterable[str]) -> list[str]:
        """Those of the new types that have every property or enum value of the old one."""
        wanted = _members(self._old.types[old_type])
        return [one for one in new_types if wanted and wanted <= _members(self._new.types[one])]

    def is_gone(self, modules: SdkPath) -> bool:
        """Whether the old release has this module, and the new one does not."""
        return modules in self._old_modules and bool(self._kept) and modules not in self._kept

    def _followers(self, modules: SdkPath, tokens: Iterable[str]) -> list[str]:
        if modules not in self._module_heirs:
            resources = [
                *self._old_modules.get(modules, ()),
                *self._old_modules.get(modules[:1], ()),
            ]
            heirs = filter(None, map(self.resource, resources))
            self._module_heirs[modules] = set(map(modules_of, heirs))
        above = [one for one in tokens if modules_of(one) == modules[:1]]
        return above or [one for one in tokens if modules_of(one) in self._module_heirs[modules]]

    @cached_property
    def _old_modules(self) -> dict[SdkPath, list[str]]:
        found: dict[SdkPath, list[str]] = defaultdict(list)
        for token in self._old.tokens:
            found[modules_of(token)].append(token)
        return dict(found)

    @cached_property
    def _kept(self) -> set[SdkPath]:
        modules = set(map(modules_of, (*self._new.tokens, *self._new.function_tokens)))
        return modules | {one[:end] for one in modules for end in (0, 1)}

    @cached_property
    def _resources(self) -> dict[str, list[str]]:
        return _by_name(self._new.tokens)

    @cached_property
    def _functions(self) -> dict[str, list[str]]:
        return _by_name(self._new.function_tokens)

    @cached_property
    def _old_types(self) -> dict[str, list[str]]:
        return _by_name(self._old.types)

    @cached_property
    def _new_types(self) -> dict[str, list[str]]:
        return _by_name(self._new.types, str.lower)


def _members(spec: Mapping[str, Any]) -> set[object]:
    return {*spec.get("properties", ()), *(one["value"] for one in spec.get("enum", ()))}


def _by_name(tokens: Iterable[str], key: Callable[[str], str] = str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for token in tokens:
        found[key(token.rpartition(":")[2])].append(token)
    return found
