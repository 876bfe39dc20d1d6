"""Proposes edits that drop or fill in empty values, for one top-level property at a time.

Releases disagree on whether "not set" is stored as `""`, `[]` or nothing. Newer plugins name only
the top-level property, so they show no progress until all of it is right, and some empty values
matter. So several subsets of the edits are proposed, the likeliest first.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Final

from assistant.model.edit import Edit
from assistant.model.evidence import Answer
from assistant.model.paths import (
    Path,
    children,
    format_path,
    generalised,
    get_at,
    look_up,
    parse_path,
)
from assistant.model.schema import Shape
from assistant.model.values import (
    RESERVED,
    Properties,
    Value,
    is_blank,
    is_object,
    is_zero,
    opened,
    revealed,
)

_ZEROS: Final[dict[str, Value]] = {
    "string": "",
    "boolean": False,
    "number": 0,
    "array": [],
    "map": {},
}

_SCALARS: Final = ("string", "boolean", "number")
_NON_ZEROS: Final[dict[type, Value]] = {str: "x", bool: True, int: 1, list: ["x"], dict: {"x": "x"}}


@dataclass(frozen=True)
class ProviderSettings:
    """The provider's settings, which a plugin uses as defaults for properties of the same name.

    Such a property, like `region`, must not be filled with an empty value.
    """

    names: frozenset[str] = frozenset()
    places: Mapping[str, str] = field(default_factory=dict)
    """The stored values of the settings that say where resources live. These may be filled in."""


Group = tuple[Edit, ...]
"""The same edit in every item of a list. A group is kept or left out whole."""


def grouped(edits: Sequence[Edit]) -> list[Group]:
    """Group the edits that differ only in their list indexes."""
    groups: dict[object, list[Edit]] = {}
    for edit in edits:
        groups.setdefault((edit.op, generalised(parse_path(edit.path))), []).append(edit)
    return [tuple(group) for group in groups.values()]


def proposals(
    name: str,
    outputs: Properties,
    deployed: Properties,
    answer: Answer,
    shape: Shape | None,
    settings: ProviderSettings,
) -> Iterator[list[Edit]]:
    """Yield sets of edits, each of which might end the plugin's false change to one property."""
    if name in RESERVED or name == "id":
        return
    drops = [_drop(path) for path in _empty_values(outputs.get(name), (name,), deployed)]
    inner = shape.child(name) if shape else None
    # What Check adds to the inputs is the plugin's own value for the property.
    sides = (deployed, answer.checked or {})
    fills: list[Edit] = []
    untyped: list[list[Edit]] = []
    if name in settings.names and look_up(outputs, (name,)) is None:
        if name in settings.places and look_up(deployed, (name,)) is None:
            fills = [_from_config(name, settings.places[name])]
    elif inner is None:
        absent = [
            p for p in answer.changes if p[:1] == (name,) and _may_be_filled(p, outputs, sides)
        ]
        untyped = [[_fill(path, zero) for path in absent] for zero in _ZEROS.values() if absent]
    else:
        found = _missing_properties(outputs.get(name), inner, (name,))
        fills = [
            _fill(path, zero)
            for path, zero in found
            if answer.shows(path) and _may_be_filled(path, outputs, sides)
        ]
    yield from _subsets(drops, outputs)
    for subset in (*_subsets(fills, outputs), *untyped):
        yield subset
        if drops:
            yield [*drops, *subset]


def with_another_value(fill: Edit, outputs: Shape | None) -> Edit:
    """Return the same fill with a non-empty value, to test whether the plugin notices it."""
    shape = outputs.at(parse_path(fill.path)) if outputs else None
    value = _sample(shape) if shape else _NON_ZEROS[type(fill.value)]
    return fill.model_copy(update={"value": value})


