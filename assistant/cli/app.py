"""The `assistant` command."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated

import typer

from assistant.cli import commands

app = typer.Typer(
    name="assistant",
    no_args_is_help=True,
    rich_markup_mode=None,
    # Its tracebacks would print local variables, and those hold decrypted state.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for module in iter_modules(commands.__path__):
    app.command(module.name)(
        getattr(import_module(f"{commands.__name__}.{module.name}"), module.name)
    )


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(version("pulumi-upgrade-assistant"))
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Tell a Pulumi provider upgrade's false changes from real ones, and repair the false ones.

    Start with `assistant outdated` or `assistant upgrade` in a project, or `assistant demo`.

    Exit codes: 0 nothing to act on, or safe to deploy; 1 failed, incomplete or declined;
    2 wrong usage; 3 findings in the --fail-on set.
    """


def main() -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    # Collect garbage rarely: state and events are millions of small objects with no cycles.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # Python's last collections would take a sixth of a second.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    app(prog_name="assistant")
