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
    stack: flags.Stack = None,
    cwd: flags.Cwd = Path(),
    yes: flags.Yes = False,
    written_by: flags.From = None,
    recipes: flags.Recipes = None,
    rename: flags.Rename = None,
    live: flags.Live = False,
    backup_dir: flags.BackupDir = None,
    non_interactive: flags.NonInteractive = False,
) -> None:
    """Walk through an upgrade, asking before each change.

    The steps are baseline, forecast, bump, check and repair. Run it again to resume.
    """
    from assistant.cli.arguments import options_from
    from assistant.cli.releases import release_from
    from assistant.cli.terminal import Terminal
    from assistant.cli.wizard import Wizard

    options = options_from(written_by, recipes, rename, live=live)
    wanted = None if release is None else release_from(release)
    terminal = Terminal(non_interactive=non_interactive)
    with terminal.failures_reported():
        code = Wizard(terminal, options, yes, backup_dir, wanted).run(cwd, stack)
    raise typer.Exit(code)
