"""Loads, saves and locks the drift record."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from filelock import FileLock, Timeout

from assistant.drift.record import DriftRecord
from assistant.files.documents import read_json_object, validated
from assistant.files.text import write_output
from assistant.model.errors import InputError

_LOCK_SECONDS: Final = 300


def load_record(path: Path) -> DriftRecord:
    """The record in this file, or an empty one if there is no file. A damaged file raises."""
    try:
        if not path.exists():
            return DriftRecord(format_version=1, known={})
        what = "a drift record"
        return validated(DriftRecord, read_json_object(path, what), path, what)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    except InputError as error:
        advice = f"{error.advice} Without that file, all drift is announced again as new."
        raise InputError(error.message, advice.strip()) from None


def save_record(record: DriftRecord, path: Path) -> None:
    write_output(path, record.model_dump_json(indent=1) + "\n")


@contextmanager
def record_lock(path: Path) -> Iterator[None]:
    """Holds `FILE.lock`, so that jobs for different stacks can share one record."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        held = FileLock(f"{path}.lock").acquire(timeout=_LOCK_SECONDS)
    except Timeout:
        raise InputError(f"Another job holds {path}", "Wait for it to end.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from None
    with held:
        yield
