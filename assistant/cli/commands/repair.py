from pathlib import Path
from typing import Annotated

import typer

from assistant.cli import flags


def repair(
    stack: flags.Stacks = None,
    cwd: flags.Cwd = Path(),
    all_stacks: flags.All = False,
    parallel: flags.Parallel = None,
    shard: flags.Shard = None,
    yes: flags.Yes = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the repair without writing it.")
    ] = False,
    save_plan: Annotated[
        Path | None, typer.Option(help="Save the plan to this file instead of changing state.")
    ] = None,
    plan: Annotated[Path | None, typer.Option(help="Apply a saved plan.")] = None,
    save_recipe: Annotated[
        Path | None,
        typer.Option(help="Save the repair as a recipe for any stack instead of changing state."),
    ] = None,
    written_by: flags.From = None,
    recipes: flags.Recipes = None,
    recipes_only: Annotated[
        bool, typer.Option("--recipes-only", help="Make only the edits that recipes ask for.")
    ] = False,
    rename: flags.Rename = None,
    live: flags.Live = None,
    sync_dynamic: Annotated[
        bool,
        typer.Option(
            "--sync-dynamic",
            help="Also repair dynamic providers whose code only moved or was reformatted.",
        ),
    ] = False,
    backup_dir: flags.BackupDir = None,
    fail_on: flags.FailOn = None,
    output: flags.Output = flags.Format.text,
    non_interactive: flags.NonInteractive = False,
) -> None:
    """Repair state so that an upgrade's false changes disappear.

    It tests the repair on a copy of the stack, asks you, and takes a backup.
    It then previews again, and restores the backup if that shows anything unexpected.
    """
    from dataclasses import replace

    from assistant.cli.arguments import fail_on_words, options_from, refuse_together
    from assistant.cli.fleet import Fleet
    from assistant.cli.repairing import Repairer
    from assistant.cli.terminal import Terminal
    from assistant.upgrade import plan_files as plans

    words = fail_on_words(fail_on)
    options = options_from(
        written_by, recipes, rename, live=live, recipes_only=recipes_only, sync_dynamic=sync_dynamic
    )
    options = replace(options, unreviewed=yes and not (dry_run or save_plan or save_recipe))
    if plan:
        planning = {
            "--from": written_by,
            "--recipes": recipes,
            "--rename": rename,
            "--live or --no-live": live is not None,
        }
        only = {"--recipes-only": recipes_only, "--sync-dynamic": sync_dynamic}
        refuse_together("--plan", {"--save-plan": save_plan, **planning, **only})
    if save_recipe:
        # This puts values from one stack's program into the repair.
        own = {"--sync-dynamic": sync_dynamic}
        refuse_together("--save-recipe", {"--plan": plan, "--save-plan": save_plan, **own})
    fleet = Fleet(cwd, stack, all_stacks, parallel, shard)
    fleet.refuse_many({"--plan": plan, "--save-plan": save_plan})
    terminal = Terminal(output, non_interactive=non_interactive, stack=fleet.name)
    with terminal.failures_reported():
        repairer = Repairer(
            terminal,
            fleet,
            options,
            yes=yes,
            writing=not (dry_run or save_plan),
            saved=plans.load_plan(plan) if plan else None,
        )
        if save_recipe:
            report = repairer.save_recipe(save_recipe, backup_dir)
        else:
            report = repairer.run(backup_dir)
        if save_plan:
            plans.save_plan(repairer.plans[0], save_plan)
        terminal.result(report)
    raise typer.Exit(report.exit_code(words))
