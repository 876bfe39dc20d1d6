from pathlib import Path
from typing import Annotated

import typer

from assistant.cli import flags


def outdated(
    cwd: Annotated[
        Path,
        typer.Option("--cwd", "-C", help="A project, or a folder of them.", show_default=False),
    ] = Path(),
    forecast: Annotated[
        bool,
        typer.Option(
            "--forecast", help="Forecast each stack, and recommend the newest safe release."
        ),
    ] = False,
    recipes: flags.Recipes = None,
    output: flags.Output = flags.Format.text,
    non_interactive: flags.NonInteractive = False,
) -> None:
    """List each package's present, newest and recommended release.

    It asks the project's package manager, needs no stack, and changes nothing.
    """
    from assistant.cli.terminal import Terminal
    from assistant.project.outdated import outdated as find_outdated
    from assistant.project.outdated_page import outdated_pages

    terminal = Terminal(output, non_interactive=non_interactive)
    with terminal.failures_reported():
        result = find_outdated(
            cwd, forecast=forecast, recipes=recipes or (), progress=terminal.progress
        )
        terminal.document(result, outdated_pages(result))
    raise typer.Exit(result.exit_code())
