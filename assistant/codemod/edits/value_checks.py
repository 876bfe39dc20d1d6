"""Leaves a site whose value has the right type for the new release, and may still be wrong."""

import re
from typing import Final

from assistant.codemod.edits.candidates import listed
from assistant.codemod.edits.drafts import Draft, literal_of
from assistant.codemod.edits.reshaping import node_of
from assistant.codemod.syntax.patches import Leave
from assistant.model.schema import Shape
from assistant.schemas.tokens import letters

_SEPARATED: Final = re.compile(r"\b(comma|semicolon|space)s?\b|separated|delimited", re.IGNORECASE)


def require_known_choice(name: str, value: Draft, old: Shape | None, new: Shape) -> None:
    """Raises Leave for a value that the input's enum had, and has no more."""
    before, after = (
        [one["value"] for one in shape.types.get(shape.type_token, {}).get("enum", ())]
        if shape and shape.type_token
        else []
        for shape in (old, new)
    )
    if after and (written := literal_of(value)) in before and written not in after:
        alike = [one for one in after if letters(str(one)) == letters(str(written))]
        advice = f"Write {'' if alike else 'one of '}{listed(map(str, alike or after))}."
        raise Leave(f"`{name}` no longer takes `{written}`", advice)


def require_one_item(name: str, value: Draft, old: Shape | None) -> None:
    """Raises Leave for a text that may stand for several items or none, such as `a,b`."""
    if old is None or old.kind != "string":
        return
    written, may_be_list = literal_of(value), _SEPARATED.search(old.spec.get("description", ""))
    if isinstance(written, str):
        is_one = written and not re.search(r"[,;\s]" if may_be_list else ",", written)
    else:
        is_one = not (may_be_list or "," in re.sub(r"\(.*\)", "", node_of(value).text))
    if not is_one:
        advice = f"Split the text, and write `{name}` as a list of its items."
        raise Leave(f"`{name}` is now a list, and its text may not be one item", advice)
