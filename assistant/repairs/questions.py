"""What the pipeline needs from a plugin, and the questions that it asks about the plugin itself."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Final, Protocol

from assistant.model.evidence import Answer, Reading
from assistant.model.paths import Path, generalised, leaves, provider_path, touches, update_at
from assistant.model.state import Resource
from assistant.model.values import Properties, Value, is_zero, opened, without_defaults
from assistant.repairs.edits import apply_edit, marker_edit
from assistant.repairs.reshape import EditError

IMPOSSIBLE_MARKER: Final = 9999
_TOO_HIGH = re.compile(
    r"is greater than schema version (\d+)|from resource schema\s+version \d+ to (\d+)"
)


class Plugin(Protocol):
    def ask(self, resource: Resource, inputs: Properties) -> Answer: ...

    def diff(self, resource: Resource, inputs: Properties) -> Answer: ...

    def read(self, resource: Resource) -> Reading: ...


def baseline_of(plugin: Plugin, stored: Resource) -> Answer:
    """What the plugin that wrote a resource makes of it, with an unchanged program."""
    answer = plugin.ask(stored, without_defaults(stored.inputs))
    if not answer.rejected_inputs:
        return answer
    # Stored inputs are checked ones, which a plugin may not accept a second time.
    return replace(plugin.diff(stored, stored.inputs), checked=stored.inputs)


def own_marker(plugin: Plugin, resource: Resource, deployed: Properties) -> int | None:
    """The schema version that the plugin writes, which it names when given one that is too high."""
    try:
        probe = apply_edit(resource, marker_edit(IMPOSSIBLE_MARKER, "", ""))
    except EditError:
        return None
    match = _TOO_HIGH.search(plugin.ask(probe, deployed).error or "")
    return int(match.group(1) or match.group(2)) if match else None


def unseen_inputs(
    plugin: Plugin, resource: Resource, deployed: Properties, answer: Answer
) -> Iterator[Path]:
    """Inputs that can change without the plugin noticing.

    This stands in for the schema, where the plugin has none, to tell that an input has no place.
    """
    ignored = [provider_path(path) for path in resource.ignore_changes]
    samples = {generalised(path): (path, value) for path, value in leaves(deployed)}
    for path, value in samples.values():
        if is_zero(value) or answer.shows(path) or touches(path, ignored):
            continue
        if not isinstance(opened(value), str | int | float):
            continue
        if plugin.ask(resource, update_at(deployed, path, another)) == answer:
            yield path


def another(value: Value) -> Value:
    value = opened(value)
    return f"x{value}" if isinstance(value, str) else False if value is True else value + 1
