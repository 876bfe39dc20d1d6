"""Keeps secrets out of everything that this tool prints or saves.

There is one method for each kind of text: `message` for what a plugin, a program or the CLI said,
`value` for property values, `code` for source code, and `text` for the rest, such as paths.
"""

import json
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Final

from assistant.model.secret_search import SHORTEST_LONG, SecretSearch
from assistant.model.state import State
from assistant.model.token_filter import without_credentials
from assistant.model.urn import name_of
from assistant.model.values import (
    DELTA,
    MASK,
    Secret,
    Value,
    has_secret,
    masked,
    scalar_to_string,
    walk,
)

NOT_QUOTED: Final = "the error is not shown, because it may quote a secret that could not be read"

_LONGEST_SHOWN: Final = 200
_REMEMBERED: Final = 256
_SHORT_JSON: Final = json.JSONEncoder(ensure_ascii=False, sort_keys=True)
_URL_CREDENTIALS: Final = re.compile(r"(?<=://)[^/\s@]+@")
_ORDINARY_WORD: Final = re.compile(r"[A-Z]?[a-z]{1,10}")
_CONTEXT: Final = 64
_COPY_OF_INPUTS: Final = "__inputs"
"""An output in which some providers repeat all of a resource's inputs."""


class _Match:
    """A known secret in a text, with what stands before and after it."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.found = text[start:end]
        self._before = text[max(0, start - _CONTEXT) : start]
        self._after = text[end : end + _CONTEXT]

    @property
    def is_short(self) -> bool:
        return len(self.found) < SHORTEST_LONG

    @property
    def identifier(self) -> str:
        """The whole word that it lies in."""
        return re.split(r"\W", self._before)[-1] + self.found + re.split(r"\W", self._after)[0]

    @property
    def is_in_a_name(self) -> bool:
        """True if it is used as a name in code: `admin_role`, `admin.id`, `vault.admin`."""
        used = re.search(r"\w\.$", self._before) or re.match(r"\.\w|\(", self._after)
        return self.identifier != self.found or bool(used)

    @property
    def is_a_token(self) -> bool:
        """True if it stands alone, and not as in `5.9.0`, `rules[0]` or `vault:index`."""
        joined_before = re.search(r"\w[./\[-]?$", self._before)
        return not (joined_before or re.match(r"[./-]?\w|:[a-z]", self._after))

    @property
    def is_a_literal(self) -> bool:
        """True if it is a token in quotes, or follows `:` or `=`."""
        return self.is_a_token and re.search(r"""(["'`]|[:=] ?)$""", self._before) is not None


class Redactor:
    """Knows the secrets of one stack, and masks them. Threads may share it."""

    def __init__(self, state: State | None = None, others: Iterable[Value] = ()) -> None:
        self._state = state or State()
        self._lock = threading.Lock()
        self._secrets, self._only_in_errors = SecretSearch(), SecretSearch()
        self._not_quoted = {
            entry.urn
            for entry in self._state.resources
            if any(isinstance(item, Secret) and item.sealed for item in walk(entry.inputs))
        }
        values = [
            value
            for entry in self._state.resources
            for side in (entry.inputs, entry.outputs)
            # The bridge's delta wraps ordinary values in secrets too.
            for key, value in side.items()
            if key != DELTA
        ]
        self._beside_secrets = _beside_secrets(self._state)
        self.learn([*values, *others])

    def learn(self, values: list[Value]) -> None:
        """From now on, mask the secrets that are marked in these values too."""
        texts = [
            text
            for item in walk(values)
            if isinstance(item, Secret)
            for text in _texts(item)
            if text not in self._beside_secrets or not isinstance(item.value, dict | list)
        ]
        with self._lock:
            for text in texts:
                self._secrets.add(text)
            # A stack shows the same few values for thousands of resources.
            self._scalar = lru_cache(maxsize=_REMEMBERED, typed=True)(self._value)
        self.learn_for_errors(part for text in texts for part in _json_parts(text))

    def learn_for_errors(self, texts: Iterable[str]) -> None:
        """Mask these in errors only. They may be credentials, or may be ordinary values."""
        with self._lock:
            for text in texts:
                self._only_in_errors.add(text)

    def learn_unmarked(self, values: list[Value]) -> None:
        """For values whose secrets are not marked: mask in errors all that state does not show."""
        texts = [text for text in _texts(values) if text not in self._public]
        self.learn_for_errors([*texts, *(part for text in texts for part in _json_parts(text))])

    def stop_quoting(self, urns: Iterable[str]) -> None:
        """These resources may have secrets that could not be learnt, so hide their errors."""
        with self._lock:
            self._not_quoted = self._not_quoted | set(urns)

    def message(self, text: str, about: str = "") -> str:
        """An error on one line, without known secrets or tokens that look like credentials.

        `about` is the URN of the resource that the error is about, if any.
        """
        if about in self._not_quoted:
            return NOT_QUOTED
        searches = (self._secrets, self._only_in_errors)
        text = _masked(" ".join(text.split()), searches, self._is_secret_in_error)
        return without_credentials(text, self._public.__contains__)

    def value(self, value: Value) -> str:
        """Short JSON for a report."""
        return self._scalar(value) if isinstance(value, str | int) else self._value(value)

    def text(self, text: str) -> str:
        """The text without known secrets."""
        return _masked(text, (self._secrets,), self._is_secret_in_text)

    def code(self, text: str) -> str:
        """Source code without known secrets. An ordinary word stays where it is used as a name."""
        return _masked(text, (self._secrets,), self._is_secret_in_code)

    def holds_secret(self, value: Value) -> bool:
        return any(
            isinstance(item, Secret) or (isinstance(item, str) and self._clean(item) != item)
            for item in walk(value)
        )

    def _is_secret_in_error(self, match: _Match) -> bool:
        return match.is_a_token if match.is_short or self._is_stack_name(match) else True

    def _is_secret_in_text(self, match: _Match) -> bool:
        if match.is_short or self._is_stack_name(match):
            return len(match.found) > 2 and match.is_a_literal
        return True

    def _is_secret_in_code(self, match: _Match) -> bool:
        is_a_name = _ORDINARY_WORD.fullmatch(match.found) and match.is_in_a_name
        return not is_a_name and self._is_secret_in_text(match)

    def _is_stack_name(self, match: _Match) -> bool:
        """True for a word that the stack's types and properties show anyway, such as `vault`."""
        is_word = _ORDINARY_WORD.fullmatch(match.found) is not None
        return is_word and self._names.issuperset(match.identifier.lower().split("_"))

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

    @cached_property
    def _public(self) -> set[str]:
        """What state holds in the clear."""
        return {
            item
            for entry in self._state.resources
            for item in (entry.urn, entry.type, entry.id, *_texts(masked(entry.inputs)))
        }

    @cached_property
    def _names(self) -> set[str]:
        """The words in the stack's types, resource names and property names."""
        names = {
            name
            for entry in self._state.resources
            for name in (entry.type, name_of(entry.urn), *entry.inputs, *entry.outputs)
        }
        return {word.lower() for word in re.findall("[A-Za-z]+", " ".join([*names, "pulumi"]))}


def _masked(
    text: str, searches: Iterable[SecretSearch], is_secret: Callable[[_Match], bool]
) -> str:
    pieces: list[str] = []
    position = 0
    for start, end in sorted(span for search in searches for span in search.spans(text)):
        if end > position and is_secret(_Match(text, start, end)):
            # Secrets that overlap get one mask.
            pieces += [text[position:start], MASK] if start >= position else []
            position = end
    text = "".join([*pieces, text[position:]])
    return _URL_CREDENTIALS.sub(f"{MASK}@", text) if "@" in text else text


def _texts(value: Value) -> Iterator[str]:
    for item in walk(value):
        if isinstance(item, str | int | float) and item and not isinstance(item, bool):
            yield scalar_to_string(item)


def _beside_secrets(state: State) -> set[str]:
    """Plain inputs that are marked secret only in a copy, because of a secret input beside them.

    A Helm release with one secret value must not make a secret of its namespace's name.
    """
    beside = {
        text
        for entry in state.resources
        if isinstance(entry.outputs.get(_COPY_OF_INPUTS), Secret) and has_secret(entry.inputs)
        for text in _texts(masked(entry.inputs))
    }
    for entry in state.resources if beside else ():
        outputs = [value for key, value in entry.outputs.items() if key != _COPY_OF_INPUTS]
        beside.difference_update(_marked_texts([entry.inputs, outputs]))
    return beside


def _marked_texts(value: Value) -> Iterator[str]:
    return (text for item in walk(value) if isinstance(item, Secret) for text in _texts(item))


def _json_parts(text: str) -> list[str]:
    """The values inside a secret that is a JSON document. A provider may quote just one."""
    with suppress(ValueError, RecursionError):
        return list(_texts(json.loads(text))) if text.startswith(("{", "[")) else []
    return []
