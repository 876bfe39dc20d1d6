"""The drift job's settings and its memory. See docs/drift.md."""

from datetime import date
from typing import Annotated, Final, Literal

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from assistant.model.base import StrictModel

NOISE: Final = {
    "empty": "null against empty",
    "order": "the same items in another order",
    "ignore-changes": "under `ignoreChanges`",
    "write-only": "secrets that the cloud does not return",
    "output-only": "outputs that no program can set",
    "never-stored": "absent from state and left alone by the provider",
}
"""Each kind of difference that is not drift."""
UNREAD: Final = "unread"
"""The kind of problem that says why one resource could not be read."""


def _no_number(value: object) -> object:
    if isinstance(value, int | float) or (isinstance(value, str) and value.isdigit()):
        raise ValueError("write the date as in 2030-01-31")  # It would be taken for a timestamp.
    return value


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class IgnoreRule(StrictModel):
    """It applies where every pattern that it has fits."""

    reason: Text
    stack: Text | None = None
    type: Text | None = None
    urn: Text | None = None
    property: Text | None = None
    unreadable: bool = False
    """Also excuses a failure to read the resource, which no other rule does."""
    expires: Annotated[date | None, BeforeValidator(_no_number)] = None
    """The last day on which it applies."""

    @model_validator(mode="after")
    def _is_narrow(self) -> "IgnoreRule":
        if not (self.stack or self.type or self.urn or self.property):
            raise ValueError("a rule needs a `stack`, `type`, `urn` or `property`")
        if self.unreadable and (self.property or not (self.type or self.urn)):
            raise ValueError("`unreadable` needs a `type` or `urn`, and no `property`")
        return self


class FleetSettings(StrictModel):
    parallel: int = Field(4, ge=1, le=64, strict=True)
    exclude: tuple[Text, ...] = ()


class DriftSettings(StrictModel):
    record: Text | None = None
    notify: tuple[Text, ...] = ()


class Settings(StrictModel):
    format_version: Literal[1]
    fleet: FleetSettings = Field(default_factory=FleetSettings)
    drift: DriftSettings = Field(default_factory=DriftSettings)
    ignore: tuple[IgnoreRule, ...] = ()


class DriftRecord(StrictModel):
    """What has been announced: by stack and URN, a mark for each drifted property."""

    format_version: Literal[1]
    known: dict[str, dict[str, tuple[str, ...]]]
