"""Changes to state, as data."""

from typing import Literal

from pydantic import JsonValue

from assistant.model.base import Model

Side = Literal["inputs", "outputs"]


class Edit(Model):
    """One change at one path. It is an operation, not a value from state, so it holds no secret."""

    op: str
    side: Side
    path: str
    to: str | None = None
    """The destination of a `move`, or the output that a `copy` reads."""
    value: JsonValue = None
    """The operation's constant: a fill, a marker, a separator, a key, a table."""
    source: str = ""
    """The recipe or the pipeline step that made the edit."""
    reason: str = ""
    assumed: bool = False
    """True for a guessed value that no live read has confirmed. Such an edit is never written."""
    before: str | None = None
    after: str | None = None
    """For people, with secrets masked. None is absent. Applying the edit ignores both."""


class Repair(Model):
    """Everything that changes in one resource."""

    urn: str
    type: str
    new_type: str | None = None
    edits: tuple[Edit, ...] = ()
    cohort: str = ""
    op_before: str = "same"
    op_after: str = "same"
    """What the new plugin does with the deployed inputs, before and after."""
    complete: bool = True
    """Whether the new plugin then answers just as the old one did."""
    warnings: tuple[str, ...] = ()


class Rebind(Model):
    """Points resources at the new release, without which a refresh would undo their repair."""

    provider: str
    """The reference to the provider entry in state."""
    package: str
    old_version: str
    version: str
    stored_version: str
    """The entry's new `version`. Some parameterized providers store their base plugin's there."""
    plugin_version: str | None = None
    parameterization: str | None = None
    new_provider: str | None = None
    """The reference that `urns` move to. None changes an explicit provider in place."""
    urns: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()
    """What recipes do to the entry's config, so that the new plugin takes it in a refresh."""
    note: str | None = None
    """A `RepairNote` as JSON, which stays in state until the next deployment."""
