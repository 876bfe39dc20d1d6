"""Exports a stack's state."""

import json
from dataclasses import dataclass, field

from assistant.engine.cli import Cli
from assistant.model.errors import CliError, EngineError, StaleStateError
from assistant.model.state import State, digest
from assistant.model.values import SECRET_SIGNATURE


@dataclass(frozen=True)
class Export:
    """The encrypted export. It changes only with a write, so its digest shows whether one came."""

    text: str = field(repr=False)
    digest: str
    state: State = field(repr=False)


def export(cli: Cli, *flags: str) -> Export:
    text = cli.output("export the stack", "stack", "export", *flags)
    try:
        document = json.loads(text)
        return Export(text, digest(document), State.from_export(document))
    except (ValueError, AttributeError):
        raise EngineError("Pulumi's export of the stack cannot be read") from None


def decrypted(cli: Cli, sealed: Export) -> State:
    """The same state with its secrets open, in memory only."""
    if SECRET_SIGNATURE not in sealed.text:
        return sealed.state
    state = export(cli, "--show-secrets").state
    if state.equals_but_for_secrets(sealed.state):
        return state
    if export(cli).digest != sealed.digest:
        raise StaleStateError("The stack was updated while it was being read", "Run this again.")
    # A service's plain export is the stored form. To open its secrets, the CLI rebuilds it.
    writer = sealed.state.written_by
    raise CliError(
        f"Pulumi {writer} wrote this state, and the CLI here, {cli.version}, "
        "drops the fields that it does not know",
        f"Use Pulumi {writer} or later.",
    )
