from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli import flags

if TYPE_CHECKING:
    from assistant.upgrade.session import Session


def forecast(
    release: Annotated[
        list[str],
        typer.Argument(
            metavar="PROVIDER[@VERSION]...",
            help="The new releases: aws, aws@7, aws@7.20.0 or aws@latest.",
        ),
    ],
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

    The program is not run, no cloud resource is read, and nothing is written.
    """
    from assistant.cli.arguments import fail_on_words, options_from, refuse_together
    from assistant.cli.fleet import Fleet
    from assistant.cli.releases import releases_for, requests_from, sources_from
    from assistant.cli.terminal import Terminal
    from assistant.forecast.forecasting import forecasted, unaffected
    from assistant.model.report import Report, StackReport
    from assistant.upgrade.deployed import StateAndPlugins, sources_of

    requests = requests_from(release)
    words, options = fail_on_words(fail_on), options_from(written_by, recipes)
    if state:
        refuse_together("--state", {"--stack": stack, "--all": all_stacks, "--shard": shard})
        if not all(request.is_exact for request in requests):
            raise typer.BadParameter("--state needs exact versions, as in aws@7.20.0")
    fleet = Fleet(cwd, stack, all_stacks, parallel, shard)

    terminal = Terminal(output, non_interactive=non_interactive, stack=fleet.name)

    def report_for(package: str, version: str) -> Report:
        # A package that only has to move with a named one may have no resource in a stack.
        may_be_unused = fleet.many or package not in {request.name for request in requests}

        def of_sources(sources: StateAndPlugins) -> StackReport:
            skipped = unaffected(sources, package, version) if may_be_unused else None
            return skipped or forecasted(sources, package, version, options)

        def of_session(session: "Session") -> StackReport:
            with sources_of(session) as sources:
                return of_sources(sources)

        if not state:
            return fleet.run(terminal, of_session)
        with sources_from(terminal, cwd, None, state) as sources:
            return Report(stacks=(of_sources(sources),))

    with terminal.failures_reported():
        reports = []
        for wanted in releases_for(terminal, None if state else cwd, requests, options):
            reports.append(report_for(*wanted))
            if output == flags.Format.text:
                terminal.result(reports[-1])
        stacks = tuple(stack for one in reports for stack in one.stacks)
        errors = tuple(error for one in reports for error in one.errors)
        report = reports[0].model_copy(update={"stacks": stacks, "errors": errors})
        if output != flags.Format.text:
            terminal.result(report)
    raise typer.Exit(report.exit_code(words))
