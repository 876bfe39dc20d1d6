"""Guesses the new name of a removed input from the old and the new schema.

A guess is used only after a person, or a read of the cloud, confirms it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Final

from assistant.model.paths import Path
from assistant.model.schema import ResourceSchema, Shape
from assistant.model.urn import short_type
from assistant.schemas.properties import plurals
from assistant.schemas.tokens import letters

_SIGNS: Final = (
    "the names have the same words",
    "the descriptions are the same",
    "the name is the same, one level away",
    "one name holds the other",
    "it was deprecated, and an object beside it has a member of nearly its name",
)
"""The signs that a new input of the same type replaces an old one, strongest first."""
_CLOSE: Final = 0.75
"""The share of their letters that two names must have in common."""
_FILLERS: Final = frozenset({"id", "name"})
_SHORTEST_DESCRIPTION: Final = 20
_NEGATIONS: Final = re.compile(
    r"disabled?|no|not|non|off|without|skip|deny|block(ed)?|ignored?|excluded?|prevent|omit"
    r"|bypas|suppres|restrict(ed)?|forbid|hide|hidden"
)
"""Matches the words of `_words`, which have lost any last `s`."""
_NEUTRAL: Final = frozenset({"enable", "enabled", "i", "use"})
_IDENTIFIERS: Final = {"id": "an ID", "arn": "an ARN"}


@dataclass(frozen=True)
class Guess:
    """A guess that the input at `path` is now at `to`."""

    path: Path
    to: Path
    reason: str


def successor(path: Path, token: str, old: ResourceSchema, new: ResourceSchema) -> Guess | None:
    """Guess the input that now takes this one's value unchanged."""
    guess = replacement(path, token, old, new)
    return None if guess is None or other_meaning(path, guess.to, old, new) else guess


def other_meaning(path: Path, to: Path, old: ResourceSchema, new: ResourceSchema) -> str | None:
    """Say why the value of the old input may be wrong for the new one, or return None.

    A read of the cloud cannot settle this: a flag that drifted equals its opposite.
    """
    was, now = old.inputs.at(path), new.inputs.at(to)
    items = ""
    while was and now and was.kind == now.kind and was.kind in ("array", "map"):
        was, now, items = was.item, now.item, "each item of "
    if not (was and now):
        return None
    if was.kind != now.kind and "any" not in (was.kind, now.kind):
        return f"{items}it is {now.noun}, and {items}the old one was {was.noun}"
    before, after = _differing_words(path, to)
    if was.kind == "boolean":
        if sum(bool(_NEGATIONS.fullmatch(word)) for word in before ^ after) % 2:
            return "it means the opposite, so write the opposite value"
        # `enforceX` can be the opposite of `xEnabled`, and no word shows it.
        if before - after - _NEUTRAL:
            return "it may mean the opposite, so check its description"
        return None
    for word, noun in _IDENTIFIERS.items():
        if word in after - before or (word in before - after and "name" in after - before):
            return f"only one of the two is {noun}, so it takes another value"
    if "name" in before ^ after and {"url", "uri", "link"} & (before ^ after):
        return "only one of the two is a URL, so it takes another value"
    return None


def replacement(path: Path, token: str, old: ResourceSchema, new: ResourceSchema) -> Guess | None:
    """Guess the input that takes this one's place, though perhaps with another value or type."""
    if to := _named_in_note(path, old.inputs, new.inputs):
        return Guess(path, to, "the old release's deprecation note names it")
    if new.outputs.at(path):
        return None  # The new release computes it.
    if guess := _by_signs(path, token, old, new):
        return guess
    to = _nearly_named(path, old.inputs, new.inputs)
    return Guess(path, to, "it is new, and its name is close") if to else None


def _named_in_note(path: Path, old: Shape, new: Shape) -> Path | None:
    """Return the one input beside this one that its deprecation note mentions."""
    source, parent = old.at(path), new.at(path[:-1])
    if not (source and parent):
        return None
    note = str(source.spec.get("deprecationMessage", ""))
    # An ordinary word, such as "version", counts only in quotes, or after "use" or the like.
    words = ["".join(w) for w in re.findall(r"""[`'"](\w+)[`'"]|\b([a-z\d]+[_A-Z]\w+)""", note)]
    advised = re.findall(r"(?:\buse|in favou?r of|replaced (?:by|with))\b([^.]*)", note, re.I)
    for mentions in (words, re.findall(r"\w+", " ".join(advised))):
        named = set(map(letters, mentions)) - {letters(str(path[-1]))}
        # Terraform names a repeated block in the singular, and Pulumi in the plural.
        named |= {one for name in named for one in plurals(name) if source.kind == "array"}
        if len(found := [name for name in parent.properties if letters(name) in named]) == 1:
            return (*path[:-1], found[0])
    return None