def _sample(shape: Shape) -> Value:
    """Return some non-empty value of this type."""
    if shape.kind == "array":
        return [_sample(shape.item)]
    if shape.kind == "map":
        return {"x": _sample(shape.item)}
    if shape.kind == "object":
        flat = {n: inner for n, inner in shape.properties.items() if inner.kind in _SCALARS}
        return {name: _sample(inner) for name, inner in flat.items()}
    return _NON_ZEROS[type(_ZEROS.get(shape.kind, ""))]


def blind_proposals(outputs: Properties, deployed: Properties) -> Iterator[list[Edit]]:
    """Yield sets of empty values to drop, for when the plugin fails or names the wrong property.

    The cause is then often an empty container of the wrong kind, or `""` where a time or an address
    is parsed.
    """
    blanks = {
        path: opened(get_at(outputs, path))
        for name, value in children(outputs)
        for path in _empty_values(value, (name,), deployed)
    }
    containers = [_drop(path) for path, value in blanks.items() if isinstance(value, list | dict)]
    texts = [_drop(path) for path, value in blanks.items() if value == ""]
    if containers:
        yield containers
        yield from (list(group) for group in grouped(containers))
    if texts:
        yield texts
    if containers and texts:
        yield [*containers, *texts]


def _empty_values(value: Value, path: Path, deployed: Properties) -> Iterator[Path]:
    """Yield the outermost empty values that the program does not set.

    List items are never yielded.
    """
    if opened(value) is None:
        return
    if isinstance(path[-1], str) and is_blank(value) and look_up(deployed, path) is None:
        yield path
        return
    for part, item in children(value):
        yield from _empty_values(item, (*path, part), deployed)


def _missing_properties(value: Value, shape: Shape, path: Path) -> Iterator[tuple[Path, Value]]:
    """Yield each property that the schema has and state lacks, with the empty value of its type."""
    value = opened(value)
    if value is None:
        if shape.kind in _ZEROS:
            yield path, _ZEROS[shape.kind]
    elif shape.kind == "object" and is_object(value):
        for name, inner in shape.properties.items():
            yield from _missing_properties(value.get(name), inner, (*path, name))
    elif shape.kind in ("array", "map"):
        for part, item in children(value):
            if item is not None:
                yield from _missing_properties(item, shape.item, (*path, part))


def _may_be_filled(path: Path, outputs: Properties, inputs: Sequence[Properties]) -> bool:
    """True if state has no output here and no input sets it, so that it may be filled."""
    return look_up(outputs, path) is None and all(is_zero(look_up(side, path)) for side in inputs)


def _subsets(edits: list[Edit], outputs: Properties) -> Iterator[list[Edit]]:
    """Yield subsets to try: all, by type of value, each group alone, and all but one group."""
    if not edits:
        return
    yield edits

    def kind(edit: Edit) -> str:
        value = edit.value if edit.op == "fill" else get_at(outputs, parse_path(edit.path))
        return type(revealed(value)).__name__

    kinds = sorted({kind(edit) for edit in edits})
    for size in range(len(kinds) - 1, 0, -1):
        for chosen in combinations(kinds, size):
            yield [edit for edit in edits if kind(edit) in chosen]
    groups = grouped(edits)
    if len(groups) > 1:
        yield from (list(group) for group in groups)
        yield from ([edit for edit in edits if edit not in group] for group in groups)


def _drop(path: Path) -> Edit:
    reason = "it is empty, the program does not set it, and the new plugin wants it absent"
    return Edit(
        op="drop-empty", side="outputs", path=format_path(path), source="empties", reason=reason
    )


def _from_config(name: str, value: str) -> Edit:
    reason = "state has no value, and the new plugin wants that of the provider's stored config"
    return _fill((name,), value).model_copy(update={"source": "config", "reason": reason})


def _fill(path: Path, zero: Value) -> Edit:
    return Edit(
        op="fill",
        side="outputs",
        path=format_path(path),
        value=zero,
        source="empties",
        reason="state has no value, and the new plugin wants the empty one",
        assumed=True,
    )
