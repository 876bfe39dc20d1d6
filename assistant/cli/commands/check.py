from pathlib import Path
from typing import Annotated

import typer

from assistant.cli import flags


def check(
    stack: flags.Stack = None,
    cwd: flags.Cwd = Path(),
    events: Annotated[
        Path | None,
        typer.Option(help="Read a saved event log, or `pulumi preview --json`, and run nothing."),
    ] = None,
    state: Annotated[Path | None, typer.Option(help="The stack's export, with --events.")] = None,
    written_by: flags.From = None,
    recipes: flags.Recipes = None,
    rename: flags.Rename = None,
    live: flags.Live = False,
    fail_on: flags.FailOn = None,
    output: flags.Output = flags.Format.text,
    non_interactive: flags.NonInteractive = False,
) -> None:
    """Say why each resource changes in the next preview.

    Nothing is written.
    """
    from assistant.cli.arguments import fail_on_words, options_from, refuse_together
    from assistant.cli.terminal import Terminal
    from assistant.model.report import Report

    words, options = fail_on_words(fail_on), options_from(written_by, recipes, rename, live=live)
    if state and not events:
        raise typer.BadParameter("--state needs --events")
    if events:
        refuse_together("--events", {"--stack": stack, "--live": live, "--from": written_by})
    terminal = Terminal(output, non_interactive=non_interactive)
    terminal.stack_name = stack or ""
    with terminal.failures_reported():
        if events:
            from assistant.workflows.offline import check_saved

            result = check_saved(events, state, options)
        else:
            from assistant.engine.cli import open_stack
            from assistant.workflows.api import checked
            from assistant.workflows.session import open_session

            with open_session(open_stack(cwd, stack), terminal.progress) as session:
                result = checked(session, options)
        report = Report(stacks=(result,))
        terminal.result(report)
    raise typer.Exit(report.exit_code(words))
