"""Finds the folders that the tool needs: a project's repository, and the one for backups."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Final

BACKUP_VARIABLE: Final = "ASSISTANT_BACKUP_DIR"


def upwards(folder: Path) -> Iterator[Path]:
    """Yield the folder and those above it, up to the root of its git repository or of the disk."""
    for one in (folder, *folder.parents):
        yield one
        if (one / ".git").exists():
            return


def repository_of(folder: Path) -> Path | None:
    """Return the root of the git repository that holds this folder, if one does."""
    return next((one for one in upwards(folder) if (one / ".git").exists()), None)


def in_repository(folder: Path) -> list[Path]:
    """Return the folder and, if it is in a git repository, those above it up to the root."""
    return list(upwards(folder)) if repository_of(folder) else [folder]


def backup_root(
    given: str | PathLike[str] | None, env: Mapping[str, str], work_dir: Path = Path()
) -> Path:
    """Return the folder of `--backup-dir`, or else of the variable, or else one in Pulumi's home.

    A relative `PULUMI_HOME` starts at `work_dir`, where the CLI runs.
    """
    home = work_dir / (env.get("PULUMI_HOME") or Path.home() / ".pulumi")
    return Path(given or env.get(BACKUP_VARIABLE) or home / "assistant" / "backups")
