"""Matches names against users' patterns. Only `*` and `?` are special, as URNs hold brackets."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from assistant.model.errors import StackNotFoundError
from assistant.model.urn import short_type


def is_pattern(text: str) -> bool:
    return "*" in text or "?" in text


def fits(pattern: str, text: str) -> bool:
    """True if the pattern matches the whole text."""
    return fnmatchcase(text, pattern.replace("[", "[[]"))


def names_type(pattern: str, token: str) -> bool:
    """True if the pattern matches a resource type, in its full or its short form."""
    return fits(pattern, token) or fits(pattern, short_type(token))


def names_path(pattern: str, path: str) -> bool:
    """True if the pattern matches this property, or one that contains it."""
    return any(fits(pattern + inside, path) for inside in ("", ".*", "[*"))


def stacks_named(word: str, project: str, listed: Iterable[str]) -> list[str]:
    """Return the listed stacks that fit a pattern, or else the one name. Raises if none fits."""
    if not is_pattern(word):
        return [word]
    if found := [name for name in listed if names_stack(word, project, name)]:
        return found
    raise StackNotFoundError(f"No stack matches {word!r}", "List them with `pulumi stack ls`.")


def names_stack(pattern: str, project: str, stack: str) -> bool:
    """True if the pattern matches this stack.

    A pattern with a slash is matched against `project/stack`, and against the name as the backend
    lists it. Any other is matched against the bare name.
    """
    bare = stack.rpartition("/")[2]
    if "/" not in pattern:
        return fits(pattern, bare)
    return fits(pattern, f"{project}/{bare}") or fits(pattern, stack)
