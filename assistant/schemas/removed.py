"""What a new release no longer has, of the types, inputs and outputs that a resource uses."""

from collections.abc import Callable

from assistant.model.paths import ABSENT, Path, children, get_at
from assistant.model.schema import PackageSchema, ResourceSchema
from assistant.model.state import Resource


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


def removed_outputs(stored: Resource, old: ResourceSchema | None, new: ResourceSchema) -> list[str]:
    """Return the outputs that the new schema lacks. Without the old one, state says what it had."""
    names = old.outputs.properties if old else dict(children(stored.outputs))
    return [str(name) for name in names if name != "id" and not new.outputs.child(name)]
