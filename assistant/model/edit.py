"""The changes that a repair makes to state, as data that can be shown, saved and applied."""

from typing import Literal

from pydantic import JsonValue

from assistant.model.base import Model

Side = Literal["inputs", "outputs"]


class Edit(Model):
    """One operation on one property of a resource in state, such as a move or a conversion.

    It names the operation instead of carrying the stored value, so it holds no secret.
    """

    op: str
    """A recipe's operation, or `set`, `sync` or `marker` (which sets the stored schema version)."""
    side: Side
    path: str
    to: str | None = None
    """The destination of a `move`, or the output that a `copy` reads."""
    value: JsonValue = None
    """The operation's argument: the value to store, a schema version, a key, a table."""
    source: str = ""
    """The ID of the recipe, or the name of the search step, that asked for the edit."""
    reason: str = ""
    assumed: bool = False
    """True for a guessed value that no live read has confirmed. Such an edit is never written."""
    before: str | None = None
    after: str | None = None
    """`before` and `after` are for display only, with secrets masked. None means no value."""


class Repair(Model):
    """All the edits to one resource in state, and its new type if that changes."""

    urn: str
    type: str
    new_type: str | None = None
    edits: tuple[Edit, ...] = ()
    cohort: str = ""
    """The `Finding.cohort` of this resource."""
    op_before: str = "same"
    op_after: str = "same"
    """The step that the new plugin plans for an unchanged program, before and after the edits."""
    complete: bool = True
    """True if, after the edits, the new plugin plans nothing that the old one did not."""
    warnings: tuple[str, ...] = ()


class Rebind(Model):
    """A change to state that points resources at the new version of their provider.

    A refresh runs the provider version that state names. Without a rebind that would be the old
    one, which would undo the repair.
    """

    provider: str
    """The provider's entry in state, as `URN::ID`."""
    package: str
    old_version: str
    version: str
    stored_version: str
    """The entry's new `version`. Some parameterized providers store their base plugin's there."""
    plugin_version: str | None = None
    parameterization: str | None = None
    new_provider: str | None = None
    """The provider that `urns` move to.

    If None, `provider` itself is edited, for all its resources.
    """
    urns: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()
    """Recipes' edits to the provider's stored config, so that the new plugin accepts it."""
    note: str | None = None
    """A `RepairNote` as JSON, which stays in state until the next deployment."""
