"""Looks for the property and the value that an error is about, in a stored resource."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

from assistant.diagnosis.complaints import Complaint
from assistant.model.paths import Path, children, look_up
from assistant.model.state import Resource
from assistant.model.values import (
    Properties,
    Secret,
    Value,
    is_masked,
    opened,
    scalar_to_string,
    without_defaults,
)
from assistant.program.spelling import folded

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
# These name the resource, whose name often equals one of its inputs.
_RESOURCE_NAMING = re.compile(r"urn:pulumi:\S+|\S+ resource '[^\n']*'|Examine values at '[^\n']*'")
_TYPES: Final = {"string": str, "boolean": bool, "object": dict, "list": list}


class Holder(Enum):
    """Which part of a stored resource holds the value that an error is about."""

    INPUT = auto()
    """An input that the program set."""
    DEFAULT = auto()
    """An input that the provider filled in."""
    OUTPUT = auto()
    """A stored output, and no input."""
    BOTH = auto()
    """An input and an output of the wrong type. Either one makes the provider fail."""


@dataclass(frozen=True, slots=True)
class Place:
    """Where in a stored resource the failing value is."""

    holder: Holder
    path: Path


def place_of_failure(resource: Resource, complaint: Complaint, message: str) -> Place | None:
    """Find the value that an error is about.

    None if the resource lacks it, or that is uncertain.
    """
    own = without_defaults(resource.inputs)
    for path in _failing_paths(resource.inputs, complaint, message):
        if look_up(own, path) is None:
            return Place(Holder.DEFAULT, path)
        is_stored = complaint.about == "type" and any(
            _failing_paths(resource.outputs, complaint, message)
        )
        return Place(Holder.BOTH if is_stored else Holder.INPUT, path)
    if complaint.about == "value" and complaint.value is None:
        # The error quotes no value. An input may have been edited since it was stored, so only a
        # default can be blamed by its name alone.
        for path in named_paths(resource.inputs, complaint.names):
            if look_up(own, path) is None:
                return Place(Holder.DEFAULT, path)
    # A provider checks for unknown and conflicting keys in the inputs alone.
    if complaint.about in ("type", "value"):
        for path in _failing_paths(resource.outputs, complaint, message):
            if complaint.about == "type" or look_up(resource.inputs, path) is None:
                return Place(Holder.OUTPUT, path)
    return None


def named_paths(properties: Properties, names: Sequence[str]) -> Iterator[Path]:
    """Yield the stored paths that match a path as an error spells it, without list indexes."""
    for path, value in _nodes(properties, ()):
        keys = [part for part in path if isinstance(part, str)]
        if value is not None and isinstance(path[-1], str) and len(keys) == len(names):
            if all(map(is_same_name, keys, names)):
                yield path


def is_same_name(key: str, name: str) -> bool:
    """True if a Pulumi key and a Terraform name are one property: `corsRules` and `cors_rule`."""
    key, name = folded(key), folded(name)
    return key in (name, f"{name}s", f"{name}es", f"{name[:-1]}ies")


def _failing_paths(properties: Properties, complaint: Complaint, message: str) -> Iterator[Path]:
    """Yield the paths whose values would cause this error."""
    if complaint.about == "missing-input":
        return
    if not complaint.names:
        yield from _mentioned(properties, message) if complaint.about == "value" else ()
        return
    for path in named_paths(properties, complaint.names):
        if _fails(opened(look_up(properties, path)), complaint, message):
            yield path


def _fails(value: Value, complaint: Complaint, message: str) -> bool:
    if complaint.about in ("unknown-input", "conflicting-inputs"):
        return True
    if is_masked(value):
        return False
    if complaint.about == "type":
        return complaint.expects is not None and not _has_type(value, complaint.expects)
    items = [opened(item) for item in value] if isinstance(value, list) else [value]
    texts = [scalar_to_string(item) for item in items if isinstance(item, str | int | float)]
    if complaint.value is not None:
        return complaint.value in texts
    return any(_quotes(message, text) for text in texts)


def _has_type(value: Value, expected: str) -> bool:
    if expected == "number":
        is_numeral = isinstance(value, str) and _NUMBER.fullmatch(value) is not None
        return is_numeral or type(value) in (int, float)
    return isinstance(value, _TYPES[expected])


def _mentioned(properties: Properties, message: str) -> list[Path]:
    """Find the one property whose name and value both occur in an error that names no path."""
    words = set(re.findall(r"\w+", _RESOURCE_NAMING.sub("", message)))
    found = [
        path
        for path, value in _nodes(properties, ())
        if isinstance(value, str) and isinstance(path[-1], str) and _quotes(message, value)
        if any(is_same_name(path[-1], word) for word in words)
    ]
    return found if len({path[-1] for path in found}) == 1 else []


def _quotes(message: str, text: str) -> bool:
    """True if the error holds this value, other than in a list of the values that it allows."""
    rest = re.sub(
        r"one of:? (?:\[[^\]\n]*\]|[^\n]*?(?=, got|\. |$))", "", _RESOURCE_NAMING.sub("", message)
    )
    return (
        len(text) > 1
        and re.search(rf"(?<![\w.-]){re.escape(text)}(?![\w-]|\.\w)", rest) is not None
    )


def _nodes(value: Value, path: Path) -> Iterator[tuple[Path, Value]]:
    """Yield every property and list item.

    Secrets are not entered, since their keys are secret too.
    """
    for part, item in children(value):
        yield (*path, part), opened(item)
        if not isinstance(item, Secret):
            yield from _nodes(item, (*path, part))
