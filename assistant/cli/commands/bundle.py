from pathlib import Path
from typing import Annotated

import typer

from assistant.cli import flags


def bundle(
    release: Annotated[
        str | None,
        typer.Argument(
            metavar="[PROVIDER@VERSION]",
            help="The faulty release. By default, the bump that was already made.",
        ),
    ] = None,
    out: Annotated[Path, typer.Option("--out", "-o", help="A new folder for the files.")] = Path(
        "assistant-bundle"
    ),
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="PROPERTY", help="Leave its values as they are, secrets aside."),
    ] = None,
    state: flags.State = None,
    stack: flags.Stack = None,
    cwd: flags.Cwd = Path(),
    written_by: flags.From = None,
    recipes: flags.Recipes = None,
    output: flags.Output = flags.Format.text,
    non_interactive: flags.NonInteractive = False,
) -> None:
    """Write a redacted reproduction for a provider's maintainers.

    Nothing is sent.
    """
    from assistant.cli.arguments import options_from, refuse_together
    from assistant.cli.releases import release_from, sources_from
    from assistant.cli.terminal import Terminal
    from assistant.forecast.bundle_files import require_empty, write_bundle
    from assistant.forecast.bundle_page import contents_page, issue_page
    from assistant.forecast.bundling import bumped_release, bundled
    from assistant.reports.markdown import as_markdown

    if state:
        refuse_together("--state", {"--stack": stack})
        if release is None:
            raise typer.BadParameter("--state needs PROVIDER@VERSION")
    wanted = None if release is None else release_from(release)
    options = options_from(written_by, recipes)
    terminal = Terminal(output, non_interactive=non_interactive, stack=stack)
    with terminal.failures_reported():
        require_empty(out)
        with sources_from(terminal, cwd, stack, state) as sources:
            package, version = wanted or bumped_release(sources)
            result, anonymized = bundled(sources, package, version, options, keep or ())
        write_bundle(out, result, anonymized, as_markdown([issue_page(result)]))
        terminal.document(result, [contents_page(result, str(out))])
