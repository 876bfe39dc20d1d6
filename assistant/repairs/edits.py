"""Applies edits to a resource. Planning, rehearsal and the real write all come through here."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Final

from assistant.model.edit import Edit, Side
from assistant.model.paths import ABSENT, Path, format_path, get_at, parse_path, update_at
from assistant.model.redaction import Redactor
from assistant.model.state import Resource
from assistant.model.values import (
    DEFAULTS,
    DELTA,
    META,
    Properties,
    Secret,
    Value,
    has_secret,
    is_blank,
    is_object,
    opened,
    revealed,
)
from assistant.repairs.reshape import RESHAPES, EditError

MOVES: Final = ("move", "append")
"""The operations that take a value from `path` to `to`."""


def side_of(resource: Resource, side: Side) -> Properties:
    return resource.inputs if side == "inputs" else resource.outputs


def with_side(resource: Resource, side: Side, properties: Properties) -> Resource:
    if side == "inputs":
        return replace(resource, inputs=properties)
    return replace(resource, outputs=properties)


def apply_edits(resource: Resource, edits: Iterable[Edit]) -> Resource:
    for edit in edits:
        resource = apply_edit(resource, edit)
    return resource


def apply_edit(resource: Resource, edit: Edit) -> Resource:
    """Raises EditError, naming the path, where the edit would lose something."""
    try:
        path = parse_path(edit.path)
        edited = with_side(resource, edit.side, _edited(resource, edit, path))
        if edit.op in MOVES and edit.side == "inputs":
            return _move_dependencies(edited, path, parse_path(edit.to or ""))
        return edited
    except (EditError, ValueError) as error:
        raise EditError(f"`{edit.op}` of {edit.side}.{edit.path} is refused: {error}") from None


def _edited(resource: Resource, edit: Edit, path: Path) -> Value:
    properties = side_of(resource, edit.side)
    current = get_at(properties, path)
    if edit.op == "marker":
        return _with_marker(resource, str(edit.value))
    if edit.op in ("fill", "copy"):
        if current is not ABSENT and opened(current) is not None:
            raise EditError("it already has a value")
        new = (
            edit.value if edit.op == "fill" else get_at(resource.outputs, parse_path(edit.to or ""))
        )
        if new is ABSENT:
            raise EditError("there is nothing to copy")
        return _put(properties, path, Secret(new) if isinstance(current, Secret) else new)
    if current is ABSENT:
        raise EditError("there is no such value")
    if edit.op == "set":
        return _put(properties, path, Secret(edit.value) if has_secret(current) else edit.value)
    if edit.op == "move":
        return _move(properties, path, parse_path(edit.to or ""))
    if edit.op == "append":
        return _append(properties, path, parse_path(edit.to or ""), edit.value or {})
    if edit.op == "drop-empty" and not is_blank(current):
        raise EditError("it is not empty")
    if edit.op in ("drop", "drop-empty"):
        return _update_defaults_list(_put(properties, path, ABSENT), path, None)
    if edit.op not in RESHAPES:
        raise EditError("this release has no such operation")
    return update_at(properties, path, lambda value: _reshape(value, edit))


def _put(properties: Value, path: Path, new: Value) -> Value:
    return update_at(properties, path, lambda _: new)


def _reshape(value: Value, edit: Edit) -> Value:
    if isinstance(value, Secret):
        return value if value.sealed else Secret(_reshape(value.value, edit))
    return None if value is None else RESHAPES[edit.op](value, edit.value)


def _move(properties: Value, source: Path, destination: Path) -> Value:
    moving = get_at(properties, source)
    rest = _put(properties, source, ABSENT)
    waiting = get_at(rest, destination)
    if waiting is not ABSENT and not is_blank(waiting):
        if not is_blank(moving) and revealed(moving) != revealed(waiting):
            raise EditError(f"{format_path(destination)} already holds another value")
        moving = moving if has_secret(moving) and not is_blank(moving) else waiting
    return _update_defaults_list(_put(rest, destination, moving), source, destination)


def _append(properties: Value, source: Path, destination: Path, members: Value) -> Value:
    """Move one list's items to the end of another. If either is secret, so is the result."""
    moving = get_at(properties, source)
    rest = _update_defaults_list(_put(properties, source, ABSENT), source, None)
    waiting = get_at(rest, destination)
    items, before = opened(moving), [] if opened(waiting) in (ABSENT, None) else opened(waiting)
    if not isinstance(items, list) or not isinstance(before, list):
        raise EditError("it joins two lists, and one of the two values is not a list")
    joined = [*before, *(_with_members(item, members) for item in items)]
    is_secret = isinstance(moving, Secret) or isinstance(waiting, Secret)
    return _put(rest, destination, Secret(joined) if is_secret else joined)


