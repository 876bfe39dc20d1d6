from pathlib import Path
from typing import Annotated

import typer

from assistant.cli import flags


def propose(
    branch: Annotated[str, typer.Option("--branch", help="The branch to make, or to update.")],
    release: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PROVIDER[@VERSION]]...",
            help="The releases to move to: aws, aws@7, aws@7.20.0 or aws@latest. "
            "By default, those that the branch already has.",
        ),
    ] = None,
    stack: Annotated[
        list[str] | None,
        typer.Option(
            "--stack",
            "-s",
            help="A stack, or a pattern such as 'prod-*'. Repeat it for more. By default, all.",
        ),
    ] = None,
    cwd: flags.Cwd = Path(),
    written_by: flags.From = None,
    recipes: flags.Recipes = None,
    live: flags.Live = None,
    output: flags.Output = flags.Format.markdown,
    non_interactive: flags.NonInteractive = False,
) -> None:
    """Commit an upgrade to a git branch, and print the text of its pull request.

    It asks nothing, writes no state, pushes nothing, and leaves your checkout as it is.
    """
    from assistant.cli.arguments import options_from
    from assistant.cli.releases import requests_from
    from assistant.cli.terminal import Terminal
    from assistant.project.proposal_page import proposal_page
    from assistant.project.propose import propose as make_proposal

    # Both refuse wrong usage before anything slow starts.
    requests_from(release or ())
    options_from(written_by, recipes)
    terminal = Terminal(output, non_interactive=non_interactive)
    with terminal.failures_reported():
        proposal = make_proposal(
            cwd,
            release or (),
            branch=branch,
            stacks=stack or (),
            from_version=written_by,
            recipes=recipes or (),
            live=live,
            progress=terminal.progress,
        )
        terminal.say(f"The branch {branch} has: {'; '.join(proposal.commits)}.")
        terminal.document(proposal, [proposal_page(proposal)])
    raise typer.Exit(proposal.exit_code())
