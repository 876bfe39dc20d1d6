"""Suggests what a removed input or output is now called. Nothing is edited on a suggestion."""

import re
from collections.abc import Iterable
from textwrap import shorten
from typing import Final

from assistant.codemod.edits.catalogue import Change
from assistant.codemod.languages.base import Language
from assistant.codemod.result import Rename
from assistant.model.paths import Path, format_path
from assistant.model.schema import ResourceSchema, Shape
from assistant.schemas.conversions import conversion
from assistant.schemas.successors import other_meaning, replacement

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
    guess = replacement(path, change.token, old, new)
    if guess is None:
        note = " ".join(str(before.spec.get("deprecationMessage", "")).split())
        return f"The old release says: {note.rstrip('.')}." if " " in note else "", None
    to, evidence = guess.to, guess.reason
    was, now = format_path(path), format_path(to)
    how, edits = ("", ()) if is_output else conversion(path, to, old.inputs, new.inputs)
    if not edits and (difference := other_meaning(path, to, old, new)):
        return f"`{now}` may take the place of `{was}`, but {difference}.", None
    rename = Rename(
        type=change.token,
        path=was,
        to=now,
        side="outputs" if is_output and not change.old.inputs.at(path) else "both",
        evidence=evidence,
        how=how,
        conversion=tuple(edit.model_dump(mode="json", exclude_defaults=True) for edit in edits),
    )
    how = f", {how}" * bool(how)
    advice = f"`{was}` may now be `{now}`{how}: {evidence}."
    described = [_first_sentence(shape) for shape in (before, new.inputs.at(to))]
    if all(described) and described[0] != described[1]:
        advice += ' It was "{}", and is now "{}".'.format(*described)
    advice += f" If so, {'read' if is_output else 'write'} `{_spelled(language, now)}`"
    advice += "." if is_output else f" for `{_spelled(language, was)}`{how}."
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
