"""A stand-in for every type of pulumi-cloudflare before 6, for tests whose subject is 6.

It fills in defaults, and reports an input that differs from its stored output. It validates
nothing, reads nothing, and proves nothing about the real plugins.
"""

from dataclasses import replace
from pathlib import Path

import yaml

from assistant.model.evidence import Answer
from assistant.model.paths import leaves, look_up
from assistant.model.values import DEFAULTS, is_zero, opened

_FACTS = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())


class OldRelease:
    def __init__(self, schema):
        self._schema = schema

    def ask(self, resource, inputs):
        name = resource.type.rpartition(":")[2]
        if name not in _FACTS["framework"]:
            shape = self._schema.resource(resource.type).inputs
            inputs = _with_defaults(inputs, shape, _FACTS["defaults"].get(name, {}))
        return replace(self.diff(resource, inputs), checked=inputs)

    def diff(self, resource, inputs):
        name = resource.type.rpartition(":")[2]
        if resource.marker > (own := _FACTS["versions"].get(name, 0)):
            return Answer(
                error=f"State version {resource.marker} is greater than schema version {own}"
            )
        differing = (
            path
            for path, value in leaves(inputs)
            if _differs(opened(value), opened(look_up(resource.outputs, path)))
        )
        # The plugin framework names only the top-level property.
        depth = 1 if name in _FACTS["framework"] else None
        return Answer({path[:depth]: False for path in differing})


def _differs(given, stored):
    """Loose, as the real plugins are: they lower a name's case, and blank what a type ignores."""
    if stored in (None, "") or (is_zero(given) and is_zero(stored)):
        return False
    return str(given).lower() != str(stored).lower()


def _with_defaults(value, shape, defaults):
    if isinstance(value, list) and shape.kind == "array":
        return [_with_defaults(item, shape.item, defaults) for item in value]
    if not (isinstance(value, dict) and shape.kind == "object"):
        return value
    filled = {k: v for k, v in defaults.items() if k in shape.properties and k not in value}
    given = {
        key: _with_defaults(item, shape.properties[key], defaults) if shape.child(key) else item
        for key, item in value.items()
    }
    return {**given, **filled, DEFAULTS: sorted(filled)}
