"""Turns a recipe's patterns into the edits that one resource needs."""

from collections.abc import Iterator, Sequence

from assistant.model.edit import Edit, Side
from assistant.model.paths import (
    ABSENT,
    Path,
    bind,
    expand,
    format_path,
    get_at,
    look_up,
    parse_path,
)
from assistant.model.recipe import Condition, Recipe, RecipeEdit
from assistant.model.state import Resource
from assistant.model.values import RESERVED, Properties, is_blank, opened, revealed
from assistant.repairs.edits import MOVES, apply_edit, marker_edit, side_of
from assistant.repairs.reshape import ARGUMENTS, RESHAPES
from assistant.repairs.sources import agreed_value, is_inherited

OPERATIONS = ("move", "append", "copy", "fill", "drop", "drop-empty", *RESHAPES)
_IDENTITY = ("id", *RESERVED)
_DEFAULT_SIDES: dict[str, Side] = {"fill": "outputs", "copy": "inputs"}


def problems_in(recipe: Recipe) -> Iterator[str]:
    """Yield a message for each mistake in a recipe's edits."""
    for number, edit in enumerate(recipe.edits, 1):
        where = f"recipe {recipe.id}, edit {number}"
        if edit.op not in OPERATIONS:
            yield f"{where}: `op` must be one of {', '.join(OPERATIONS)}"
        if (edit.op in (*MOVES, "copy")) != bool(edit.to):
            yield f"{where}: `to` goes with `move`, `append` and `copy`, and only with those"
        if edit.op == "append" and not isinstance(edit.value, dict | None):
            yield f"{where}: `value` must be the members to add to each item"
        if edit.op == "drop" and not edit.reason:
            yield f"{where}: `drop` needs a `reason`"
        if edit.op == "fill" and (edit.value is None) != bool(edit.sources):
            yield f"{where}: `fill` needs a `value`, or else `from`"
        if edit.sources and edit.op not in ("fill", "drop"):
            yield f"{where}: `from` goes with `fill` and `drop`, and only with those"
        if edit.reads_live and (
            edit.op != "fill" or len(edit.sources) > 1 or edit.side == "inputs"
        ):
            yield f"{where}: `live` is the only source of a `fill` of the outputs"
        if edit.optional and not (edit.op == "fill" and edit.sources):
            yield f"{where}: `optional` goes with a `fill` that has `from`"
        if edit.op == "drop-empty" and not isinstance(edit.value, list | None):
            yield f"{where}: `value` must be a list of the keys to keep"
        if edit.op in ARGUMENTS and not ARGUMENTS[edit.op][0](edit.value):
            yield f"{where}: `value` must be {ARGUMENTS[edit.op][1]}"
        written = [
            path
            for placed in edit.placed()
            for path in (placed.path, placed.to if edit.op in MOVES else None)
            if path
        ]
        if "outputs" in _sides(edit) and any(parse_path(path)[0] in _IDENTITY for path in written):
            yield f"{where}: a recipe cannot edit the ID or a reserved key"


def follow(
    resource: Resource, recipes: Sequence[Recipe], config: Properties | None = None
) -> tuple[Resource, list[Edit]]:
    """Apply recipes in order, and return the result with the edits made. Raises EditError.

    An edit that would change nothing is left out. `config` is the stored config of the resource's
    provider. Fills from a live read are not made here.
    """
    edits = []
    for recipe in recipes:
        from_state = (edit for edit in recipe.edits if not edit.reads_live)
        for pattern in (placed for edit in from_state for placed in edit.placed()):
            # Conditions see the resource as it was before this pattern touched either side.
            start = resource
            for side in _sides(pattern):
                # Backwards, so that removing one item does not renumber those still to come.
                for path in reversed(expand(side_of(resource, side), parse_path(pattern.path))):
                    if not all(_holds(start, c, pattern, side, path) for c in pattern.when):
                        continue
                    if edit := _edit_for(resource, recipe, pattern, side, path, config or {}):
                        edited = apply_edit(resource, edit)
                        if _differs(edited, resource, side):
                            resource = edited
                            edits.append(edit)
    last = next((recipe for recipe in reversed(recipes) if recipe.marker is not None), None)
    if last and last.marker is not None and last.marker != resource.marker:
        edits.append(marker_edit(last.marker, last.id, "the new plugin writes this version"))
        resource = apply_edit(resource, edits[-1])
    return resource, edits


def _differs(one: Resource, other: Resource, side: Side) -> bool:
    # Python takes 0 for False, and a conversion may change nothing else.
    first, second = side_of(one, side), side_of(other, side)
    return first != second or repr(revealed(first)) != repr(revealed(second))


def _sides(pattern: RecipeEdit) -> tuple[Side, ...]:
    side = pattern.side or _DEFAULT_SIDES.get(pattern.op, "both")
    return ("inputs", "outputs") if side == "both" else (side,)


def _edit_for(
    resource: Resource,
    recipe: Recipe,
    pattern: RecipeEdit,
    side: Side,
    path: Path,
    config: Properties,
) -> Edit | None:
    """Return the edit that a recipe's pattern makes at one path, or None if none is needed."""
    to = bind(parse_path(pattern.to), parse_path(pattern.path), path) if pattern.to else ()
    current = get_at(side_of(resource, side), path)
    op, value = pattern.op, pattern.value
    if op in ("fill", "copy"):
        if current is not ABSENT and opened(current) is not None:
            return None
        if op == "copy" and opened(get_at(resource.outputs, to)) in (ABSENT, None):
            return None
        if pattern.sources and (value := agreed_value(resource, config, pattern, path)) is None:
            return None
    elif current is ABSENT:
        return None
    elif pattern.sources:
        if not is_inherited(current, resource, config, pattern, path):
            return None
    elif op == "drop-empty":
        declared = side == "outputs" and look_up(resource.inputs, path) is not None
        kept = isinstance(pattern.value, list) and path[-1] in pattern.value
        if declared or kept or not is_blank(current):
            return None
    elif op in MOVES and opened(current) in (None, *([[]] if op == "append" else [])):
        op, to = "drop-empty", ()
    return Edit(
        op=op,
        side=side,
        path=format_path(path),
        to=format_path(to) or None,
        value=None if op == "drop-empty" else value,
        source=recipe.id,
        reason=pattern.reason or recipe.reason,
        assumed=op == "fill" and side == "outputs" and not pattern.sources,
    )


def _holds(
    resource: Resource, condition: Condition, pattern: RecipeEdit, side: Side, path: Path
) -> bool:
    at = bind(parse_path(condition.path), parse_path(pattern.path), path)
    return condition.accepts(look_up(side_of(resource, condition.side or side), at))
