from pathlib import Path
from typing import Annotated

import typer

from assistant.cli import flags


def check(
    stack: flags.Stacks = None,
    cwd: flags.Cwd = Path(),
    all_stacks: flags.All = False,
    parallel: flags.Parallel = None,
    shard: flags.Shard = None,
    events: Annotated[
        Path | None,
        typer.Option(help="Read a saved preview, as JSON or text, and run nothing. - is stdin."),
    ] = None,
    state: Annotated[
        Path | None, typer.Option(help="With --events: the output of `pulumi stack export`.")
    ] = None,
    written_by: flags.From = None,
    recipes: flags.Recipes = None,
    rename: flags.Rename = None,
    live: flags.Live = None,
    rehearse: Annotated[
        bool,
        typer.Option(
            "--rehearse", help="Fail if the repair cannot be tested on a copy of the stack."
        ),
    ] = False,
    import_file: Annotated[
        Path | None,
        typer.Option(help="List the resources to import again, for `pulumi import --file`."),
    ] = None,
    fail_on: flags.FailOn = None,
    output: flags.Output = flags.Format.text,
    non_interactive: flags.NonInteractive = False,
) -> None:
    """Say why each resource changes in the next preview.

    Nothing is written.
    """
    from assistant.cli.arguments import fail_on_words, options_from, refuse_together
    from assistant.cli.fleet import Fleet
    from assistant.cli.terminal import Terminal
    from assistant.model.report import Report

    words = fail_on_words(fail_on)
    options = options_from(written_by, recipes, rename, live=live, rehearse=rehearse)
    if state and not events:
        raise typer.BadParameter("--state needs --events")
    if events:
        stacks = {"--stack": stack, "--all": all_stacks, "--shard": shard}
        asking = {"--live": live, "--from": written_by, "--rehearse": rehearse}
        refuse_together("--events", {**stacks, **asking})
    fleet = Fleet(cwd, stack, all_stacks, parallel, shard)
    fleet.refuse_many({"--import-file": import_file})
    terminal = Terminal(output, non_interactive=non_interactive, stack=fleet.name)
    with terminal.failures_reported():
        if events:
            from assistant.upgrade.saved_check import check_saved

            report = Report(stacks=(check_saved(events, state, options),))
        else:
            from assistant.upgrade.check import checked

            report = fleet.run(terminal, lambda session: checked(session, options))
        if import_file:
            from assistant.reports.outline import count
            from assistant.upgrade.reimport import write_import_file

            written = write_import_file(report.stacks[0], import_file)
            where = f"in {import_file}" if written else "so no file was written"
            terminal.say(f"{count(written, 'resource')} to import, {where}.")
        terminal.result(report)
    raise typer.Exit(report.exit_code(words))
