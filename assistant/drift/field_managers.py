"""Tells edits from the server's own writes, in objects that record who wrote each field.

Kubernetes calls each writer a field manager. State holds such an object just as the server gave it,
so every difference is a real write, and the only question is whose. field_managers.toml has the
paths and names.
"""

import json
import tomllib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path as File

from pydantic import BaseModel

from assistant.drift.observation import Difference, Observation, Writes, differences
from assistant.model.paths import ABSENT, Path, get_at, look_up, parse_path, update_at
from assistant.model.patterns import names_type
from assistant.model.state import Resource
from assistant.model.values import Properties, Secret, Value, is_object, opened, revealed


class _Api(BaseModel, frozen=True, extra="forbid"):
    type: str
    patch_type: str
    identity: str
    records: str
    own_manager: str
    versions: tuple[str, ...]
    bookkeeping: tuple[str, ...]
    controllers: frozenset[str]
    conflict_advice: str


@cache
def _apis() -> list[_Api]:
    text = File(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    return [_Api(**table) for table in tomllib.loads(text)["api"]]


def _api_of(entry: Resource) -> _Api | None:
    matching = (api for api in _apis() if names_type(api.type, entry.type))
    return next((api for api in matching if _value(entry, api.identity)), None)


def _value(entry: Resource, path: str) -> Value:
    return revealed(look_up(entry.outputs, parse_path(path)))


def managers_of(entries: Iterable[Resource]) -> frozenset[str]:
    """The names under which these resources write to their objects."""
    names = (_value(entry, api.own_manager) for entry in entries if (api := _api_of(entry)))
    return frozenset(filter(None, names))


def with_edits_only(seen: Observation, stack_managers: Collection[str]) -> Observation:
    """The observation with state's value in place of each live one that is no edit.

    It comes back as it is if the object has no field managers.
    """
    stored, live, api = seen.stored, seen.live, _api_of(seen.stored)
    if api is None or live is None:
        return seen
    judge = _Judge(api, seen, live, stack_managers)
    outputs, noise, managers = live.outputs, {}, set()
    for difference in judge.differences():
        if rule := judge.noise_rule(difference):
            noise[_outside_secrets(difference.path, stored.outputs, live.outputs)] = rule
            outputs = _restored(outputs, stored.outputs, difference.path)
        elif difference.after is not None:
            managers |= _managers_at(api, live, difference.path)
    identity = parse_path(api.identity)
    new_identity = _value(live, api.identity)
    writes = Writes(
        noise,
        managers=tuple(sorted(managers - {_value(stored, api.own_manager)})),
        version=next(filter(None, (_value(live, path) for path in api.versions)), None),
        new_identity=None if new_identity == _value(stored, api.identity) else str(new_identity),
        conflict_advice=api.conflict_advice,
    )
    outputs = _restored(outputs, stored.outputs, identity)
    return replace(seen, live=replace(live, outputs=outputs), writes=writes)


class _Judge:
    """Finds the noise among one object's differences."""

    def __init__(
        self, api: _Api, seen: Observation, live: Resource, stack_managers: Collection[str]
    ) -> None:
        self._api, self._seen, self._live = api, seen, live
        self._bookkeeping = list(map(parse_path, api.bookkeeping))
        self._own = _value(seen.stored, api.own_manager)
        self._stack_managers = set(stack_managers) - {self._own}

    def differences(self) -> Iterator[Difference]:
        """Each changed field by itself, also inside secrets. Bookkeeping is not looked into."""
        before, after = revealed(self._seen.stored.outputs), revealed(self._live.outputs)
        for path in self._bookkeeping:
            old, new = look_up(before, path), look_up(after, path)
            if old != new and not self._is_set_by_program(path):
                yield Difference(path, old, new)
                after = _restored(after, before, path)
        after = _restored(after, before, parse_path(self._api.identity))
        for difference in differences(before, after):
            yield from _split(difference)

    def noise_rule(self, difference: Difference) -> str | None:
        path = difference.path
        if self._is_set_by_program(path):
            return None
        if path in self._bookkeeping:
            return "bookkeeping"
        if names_type(self._api.patch_type, self._seen.stored.type):
            return "not-patched"
        writers = list(self._writers(difference))
        if writers and all(writers):
            if set().union(*writers) <= self._api.controllers:
                return "controller"
            if set().union(*writers) <= self._api.controllers | self._stack_managers:
                return "attached"
        if difference.before is None and not any(writers) and self._nobody_else_wrote():
            return "new-default"
        return None

    def _is_set_by_program(self, path: Path) -> bool:
        """True if the program sets this value, and the plugin may put it back."""
        is_set = look_up(self._seen.stored.inputs, path) is not None
        return is_set and not self._seen.would_leave(path)

    def _writers(self, difference: Difference) -> Iterator[set[str]]:
        """The managers of each value that appeared, and the former ones of each that vanished."""
        path, before, after = difference
        api, stored, live = self._api, self._seen.stored, self._live
        if isinstance(before, list | None) and isinstance(after, list | None):
            for side, items, others in ((live, after, before), (stored, before, after)):
                for index, item in enumerate(items or ()):
                    if item not in (others or ()):
                        yield _managers_at(api, side, (*path, index))
        else:
            yield _managers_at(api, stored if after is None else live, path)

    def _nobody_else_wrote(self) -> bool:
        """True if only controllers have written to the object since it was deployed.

        Otherwise a field without a manager may still come from an edit: `stringData` is stored as
        `data`, and a client can erase the records.
        """
        before, after = (
            [r for r in _records(self._api, side) if r.get("manager") not in self._api.controllers]
            for side in (self._seen.stored, self._live)
        )
        return bool(after) and before == after


def _split(difference: Difference) -> Iterator[Difference]:
    """An object that appeared or vanished, key by key, since each key has its own manager."""
    path, before, after = difference
    whole = before if after is None else after if before is None else None
    if not (is_object(whole) and whole):
        yield difference
        return
    for key in whole:
        yield from _split(Difference((*path, key), (before or {}).get(key), (after or {}).get(key)))


def _records(api: _Api, entry: Resource) -> list[Properties]:
    return list(_value(entry, api.records) or ())


def _managers_at(api: _Api, entry: Resource, path: Path) -> set[str]:
    """The managers of the field at this path, or of any part of it."""
    return {
        str(record.get("manager"))
        for record in _records(api, entry)
        if record.get("fieldsV1") and _lists(record["fieldsV1"], entry.outputs, path)
    }


def _lists(fields: Properties, value: Value, path: Path) -> bool:
    """True if a manager's tree of fields has this path. A leaf stands for all that is below it."""
    if not (path and fields):
        return True
    part, inner = path[0], get_at(opened(value), path[:1])
    below = (
        subtree
        for key, subtree in fields.items()
        if (key == f"f:{part}" if isinstance(part, str) else _names_item(key, revealed(inner)))
    )
    return any(_lists(subtree, inner, path[1:]) for subtree in below)


def _names_item(key: str, item: Value) -> bool:
    """True if the key names this list item: `v:` by its value, or `k:` by some of its fields."""
    if key.startswith("k:") and is_object(item):
        return all(item.get(name) == value for name, value in json.loads(key[2:]).items())
    return key.startswith("v:") and bool(json.loads(key[2:]) == item)


def _restored(outputs: Value, stored: Value, path: Path) -> Value:
    """The outputs with state's value at a path, and without the objects that this leaves empty."""
    value = get_at(stored, path)
    if value is ABSENT and get_at(outputs, path) is ABSENT:
        return outputs
    outputs = update_at(outputs, path, lambda _: value)
    parent = path[:-1]
    if parent and get_at(stored, parent) is ABSENT and opened(get_at(outputs, parent)) == {}:
        return _restored(outputs, stored, parent)
    return outputs


def _outside_secrets(path: Path, *sides: Properties) -> Path:
    """The path, cut off where it enters a secret, whose keys are secret too."""
    starts = (path[:length] for length in range(1, len(path)))
    inside = (p for p in starts if any(isinstance(get_at(side, p), Secret) for side in sides))
    return next(inside, path)
