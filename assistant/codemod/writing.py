"""Writes a planned codemod: every file or none, after a copy of those that git lacks."""

import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from assistant.codemod.diffs import place_after
from assistant.codemod.finding import git
from assistant.codemod.handover import creating
from assistant.codemod.journal import Journal
from assistant.codemod.result import Codemod, CodeNote, FileChange
from assistant.files.folders import backup_root
from assistant.files.text import write_through
from assistant.model.errors import BackupError, DeclinedError, InputError, PlanError
from assistant.system.signals import diverted
from assistant.upgrade.options import StrPath

_UNCHANGED = "No file was changed."
_WRITERS = 16
"""Files written at once. Writes that wait for the disk together share one flush."""


def apply_codemod(
    plan: Codemod, *, confirm: Callable[[Codemod], bool], backup_dir: StrPath | None = None
) -> Codemod:
    """Write the plan's files once `confirm` returns True. Returns the plan, marked as written.

    A file that git could not restore is first copied to the folder that `backup` names.
    """
    changes, folder = plan._changes, Path(plan.folder)
    if tuple(change.path for change in changes) != plan.files:
        raise PlanError("This plan does not hold its files", f"{_UNCHANGED} Make a new one.")
    if not (changes or plan._import_files):
        return plan
    if not confirm(plan):
        raise DeclinedError("The edits were declined", _UNCHANGED)
    for change in changes:
        if _content(folder / change.path) != change.on_disk:
            message = f"{change.path} changed since the edits were planned"
            raise PlanError(message, f"{_UNCHANGED} Run this again.")
    backup = _back_up(folder, _uncommitted(folder, changes), backup_dir)
    with creating(folder, plan._import_files):
        _write(folder, changes)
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
    root = backup_root(given, os.environ) / "code"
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


def _write(folder: Path, changes: Sequence[FileChange]) -> None:
    """On an error or a signal, the old texts are put back. A signal is then delivered."""
    if read_only := next((c for c in changes if not os.access(folder / c.path, os.W_OK)), None):
        advice = f"{_UNCHANGED} Correct that, and run this again."
        raise InputError(f"{read_only.path} cannot be written: it is read-only", advice)
    journal, signals = Journal(folder), list[int]()
    with diverted(signals.append), _hangup_diverted(signals.append):
        # What a killed run wrote is undone first, while its own record still covers it.
        problem = _overwrite(folder, {c.path: c.before for c in changes if c.on_disk != c.before})
        if problem:
            raise InputError(problem, "Correct that, and run this again.")
        try:
            journal.write(changes)
        except OSError as error:
            problem = f"{journal.file} cannot be written: {error.strerror}"
        problem = problem or _overwrite(folder, {c.path: c.after for c in changes})
        if problem or signals:
            written = (c for c in changes if _content(folder / c.path) != c.before)
            if stuck := _overwrite(folder, {c.path: c.before for c in written}):
                advice = "Some files are edited. Correct that, and run this again to finish."
                raise InputError(stuck, advice)
        with suppress(OSError):
            journal.remove()
        received = list(signals)
    if received:
        signal.raise_signal(received[0])
        raise DeclinedError("Interrupted", _UNCHANGED)
    if problem:
        raise InputError(problem, f"{_UNCHANGED} Correct that, and run this again.")


@contextmanager
def _hangup_diverted(handler: Callable[[int], object]) -> Iterator[None]:
    """Like `diverted`, for the signal that a closed terminal sends."""
    number = getattr(signal, "SIGHUP", None)
    is_main = threading.current_thread() is threading.main_thread()
    if not (number and is_main) or signal.getsignal(number) in (None, signal.SIG_IGN):
        yield
        return
    earlier = signal.signal(number, lambda number, frame: handler(number))
    try:
        yield
    finally:
        signal.signal(number, earlier)


def _overwrite(folder: Path, texts: dict[str, bytes]) -> str | None:
    """Writes into each file itself, so its owner, mode and hard links stay. Returns any error."""

    def write(path: str) -> str | None:
        try:
            with open(folder / path, "r+b") as file:
                file.write(texts[path])
                file.truncate()
                os.fsync(file.fileno())
        except OSError as error:
            return f"{path} cannot be written: {error.strerror}"
        return None

    with ThreadPoolExecutor(_WRITERS) as writers:
        return next(filter(None, list(writers.map(write, texts))), None)
