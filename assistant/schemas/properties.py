"""What changed in the properties of a resource, a function or an object type."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Final, Literal

from assistant.model.paths import ANY, Path
from assistant.model.schema import Shape
from assistant.model.values import Value
from assistant.schemas.tokens import letters

_DEEPEST: Final = 8
"""Some types nest themselves."""
_DOCUMENTED_DEFAULT = re.compile(
    r"""\bdefaults?(?: value)?(?: to| is|:)\s+"""
    r"""(?:[`"']+([^`"']*)[`"']|(true|false|-?\d+)\b(?!\.\d))""",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ShapeChange:
    kind: Literal["gone", "reshaped", "required", "default"]
    path: Path


def differences(
    old: Shape, new: Shape, path: Path = (), *, enters: Callable[[Path, Shape], bool] | None = None
) -> Iterator[ShapeChange]:
    """Each change that can break a value of the old shape, at any depth.

    `enters` says whether to look inside an object. Types that refer to each other have too many
    paths to visit them all.
    """
    if "any" in (old.kind, new.kind) or len(path) > _DEEPEST:
        return
    if old.kind != new.kind:
        yield ShapeChange("reshaped", path)
    elif old.kind in ("array", "map"):
        yield from differences(old.item, new.item, (*path, ANY), enters=enters)
    elif old.kind == "object" and (enters is None or enters(path, old)):
        for name, before in sorted(old.properties.items()):
            if (after := new.properties.get(name)) is None:
                yield ShapeChange("gone", (*path, name))
                continue
            if lost_default(before, after) is not None:
                yield ShapeChange("default", (*path, name))
            yield from differences(before, after, (*path, name), enters=enters)
        for name in sorted({*new.required} - {*old.required}):
            yield ShapeChange("required", (*path, name))


def types_in_place_of(token: str, old: Shape, new: Shape) -> set[str]:
    """The types that `new` has, at any depth, wherever `old` has the type `token`."""
    found, seen, waiting = set(), set(), [(old, new)]
    while waiting:
        before, after = map(_without_plain_choices, waiting.pop())
        pair = before.type_token, after.type_token
        if before.type_token == token and after.type_token:
            found.add(after.type_token)
        elif before.kind == after.kind and before.kind in ("array", "map"):
            waiting.append((before.item, after.item))
        elif pair not in seen:
            seen.add(pair)
            shared = before.properties.keys() & after.properties.keys()
            waiting += [(before.properties[name], after.properties[name]) for name in shared]
    return found


def _without_plain_choices(shape: Shape) -> Shape:
    """The enum, for an input that takes an enum or any text."""
    named = [one for one in shape.spec.get("oneOf", ()) if "$ref" in one]
    return Shape(named[0], shape.types) if len(named) == 1 else shape


def lost_default(old: Shape, new: Shape) -> Value:
    """The value that the old SDK sent for an unset input, if the new SDK does not send it."""
    before = None if "const" in old.spec or "const" in new.spec else old.default
    return before if before != new.default else None


def documented_default(shape: Shape) -> str | None:
    """The default that a schema declares or describes, spelt as `as_documented` spells it."""
    if shape.default is not None:
        return as_documented(shape.default)
    found = _DOCUMENTED_DEFAULT.search(str(shape.spec.get("description", "")))
    return (found[1] or found[2] or "").lower() if found else None


def as_documented(value: Value) -> str:
    is_whole = isinstance(value, float) and value.is_integer()
    return str(int(value) if is_whole else value).lower()


def singular_or_plural(name: str, parent: Shape, *, is_list: bool) -> list[str]:
    """The properties that `name` may have become, when a list became one value or the reverse."""
    own = letters(name)
    return [
        other
        for other, shape in parent.properties.items()
        if (letters(other) in plurals(own) or own in plurals(letters(other)))
        and (is_list or shape.kind == "array")
    ]


def plurals(name: str) -> set[str]:
    return {f"{name}s", f"{name}es", *([f"{name[:-1]}ies"] if name.endswith("y") else [])}
