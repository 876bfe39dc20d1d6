"""Makes up the state that 5.49.1 would hold for one resource of a type.

Inputs are the required ones and those in samples.yaml, as the plugin's Check returns them. Outputs
repeat them, with the zero values that Terraform's older SDK stores for whatever is not set.
"""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import yaml

from assistant.model.paths import ABSENT, children, update_at
from assistant.model.values import DEFAULTS, mark_secrets, opened
from assistant.repairs.edits import apply_edit, marker_edit
from assistant.repairs.questions import own_marker
from tests.support.cloudflare import resource

ID = "0123456789abcdef0123456789abcdef"
SCOPES = {"accountId": "a" * 32, "zoneId": "b" * 32}
_SCALARS = {"number": 1, "boolean": True}
_ZEROS = {"string": "", "number": 0, "boolean": False, "array": []}
_MOMENT = re.compile(r"(On|At|[cC]reated|[mM]odified|Updated)$")


@cache
def samples():
    return yaml.safe_load(Path(__file__).with_name("samples.yaml").read_text())


def generate(name, schema, plugin, sample=None):
    """Make up a stored resource of this type. Raises ValueError if the plugin rejects it."""
    sample = sample or samples().get(name, {})
    inputs = _made_up(schema.inputs, "") | sample.get("inputs", {})
    if not SCOPES.keys() & inputs.keys():
        scopes = [key for key in SCOPES if key in schema.inputs.properties]
        inputs |= {key: SCOPES[key] for key in scopes[:1]}
    answer = plugin.ask(resource(name, {}, {}), inputs)
    if answer.rejected_inputs:
        raise ValueError(answer.error)
    checked = answer.checked
    outputs = _stored(checked, schema.outputs, schema.inputs, zeros=DEFAULTS in checked)
    outputs = mark_secrets(outputs | sample.get("outputs", {}), checked)
    entry = resource(name, checked, outputs, sample.get("id", ID).format(**SCOPES))
    if marker := sample.get("marker") or own_marker(plugin, entry, inputs):
        entry = apply_edit(entry, marker_edit(marker, "", ""))
    # Drop each zero value that the plugin reports as a change: it would not have stored it.
    for path in plugin.ask(entry, inputs).changes:
        if path and path[0] not in checked:
            entry = replace(entry, outputs=update_at(entry.outputs, path[:1], lambda _: ABSENT))
    return entry


def _made_up(shape, name):
    if shape.kind == "object":
        return {key: _made_up(shape.properties[key], key) for key in shape.required}
    if shape.kind == "array":
        return [_made_up(shape.item, name)]
    if shape.kind == "map":
        return {"key": _made_up(shape.item, name)}
    if shape.kind in _SCALARS:
        return _SCALARS[shape.kind]
    if _MOMENT.search(name):
        return "2024-01-02T03:04:05Z"
    return SCOPES.get(name) or ("c" * 32 if re.search("Ids?$", name) else f"sample{name.lower()}")


def _stored(value, shape, settable, *, zeros):
    value = opened(value)
    if isinstance(value, list):
        return [_stored(item, shape.item, settable.item, zeros=zeros) for item in value]
    if not isinstance(value, dict):
        return value
    stored = {
        key: _stored(item, shape.child(key), settable.child(key), zeros=zeros)
        for key, item in children(value)
        if shape.child(key) and settable.child(key)
    }
    for key, inner in shape.properties.items():
        if key in stored:
            continue
        if zeros and key in shape.required and inner.kind in ("array", "map"):
            stored[key] = [] if inner.kind == "array" else {}
        elif key not in settable.properties:
            if inner.kind == "string" and _MOMENT.search(key):
                stored[key] = _made_up(inner, key)
        elif inner.kind == "array" and inner.item.kind == "object":
            stored[key] = []  # A block is never null.
        elif zeros and key not in (*shape.required, *SCOPES):
            stored[key] = _ZEROS.get(inner.kind)
    return stored
