"""Commands that people paste, quoted for the shell of the system that this runs on."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN = re.compile(r"[\w+=:./\\-][\w@+=:./\\-]*", re.ASCII)
_EXPANDED = re.compile(r'[$`"%!\u201c-\u201e]|\\$')


def quoted(text: str) -> str:
    return for_windows(text) if sys.platform == "win32" else shlex.quote(text)


def command_line(words: Iterable[str]) -> str:
    return " ".join(map(quoted, words))


def for_windows(text: str) -> str:
    """Double quotes suit both shells, unless one would expand the text: then PowerShell's own."""
    if _PLAIN.fullmatch(text):
        return text
    if _EXPANDED.search(text):
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"
    return f'"{text}"'
