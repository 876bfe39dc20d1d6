"""The drift job's words and its memory. See docs/drift.md."""

from datetime import date
from typing import Final, Literal

from assistant.model.base import StrictModel

NOISE: Final = {
    "empty": "null against empty",
    "order": "the same items in another order",
    "ignore-changes": "under `ignoreChanges`",
    "write-only": "secrets that the cloud does not return",
    "output-only": "outputs that no program can set",
    "never-stored": "absent from state and left alone by the provider",
    "respelled": "the deployed value, as the cloud spells it",
    "attached": "put there by another resource of the stack",
    "undeclared-gone": "list items that no program sets and that are gone",
    "repeated": "copies of another property",
}
"""Each kind of difference that is not drift."""
UNREAD: Final = "unread"
"""The kind of problem that says why one resource could not be read."""


class DriftRecord(StrictModel):
    """What has been announced: by stack and URN, a mark for each drifted property."""

    format_version: Literal[1]
    known: dict[str, dict[str, tuple[str, ...]]]
    first_seen: dict[str, dict[str, date]] = {}  # noqa: RUF012 - pydantic copies defaults
    """By stack and URN, announced or not. The first release wrote none."""
