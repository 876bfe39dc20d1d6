"""What the commands that look ahead to a release share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from assistant.cli.terminal import Terminal
from assistant.engine.cli import open_stack
from assistant.model.errors import InputError
from assistant.workflows.forecasting import named_release
from assistant.workflows.workbench import Bench, open_bench


@contextmanager
def as_usage(hint: str | None = None) -> Iterator[None]:
    """Bad input found in this block is wrong usage: exit 2."""
    try:
        yield
    except InputError as error:
        text = f"{error.message}. {error.advice}".strip()
        raise typer.BadParameter(text, param_hint=hint) from None


def release_from(text: str) -> tuple[str, str]:
    with as_usage("PROVIDER@VERSION"):
        return named_release(text)


@contextmanager
def bench_from(
    terminal: Terminal, cwd: Path, stack: str | None, state: Path | None
) -> Iterator[Bench]:
    with open_bench(state or open_stack(cwd, stack), terminal.progress, cwd) as bench:
        yield bench
