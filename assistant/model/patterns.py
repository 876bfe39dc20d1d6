"""Patterns for names. Only `*` and `?` are special, since URNs and paths hold brackets."""

from fnmatch import fnmatchcase


def is_pattern(text: str) -> bool:
    return "*" in text or "?" in text


def fits(pattern: str, text: str) -> bool:
    return fnmatchcase(text, pattern.replace("[", "[[]"))


def names_stack(pattern: str, project: str, stack: str) -> bool:
    """A pattern with a slash is for `project/stack`, or the name as the backend lists it."""
    bare = stack.rpartition("/")[2]
    if "/" not in pattern:
        return fits(pattern, bare)
    return fits(pattern, f"{project}/{bare}") or fits(pattern, stack)
