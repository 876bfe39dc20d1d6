"""Interprets a plugin's responses as Pulumi's engine does."""

import re
from collections.abc import Sequence
from typing import Any, Final

from pulumi.runtime.proto import provider_pb2 as protocol

from assistant.model.comparison import Likeness, compare
from assistant.model.evidence import Reading
from assistant.model.preview import Changes, changes_of
from assistant.model.state import Resource
from assistant.model.values import RESERVED, Properties, has_unknown, mark_secrets, revealed
from assistant.plugins.connection import CallError
from assistant.plugins.requests import with_changes_ignored
from assistant.plugins.special_values import as_stored
from assistant.plugins.wire import from_struct

_REPLACING_KINDS: Final = (
    protocol.PropertyDiff.ADD_REPLACE,
    protocol.PropertyDiff.DELETE_REPLACE,
    protocol.PropertyDiff.UPDATE_REPLACE,
)
_ADVICE_TO_DROP: Final = re.compile(
    r"\. [^.]{0,200}\b(?:remove|delete)\b[^.]{0,80} from (?:Pulumi |the )?state\b[^.]*\.?"
)


def failure_text(response: Any) -> str:
    """The reasons for which Check or CheckConfig rejected the inputs."""
    return "; ".join(
        f"{failure.property}: {failure.reason}" if failure.property else failure.reason
        for failure in response.failures
    )


def checked_inputs(response: Any, sent: Properties) -> Properties:
    """The inputs that Check returned, with the secret marks and asset contents of those sent."""
    if not response.HasField("inputs"):
        return sent
    return dict(mark_secrets(as_stored(from_struct(response.inputs), sent), sent))


def named_changes(response: Any) -> Changes:
    """Each property that a Diff or DiffConfig response names, and whether it forces a replace."""
    detailed = response.detailedDiff if response.hasDetailedDiff else {}
    replacing = {path: diff.kind in _REPLACING_KINDS for path, diff in detailed.items()}
    return changes_of(replacing, response.diffs, response.replaces)


def changes(response: Any, resource: Resource, inputs: Properties) -> Changes:
    """What the engine would change, given this response to Diff."""
    if response.changes == protocol.DiffResponse.DIFF_NONE:
        return {}
    named = named_changes(response)
    if response.changes == protocol.DiffResponse.DIFF_SOME:
        return named or {(): False}
    # The plugin left the decision to the engine, which compares the old and the new inputs.
    old, new = resource.inputs, with_changes_ignored(resource, inputs)
    differing = [
        key
        for key in (old.keys() | new.keys()) - RESERVED
        if revealed(old.get(key)) != revealed(new.get(key))
        or compare(old.get(key), new.get(key)) is not Likeness.EQUAL
    ]
    return {**{(key,): False for key in differing}, **named} if differing else {}


def reading(response: Any, resource: Resource, warnings: Sequence[str] = ()) -> Reading:
    """The result of a Read. `warnings` are what the plugin logged meanwhile.

    A plugin that cannot reach its API may log a warning and return stored state as if it were
    live. So an object that comes with a warning counts as not read.
    """
    if not response.id or not response.HasField("properties"):
        return Reading()
    if warnings:
        said = "; ".join(dict.fromkeys(warnings))
        return Reading(error=f"the plugin warned, so its answer may not be the live object: {said}")
    outputs, inputs = (
        as_stored(from_struct(side), resource.inputs, resource.outputs)
        for side in (response.properties, response.inputs)
    )
    if has_unknown([outputs, inputs]):
        return Reading(error="the plugin returned an unknown value")
    for stored in (resource.outputs, resource.inputs):
        outputs, inputs = mark_secrets(outputs, stored), mark_secrets(inputs, stored)
    return Reading(response.id, outputs, inputs if response.HasField("inputs") else None)


def failed_reading(error: CallError, resource: Resource, warnings: Sequence[str] = ()) -> Reading:
    """The result of a Read that failed. The cause may be in the `warnings` alone.

    For an unhealthy object, such as a Deployment that is not ready, the error carries the live
    object, and a refresh stores it.
    """
    unhealthy = protocol.ErrorResourceInitFailed()
    if any(detail.Unpack(unhealthy) for detail in error.details):
        found = reading(unhealthy, resource)
        if found.outputs is not None:
            return found
    # A failed read says nothing about the object, so advice to drop it from state is not passed on.
    text = _ADVICE_TO_DROP.sub(".", error.text)
    return Reading(error=" ".join(dict.fromkeys([text, *warnings])))


def missing_config(error: CallError) -> list[str]:
    """The config keys that a failed Configure asks for."""
    missing = protocol.ConfigureErrorMissingKeys()
    any(detail.Unpack(missing) for detail in error.details)
    return [key.name for key in missing.missingKeys]
