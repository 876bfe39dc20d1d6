"""Works out the edits that give stored values the shapes that the new release's schema declares."""

from collections.abc import Callable, Iterator, Sequence

from assistant.model.edit import Edit, Side
from assistant.model.paths import ABSENT, Path, children, format_path, get_at, update_at
from assistant.model.recipe import Recipe
from assistant.model.schema import ResourceSchema, Shape
from assistant.model.state import Resource
from assistant.model.values import (
    Properties,
    Value,
    is_blank,
    is_object,
    opened,
    walk,
    without_defaults,
)
from assistant.repairs.edits import apply_edits, side_of
from assistant.repairs.recipe_edits import follow
from assistant.repairs.reshape import RESHAPES, EditError
from assistant.schemas.values import has_kind, reshaping_for, singular_or_plural_name, unknown_keys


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
    return has_kind(opened(value), shape.kind) and not any(_fit(value, shape, (), "outputs"))


def _fit(value: Value, shape: Shape, path: Path, side: Side) -> Iterator[Edit]:
    """Yield the edits that reshape one value, and then those for the values inside it."""
    value = opened(value)
    while step := reshaping_for(value, shape):
        op, argument = step
        try:
            value = opened(RESHAPES[op](value, argument))
        except EditError:
            return
        yield _edit(op, side, path, f"the new schema has {shape.noun}", value=argument)
    for part, item in children(value) if has_kind(value, shape.kind) else ():
        inner = shape.child(part)
        if inner is None and (name := singular_or_plural_name(str(part), shape, value)):
            to = format_path((*path, name))
            yield _edit(
                "move", side, (*path, part), "its singular or plural is the new name", to=to
            )
            part, inner = name, shape.child(name)
        if inner is not None and inner.kind != "any":
            yield from _fit(item, inner, (*path, part), side)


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
    for path in list(unknown_keys(deployed, schema.inputs)):
        value = get_at(deployed, path)
        # Inside another object, even an empty object is a setting: `{allow: {}}`.
        is_block = _holds_block(value) or (len(path) > 1 and is_object(opened(value)))
        if schema.outputs.at(path) is None and (is_block or not is_blank(value)):
            if not is_gone(path):
                continue
            gone.append(path)
        deployed = update_at(deployed, path, lambda _: ABSENT)
    return deployed, tuple(gone)


def _holds_block(value: Value) -> bool:
    """True if an object is nested in another.

    That is a setting even if empty, as in `{allow: {}}`.
    """
    objects = filter(is_object, walk(value))
    return any(is_object(item) for outer in objects for item in walk([*outer.values()]))


def _edit(
    op: str, side: Side, path: Path, reason: str, to: str | None = None, value: str | None = None
) -> Edit:
    return Edit(
        op=op, side=side, path=format_path(path), to=to, value=value, source="schema", reason=reason
    )
