"""The stack's backend: its identity, its history, and whether state may be written back to it."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from assistant.engine.cli import Cli
from assistant.engine.state import Export
from assistant.model.errors import CliError, PendingOperationsError
from assistant.model.plan import StackIdentity
from assistant.model.release import version_key
from assistant.model.state import State


def identify(cli: Cli) -> StackIdentity:
    declared = cli.project.settings.get("backend")
    url = cli.env.get("PULUMI_BACKEND_URL") or (isinstance(declared, dict) and declared.get("url"))
    if not url:
        url = cli.json("name its backend", "whoami", "--json", on_stack=False).get("url", "")
    backend = re.sub(r"(?<=://)[^/]*@|\?.*", "", str(url)).rstrip("/")
    organization, *_ = cli.stack.split("/") if "/" in cli.stack else ("",)
    name = cli.stack.rpartition("/")[2]
    if is_service(backend) and organization and not backend.endswith(f"/{organization}"):
        name = f"{organization}/{name}"
    return StackIdentity(backend=backend, project=cli.project.name, stack=name)


def is_service(backend: str) -> bool:
    return backend.startswith(("https://", "http://"))


def last_update(cli: Cli) -> object:
    """Identifies the newest update. Imports add none on self-managed backends."""
    history = cli.json("read the history", "stack", "history", "--json", "--page-size", "5")
    updates = (entry for entry in history or () if entry.get("kind") != "import")
    return next(([entry.get("startTime"), entry.get("version")] for entry in updates), None)


def require_writable(cli: Cli, identity: StackIdentity, current: Export) -> None:
    if count := current.state.pending_operations:
        raise PendingOperationsError(
            f"The stack has {count} pending operation(s), which an import would erase",
            "Wait for the running update, or resolve them with `pulumi refresh` on the old code.",
        )
    writer = current.state.written_by
    if version_key(writer) > cli.version and not _export_is_whole(cli, identity, current):
        raise CliError(
            f"Pulumi {writer} wrote this state, and the CLI here, {cli.version}, "
            "would drop the fields that it does not know",
            f"Use Pulumi {writer} or later.",
        )


def _export_is_whole(cli: Cli, identity: StackIdentity, current: Export) -> bool:
    """An older CLI drops fields as it exports. Only a local checkpoint can show that it did not."""
    url = urlsplit(identity.backend)
    if url.scheme != "file":
        return False
    stacks = (
        cli.work_dir / Path(url2pathname(url.netloc + url.path)).expanduser() / ".pulumi/stacks"
    )
    for folder in (stacks / identity.project, stacks):
        for suffix, read in ((".json", Path.read_bytes), (".json.gz", _read_compressed)):
            try:
                stored = State.from_export(json.loads(read(folder / f"{identity.stack}{suffix}")))
                return set(_field_names(stored)) <= set(_field_names(current.state))
            except (OSError, ValueError, AttributeError, TypeError):
                continue
    return False


def _read_compressed(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes())


def _field_names(state: State) -> Iterator[str]:
    yield from (name for name, value in state.deployment.items() if value)
    for resource in state.resources:
        yield from (f"resources.{name}" for name, value in resource.fields.items() if value)
