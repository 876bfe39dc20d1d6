"""Tells what a provider's error is about, by the known phrases that occur in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Final

from assistant.model.error_phrase import PLACEHOLDERS, ErrorPhrase, Subject, ValueType

_PLACEHOLDER = re.compile(f"({'|'.join(map(re.escape, PLACEHOLDERS))})")
_LONGEST_SEARCHED: Final = 4000
"""Errors can quote a whole resource. Only this much of each end is searched."""


@dataclass(frozen=True, slots=True)
class Complaint:
    """What a provider's error complains about, as far as known phrases tell."""

    about: Subject
    names: tuple[str, ...] = ()
    """The failing property's path in the provider's spelling, without list indexes."""
    value: str | None = field(default=None, repr=False)
    """The value that the error quotes. It may be a secret."""
    expects: ValueType | None = None
    key: str | None = None
    """The config key that the error names."""


def complaint_in(message: str, phrases: Iterable[ErrorPhrase]) -> Complaint | None:
    """Match an error against the phrases. Returns None if none of them occurs in it.

    The first phrase that matches decides what the error is about. Later ones may add the property's
    path and value.
    """
    if len(message) > 2 * _LONGEST_SEARCHED:
        message = f"{message[:_LONGEST_SEARCHED]}\n{message[-_LONGEST_SEARCHED:]}"
    found = [
        (phrase, [match.groupdict() for match in matches])
        for phrase in phrases
        for text in phrase.texts
        if (matches := list(_pattern(text).finditer(message)))
    ]
    if not found:
        return None

    def captured(name: str) -> list[str]:
        return next(([m[name] for m in matches] for _, matches in found if name in matches[0]), [])

    phrase = found[0][0]
    # An error about a type repeats its phrase for each level of the path.
    path = ".".join(captured("path")[: None if phrase.about == "type" else 1])
    return Complaint(
        phrase.about,
        tuple(name for name in re.findall(r"[\w-]+", path) if not name.isdecimal()),
        next((value.strip('"') for value in captured("value")), None),
        phrase.expects,
        next(iter(captured("key")), None),
    )


@lru_cache(maxsize=1024)
def _pattern(text: str) -> re.Pattern[str]:
    parts = (PLACEHOLDERS.get(part) or re.escape(part) for part in _PLACEHOLDER.split(text))
    return re.compile("".join(parts), re.IGNORECASE | re.MULTILINE)
