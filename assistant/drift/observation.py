"""One resource as state has it and as the cloud has it, and the differences between the two."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Final, NamedTuple

from assistant.drift.values import canonical, is_reordered, items_not_in
from assistant.model.comparison import Likeness, compare, is_rearranged
from assistant.model.evidence import Answer
from assistant.model.paths import Path, look_up
from assistant.model.schema import ResourceSchema
from assistant.model.state import Resource
from assistant.model.values import RESERVED, Properties, Value, is_object, opened, revealed

_CHANGE_STAMP: Final = re.compile(r"modified|updated|version$|revision$|generation$", re.IGNORECASE)
_NUMBER_OR_TIME: Final = re.compile(r"\d{1,9}(\.0)?|\d{4}-\d\d-\d\d[T ][\d:.+\-Z ]+(UTC)?")


class Difference(NamedTuple):
    """One property with its value in state and its value in the cloud."""

    path: Path
    before: Value
    after: Value

    @property
    def only_lost_items(self) -> list[Value]:
        """The items that a list lost. Empty if it is no list, or if it gained any."""
        before, after = opened(self.before), opened(self.after)
        if not (isinstance(before, list) and isinstance(after, list | None)):
            return []
        return [] if items_not_in(after or [], before) else items_not_in(before, after or [])


@dataclass(frozen=True)
class Writes:
    """What an object's field managers say about the writes since it was deployed."""

    noise: Mapping[Path, str]
    """The paths that changed without an edit, each with the name of its noise rule."""
    managers: tuple[str, ...]
    """Who made the edits, as far as the object records it."""
    version: Value
    new_identity: str | None
    """Set if the object has the deployed one's name, but is another one."""
    conflict_advice: str


@dataclass(frozen=True)
class Observation:
    """What one read found out about one resource. Secrets are marked on both sides."""

    stored: Resource
    stored_diff: Answer
    """The plugin's diff of the stored state against the deployed inputs."""
    live: Resource | None = None
    """None if the plugin did not find the object."""
    live_diff: Answer | None = None
    """The plugin's diff of the live state. None if it failed, or never saw the live values."""
    schema: ResourceSchema | None = None
    misread: str = ""
    """A recipe's reason why this release can fail to find an object that exists."""
    noticed: frozenset[Path] = frozenset()
    """Those of `possible_respellings` where the plugin did plan a change for a third value."""
    recomputed: frozenset[Path] = frozenset()
    """Paths that the diff lists only because an update for another change would compute them."""
    parent_is_in_schema: bool = False
    """True if the resource's parent has a type of the same provider."""
    writes: Writes | None = None
    """Set for an object with field managers. `live` then differs from `stored` only by edits."""

    @property
    def is_found(self) -> bool:
        """True if the plugin found the very object that was deployed."""
        return self.live is not None and not (self.writes and self.writes.new_identity)

    def is_declared(self, path: Path) -> bool:
        """True if the deployed inputs set this property, or the top-level one that holds it."""
        return look_up(self.stored.inputs, path[:1]) is not None

    def is_input(self, path: Path) -> bool | None:
        """True if a program can set this property. None if there is no schema to say."""
        if self.writes or look_up(self.stored.inputs, path) is not None:
            return True
        return self.schema.inputs.at(path) is not None if self.schema else None

    def equals_input(self, path: Path, value: Value) -> bool:
        """True if this value is the one that was deployed for the property."""
        given = look_up(self.stored.inputs, path)
        return given is not None and canonical(given) == canonical(value)

    def would_change(self, path: Path) -> bool:
        """True if `pulumi up --refresh` may change this property."""
        shown = self.live_diff is not None and self.live_diff.shows(path)
        return shown and path not in self.recomputed

    def would_leave(self, path: Path) -> bool:
        """True if `pulumi up --refresh` is sure to leave this property as the cloud has it."""
        return self.live_diff is not None and not self.would_change(path)

    def would_replace_for(self, path: Path) -> bool:
        """True if the plugin can only change this property by replacing the resource."""
        changes = self.live_diff.changes if self.live_diff else {}
        replacing = Answer({key: True for key, replaces in changes.items() if replaces})
        return self.would_change(path) and replacing.shows(path)

    def output_differences(self) -> list[Difference]:
        return list(differences(self.stored.outputs, self.live.outputs)) if self.live else []

    def possible_respellings(self) -> list[Path]:
        """Deployed values that the cloud returns differently, and that the plugin would leave."""
        return [
            path
            for path, before, _ in self.output_differences()
            if self.would_leave(path) and self.equals_input(path, before)
        ]

    def outputs_in_diff(self) -> list[Path]:
        """Changed properties that no program can set, and that the plugin's diff lists anyway."""
        return [
            path
            for path, _, _ in self.output_differences()
            if self.would_change(path) and self.is_input(path) is False
        ]

    def unset_inputs_in_diff(self) -> list[Path]:
        """Inputs that have a value only in the cloud, and that the plugin's diff lists."""
        return [
            path
            for path, before, _ in self.output_differences()
            if self.would_change(path) and self.is_input(path) and not self.is_declared(path)
            if opened(before) in (None, [], {})
        ]

    def changed_stamps(self) -> Properties:
        """The version numbers and modification times that the cloud has changed.

        They show that the object was written to, and say nothing about what was written.
        """
        if self.writes:
            return {"version": self.writes.version}
        return {
            str(path[0]): after
            for path, before, after in self.output_differences()
            if len(path) == 1 and _CHANGE_STAMP.search(str(path[0]))
            if before is not None and not self.is_input(path)
            if isinstance(after, str | int | float) and _NUMBER_OR_TIME.fullmatch(str(after))
        }


def differences(
    before: Value, after: Value, path: Path = (), *, moved_items_whole: bool = False
) -> Iterator[Difference]:
    """The smallest parts in which two values differ. A secret is one part: its keys are secret.

    With `moved_items_whole`, so is a list in which an item has moved, as the items of a set do.
    """
    if compare(before, after) is Likeness.EQUAL:
        return
    parts: list[tuple[str | int, Value, Value]]
    if is_object(before) and is_object(after):
        keys = sorted((before.keys() | after.keys()) - RESERVED)
        parts = [(key, before.get(key), after.get(key)) for key in keys]
    elif _are_object_lists_of_one_length(before, after) and not (
        is_reordered(before, after) or (moved_items_whole and is_rearranged(before, after))
    ):
        parts = list(zip(range(len(before)), before, after, strict=True))
    else:
        if revealed(before) != revealed(after):
            yield Difference(path, before, after)
        return
    for part, old, new in parts:
        yield from differences(old, new, (*path, part), moved_items_whole=moved_items_whole)


def _are_object_lists_of_one_length(before: Value, after: Value) -> bool:
    if not (isinstance(before, list) and isinstance(after, list)) or len(before) != len(after):
        return False
    return all(map(is_object, [*before, *after]))
