from dataclasses import replace
from os.path import relpath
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
    nothing. Run it again after `pulumi up` to check the outputs and look for drift. In a
    folder above several projects, it takes them all.
    """
    from assistant.cli.arguments import options_from, refuse_together
    from assistant.cli.releases import requests_from
    from assistant.cli.terminal import Terminal
    from assistant.cli.wizard.dialogue import Dialogue
    from assistant.cli.wizard.project import Wizard, worst
    from assistant.cli.wizard.repository import groups_of, packages_used, projects_below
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
    dialogue = Dialogue(terminal, yes, details)

    def wizard_in(folder: Path, title: str = "") -> Wizard:
        if title and dialogue.asking:
            dialogue.chapter(title)
        stacks = choose_stacks(dialogue, folder, stack or (), every=every)
        place = ["--cwd", str(folder)] if folder != Path() else []
        return Wizard(dialogue, stacks, options, backup_dir, requests, [*place, *repeated], title)

    def run_together(projects: list[Project], names: list[str]) -> int:
        first, *others = (
            wizard_in(Path(relpath(one.folder)), f"Project {one.name}") for one in projects
        )
        used = packages_used(projects[0], names)
        return replace(first, requests=[one for one in requests if one.name in used]).run(others)

    with terminal.failures_reported():
        below = projects_below(cwd)
        if undo:
            return undo_upgrade(dialogue, below or [Project.find(cwd)], backup_dir)
        codes = [] if below else [wizard_in(cwd).run()]
        names = [request.name for request in requests]
        for group in groups_of(below, names) if below else ():
            if 1 not in codes:
                codes.append(run_together(group, names))
    raise typer.Exit(worst(codes))
