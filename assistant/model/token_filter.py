"""Hides the tokens of an error that look like credentials.

An error can quote a credential that Pulumi never saw, such as one that a plugin read from a file.
Words, identifiers, small numbers, versions, types and paths stay.
"""

import re
from collections.abc import Callable
from typing import Final

HIDDEN: Final = "[hidden]"

_TOKEN: Final = re.compile(r"""[^\s"'`,;(){}<>\\]+""")
_WORD: Final = r"(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,10})"
_IDENTIFIER: Final = rf"_{{0,2}}{_WORD}(?:[A-Z][a-z]{{1,15}}|_{_WORD}|[A-Z]{{2,4}})*"
_PROPERTY: Final = rf"{_IDENTIFIER}(?:\[\d{{1,3}}\])?"
_PLAIN: Final = re.compile(
    rf"\W*(?:{_PROPERTY}(?:(?:\.\d)?\.{_PROPERTY})*|{_WORD}-{_WORD}|[a-z]{{1,2}}\d"
    r"|\d{1,3}|v?\d{1,2}\.\d{1,3}\.\d{1,2})?\W*"
)
_TYPE: Final = re.compile(r"[a-z-]+:[a-z][a-zA-Z0-9/]*:[A-Z][A-Za-z]+")
_PATH_START: Final = re.compile(r"[a-z]+://[a-z0-9.-]+(?::\d+)?(?=/|\W*$)|[.~]{0,2}(?=/)")
_LONGEST_PLAIN: Final = 48


def without_credentials(text: str, is_public: Callable[[str], bool]) -> str:
    """Replace each word that may be a credential with `[hidden]`.

    `is_public` tells whether a word is known not to be a secret, however it looks.
    """

    def is_harmless(token: str) -> bool:
        return _is_plain(token) or is_public(token.strip(".:[]")) or bool(_TYPE.fullmatch(token))

    def shown(match: re.Match[str]) -> str:
        token = match.group()
        if is_harmless(token) or all(map(is_harmless, re.split(r"[/:=\[\]]", token))):
            return token
        start = _PATH_START.match(token)
        if start is None:
            return HIDDEN
        # A path or an address keeps all but its doubtful segments.
        segments = token[start.end() :].split("/")
        kept = (s if all(map(is_harmless, re.split("[-:]", s))) else HIDDEN for s in segments)
        return start.group() + "/".join(kept)

    return _TOKEN.sub(shown, text)


def _is_plain(token: str) -> bool:
    return len(token) <= _LONGEST_PLAIN and _PLAIN.fullmatch(token) is not None
