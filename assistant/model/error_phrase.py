"""Recognises providers' error messages by phrases from recipe files. See docs/recipes.md."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Final, Literal

from pydantic import AfterValidator, Field

from assistant.model.base import StrictModel

Subject = Literal[
    "config", "state", "type", "unknown-input", "missing-input", "conflicting-inputs", "value"
]
ValueType = Literal["number", "string", "boolean", "object", "list"]

_PLACEHOLDERS: Final = {
    "{path}": r"(?P<path>[\w.\[\]-]{1,200})",
    "{key}": r"(?P<key>\w[\w:.-]{0,200})",
    "{value}": r"""(?P<value>"[^"\n]{0,300}"|[^\n]{1,300}?(?=\.? Examine |\.?$|[}\n]))""",
    "{resource}": r"[^'.\n]{1,300}",
    "*": r"[^\n]{1,400}?",
}
_PLACEHOLDER = re.compile(f"({'|'.join(map(re.escape, _PLACEHOLDERS))})")
_LONGEST_SEARCHED: Final = 4000
"""Errors can quote a whole resource. Only this much of each end is searched."""


def _valid_text(text: str) -> str:
    if not text.strip("* ") or text.count("*") > 2:
        raise ValueError("a phrase needs some text, and has at most two `*`")
    if repeated := [name for name in _PLACEHOLDERS if name != "*" and text.count(name) > 1]:
        raise ValueError(f"a phrase has {repeated[0]} at most once")
    return text


class ErrorPhrase(StrictModel):
    """Wordings that providers use for one kind of error, which `about` names."""

    about: Subject
    texts: tuple[Annotated[str, AfterValidator(_valid_text)], ...] = Field(min_length=1)
    expects: ValueType | None = None
    """For `type`: the type that the provider wanted."""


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
    parts = (_PLACEHOLDERS.get(part) or re.escape(part) for part in _PLACEHOLDER.split(text))
    return re.compile("".join(parts), re.IGNORECASE | re.MULTILINE)
