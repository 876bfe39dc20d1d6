"""Finds state as the last `pulumi up` left it, for a stack that was refreshed since.

A refresh can rewrite stored inputs. Only the earlier state tells that from an edit to the program.
"""

import shutil
from datetime import datetime
from pathlib import Path

from assistant.engine.cli import Cli
from assistant.engine.exports import export
from assistant.engine.identity import Location
from assistant.model.errors import AssistantError
from assistant.model.evidence import Refreshed
from assistant.model.state import Resource, State


def since_last_deployment(cli: Cli, location: Location, state: State, scratch: Path) -> Refreshed:
    """`scratch` is an empty private folder."""
    try:
        entries = cli.json("read the history", "stack", "history", "--json", "--page-size", "100")
    except AssistantError:
        entries = None
    newest_first = list(entries or ())
    deployments = (
        (age, entry)
        for age, entry in enumerate(newest_first)
        if (entry.get("kind"), entry.get("result")) == ("update", "succeeded")
    )
    age, last = next(deployments, (0, None))
    # A deployment with targets leaves what an even earlier refresh stored.
    if last is None or not any(entry.get("kind") != "preview" for entry in newest_first[:age]):
        return Refreshed(frozenset(state.by_urn))
    urns = frozenset(e.urn for e in state.resources if _may_be_later(e, last.get("endTime")))
    try:
        if location.on_service:
            return Refreshed(
                urns, export(cli, "--show-secrets", f"--version={last['version']}").state
            )
        return Refreshed(urns, _from_local_history(cli, location, age, scratch))
    except (AssistantError, OSError):
        return Refreshed(urns)


def _may_be_later(entry: Resource, deployed_at: object) -> bool:
    """Pulumi stamps a resource whenever a refresh changes it."""
    try:
        modified = datetime.fromisoformat(str(entry.fields.get("modified")))
        return modified >= datetime.fromisoformat(str(deployed_at))
    except (ValueError, TypeError):
        return True


def _from_local_history(cli: Cli, location: Location, age: int, scratch: Path) -> State | None:
    """A local backend keeps a copy of each update's state. A bucket's copies cannot be reached.

    The CLI decrypts only a stack's current state, so the copy becomes that of a private backend.
    """
    if not location.identity.backend.startswith("file://"):
        return None
    backend = Path(location.identity.backend.removeprefix("file://")).expanduser()
    history = cli.work_dir / backend / ".pulumi" / "history" / location.project / location.name
    copies = [f for f in history.glob("*.checkpoint.json*") if f.suffix in (".json", ".gz")]
    if len(copies) <= age:
        return None
    copy = sorted(copies, reverse=True)[age]
    stacks = scratch / ".pulumi" / "stacks" / location.project
    stacks.mkdir(parents=True)
    (scratch / ".pulumi" / "meta.yaml").write_text("version: 1\n")
    shutil.copy(copy, stacks / (location.name + copy.name.rpartition(".checkpoint")[2]))
    private = cli.with_env({"PULUMI_BACKEND_URL": f"file://{scratch.as_posix()}"})
    return export(private, "--show-secrets").state
