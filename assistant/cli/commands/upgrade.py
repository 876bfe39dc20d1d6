from pathlib import Path
from typing import Annotated

import typer

from assistant.cli import flags


def upgrade(
    release: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PROVIDER[@VERSION]]...",
            help="The releases to move to: aws, aws@7, aws@7.20.0 or aws@latest. By default it "
            "goes on with the upgrade that is under way, or shows what is out of date.",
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
    undo: Annotated[
        bool,
        typer.Option("--undo", help="Undo the unfinished upgrade: state, code and pins."),
    ] = False,
) -> None:
    """Take a project through an upgrade, asking before each change.

    It forecasts, edits the code and makes the bump, then checks and repairs each stack. It deploys
    nothing. Run it again after `pulumi up` to check the outputs and look for drift.
    """
    from assistant.cli.arguments import options_from, refuse_together
    from assistant.cli.releases import requests_from
    from assistant.cli.terminal import Terminal
    from assistant.cli.wizard.dialogue import Dialogue
    from assistant.cli.wizard.project import Wizard
    from assistant.cli.wizard.stacks import choose_stacks
    from assistant.cli.wizard.undoing import undo_upgrade
    from assistant.program.project import Project

    options, requests = (
        options_from(written_by, recipes, rename, live=live),
        requests_from(release or ()),
    )
    if undo:
        # The stacks share the code, so an undo cannot take only some of them.
        refuse_together("--undo", {"a release": release, "--stack": stack})
    given = {
        "--cwd": [cwd] if cwd != Path() else [],
        "--from": written_by,
        "--recipes": recipes,
        "--rename": rename,
        "--backup-dir": [backup_dir] if backup_dir else [],
    }
    repeated = [
        word for flag, values in given.items() for one in values or () for word in (flag, str(one))
    ]
    repeated += {None: [], True: ["--live"], False: ["--no-live"]}[live]
    terminal = Terminal(non_interactive=non_interactive)
    with terminal.failures_reported():
        dialogue = Dialogue(terminal, yes, details)
        if undo:
            return undo_upgrade(dialogue, Project.find(cwd), backup_dir)
        stacks = choose_stacks(dialogue, cwd, stack or (), every=every)
        code = Wizard(dialogue, stacks, options, backup_dir, requests, repeated).run()
    raise typer.Exit(code)
