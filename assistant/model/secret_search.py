"""Finds known secrets in text, also where an error quotes them escaped or encoded."""

import base64
import json
import re
from collections.abc import Iterator
from typing import Final
from urllib.parse import quote, quote_plus

SHORTEST_LONG: Final = 4
"""A shorter secret is searched for only as it is: its other forms would match by chance."""
_SHORTEST_LINE: Final = 16


class SecretSearch:
    """A set of secrets to search for. One thread at a time may add to it, while others search."""

    def __init__(self) -> None:
        self._secrets: set[str] = set()
        self._short: tuple[str, ...] = ()
        # Looking up each position's first characters keeps thousands of secrets cheap.
        self._by_start: dict[str, tuple[str, ...]] = {}

    def __contains__(self, text: str) -> bool:
        return text in self._secrets

    def add(self, secret: str) -> None:
        if secret in self._secrets:
            return
        if len(" ".join(secret.split())) < SHORTEST_LONG:
            self._short += tuple(secret.split())
        for form in _spellings(secret):
            start = form[:SHORTEST_LONG]
            self._by_start[start] = (*self._by_start.get(start, ()), form)
        self._secrets.add(secret)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """The start and end of every occurrence. They may overlap."""
        for short in self._short:
            if short in text:
                yield from (match.span() for match in re.finditer(re.escape(short), text))
        for start in range(len(text) if self._by_start else 0):
            for form in self._by_start.get(text[start : start + SHORTEST_LONG], ()):
                if text.startswith(form, start):
                    yield start, start + len(form)


def _spellings(text: str) -> set[str]:
    """Return the forms in which text may quote a secret: escaped, encoded, lower-case, by line."""
    if len(text) < SHORTEST_LONG:
        return set()
    raw = text.encode(errors="replace")
    as_json = json.dumps(text, ensure_ascii=False)[1:-1]
    as_go_json = re.sub("[<>&]", lambda match: f"\\u{ord(match.group()):04x}", as_json)
    escaped = {as_json, as_go_json, json.dumps(text)[1:-1], repr(text)[1:-1]}
    encoded = {quote(raw, safe=""), quote_plus(raw), base64.b64encode(raw).decode().rstrip("=")}
    lines = {line.strip() for line in text.splitlines() if len(line.strip()) >= _SHORTEST_LINE}
    forms = {text, text.lower(), *escaped, *encoded, *lines}
    forms |= {" ".join(form.split()) for form in forms}  # Errors are put on one line.
    return {form for form in forms if len(form) >= SHORTEST_LONG}
