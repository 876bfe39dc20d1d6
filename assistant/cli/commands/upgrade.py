from pathlib import Path

import typer

from assistant.cli import flags


def upgrade(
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
    """Walk through an upgrade, asking before each change."""
    from assistant.cli.arguments import options_from
    from assistant.cli.terminal import Terminal
    from assistant.cli.wizard import Wizard

    options = options_from(written_by, recipes, rename, live=live)
    terminal = Terminal(non_interactive=non_interactive)
    with terminal.failures_reported():
        code = Wizard(terminal, options, yes, backup_dir).run(cwd, stack)
    raise typer.Exit(code)
