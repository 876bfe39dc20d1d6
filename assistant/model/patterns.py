"""Patterns for names. Only `*` and `?` are special, since URNs and paths hold brackets."""

from fnmatch import fnmatchcase

from assistant.model.urn import short_type


def is_pattern(text: str) -> bool:
    return "*" in text or "?" in text


def fits(pattern: str, text: str) -> bool:
    return fnmatchcase(text, pattern.replace("[", "[[]"))


def names_type(pattern: str, token: str) -> bool:
    return fits(pattern, token) or fits(pattern, short_type(token))


def names_path(pattern: str, path: str) -> bool:
    """A pattern is for a property and everything under it."""
    return any(fits(pattern + inside, path) for inside in ("", ".*", "[*"))


def names_stack(pattern: str, project: str, stack: str) -> bool:
    """A pattern with a slash is for `project/stack`, or the name as the backend lists it."""
    bare = stack.rpartition("/")[2]
    if "/" not in pattern:
        return fits(pattern, bare)
    return fits(pattern, f"{project}/{bare}") or fits(pattern, stack)
