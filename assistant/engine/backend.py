"""Whether state may be written back to the stack's backend."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from assistant.engine.cli import Cli
from assistant.engine.identity import is_service
from assistant.engine.state import Export, export
from assistant.model.errors import CliError, PendingOperationsError
from assistant.model.plan import StackIdentity
from assistant.model.release import version_key
from assistant.model.state import State


def require_no_pending_operations(state: State) -> None:
    """State may then differ from the cloud, and an import would erase the only record of that."""
    if count := state.pending_operations:
        raise PendingOperationsError(
            f"The stack has {count} pending operation(s): an update is running, or was interrupted",
            "Wait for the running update, or resolve them with `pulumi refresh` on the old code.",
        )


def require_writable(cli: Cli, identity: StackIdentity, current: Export) -> None:
    require_no_pending_operations(current.state)
    writer = current.state.written_by
    if version_key(writer) > cli.version and not _keeps_all_fields(cli, identity, current):
        raise CliError(
            f"Pulumi {writer} wrote this state, and the CLI here, {cli.version}, "
            "would drop the fields that it does not know",
            f"Use Pulumi {writer} or later.",
        )


def _keeps_all_fields(cli: Cli, identity: StackIdentity, current: Export) -> bool:
    """An older CLI drops fields as it rebuilds state. Only the stored form shows that none go."""
    if is_service(identity.backend):
        # There a plain export is the stored form, and one with secrets is rebuilt.
        return _has_all_fields(export(cli, "--show-secrets").state, current.state)
    if not identity.backend.startswith("file://"):
        return False
    root = Path(identity.backend.removeprefix("file://")).expanduser()
    stacks = cli.work_dir / root / ".pulumi/stacks"
    for folder in (stacks / identity.project, stacks):
        for suffix, read in ((".json", Path.read_bytes), (".json.gz", _read_compressed)):
            try:
                stored = State.from_export(json.loads(read(folder / f"{identity.stack}{suffix}")))
                return _has_all_fields(current.state, stored)
            except (OSError, ValueError, AttributeError, TypeError):
                continue
    return False


def _has_all_fields(rebuilt: State, stored: State) -> bool:
    return set(_field_names(stored)) <= set(_field_names(rebuilt))


def _read_compressed(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes())


def _field_names(state: State) -> Iterator[str]:
    yield from (name for name, value in state.deployment.items() if value)
    for resource in state.resources:
        yield from (f"resources.{name}" for name, value in resource.fields.items() if value)
