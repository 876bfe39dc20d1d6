"""The drift record: the file in which the job remembers what it has announced."""

from datetime import date
from typing import Literal

from assistant.model.base import StrictModel


class DriftRecord(StrictModel):
    format_version: Literal[1]
    known: dict[str, dict[str, tuple[str, ...]]]
    """By stack and URN: `delete`, or `PATH=DIGEST` for each announced property."""
    first_seen: dict[str, dict[str, date]] = {}  # noqa: RUF012 - pydantic copies defaults
    """By stack and URN: the day on which the finding first appeared, announced or not."""
