"""Keeps secrets out of text that leaves the process."""

import base64
import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from urllib.parse import quote

from assistant.model.state import State
from assistant.model.urn import PROVIDER_PREFIX
from assistant.model.values import DELTA, MASK, Secret, Value, masked, scalar_to_string, walk

_SHORTEST_SEARCHED = 4
_LONGEST_SHOWN = 200
_REMEMBERED = 256
_TOKEN = re.compile(r"""[^\s"'`,;(){}<>\\]+""")
_WORD = r"(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,10})"
_IDENTIFIER = rf"_{{0,2}}{_WORD}(?:[A-Z][a-z]{{1,15}}|_{_WORD}|[A-Z]{{2,4}})*"
_PLAIN = re.compile(
    rf"\W*(?:{_IDENTIFIER}(?:\[\d{{1,3}}\])?(?:(?:\.\d)?\.{_IDENTIFIER}(?:\[\d{{1,3}}\])?)*"
    r"|\d{1,3}|v?\d{1,2}\.\d{1,3}\.\d{1,2})?\W*"
)
_TYPE = re.compile(r"[a-z-]+:[a-z][a-zA-Z0-9/]*:[A-Z][A-Za-z]+")
_LONGEST_PLAIN = 48
_SHORT_JSON = json.JSONEncoder(ensure_ascii=False, sort_keys=True)
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s@]+@")


class Redactor:
    """Knows the secrets of one stack, and takes them out of values and messages."""

    def __init__(self, state: State | None = None, others: Iterable[Value] = ()) -> None:
        self._state = state or State()
        values = [
            value
            for entry in self._state.resources
            for side in (entry.inputs, entry.outputs)
            # The delta wraps ordinary values in secrets too.
            for key, value in side.items()
            if key != DELTA
        ]
        self._secrets: set[str] = set()
        self._by_start: dict[str, list[str]] = {}
        self.learn([*values, *others])

    def learn(self, values: list[Value]) -> None:
        """Take out the secrets in these too."""
        self._secrets = self._secrets | set(_secret_texts(values))
        spellings = {form for text in self._secrets for form in _spellings(text)}
        # Looking up each position's first characters keeps thousands of secrets cheap.
        by_start: dict[str, list[str]] = {}
        for form in sorted(spellings, key=len, reverse=True):
            if len(form) >= _SHORTEST_SEARCHED:
                by_start.setdefault(form[:_SHORTEST_SEARCHED], []).append(form)
        self._by_start = by_start
        # A stack shows the same few values for thousands of resources.
        self._scalar = lru_cache(maxsize=_REMEMBERED, typed=True)(self._value)

    def text(self, text: str) -> str:
        """Without any known secret, in the spellings that errors quote them in."""
        text = _URL_CREDENTIALS.sub(f"{MASK}@", text) if "@" in text else text
        starts = (text[index : index + _SHORTEST_SEARCHED] for index in range(len(text)))
        if not self._by_start or self._by_start.keys().isdisjoint(starts):
            return text
        pieces, position = [], 0
        while position < len(text):
            forms = self._by_start.get(text[position : position + _SHORTEST_SEARCHED], ())
            found = next((form for form in forms if text.startswith(form, position)), None)
            pieces.append(MASK if found else text[position])
            position += len(found) if found else 1
        return "".join(pieces)

    def holds_secret(self, value: Value) -> bool:
        return any(
            isinstance(item, Secret) or (isinstance(item, str) and self._clean(item) != item)
            for item in walk(value)
        )

    def message(self, text: str) -> str:
        """A provider's error on one line. It may quote a secret that only the program has.

        So beyond the known secrets, every token goes that is not a word, an identifier, a small
        number, or already in the clear in state.
        """

        def keep_or_hide(match: re.Match[str]) -> str:
            token = match.group()
            plain = len(token) <= _LONGEST_PLAIN and _PLAIN.fullmatch(token)
            return (
                token
                if plain or self._is_public(token.strip(".:[]")) or _TYPE.fullmatch(token)
                else "[hidden]"
            )

        return _TOKEN.sub(keep_or_hide, " ".join(self.text(text).split()))

    def value(self, value: Value) -> str:
        """Short JSON for a report."""
        return self._scalar(value) if isinstance(value, str | int) else self._value(value)

    def _value(self, value: Value) -> str:
        text = _SHORT_JSON.encode(self._clean(masked(value)))
        text = MASK if text == f'"{MASK}"' else text
        return text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 1] + "…"

    def _clean(self, shown: Value) -> Value:
        if isinstance(shown, dict):
            return {self.text(key): self._clean(item) for key, item in shown.items()}
        if isinstance(shown, list):
            return [self._clean(item) for item in shown]
        if isinstance(shown, str):
            return MASK if shown in self._secrets else self.text(shown)
        is_number = isinstance(shown, int | float) and not isinstance(shown, bool)
        return MASK if is_number and scalar_to_string(shown) in self._secrets else shown

    def _is_public(self, token: str) -> bool:
        """Whether state has it in the clear, or it is a config key of one of state's providers."""
        package, _, key = token.partition(":")
        is_key = PROVIDER_PREFIX + package in self._public and _PLAIN.fullmatch(key)
        return token in self._public or bool(key and is_key)

    @cached_property
    def _public(self) -> set[str]:
        return {
            item
            for entry in self._state.resources
            for item in (entry.urn, entry.type, entry.id, *walk(masked(entry.inputs)))
            if isinstance(item, str)
        }


def _secret_texts(values: list[Value]) -> Iterator[str]:
    for secret in walk(values):
        if isinstance(secret, Secret):
            for item in walk(secret.value):
                if isinstance(item, str | int | float) and item and not isinstance(item, bool):
                    yield scalar_to_string(item)


def _spellings(text: str) -> set[str]:
    if len(text) < _SHORTEST_SEARCHED:
        return set()
    raw = text.encode(errors="replace")
    escaped = json.dumps(text, ensure_ascii=False)[1:-1]
    go_escaped = re.sub("[<>&]", lambda match: f"\\u{ord(match.group()):04x}", escaped)
    lines = {line.strip() for line in text.splitlines() if len(line.strip()) >= 16}
    encoded = {quote(raw, safe=""), base64.b64encode(raw).decode().rstrip("=")}
    return {text, text.lower(), escaped, go_escaped, json.dumps(text)[1:-1], *encoded, *lines}
