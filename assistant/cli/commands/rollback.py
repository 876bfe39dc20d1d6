from pathlib import Path
from typing import Annotated

import typer

from assistant.cli import flags


def rollback(
    backup: Annotated[
        str | None, typer.Argument(help="The backup's ID. By default, the latest repair's.")
    ] = None,
    stack: flags.Stack = None,
    cwd: flags.Cwd = Path(),
    only_list: Annotated[bool, typer.Option("--list", help="List the backups only.")] = False,
    yes: flags.Yes = False,
    backup_dir: flags.BackupDir = None,
    output: flags.Output = flags.Format.text,
    non_interactive: flags.NonInteractive = False,
) -> None:
    """List backups, and restore the one from before a repair.

    It refuses if the stack was updated after that repair.
    """
    from assistant.cli.arguments import refuse_together
    from assistant.cli.repairing import consent
    from assistant.cli.terminal import Terminal
    from assistant.engine.cli import open_stack
    from assistant.model.plan import Backup, BackupList
    from assistant.upgrade import transaction
    from assistant.upgrade.backups_page import backups_page
    from assistant.upgrade.session import open_session

    if only_list:
        refuse_together("--list", {"a backup's ID": backup})
    terminal = Terminal(output, non_interactive=non_interactive, stack=stack)
    with (
        terminal.failures_reported(),
        open_session(open_stack(cwd, stack), terminal.progress, backup_dir) as session,
    ):

        def ask(chosen: Backup) -> bool:
            if not yes:
                listed = BackupList(stack=session.cli.stack, backups=transaction.backups(session))
                terminal.show([backups_page(listed)], aside=True)
            return consent(terminal, yes, f"Restore the state from before the repair {chosen.id}?")

        restored = None if only_list else transaction.roll_back(session, backup, ask).id
        result = BackupList(
            stack=session.cli.stack, backups=transaction.backups(session), restored=restored
        )
        terminal.document(result, [backups_page(result)])
