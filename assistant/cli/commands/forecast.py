from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli import flags

if TYPE_CHECKING:
    from assistant.upgrade.session import Session


def forecast(
    release: Annotated[str, typer.Argument(metavar="PROVIDER@VERSION", help="The new release.")],
    stack: flags.Stacks = None,
    cwd: flags.Cwd = Path(),
    all_stacks: flags.All = False,
    parallel: flags.Parallel = None,
    shard: flags.Shard = None,
    state: Annotated[
        Path | None, typer.Option(help="Read an export or a checkpoint, in place of a stack.")
    ] = None,
    written_by: flags.From = None,
    recipes: flags.Recipes = None,
    fail_on: flags.FailOn = None,
    output: flags.Output = flags.Format.text,
    non_interactive: flags.NonInteractive = False,
) -> None:
    """Say what a bump would do, before any code changes.

    The program is not run, and nothing is written.
    """
    from assistant.cli.arguments import fail_on_words, options_from, refuse_together
    from assistant.cli.fleet import Fleet
    from assistant.cli.releases import release_from, sources_from
    from assistant.cli.terminal import Terminal
    from assistant.forecast.forecasting import forecasted, unaffected
    from assistant.model.report import Report, StackReport
    from assistant.upgrade.deployed import sources_of

    wanted = release_from(release)
    words, options = fail_on_words(fail_on), options_from(written_by, recipes)
    if state:
        refuse_together("--state", {"--stack": stack, "--all": all_stacks, "--shard": shard})
    fleet = Fleet(cwd, stack, all_stacks, parallel, shard)

    def work(session: "Session") -> StackReport:
        with sources_of(session) as sources:
            skipped = unaffected(sources, *wanted) if fleet.many else None
            return skipped or forecasted(sources, *wanted, options)

    terminal = Terminal(output, non_interactive=non_interactive)
    terminal.stack_name = fleet.name
    with terminal.failures_reported():
        if state:
            with sources_from(terminal, cwd, None, state) as sources:
                report = Report(stacks=(forecasted(sources, *wanted, options),))
        else:
            report = fleet.run(terminal, work)
        terminal.result(report)
    raise typer.Exit(report.exit_code(words))
