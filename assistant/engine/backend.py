"""Checks that state can be written back to the stack's backend without losing anything."""

from collections.abc import Iterator

from assistant.engine.checkpoint import current_checkpoint
from assistant.engine.cli import Cli
from assistant.engine.exports import Export, export
from assistant.engine.identity import Location
from assistant.model.errors import CliError, PendingOperationsError
from assistant.model.release import version_key
from assistant.model.state import State


def require_no_pending_operations(state: State) -> None:
    """State may then differ from the cloud, and an import would erase the only record of that."""
    if count := state.pending_operations:
        raise PendingOperationsError(
            f"The stack has {count} pending operation(s): an update is running, or was interrupted",
            "Wait for the running update, or resolve them with `pulumi refresh` on the old code.",
        )


def require_writable(cli: Cli, location: Location, current: Export) -> None:
    require_no_pending_operations(current.state)
    writer = current.state.written_by
    if version_key(writer) > cli.version and not _keeps_all_fields(cli, location, current):
        raise CliError(
            f"Pulumi {writer} wrote this state, and the CLI here, {cli.version}, "
            "would drop the fields that it does not know",
            f"Use Pulumi {writer} or later.",
        )


def _keeps_all_fields(cli: Cli, location: Location, current: Export) -> bool:
    """True if this CLI's export has every field of the stored state. False if that is unknown."""
    if location.on_service:
        # There a plain export is the stored form, and one with secrets is rebuilt.
        return _has_all_fields(export(cli, "--show-secrets").state, current.state)
    checkpoint = current_checkpoint(cli, location)
    stored = checkpoint.state() if checkpoint else None
    return stored is not None and _has_all_fields(current.state, stored)


def _has_all_fields(rebuilt: State, stored: State) -> bool:
    return set(_field_names(stored)) <= set(_field_names(rebuilt))


def _field_names(state: State) -> Iterator[str]:
    yield from (name for name, value in state.deployment.items() if value)
    for resource in state.resources:
        yield from (f"resources.{name}" for name, value in resource.fields.items() if value)
