"""Flags that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Format(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"
    html = "html"


Stack = Annotated[
    str | None, typer.Option("--stack", "-s", help="The stack. By default, the selected one.")
]
Stacks = Annotated[
    list[str] | None,
    typer.Option(
        "--stack",
        "-s",
        help="A stack, or a pattern such as 'prod-*'. Repeat it for more. "
        "By default, the selected one.",
    ),
]
All = Annotated[
    bool,
    typer.Option(
        "--all", help="Every stack of every project under the folder. --stack narrows them."
    ),
]
Parallel = Annotated[
    int | None,
    typer.Option("--parallel", min=1, max=64, help="How many stacks at once. By default, 4."),
]
Shard = Annotated[
    str | None,
    typer.Option(
        "--shard",
        metavar="I/N",
        help="Split the stacks into N parts, and run only part I, as in 2/3.",
    ),
]
State = Annotated[
    Path | None, typer.Option(help="Read this `pulumi stack export` file instead of a stack.")
]
Cwd = Annotated[Path, typer.Option("--cwd", "-C", help="The project's folder.", show_default=False)]
Yes = Annotated[
    bool, typer.Option("--yes", "-y", help="Make the changes without asking for confirmation.")
]
NonInteractive = Annotated[bool, typer.Option("--non-interactive", help="Never prompt.")]
Output = Annotated[Format, typer.Option("--format", help="The format of the output.")]
FailOn = Annotated[
    list[str] | None,
    typer.Option(
        "--fail-on",
        metavar="WORDS",
        help="Causes, hazards and steps that give exit 3, separated by commas, or `none`. "
        "By default, every hazard, and every cause but `program` and `cascade`.",
    ),
]
From = Annotated[
    list[str] | None,
    typer.Option(
        "--from",
        metavar="[PROVIDER@]VERSION",
        help="The provider version that wrote the state, if state names a different one.",
    ),
]
Recipes = Annotated[
    list[Path] | None,
    typer.Option("--recipes", help="A recipe file of your own, or a folder of them."),
]
Rename = Annotated[
    list[str] | None,
    typer.Option(
        "--rename", metavar="OLD=NEW", help="Treat the resource type OLD as renamed to NEW."
    ),
]
Live = Annotated[
    bool | None,
    typer.Option(
        "--live/--no-live",
        help="Read every resource from the cloud, or none. By default, only where needed.",
        show_default=False,
    ),
]
BackupDir = Annotated[
    Path | None,
    typer.Option("--backup-dir", help="Where backups go. By default, under PULUMI_HOME."),
]
Settings = Annotated[
    Path | None,
    typer.Option("--settings", help="The settings file. By default, assistant.toml in the folder."),
]
Record = Annotated[
    Path | None,
    typer.Option(
        "--record", help="The file of drift that is already known. It is created if missing."
    ),
]
Notify = Annotated[
    list[str] | None,
    typer.Option(
        "--notify",
        metavar="URL|env:NAME",
        help="Where new drift and failures go: an Apprise URL, or the variable that holds one.",
    ),
]
