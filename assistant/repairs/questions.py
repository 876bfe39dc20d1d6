"""The calls that a repair makes to a provider's plugin, and the questions built from them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Final, Protocol

from assistant.model.evidence import Answer, Reading
from assistant.model.paths import (
    Path,
    generalised,
    leaves,
    may_overlap_any,
    provider_path,
    update_at,
)
from assistant.model.schema import ResourceSchema
from assistant.model.secrecy import with_secrets_marked
from assistant.model.state import Resource
from assistant.model.values import (
    Properties,
    Value,
    is_zero,
    mark_secrets,
    opened,
    without_defaults,
)
from assistant.repairs.edits import apply_edit, marker_edit
from assistant.repairs.reshape import EditError

IMPOSSIBLE_MARKER: Final = 9999
"""A schema version higher than any provider's. A plugin rejects it, or skips its migrations."""
_TOO_HIGH = re.compile(
    r"is greater than schema version (\d+)|from resource schema\s+version \d+ to (\d+)"
)


class Plugin(Protocol):
    """A running provider. `ask` calls `Check` and then `Diff`, and `diff` skips the `Check`."""

    def ask(self, resource: Resource, inputs: Properties) -> Answer: ...

    def diff(self, resource: Resource, inputs: Properties) -> Answer: ...

    def read(self, resource: Resource) -> Reading: ...


def baseline_of(plugin: Plugin, stored: Resource) -> Answer:
    """Ask the old plugin what it would do to a stored resource if the program were unchanged."""
    answer = plugin.ask(stored, without_defaults(stored.inputs))
    if not answer.rejected_inputs:
        return answer
    # Stored inputs have been through `Check` once, and a plugin may not accept them a second time.
    return replace(plugin.diff(stored, stored.inputs), checked=stored.inputs)


def own_marker(plugin: Plugin, resource: Resource, deployed: Properties) -> int | None:
    """Find the schema version that the plugin writes, from its error about one that is too high."""
    try:
        probe = apply_edit(resource, marker_edit(IMPOSSIBLE_MARKER, "", ""))
    except EditError:
        return None
    match = _TOO_HIGH.search(plugin.ask(probe, deployed).error or "")
    return int(match.group(1) or match.group(2)) if match else None


def read_live(plugin: Plugin, resource: Resource, schema: ResourceSchema | None) -> Reading:
    """Read the live object, with every secret marked. Plugins hand them back in the clear."""
    reading = plugin.read(resource)
    if reading.outputs is None:
        return reading
    outputs = mark_secrets(reading.outputs, with_secrets_marked(resource, schema).outputs)
    live = replace(resource, outputs=outputs, inputs=reading.inputs or resource.inputs)
    live = with_secrets_marked(live, schema)
    return Reading(reading.id, live.outputs, None if reading.inputs is None else live.inputs)


def unseen_inputs(
    plugin: Plugin, resource: Resource, deployed: Properties, answer: Answer
) -> Iterator[Path]:
    """Yield the inputs that the plugin seems to ignore: changing one has no effect, or hangs it.

    For a plugin without a schema, this is how to tell that it no longer has an input.
    """
    ignored = [provider_path(path) for path in resource.ignore_changes]
    samples = {generalised(path): (path, value) for path, value in leaves(deployed)}
    for path, value in samples.values():
        if is_zero(value) or answer.shows(path) or may_overlap_any(path, ignored):
            continue
        if not isinstance(opened(value), str | int | float):
            continue
        varied = plugin.ask(resource, update_at(deployed, path, another))
        if varied.unanswered or varied == answer:
            yield path


def could_be_set(old_plugin: Plugin, stored: Resource, path: Path, value: Value) -> bool:
    """Whether the old release takes this value for the input without seeing a change."""
    try:
        inputs = update_at(without_defaults(stored.inputs), path, lambda _: value)
    except ValueError:
        return False
    answer = old_plugin.ask(stored, inputs)
    return answer.error is None and not answer.shows(path)


def another(value: Value) -> Value:
    """Return a different scalar of the same type."""
    value = opened(value)
    return f"x{value}" if isinstance(value, str) else False if value is True else value + 1
