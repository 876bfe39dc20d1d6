from pathlib import Path
from typing import Annotated

import typer

from assistant.cli import flags


def upgrade(
    release: Annotated[
        str | None,
        typer.Argument(
            metavar="[PROVIDER@VERSION]",
            help="The release to move to. By default, the bump that was already made.",
        ),
    ] = None,
    stack: Annotated[
        list[str] | None,
        typer.Option(
            "--stack",
            "-s",
            help="A stack, or a pattern such as 'prod-*'. Repeat it for more, the least important "
            "first. By default it asks, or takes the selected one, or all if none is selected.",
        ),
    ] = None,
    cwd: flags.Cwd = Path(),
    yes: flags.Yes = False,
    written_by: flags.From = None,
    recipes: flags.Recipes = None,
    rename: flags.Rename = None,
    live: flags.Live = None,
    backup_dir: flags.BackupDir = None,
    non_interactive: flags.NonInteractive = False,
    every: Annotated[
        bool, typer.Option("--all", help="Every stack of the project, after those of --stack.")
    ] = False,
    details: Annotated[bool, typer.Option("--details", help="Show each step in full.")] = False,
) -> None:
    """Take a project through an upgrade, asking before each change.

    The steps are baseline, forecast, code edits and bump, then a check and a repair of each stack.
    Run it again to resume.
    """
    from assistant.cli.arguments import options_from
    from assistant.cli.releases import release_from
    from assistant.cli.terminal import Terminal
    from assistant.cli.wizard.dialogue import Dialogue
    from assistant.cli.wizard.project import Wizard
    from assistant.cli.wizard.stacks import choose_stacks

    options = options_from(written_by, recipes, rename, live=live)
    wanted = None if release is None else release_from(release)
    terminal = Terminal(non_interactive=non_interactive)
    with terminal.failures_reported():
        dialogue = Dialogue(terminal, yes, details)
        stacks = choose_stacks(dialogue, cwd, stack or (), every=every)
        code = Wizard(dialogue, stacks, options, backup_dir, wanted).run()
    raise typer.Exit(code)
