"""The format of assistant.toml. See docs/settings.md."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from assistant.model.base import StrictModel


def _no_number(value: object) -> object:
    if isinstance(value, int | float) or (isinstance(value, str) and value.isdigit()):
        raise ValueError("write the date as in 2030-01-31")  # It would be taken for a timestamp.
    return value


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class IgnoreRule(StrictModel):
    """An `[[ignore]]` rule for drift. It applies where all of its patterns match."""

    reason: Text
    stack: Text | None = None
    type: Text | None = None
    urn: Text | None = None
    property: Text | None = None
    unreadable: bool = False
    """True to also ignore a failure to read the resource, which is otherwise always reported."""
    expires: Annotated[date | None, BeforeValidator(_no_number)] = None
    """The last day on which it applies."""

    @model_validator(mode="after")
    def _is_narrow(self) -> "IgnoreRule":
        if not (self.stack or self.type or self.urn or self.property):
            raise ValueError("a rule needs a `stack`, `type`, `urn` or `property`")
        if self.unreadable and (self.property or not (self.type or self.urn)):
            raise ValueError("`unreadable` needs a `type` or `urn`, and no `property`")
        return self


class AcceptRule(StrictModel):
    """An `[[accept]]` rule: one reviewed change, which then no longer stops a deployment."""

    reason: Text
    resource: Text | None = None
    """A name or a URN. Like `type` and `stack`, it may be a pattern."""
    type: Text | None = None
    stack: Text | None = None
    release: Annotated[str, StringConstraints(pattern=r"^[\w.-]+@[\w.+-]*$")] | None = None
    """Left out only for a finding that has no release."""
    step: Literal["same", "create", "update", "replace", "delete", "import"] = "update"
    property: str = ""
    """Empty for a finding that names no property."""
    before: str | None = Field(None, alias="from")
    """The present value, as the report prints it. Left out, any present value is covered."""
    after: str | None = Field(None, alias="to")
    digest: str = ""
    """A hash of the values, where they are too long to print in full."""
    hazards: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _names_one_change(self) -> "AcceptRule":
        if not (self.resource or self.type):
            raise ValueError("a rule needs a `resource` or a `type`")
        if self.property and self.after is None:
            raise ValueError("a rule needs `to`, the reviewed value; `assistant check` prints it")
        return self


class Guard(StrictModel):
    """A `[[guard]]` rule: properties that control access, so drift in them has high severity."""

    type: Text = "*"
    properties: tuple[Text, ...] = Field(min_length=1)


class FleetSettings(StrictModel):
    parallel: int = Field(4, ge=1, le=64, strict=True)
    exclude: tuple[Text, ...] = ()


class DriftSettings(StrictModel):
    record: Text | None = None
    notify: tuple[Text, ...] = ()


class Settings(StrictModel):
    """The whole of assistant.toml."""

    format_version: Literal[1] = 1
    """Optional, so that a pasted rule is a whole file."""
    fleet: FleetSettings = Field(default_factory=FleetSettings)
    drift: DriftSettings = Field(default_factory=DriftSettings)
    accept: tuple[AcceptRule, ...] = ()
    ignore: tuple[IgnoreRule, ...] = ()
    guard: tuple[Guard, ...] = ()
