"""Writes a planned codemod: every file or none, and never without a way back."""

import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

from assistant.codemod.diffs import place_after
from assistant.codemod.result import Codemod, CodeNote, FileChange
from assistant.codemod.sources import git
from assistant.files.text import staged, write_through
from assistant.model.errors import BackupError, DeclinedError, InputError, PlanError
from assistant.system.signals import uninterrupted
from assistant.upgrade.options import StrPath
from assistant.upgrade.session import BACKUP_VARIABLE

_UNCHANGED = "No file was changed."
_WRITERS = 16
"""Each write waits for the disk, and those that wait together share one flush."""


def apply_codemod(
    plan: Codemod, *, confirm: Callable[[Codemod], bool], backup_dir: StrPath | None = None
) -> Codemod:
    """Write the plan's files once `confirm` returns True. Returns the plan, marked as written.

    A file that git could not restore is first copied to the folder that `backup` names.
    """
    changes, folder = plan._changes, Path(plan.folder)
    if tuple(change.path for change in changes) != plan.files:
        raise PlanError("This plan does not hold its files", f"{_UNCHANGED} Make a new one.")
    if not changes:
        return plan
    if not confirm(plan):
        raise DeclinedError("The edits were declined", _UNCHANGED)
    for change in changes:
        if _content(folder / change.path) != change.before:
            message = f"{change.path} changed since the edits were planned"
            raise PlanError(message, f"{_UNCHANGED} Run this again.")
    backup = _back_up(folder, _uncommitted(folder, changes), backup_dir)
    with uninterrupted():
        _write(folder, changes, backup)
    done = {"written": True, "backup": backup and str(backup)}
    return plan.model_copy(update=done | {"left": tuple(_moved(plan, n) for n in plan.left)})


def _moved(plan: Codemod, note: CodeNote) -> CodeNote:
    if not (note.file and note.line):
        return note
    line = place_after(plan, f"{note.file}:{note.line}").rpartition(":")[2]
    return note.model_copy(update={"line": int(line)})


def _content(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except OSError:
        return None


def _uncommitted(folder: Path, changes: Sequence[FileChange]) -> list[FileChange]:
    # Only the tag `H` is a file whose changes git looks for.
    listed = git(folder, "ls-files", "-z", "-v") or ()
    tracked = {line[2:] for line in listed if line.startswith("H ")}
    dirty = git(folder, "diff", "--name-only", "--relative", "--no-ext-diff", "-z", "HEAD")
    committed = set() if dirty is None else tracked - set(dirty)
    return [change for change in changes if change.path not in committed]


def _back_up(folder: Path, changes: Sequence[FileChange], given: StrPath | None) -> Path | None:
    if not changes:
        return None
    home = Path(os.environ.get("PULUMI_HOME") or Path.home() / ".pulumi")
    root = Path(given or os.environ.get(BACKUP_VARIABLE) or home / "assistant" / "backups") / "code"
    try:
        root.mkdir(parents=True, exist_ok=True)
        # Readable by its owner only: a source file may hold a secret.
        prefix = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{folder.name}-"
        backup = Path(tempfile.mkdtemp(prefix=prefix, dir=root)).absolute()
        copies = [backup / change.path.replace("../", "parent/") for change in changes]
        for parent in {copy.parent for copy in copies}:
            parent.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(_WRITERS) as writers:
            list(writers.map(write_through, copies, (change.before for change in changes)))
    except OSError as error:
        raise BackupError(
            f"The uncommitted files cannot be copied to {root}: {error.strerror}",
            f"{_UNCHANGED} Commit them, or name another folder with --backup-dir.",
        ) from None
    return backup


def _staged(file: Path, data: bytes) -> Path:
    if not os.access(file, os.W_OK):
        raise PermissionError(0, "it is read-only")
    return staged(file, data)


def _write(folder: Path, changes: Sequence[FileChange], backup: Path | None) -> None:
    """All the new texts reach the disk before any takes its file's place."""
    with ThreadPoolExecutor(_WRITERS) as writers:
        waiting = [writers.submit(_staged, folder / one.path, one.after) for one in changes]
    done: list[FileChange] = []
    change = changes[0]
    try:
        ready = list(zip(changes, waiting, strict=True))
        # Any that failed comes first, and raises before a file is replaced.
        for change, temporary in sorted(ready, key=lambda pair: pair[1].exception() is None):
            shutil.copymode(folder / change.path, temporary.result())
            os.replace(temporary.result(), folder / change.path)
            done.append(change)
    except OSError as error:
        advice = f"{_UNCHANGED} Correct that, and run this again."
        if stuck := [one.path for one in done if not _restored(folder, one)]:
            source = f"git, or from {backup}" if backup else "git"
            advice = f"These files were changed. Restore them from {source}: {', '.join(stuck)}."
        raise InputError(f"{change.path} cannot be written: {error.strerror}", advice) from None
    finally:
        for temporary in waiting:
            if temporary.exception() is None:
                temporary.result().unlink(missing_ok=True)


def _restored(folder: Path, change: FileChange) -> bool:
    try:
        write_through(folder / change.path, change.before)
    except OSError:
        return False
    return True
