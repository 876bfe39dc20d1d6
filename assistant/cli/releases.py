"""What the commands that look ahead to a release share."""

from contextlib import AbstractContextManager
from pathlib import Path

from assistant.cli.arguments import as_usage
from assistant.cli.terminal import Terminal
from assistant.engine.cli import open_stack
from assistant.workflows.forecasting import named_release
from assistant.workflows.workbench import Bench, open_bench


def release_from(text: str) -> tuple[str, str]:
    with as_usage("PROVIDER@VERSION"):
        return named_release(text)


def bench_from(
    terminal: Terminal, cwd: Path, stack: str | None, state: Path | None
) -> AbstractContextManager[Bench]:
    return open_bench(state or open_stack(cwd, stack), terminal.progress, cwd)
