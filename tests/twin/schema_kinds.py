"""Works out a type's inputs, and values for them, from the schemas of two releases."""

import re
from dataclasses import dataclass, field

from tests.twin.programs import Kind

LISTS = [["a", "b"], ["b", "a"], ["a", "c"], ["a", "b", "c"]]
MAPS = [{}, {"k": "one"}, {"k": "two"}, {"k": "one", "l": "two"}]
_BY_TYPE = {
    "boolean": [True, False],
    "number": [0, 600, 3600],
    "string": ["one", "two"],
    "array": LISTS,
    "object": MAPS,
}


@dataclass(frozen=True, eq=False)
class Hints:
    """What a schema does not say about a type: which values the server accepts.

    In any text, `<name>` becomes a name for the object, and `<parent>` the name of its parent.
    """

    type: str
    required: dict
    """Values for the inputs that every such resource gets."""
    values: dict = field(default_factory=dict)
    """Values for optional inputs, by a pattern for their whole name. None leaves them out."""
    parent: tuple | None = None
    """As in `Kind`, with the parent's hints."""
    link: str | None = None
    renamed: dict = field(default_factory=dict)
    hand_edits: tuple = ()


class Schemas:
    def __init__(self, old, new, shared_values):
        """`shared_values` are `Hints.values` for every type."""
        self._old, self._new, self._shared_values = old, new, shared_values

    def kind(self, hints):
        token = next(token for token in self._old["resources"] if token.endswith(f":{hints.type}"))
        old, new = self._old["resources"][token], self._new["resources"][token]
        # The bridge offers the Terraform ID as an input, which nobody sets.
        taken = {*hints.required, f"{hints.type[0].lower()}{hints.type[1:]}Id"}
        parent = hints.parent
        if parent:
            taken.add(parent[0])
            parent = (parent[0], self.kind(parent[1]), parent[2])
        optional = self._pools(old["inputProperties"], new["inputProperties"], hints)
        readable = [name for name in old["properties"] if name in new["properties"]]
        computed = [name for name in readable if name not in old["inputProperties"]]
        return Kind(
            token,
            hints.required,
            {name: pool for name, pool in optional.items() if name not in taken},
            link=hints.link,
            parent=parent,
            exports=("id", *readable, *computed * 4, *[*hints.renamed] * 12),
            renamed=hints.renamed,
            hand_edits=hints.hand_edits,
        )

    def _pools(self, old, new, hints):
        """An input that the new release drops or reshapes needs a code edit, and is left out."""
        kept = (name for name in old if name in new and _shape(old[name]) == _shape(new[name]))
        return {name: pool for name in kept if (pool := self._pool(name, old[name], hints))}

    def _pool(self, name, spec, hints):
        for pattern, pool in (*hints.values.items(), *self._shared_values.items()):
            if re.fullmatch(pattern, name):
                return pool
        block = spec.get("$ref") or spec.get("items", {}).get("$ref")
        if not block:
            return _BY_TYPE[spec["type"]]
        token = block.removeprefix("#/types/")
        old, new = (schema["types"][token]["properties"] for schema in (self._old, self._new))
        pools = self._pools(old, new, hints)
        blocks = [{key: pool[i % len(pool)] for key, pool in pools.items()} for i in range(2)]
        return [[block] for block in blocks] if "items" in spec else blocks


def _shape(spec):
    inner = spec.get("items") or spec.get("additionalProperties")
    return spec.get("type"), spec.get("$ref"), inner and _shape(inner)
