from pathlib import Path
from typing import Annotated

import typer

from assistant.cli import flags


def bisect(
    provider: Annotated[str, typer.Argument(metavar="PROVIDER", help="Such as `random`.")],
    versions: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LIST",
            help="Versions separated by commas, or a range such as '>=3.4,<4'. "
            "By default, the installed and published ones from state's on.",
        ),
    ] = None,
    edits: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="PATH=VALUE", help="Make this edit of an input the symptom."),
    ] = None,
    expect: Annotated[
        str, typer.Option(metavar="STEP", help="The edit's right step: `update` or `replace`.")
    ] = "update",
    resource: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this resource, by name or URN.")
    ] = None,
    stack: flags.Stack = None,
    cwd: flags.Cwd = Path(),
    state: flags.State = None,
    written_by: flags.From = None,
    recipes: flags.Recipes = None,
    output: flags.Output = flags.Format.text,
    non_interactive: flags.NonInteractive = False,
) -> None:
    """Find the releases where a symptom starts and ends.

    The program is not run, and nothing is written.
    """
    from assistant.cli.arguments import as_usage, options_from, refuse_together
    from assistant.cli.releases import sources_from
    from assistant.cli.terminal import Terminal
    from assistant.forecast.bisection import Question, bisected
    from assistant.forecast.bisection_page import bisection_page

    if state:
        refuse_together("--state", {"--stack": stack})
    if any("=" not in text for text in edits or ()):
        raise typer.BadParameter("write it as PATH=VALUE", param_hint="--set")
    edit = dict(text.split("=", 1) for text in edits or ())
    with as_usage():
        question = Question.of(provider, versions, resource or (), edit, expect)
    options = options_from(written_by, recipes)
    terminal = Terminal(output, non_interactive=non_interactive, stack=stack)
    with terminal.failures_reported(), sources_from(terminal, cwd, stack, state) as sources:
        result = bisected(sources, question, options)
        terminal.document(result, [bisection_page(result)])
    raise typer.Exit(result.exit_code())
