"""Quotes commands for users to paste into this system's shell."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN = re.compile(r"[\w+=:./\\-][\w@+=:./\\-]*", re.ASCII)
_EXPANDED_IN_DOUBLE_QUOTES = re.compile(r'[$`"%!\u201c-\u201e]|\\$')


def quoted(text: str) -> str:
    """Quote one word of a command. The result is printable, so a report can show it unchanged."""
    return for_windows(text) if sys.platform == "win32" else _for_posix(text)


def command_line(words: Iterable[str]) -> str:
    return " ".join(map(quoted, words))


def _for_posix(text: str) -> str:
    """Quote for `sh`.

    Control characters go through `printf`, since not every `sh` knows `$'...'`.
    """
    if text.isprintable():
        return shlex.quote(text)
    body = text.rstrip("\n")
    octal = "".join(
        char
        if char.isalnum() or char in " :/.$_"
        else "".join(f"\\{byte:03o}" for byte in char.encode(errors="surrogatepass"))
        for char in body
    )
    word = f"$(printf '{octal}')"
    if body == text:
        return f'"{word}"'
    # `$(...)` drops the newlines at its end. The last character of the default `IFS` is one.
    return f'"{word}' + "${IFS#??}" * (len(text) - len(body)) + '"'


def for_windows(text: str) -> str:
    """Quote for cmd and PowerShell, or for PowerShell alone if either would expand the text."""
    if not text.isprintable():
        characters = (
            char
            if char.isalnum() or char in " :/._-"
            else f"$([char]::ConvertFromUtf32({ord(char)}))"
            for char in text
        )
        return f'"{"".join(characters)}"'
    if _PLAIN.fullmatch(text):
        return text
    if _EXPANDED_IN_DOUBLE_QUOTES.search(text):
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"
    return f'"{text}"'
