"""The format of the phrases by which recipe files describe providers' errors.

`diagnosis/complaints.py` matches errors against them. See docs/recipes.md.
"""

from typing import Annotated, Final, Literal

from pydantic import AfterValidator, Field

from assistant.model.base import StrictModel

Subject = Literal[
    "config", "state", "type", "unknown-input", "missing-input", "conflicting-inputs", "value"
]
ValueType = Literal["number", "string", "boolean", "object", "list"]

PLACEHOLDERS: Final = {
    "{path}": r"(?P<path>[\w.\[\]-]{1,200})",
    "{key}": r"(?P<key>\w[\w:.-]{0,200})",
    "{value}": r"""(?P<value>"[^"\n]{0,300}"|[^\n]{1,300}?(?=\.? Examine |\.?$|[}\n]))""",
    "{resource}": r"[^'.\n]{1,300}",
    "*": r"[^\n]{1,400}?",
}


def _valid_text(text: str) -> str:
    if not text.strip("* ") or text.count("*") > 2:
        raise ValueError("a phrase needs some text, and has at most two `*`")
    if repeated := [name for name in PLACEHOLDERS if name != "*" and text.count(name) > 1]:
        raise ValueError(f"a phrase has {repeated[0]} at most once")
    return text


class ErrorPhrase(StrictModel):
    """Wordings that providers use for one kind of error, which `about` names."""

    about: Subject
    texts: tuple[Annotated[str, AfterValidator(_valid_text)], ...] = Field(min_length=1)
    expects: ValueType | None = None
    """For `type`: the type that the provider wanted."""
