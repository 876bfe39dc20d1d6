"""What the commands that look ahead to a release share."""

from contextlib import AbstractContextManager
from pathlib import Path

from assistant.cli.arguments import as_usage
from assistant.cli.terminal import Terminal
from assistant.engine.cli import open_stack
from assistant.upgrade.deployed import StateAndPlugins, open_sources
from assistant.upgrade.options import named_release


def release_from(text: str) -> tuple[str, str]:
    with as_usage("PROVIDER@VERSION"):
        return named_release(text)


def sources_from(
    terminal: Terminal, cwd: Path, stack: str | None, state: Path | None
) -> AbstractContextManager[StateAndPlugins]:
    return open_sources(state or open_stack(cwd, stack), terminal.progress, cwd)
