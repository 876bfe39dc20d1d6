"""Suggests what a removed input or output is now called. Nothing is edited on a suggestion."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from textwrap import shorten
from typing import Final

from assistant.codemod.edits.catalogue import Change
from assistant.codemod.languages.base import Language
from assistant.codemod.result import Rename
from assistant.model.paths import Path, format_path
from assistant.model.schema import ResourceSchema, Shape
from assistant.program.spelling import folded, python_name
from assistant.schemas.properties import plurals
from assistant.schemas.successors import other_meaning, replacement

_CLOSE: Final = 0.75
"""The share of their letters that two names must have in common."""
_MOST_LISTED: Final = 8


def suggestion(
    change: Change, path: Path, language: Language, *, is_output: bool = False
) -> tuple[str, Rename | None]:
    """Advice for a property that is gone, and the rename to offer if it may be a plain one."""
    if not (change.old and change.new):
        return "", None
    old, new = change.old, change.new
    if is_output:
        empty = Shape({"type": "object", "properties": {}}, {})
        old, new = (ResourceSchema(one.outputs, empty, ()) for one in (old, new))
    before = old.inputs.at(path)
    if before is None:
        return "", None
    to, evidence = _named_in_note(path, before, new.inputs), "the old release's note names it"
    if to is None and (guess := replacement(path, change.token, old, new)):
        to, evidence = guess.to, guess.reason
    if to is None and not new.outputs.at(path):
        to = _nearly_named(path, old.inputs, new.inputs)
        evidence = "it is new, and its name is close"
    if to is None:
        note = " ".join(str(before.spec.get("deprecationMessage", "")).split())
        return f"The old release says: {note.rstrip('.')}." if " " in note else "", None
    was, now = format_path(path), format_path(to)
    if difference := other_meaning(path, to, old, new):
        return f"`{now}` may take the place of `{was}`, but {difference}.", None
    rename = Rename(
        type=change.token,
        path=was,
        to=now,
        side="outputs" if is_output and not change.old.inputs.at(path) else "both",
        evidence=evidence,
    )
    advice = f"`{was}` may now be `{now}`: {evidence}."
    described = [_first_sentence(shape) for shape in (before, new.inputs.at(to))]
    if all(described) and described[0] != described[1]:
        advice += ' It was "{}", and is now "{}".'.format(*described)
    advice += f" If so, {'read' if is_output else 'write'} `{_spelled(language, now)}`"
    advice += "." if is_output else f" for `{_spelled(language, was)}`."
    return advice, None if change.is_function else rename


def _spelled(language: Language, path: str) -> str:
    return ".".join(map(language.spelled, path.split(".")))


def _first_sentence(shape: Shape | None) -> str:
    description = str(shape.spec.get("description", "")) if shape else ""
    return shorten(re.split(r"\.\s|\n", description)[0].rstrip("."), 120, placeholder="…")


def listed(names: Iterable[str]) -> str:
    """The first few of these names, for a message."""
    quoted = [f"`{name}`" for name in dict.fromkeys(names)]
    more = len(quoted) - _MOST_LISTED
    return ", ".join(quoted[:_MOST_LISTED]) + f" and {more} more" * (more > 0)


def _named_in_note(path: Path, old: Shape, new: Shape) -> Path | None:
    """The one property beside this one that its deprecation note mentions."""
    note, parent = str(old.spec.get("deprecationMessage", "")), new.at(path[:-1])
    # An ordinary word, such as "version", counts only in quotes.
    words = re.findall(r"""[`'"](\w+)[`'"]|\b([a-z\d]+[_A-Z]\w+)""", note)
    named = {folded(quoted or bare) for quoted, bare in words} - {folded(str(path[-1]))}
    # Terraform names a repeated block in the singular, and Pulumi in the plural.
    named |= {one for name in named for one in plurals(name) if old.kind == "array"}
    found = [name for name in (parent.properties if parent else ()) if folded(name) in named]
    return (*path[:-1], found[0]) if len(found) == 1 else None


def _nearly_named(path: Path, old: Shape, new: Shape) -> Path | None:
    """The one new property beside this one whose name differs by a word, or by a few letters."""
    before, after = old.at(path[:-1]), new.at(path[:-1])
    if not (before and after):
        return None
    own, found = python_name(str(path[-1])).split("_"), []
    for name in after.properties.keys() - before.properties.keys():
        words = python_name(name).split("_")
        adds_a_word = own in (words[1:], words[:-1]) and own not in (["id"], ["name"], ["type"])
        likeness = SequenceMatcher(None, "".join(own), "".join(words)).ratio()
        is_its_id = own[-1] == "name" and words == [*own[:-1], "id"] and len(own) > 1
        if adds_a_word or is_its_id or (len(words) == len(own) and likeness > _CLOSE):
            found.append(name)
    return (*path[:-1], found[0]) if len(found) == 1 else None
