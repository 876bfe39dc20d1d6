"""How a stored value differs from the shape that a release's schema declares for it."""

from collections.abc import Iterator

from assistant.model.paths import Path, children
from assistant.model.schema import ResourceSchema, Shape
from assistant.model.values import Properties, Secret, Value, is_object, opened
from assistant.schemas.properties import singular_or_plural

_SCALARS = ("string", "number", "boolean")


def has_kind(value: Value, kind: str) -> bool:
    """True if a value is of this kind of the schema, such as `array`. An asset fits any kind."""
    if isinstance(value, dict):
        return kind in ("object", "map", "any") or not is_object(value)
    actual = {str: "string", bool: "boolean", list: "array"}.get(type(value), "number")
    return kind in (actual, "any")


def reshaping_for(value: Value, shape: Shape) -> tuple[str, str | None] | None:
    """Name the operation that gives a value the schema's kind, and its argument.

    Returns None if the value has that kind already, or no operation would do.
    """
    if value is None or isinstance(value, Secret) or has_kind(value, shape.kind):
        return None
    if isinstance(value, list | dict) and not value:
        return "clear", None
    if isinstance(value, list):
        fits = len(value) == 1 and has_kind(opened(value[0]), shape.kind)
        return ("unwrap", None) if fits else None
    if shape.kind in _SCALARS:
        return None if isinstance(value, dict) else ("convert", shape.kind)
    if value == "":
        return "clear", None
    return ("wrap", None) if shape.kind == "array" and has_kind(value, shape.item.kind) else None


def singular_or_plural_name(name: str, shape: Shape, siblings: Properties) -> str | None:
    """Return a property's new name, if it became singular or plural along with its value."""
    is_list = isinstance(opened(siblings[name]), list)
    has_many = is_list and len(opened(siblings[name])) > 1
    found = [
        other
        for other in singular_or_plural(name, shape, is_list=is_list)
        if siblings.get(other) is None
        and not (has_many and shape.properties[other].kind != "array")
    ]
    return found[0] if len(found) == 1 and opened(siblings[name]) is not None else None


def unknown_keys(value: Value, shape: Shape, path: Path = ()) -> Iterator[Path]:
    """Yield the path of each key in the value, null or not, that the schema lacks."""
    for part, item in children(value) if has_kind(opened(value), shape.kind) else ():
        inner = shape.child(part)
        if inner is None:
            yield (*path, part)
        elif inner.kind != "any":
            yield from unknown_keys(item, inner, (*path, part))


def newly_required(old: ResourceSchema, new: ResourceSchema) -> list[str]:
    """Return the top-level inputs that only the new schema requires."""
    return sorted({*new.inputs.required} - {*old.inputs.required})
