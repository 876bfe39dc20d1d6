from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli import flags

if TYPE_CHECKING:
    from assistant.cli.terminal import Terminal
    from assistant.codemod.result import Codemod
    from assistant.engine.cli import StackHandle
    from assistant.program.project import Project

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def codemod(
    release: Annotated[
        list[str],
        typer.Argument(
            metavar="PROVIDER[@VERSION]...",
            help="The new releases: aws, aws@7, aws@7.20.0 or aws@latest.",
        ),
    ],
    stack: Annotated[
        list[str] | None,
        typer.Option(
            "--stack",
            "-s",
            help="A stack whose state is evidence, or a pattern such as 'prod-*'. Repeat it for "
            "more. By default, all of the project's.",
        ),
    ] = None,
    cwd: flags.Cwd = Path(),
    yes: flags.Yes = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the edits only.")] = False,
    written_by: flags.From = None,
    recipes: flags.Recipes = None,
    save_recipe: Annotated[
        Path | None,
        typer.Option("--save-recipe", help="Save the renamed properties as a new recipe file."),
    ] = None,
    no_live: Annotated[
        bool, typer.Option("--no-live", help="Do not read the cloud to confirm renamed properties.")
    ] = False,
    backup_dir: flags.BackupDir = None,
    output: flags.Output = flags.Format.text,
    non_interactive: flags.NonInteractive = False,
) -> None:
    """Edit the program for a new release, after consent.

    It neither runs the program nor bumps the package. Exit 3: sites are left for you, or
    --dry-run has edits to make.
    """
    from assistant.cli.arguments import options_from
    from assistant.cli.releases import releases_for, requests_from
    from assistant.cli.terminal import Terminal
    from assistant.codemod.page import after_writing, codemod_page, headline
    from assistant.codemod.planning import planned
    from assistant.codemod.renames import save_recipes
    from assistant.codemod.result import Codemods
    from assistant.codemod.workspace import Workspace
    from assistant.codemod.writing import apply_codemod
    from assistant.model.errors import DeclinedError
    from assistant.program.project import Project
    from assistant.reports.outline import Page
    from assistant.system.signals import diverted

    requests = requests_from(release)
    options = options_from(written_by, recipes, live=False if no_live else None)
    if save_recipe and len(requests) > 1:
        raise typer.BadParameter("it takes one provider only", param_hint="--save-recipe")
    terminal = Terminal(output, non_interactive=non_interactive)
    is_text = output == flags.Format.text

    def confirm(plan: "Codemod") -> bool:
        if not yes and not terminal.interactive:
            advice = "No file was changed. Consent with --yes, or only look with --dry-run."
            raise DeclinedError("There is no terminal to ask for consent", advice)
        if not yes and not is_text:
            show_codemod(terminal, plan, aside=True)
        return yes or terminal.confirm("Write these edits?")

    def edited(package: str, version: str) -> "Codemod":
        stacks = _stacks(Project.find(cwd), stack) if stack else None
        workspace = Workspace.at(cwd, package)
        result = planned(workspace, stacks, package, version, options, terminal.progress)
        if is_text:
            show_codemod(terminal, result)
        if save_recipe and package == requests[0].name:
            if result.renames:
                save_recipes(result, save_recipe)
                terminal.say(f"The renamed properties are saved in {save_recipe}.")
            else:
                terminal.say("No property was found to be renamed, so no recipe was saved.")
        if not dry_run:
            result = apply_codemod(result, confirm=confirm, backup_dir=backup_dir)
        # Once files are written, an interruption must not keep that from being said.
        with diverted(lambda signal: None):
            if is_text and result.written:
                terminal.out.print()
                terminal.show([Page([headline(result)], after_writing(result), tone="good")])
        return result

    with terminal.failures_reported():
        # Exact releases need no project, and so work in a library too.
        wanted = [(request.name, request.version) for request in requests]
        if not all(request.is_exact for request in requests):
            wanted = releases_for(terminal, cwd, requests, options)[: len(requests)]
        # Each release is planned on the text that the one before it has left.
        results = [edited(*one) for one in wanted]
        with diverted(lambda signal: None):
            if not is_text:
                whole = results[0] if len(results) == 1 else Codemods(codemods=tuple(results))
                terminal.document(whole, list(map(codemod_page, results)))
    raise typer.Exit(max(result.exit_code() for result in results))


def show_codemod(terminal: "Terminal", plan: "Codemod", *, aside: bool = False) -> None:
    """Prints the diff first, so that the list of what is left stays on the screen."""
    from assistant.codemod.page import codemod_page, diff_lines

    terminal.pause()
    console = terminal.err if aside else terminal.out
    for line in [*diff_lines(plan), *[""] * bool(plan.diff)]:
        # Rich would turn tabs into spaces.
        color = _DIFF_STYLES.get(line[:1]) if console.is_terminal and not console.no_color else None
        typer.secho(line, file=console.file, fg=color)
    terminal.show([codemod_page(plan, with_diff=False)], aside=aside)


def _stacks(project: "Project", names: list[str]) -> list["StackHandle"]:
    from assistant.fleet.discovery import find_members
    from assistant.model.errors import AssistantError

    stacks = []
    for member in find_members(project.folder, names, below=False):
        if isinstance(member.opened, AssistantError):
            raise member.opened
        stacks.append(member.opened)
    return stacks
