"""The part of a report that says what a bump would do, before any code changes."""

from typing import Final

from assistant.model.base import Model

NEEDS_A_READ: Final = "only the cloud can tell, and `check` and `repair` read it after the bump"
"""The reason for the verdict `person` where no person need look before the bump."""


class Site(Model):
    """One resource that a code edit concerns."""

    urn: str
    source: str | None = None
    """`file:line` as state records it, relative to the project."""
    value: str | None = None
    """The value from state that keeps things as they are: short JSON, with secrets masked."""


class CodeEdit(Model):
    """One change that the program needs, with every resource that needs it."""

    kind: str
    type: str
    path: str = ""
    to: str | None = None
    """The new name of the type or the property."""
    summary: str
    certain: bool = True
    """False where state cannot tell whether the program needs it."""
    sites: tuple[Site, ...] = ()


class ResourceForecast(Model):
    """What the bump would do to one resource.

    `verdict` is the last of these that applies: `quiet`, `repairable`, `code-edit`, `person`.
    """

    urn: str
    type: str
    verdict: str
    op: str | None = None
    """The step after the bump, on unrepaired state. None where the plugins could not tell."""
    op_after_repair: str | None = None
    """The step after the state repair, if one was found. The resource may need more than that."""
    reason: str = ""
    source: str | None = None


class Notice(Model):
    """A known issue of the new release, for a type that the stack uses."""

    id: str
    summary: str
    fixed: str | None = None
    link: str


class Removal(Model):
    """A resource whose type is gone. Its entry must leave state before its code goes."""

    urn: str
    type: str
    command: str
    """Removes it from state, and leaves the cloud object as it is."""
    steps: tuple[str, ...] = ()
    needed_by: tuple[str, ...] = ()
    """Resources that stay and depend on it. The command is refused until they no longer do."""


class ComponentChildren(Model):
    """Resources that the bump does not reach, because a component package picks their release."""

    package: str
    version: str
    """The component package's deployed version. Empty if state does not record it."""
    provider_versions: tuple[str, ...] = ()
    """The releases of the provider that they stay on."""
    urns: tuple[str, ...] = ()


class Forecast(Model):
    """What a bump of one package would do to one stack."""

    provider: str
    version: str
    basis: str = "plugins"
    """What it is based on: the answers of the `plugins`, only `schemas`, or only `known-issues`."""
    resources: tuple[ResourceForecast, ...] = ()
    code_edits: tuple[CodeEdit, ...] = ()
    known_issues: tuple[Notice, ...] = ()
    removals: tuple[Removal, ...] = ()
    """In the order in which their commands must run."""
    components: tuple[ComponentChildren, ...] = ()

    def having(self, verdict: str) -> list[ResourceForecast]:
        return [resource for resource in self.resources if resource.verdict == verdict]
