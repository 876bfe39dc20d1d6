from pathlib import Path

import typer

from assistant.cli import flags


def drift(
    stack: flags.Stacks = None,
    cwd: flags.Cwd = Path(),
    all_stacks: flags.All = False,
    parallel: flags.Parallel = None,
    shard: flags.Shard = None,
    settings_file: flags.Settings = None,
    record: flags.Record = None,
    notify: flags.Notify = None,
    written_by: flags.From = None,
    fail_on: flags.FailOn = None,
    output: flags.Output = flags.Format.text,
    non_interactive: flags.NonInteractive = False,
) -> None:
    """Say what was edited or deleted in the cloud, and notify of what is new.

    It writes no state, takes no lock and runs no program. With `--fail-on new`, known drift gives
    exit 0.
    """
    from assistant.cli.announcing import announcer_for
    from assistant.cli.arguments import fail_on_words, options_from
    from assistant.cli.fleet import Fleet
    from assistant.cli.terminal import Terminal
    from assistant.drift.check import drift_of
    from assistant.files.settings import load_settings

    words, versions = fail_on_words(fail_on, ["new"]), options_from(written_by).written_by
    fleet = Fleet(cwd, stack, all_stacks, parallel, shard, settings_file)
    terminal = Terminal(output, non_interactive=non_interactive, stack=fleet.name)
    with terminal.failures_reported():
        with announcer_for(None, notify, None).failures_told(terminal):
            settings = load_settings(cwd, settings_file)
        if shard and (settings.drift.record or settings.drift.notify):
            terminal.say(
                "With --shard, `drift.record` and `drift.notify` of the settings are not used. "
                "Merge the shards with `assistant report --announce` to use them."
            )
        report = announcer_for(record, notify, None if shard else settings.drift).run(
            terminal,
            lambda: fleet.run(
                terminal, lambda s: drift_of(s, versions, settings.ignore, settings.guard)
            ),
        )
        terminal.result(report)
    raise typer.Exit(report.exit_code(words))