def _with_members(item: Value, members: Properties) -> Value:
    if not members:
        return item
    if isinstance(item, Secret) and not item.sealed:
        return Secret(_with_members(item.value, members))
    if not is_object(item) or members.keys() & item.keys():
        raise EditError("an item has no room for the members to add")
    return {**item, **members}


def _update_defaults_list(properties: Value, source: Path, destination: Path | None) -> Value:
    """Update `__defaults` after a property that it lists is moved, or dropped (no destination)."""
    listed = opened(get_at(properties, (*source[:-1], DEFAULTS)))
    if not isinstance(listed, list) or source[-1] not in listed:
        return properties
    rest = [name for name in listed if name != source[-1]]
    properties = _put(properties, (*source[:-1], DEFAULTS), rest)
    if destination is None:
        return properties
    return update_at(
        properties,
        (*destination[:-1], DEFAULTS),
        lambda names: [*(names if isinstance(names, list) else []), destination[-1]],
    )


def _move_dependencies(resource: Resource, source: Path, destination: Path) -> Resource:
    """Update `propertyDependencies` after an input is moved to another top-level name."""
    by_input = dict(resource.fields.get("propertyDependencies") or {})
    if source[0] == destination[0] or source[0] not in by_input:
        return resource
    needs = (by_input.pop(source[0]) if len(source) == 1 else by_input[source[0]]) or []
    by_input[destination[0]] = list(dict.fromkeys([*(by_input.get(destination[0]) or []), *needs]))
    return resource.with_fields(propertyDependencies=by_input)


def _with_marker(resource: Resource, version: str) -> Properties:
    """Return the outputs with this schema version in `__meta`. The rest of `__meta` is kept."""
    meta = resource.meta
    if meta is None:
        raise EditError("`__meta` cannot be read")
    text = json.dumps({**meta, "schema_version": version}, separators=(",", ":"), sort_keys=True)
    is_secret = isinstance(resource.outputs.get(META), Secret)
    return {**resource.outputs, META: Secret(text) if is_secret else text}


def marker_edit(version: int, source: str, reason: str) -> Edit:
    """Return the edit that sets the stored schema version."""
    return Edit(op="marker", side="outputs", path=META, value=version, source=source, reason=reason)


DROP_DELTA = Edit(
    op="drop",
    side="outputs",
    path=DELTA,
    source="delta",
    reason="it describes the outputs' old shape, and the next update or refresh writes a new one",
)


def with_delta_dropped(resource: Resource, edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """Add an edit that drops the bridge's raw state delta, if these edits change the outputs.

    The bridge does not notice that a delta is stale. It then fails, or silently undoes the edit.
    """
    edits = tuple(edits)
    reshaped = any(edit.side == "outputs" and edit.op != "marker" for edit in edits)
    if DELTA in resource.outputs and reshaped and DROP_DELTA not in edits:
        return (*edits, DROP_DELTA)
    return edits


def described(resource: Resource, edits: Iterable[Edit], redactor: Redactor) -> tuple[Edit, ...]:
    """Return the edits with their `before` and `after` filled in, with secrets masked."""

    def shown(entry: Resource, edit: Edit, path: str) -> str | None:
        if edit.op == "marker":
            return str(entry.marker)
        value = get_at(side_of(entry, edit.side), parse_path(path))
        return None if value is ABSENT else "…" if path == DELTA else redactor.value(value)

    result = []
    for edit in edits:
        edited = apply_edit(resource, edit)
        after = shown(edited, edit, edit.to if edit.op in MOVES and edit.to else edit.path)
        before = shown(resource, edit, edit.path)
        result.append(edit.model_copy(update={"before": before, "after": after}))
        resource = edited
    return tuple(result)
