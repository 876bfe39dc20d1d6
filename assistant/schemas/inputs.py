"""Where the inputs of one resource do not fit a release's schema."""

from collections.abc import Iterator

from assistant.model.paths import ABSENT, Path, children, get_at
from assistant.model.schema import Shape
from assistant.model.values import Value, is_object, opened


def _shaped(value: Value, shape: Shape, path: Path = ()) -> Iterator[tuple[Path, Value, Shape]]:
    """Every object in a value that the schema describes as one."""
    inner = opened(value)
    if shape.kind == "object" and is_object(inner):
        yield path, value, shape
    if shape.kind in (("array",) if isinstance(inner, list) else ("object", "map")):
        for part, _ in children(value):
            if child := shape.child(part):
                yield from _shaped(get_at(value, (part,)), child, (*path, part))


def missing_inputs(inputs: Value, schema: Shape) -> Iterator[Path]:
    """The inputs that the schema requires, and that are unset."""
    for path, value, shape in _shaped(inputs, schema):
        for name in shape.required:
            if opened(get_at(value, (name,))) in (ABSENT, None):
                yield (*path, name)


def reshaped_inputs(inputs: Value, old: Shape, new: Shape) -> Iterator[tuple[Path, Shape, Shape]]:
    """The inputs in use whose type differs between the schemas, with the old and new type.

    The stored value does not decide, because a plugin may store another shape than it is sent.
    """
    for path, value, shape in _shaped(inputs, old):
        for name, _ in children(value):
            before, after = shape.child(name), new.at((*path, name))
            if before and after and len({before.kind, after.kind} - {"any"}) == 2:
                yield (*path, name), before, after
