"""A reproduction for a provider's maintainers. It holds only anonymized resources."""

from typing import Literal

from assistant.model.base import Model


class PluginAnswer(Model):
    op: str
    changes: dict[str, bool] = {}  # noqa: RUF012 - pydantic copies defaults
    """Each changed path, with whether it forces a replacement."""
    error: str | None = None


class BundleCase(Model):
    """One resource, as an example of `stands_for` resources with the same fault."""

    name: str
    type: str
    stands_for: int
    old: str
    baseline: PluginAnswer
    """What the old release plans."""
    bump: PluginAnswer
    """What the new release plans."""
    repaired: PluginAnswer | None = None
    repair: tuple[str, ...] = ()
    """The edits to state that give the `repaired` answer."""
    inputs: str
    outputs: str
    """As JSON, for people."""


class LeftOut(Model):
    type: str
    stands_for: int
    reason: str


class Bundle(Model):
    format_version: Literal[1] = 1
    provider: str
    version: str
    plugin: str | None = None
    """The base plugin of a generated package, with its version."""
    pulumi: str = ""
    """The CLI that last wrote the state."""
    cases: tuple[BundleCase, ...]
    left_out: tuple[LeftOut, ...] = ()
    kept_values: tuple[str, ...] = ()
    kept_keys: tuple[str, ...] = ()
    omitted_config: tuple[str, ...] = ()