def _nearly_named(path: Path, old: Shape, new: Shape) -> Path | None:
    """Return the one new input beside this one whose name differs by a word or a few letters."""
    before, after = old.at(path[:-1]), new.at(path[:-1])
    if not (before and after and old.at(path)):
        return None
    own, found = _word_list(str(path[-1])), []
    for name in after.properties.keys() - before.properties.keys():
        words = _word_list(name)
        adds_a_word = own in (words[1:], words[:-1]) and own not in (["id"], ["name"], ["type"])
        is_its_id = own[1:][-1:] == ["name"] and words == [*own[:-1], "id"]
        likeness = SequenceMatcher(None, "".join(own), "".join(words)).ratio()
        if adds_a_word or is_its_id or (len(words) == len(own) and likeness > _CLOSE):
            found.append(name)
    return (*path[:-1], found[0]) if len(found) == 1 else None


def _by_signs(path: Path, token: str, old: ResourceSchema, new: ResourceSchema) -> Guess | None:
    """None unless one place fits best, and fits no other input as well."""
    ranked = sorted(
        _possible_successors(path, token, old.inputs, new.inputs), key=lambda found: found[0]
    )
    if not ranked or (len(ranked) > 1 and ranked[0][0] == ranked[1][0]):
        return None
    rank, to = ranked[0]
    parent = old.inputs.at(path[:-1])
    for name in parent.properties if parent else ():
        other = (*path[:-1], name)
        if other != path and new.inputs.at(other) is None:
            rivals = _possible_successors(other, token, old.inputs, new.inputs)
            if any(place == to and found <= rank for found, place in rivals):
                return None
    return Guess(path, to, _SIGNS[rank])


def _possible_successors(
    path: Path, token: str, old: Shape, new: Shape
) -> Iterator[tuple[int, Path]]:
    """Yield each new input of the same type that one of `_SIGNS` points to, with its rank."""
    source = old.at(path)
    if source is None or not isinstance(path[-1], str):
        return
    own, is_deprecated = _words(short_type(token)), "deprecationMessage" in source.spec
    for to, shape in _places(path, new):
        if not _same_type(source, shape):
            continue
        before, after = _differing_words(path, to)
        beside, is_new = path[:-1] == to[:-1], old.at(to) is None
        signs = (
            is_new and (before == after or bool(before - own and before - own == after - own)),
            is_new and _described_alike(source, shape),
            is_new and path[-1] == to[-1],
            is_new and beside and _adds_one_word(before, after, own),
            # The dynamic bridge reduces every note to "Deprecated".
            is_deprecated
            and len(to) > len(path)
            and before < after
            and _adds_one_word(before, after, own),
        )
        if any(signs):
            yield signs.index(True), to


def _places(path: Path, new: Shape) -> Iterator[tuple[Path, Shape]]:
    """Yield the new inputs to consider: those beside the path, inside those, and one level up."""
    for start in dict.fromkeys((path[:-1], path[:-2])):
        parent = new.at(start)
        for name, shape in parent.properties.items() if parent else ():
            yield (*start, name), shape
            if start == path[:-1] and shape.kind == "object":
                yield from (((*start, name, n), inner) for n, inner in shape.properties.items())


def _same_type(old: Shape, new: Shape) -> bool:
    if old.kind != new.kind or old.kind == "any":
        return False
    if old.kind in ("array", "map"):
        return _same_type(old.item, new.item)
    kept = old.properties.keys() & new.properties.keys()
    return 2 * len(kept) >= len(old.properties)


def _adds_one_word(one: frozenset[str], other: frozenset[str], own: frozenset[str]) -> bool:
    """True if one name is the other plus one word.

    Sharing only `id` or `name` is not enough, unless the longer name has a word of the resource's
    type, which is `own`.
    """
    short, long = sorted((one, other), key=len)
    return short < long and len(long - short) == 1 and bool(short - _FILLERS or long & own)


def _described_alike(old: Shape, new: Shape) -> bool:
    one, other = (letters(str(shape.spec.get("description", ""))) for shape in (old, new))
    return one == other and len(one) >= _SHORTEST_DESCRIPTION


def _differing_words(path: Path, to: Path) -> tuple[frozenset[str], frozenset[str]]:
    """Return the words of each path, from the part where the two begin to differ."""
    shared = next((i for i, (a, b) in enumerate(zip(path, to, strict=False)) if a != b), 0)
    before, after = ([p for p in side[shared:] if isinstance(p, str)] for side in (path, to))
    return _words(" ".join(before)), _words(" ".join(after))


def _word_list(text: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", text)]


def _words(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in _word_list(text))
