"""Compares stored values with the new release's schema: what needs reshaping, and what is gone."""

from collections.abc import Callable, Iterator, Sequence

from assistant.model.edit import Edit, Side
from assistant.model.paths import ABSENT, Path, children, format_path, get_at, update_at
from assistant.model.recipe import Recipe
from assistant.model.schema import PackageSchema, ResourceSchema, Shape
from assistant.model.state import Resource
from assistant.model.values import (
    Properties,
    Secret,
    Value,
    holds_block,
    is_blank,
    is_object,
    opened,
    without_defaults,
)
from assistant.repairs.edits import apply_edits, side_of
from assistant.repairs.recipe_edits import follow
from assistant.repairs.reshape import RESHAPES, EditError
from assistant.schemas.properties import singular_or_plural

_SCALARS = ("string", "number", "boolean")


def carry(
    resource: Resource,
    recipes: Sequence[Recipe],
    schema: ResourceSchema | None,
    config: Properties | None = None,
) -> tuple[Resource, list[Edit]]:
    """Apply the recipes, then reshape the inputs for the new schema. Raises EditError."""
    edited, edits = follow(resource, recipes, config)
    fitted = fitting_edits(edited, "inputs", schema) if schema else []
    return apply_edits(edited, fitted), [*edits, *fitted]


def fitting_edits(resource: Resource, side: Side, schema: ResourceSchema) -> list[Edit]:
    """The edits that give the inputs or the outputs the shapes that the schema declares.

    Keys that the schema lacks are left alone, because providers' own migrations read them.
    """
    shape = schema.inputs if side == "inputs" else schema.outputs
    edits = list(_fit(side_of(resource, side), shape, (), side))
    if side == "inputs":
        moved_to = {edit.to for edit in edits}
        edits += [
            _edit("copy", side, (name,), "the new release requires it", to=format_path((name,)))
            for name in shape.required
            if resource.inputs.get(name) is None
            and name not in moved_to
            and _fits_as_it_is(resource.outputs.get(name), shape.child(name))
        ]
    return edits


def _fits_as_it_is(value: Value, shape: Shape | None) -> bool:
    if shape is None or opened(value) is None:
        return False
    return _has_kind(opened(value), shape.kind) and not any(_fit(value, shape, (), "outputs"))


def _fit(value: Value, shape: Shape, path: Path, side: Side) -> Iterator[Edit]:
    value = opened(value)
    while step := _reshaping(value, shape):
        op, argument = step
        try:
            value = opened(RESHAPES[op](value, argument))
        except EditError:
            return
        yield _edit(op, side, path, f"the new schema has {shape.noun}", value=argument)
    for part, item in children(value) if _has_kind(value, shape.kind) else ():
        inner = shape.child(part)
        if inner is None and (name := _other_number(str(part), shape, value)):
            to = format_path((*path, name))
            yield _edit(
                "move", side, (*path, part), "its singular or plural is the new name", to=to
            )
            part, inner = name, shape.child(name)
        if inner is not None and inner.kind != "any":
            yield from _fit(item, inner, (*path, part), side)


def _has_kind(value: Value, kind: str) -> bool:
    if isinstance(value, dict):
        return kind in ("object", "map", "any") or not is_object(value)
    actual = {str: "string", bool: "boolean", list: "array"}.get(type(value), "number")
    return kind in (actual, "any")


def _reshaping(value: Value, shape: Shape) -> tuple[str, str | None] | None:
    if value is None or isinstance(value, Secret) or _has_kind(value, shape.kind):
        return None
    if isinstance(value, list | dict) and not value:
        return "clear", None
    if isinstance(value, list):
        fits = len(value) == 1 and _has_kind(opened(value[0]), shape.kind)
        return ("unwrap", None) if fits else None
    if shape.kind in _SCALARS:
        return None if isinstance(value, dict) else ("convert", shape.kind)
    if value == "":
        return "clear", None
    return ("wrap", None) if shape.kind == "array" and _has_kind(value, shape.item.kind) else None


def _other_number(name: str, shape: Shape, siblings: Properties) -> str | None:
    """The singular or plural of `name` in the schema, if a list became one value or the reverse."""
    is_list = isinstance(opened(siblings[name]), list)
    has_many = is_list and len(opened(siblings[name])) > 1
    found = [
        other
        for other in singular_or_plural(name, shape, is_list=is_list)
        if siblings.get(other) is None
        and not (has_many and shape.properties[other].kind != "array")
    ]
    return found[0] if len(found) == 1 and opened(siblings[name]) is not None else None


def type_is_gone(token: str, new: PackageSchema, old: Callable[[], PackageSchema]) -> bool:
    """True if the new release lacks a type that the old one had, or may have had.

    Some types are in no schema, such as Kubernetes custom resources, and work all the same.
    `old` is called only if the new schema lacks the type, since a schema can take long to load.
    """
    return new.lacks(token) and not old().lacks(token)


def input_is_gone(stored: Resource, old: Callable[[], ResourceSchema | None], path: Path) -> bool:
    """For an input that the new schema lacks: true if the old one had it, or may have had it.

    State also holds inputs that are in no schema, such as `tagsAll` and `__createBeforeDelete`,
    which plugins write themselves. The upgrade does not affect those.
    """
    if get_at(stored.inputs, path) is ABSENT:
        return True  # An edit moved it here, so the old schema knows it by another path.
    schema = old()
    parent = schema.inputs.at(path[:-1]) if schema else None
    return parent is None or parent.child(path[-1]) is not None


def deployed_inputs(
    resource: Resource,
    schema: ResourceSchema | None,
    is_gone: Callable[[Path], bool] = lambda path: True,
) -> tuple[Properties, tuple[Path, ...]]:
    """The inputs that an unchanged program sends to the new release, and those that are gone.

    `is_gone` is `input_is_gone` for the resource as stored. It is only asked about inputs that
    hold a value and that the new schema has neither as an input nor as an output.
    """
    deployed = without_defaults(resource.inputs)
    if schema is None:
        return deployed, ()
    for name in schema.inputs.required:
        if name in resource.inputs:
            deployed.setdefault(name, resource.inputs[name])
    gone = []
    for path in list(_unknown_keys(deployed, schema.inputs, ())):
        value = get_at(deployed, path)
        # Inside another object, even an empty object is a setting: `{allow: {}}`.
        is_block = holds_block(value) or (len(path) > 1 and is_object(opened(value)))
        if schema.outputs.at(path) is None and (is_block or not is_blank(value)):
            if not is_gone(path):
                continue
            gone.append(path)
        deployed = update_at(deployed, path, lambda _: ABSENT)
    return deployed, tuple(gone)


def _unknown_keys(value: Value, shape: Shape, path: Path) -> Iterator[Path]:
    for part, item in children(value) if _has_kind(opened(value), shape.kind) else ():
        inner = shape.child(part)
        if inner is None:
            yield (*path, part)
        elif inner.kind != "any":
            yield from _unknown_keys(item, inner, (*path, part))


def _edit(
    op: str, side: Side, path: Path, reason: str, to: str | None = None, value: str | None = None
) -> Edit:
    return Edit(
        op=op, side=side, path=format_path(path), to=to, value=value, source="schema", reason=reason
    )
