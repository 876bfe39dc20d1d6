"""Guesses how a value is carried over to a renamed input of another type.

As with the new name itself, a person or a read of the cloud must confirm the guess.
"""

import re
from typing import Final

from assistant.model.paths import ANY, Path, format_path
from assistant.model.recipe import RecipeEdit
from assistant.model.schema import Shape

_SCALARS: Final = ("string", "number", "boolean")
_KEYS: Final = ("key", "name", "type")
_A_DURATION: Final = re.compile(r"duration|ttl|timeout|interval|period", re.IGNORECASE)
_OTHER_UNIT: Final = re.compile(
    r"milli|micro|nano|minute|hour|day|\bms\b|(?-i:Ms\b)", re.IGNORECASE
)


def conversion(path: Path, to: Path, old: Shape, new: Shape) -> tuple[str, tuple[RecipeEdit, ...]]:
    """The edits that give the value at `path` the type of `to`, and a few words for them.

    `old` and `new` are the two releases' inputs. There are no edits where no kind below fits.
    """
    was, now = old.at(path), new.at(to)
    if not (was and now):
        return "", ()
    if (was.kind, now.kind) == ("string", "number"):
        if _A_DURATION.search(_told(path, was)) and not _OTHER_UNIT.search(_told(to, now)):
            return "as a number of seconds", (_edit("seconds", path),)
    if (was.kind, now.kind) == ("map", "array") and was.item.kind in _SCALARS:
        return _as_pairs(path, was.item, now.item)
    return "", ()


def _as_pairs(path: Path, old_value: Shape, item: Shape) -> tuple[str, tuple[RecipeEdit, ...]]:
    """For a map that became a list of objects, each with a key and a value."""
    members = item.properties if item.kind == "object" else {}
    keys = [name for name, shape in members.items() if name in _KEYS and shape.kind == "string"]
    if len(members) != 2 or len(keys) != 1:
        return "", ()
    (name,) = members.keys() - {*keys}
    is_list = members[name].kind == "array"
    kind, inner = (members[name].item if is_list else members[name]).kind, (*path, ANY, name)
    if kind not in _SCALARS:
        return "", ()
    edits = [_edit("pairs", path, [keys[0], name])]
    edits += [_edit("convert", inner, kind)] * (kind != old_value.kind)
    edits += [_edit("wrap", inner)] * is_list
    return f"as a list of `{keys[0]}` and `{name}`", tuple(edits)


def _told(path: Path, shape: Shape) -> str:
    return f"{path[-1]} {shape.spec.get('description', '')}"


def _edit(op: str, path: Path, value: object = None) -> RecipeEdit:
    return RecipeEdit.model_validate({"op": op, "path": format_path(path), "value": value})
