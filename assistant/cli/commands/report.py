from pathlib import Path
from typing import Annotated

import typer

from assistant.cli import flags


def report(
    files: Annotated[
        list[Path], typer.Argument(help="Results saved with --format json, or folders of them.")
    ],
    announce: Annotated[
        bool,
        typer.Option(
            "--announce", help="For drift: update the record and notify, as set in assistant.toml."
        ),
    ] = False,
    settings_file: flags.Settings = None,
    record: flags.Record = None,
    notify: flags.Notify = None,
    fail_on: flags.FailOn = None,
    output: flags.Output = flags.Format.text,
) -> None:
    """Merge saved results, such as those of shards, and show them in any format.

    A shard that is missing or unreadable gives exit 1.
    """
    from assistant.cli.announcing import announcer_for
    from assistant.cli.arguments import fail_on_words
    from assistant.cli.terminal import Terminal
    from assistant.files.settings import load_settings
    from assistant.fleet.merging import merge_files

    words = fail_on_words(fail_on, ["new"])
    if settings_file and not announce:
        raise typer.BadParameter("--settings needs --announce")
    terminal = Terminal(output)
    with terminal.failures_reported():
        if announce or record or notify:
            with announcer_for(None, notify, None).failures_told(terminal):
                settings = load_settings(Path(), settings_file).drift if announce else None
            announcer = announcer_for(record, notify, settings)
            merged = announcer.run(terminal, lambda: merge_files(files, only_drift=True))
        else:
            merged = merge_files(files)
        terminal.result(merged)
    raise typer.Exit(merged.exit_code(words))
