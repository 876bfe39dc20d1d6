"""One stack's backups. Each is an encrypted export, a record of what became of it, and its plan."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from assistant.files.documents import read_json_object, validated
from assistant.files.text import write_durably
from assistant.model.errors import BackupError, InputError, StackLockedError
from assistant.model.plan import Backup, Plan, StackIdentity
from assistant.model.state import digest
from assistant.upgrade.plan_files import load_plan

_RECORD = ".record.json"


class BackupStore:
    def __init__(
        self,
        root: Path,
        identity: StackIdentity,
        is_own: Callable[[StackIdentity], bool] = lambda other: False,
    ) -> None:
        """`is_own` knows the stack under another spelling, whose backups have another folder."""
        self._identity = identity
        self._is_own = is_own
        stack = f"{_file_name(identity.stack)}-{digest(str(identity))[:8]}"
        self.folder = root.absolute() / _file_name(identity.project) / stack

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keeps out a second repair on this machine. The system frees it if the process dies."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            held = FileLock(self.folder / "lock").acquire(timeout=0)
        except Timeout:
            raise StackLockedError(
                f"Another repair or rollback of {self._identity.stack} is running",
                "Wait for it to end, then run this again.",
            ) from None
        except OSError as error:
            raise self._unwritable(error) from None
        with held:
            yield

    def create(
        self, export: str, kind: Literal["repair", "rollback"], outline: str, plan: Plan | None
    ) -> Backup:
        """Returns once the export is on disk and reads back equal."""
        now = datetime.now(UTC)
        name = f"{now:%Y%m%dT%H%M%S}-{now.microsecond // 1000:03d}"
        file = self._file(name, "state")
        backup = Backup(
            id=name,
            created=now,
            identity=self._identity,
            kind=kind,
            status="writing",
            path=str(file),
            resources=len(plan.repairs) if plan else 0,
            before=digest(json.loads(export)),
            outline=outline,
        )
        try:
            write_durably(file, export + "\n")
            if plan:
                write_durably(self._file(name, "plan"), plan.model_dump_json())
            self.export_file(backup)
            self._write(backup)
        except OSError as error:
            for part in ("state", "plan", "record"):
                self._file(name, part).unlink(missing_ok=True)
            raise self._unwritable(error) from None
        return backup

    def update(self, backup: Backup, **fields: Any) -> Backup:
        """A record that cannot be written keeps its last status, which the next run settles."""
        updated = backup.model_copy(update=fields)
        try:
            self._write(updated)
        except OSError:
            return updated
        return updated

    def all(self) -> list[Backup]:
        """Newest first."""
        files = [file for folder in self._folders() for file in folder.glob(f"*{_RECORD}")]
        return [_read(file) for file in sorted(files, key=lambda file: file.name, reverse=True)]

    def _folders(self) -> Iterator[Path]:
        yield self.folder
        name = _file_name(self._identity.stack.rpartition("/")[2])
        for folder in sorted(set(self.folder.parent.glob(f"*{name}-*")) - {self.folder}):
            first = min(folder.glob(f"*{_RECORD}"), default=None)
            with suppress(InputError):  # A damaged record there is likely another stack's.
                if first and self._is_own(_read(first).identity):
                    yield folder

    def export_file(self, backup: Backup) -> Path:
        """The backup's export, checked against its digest."""
        file = Path(backup.path)
        try:
            whole = digest(read_json_object(file, "a backup")) == backup.before
        except InputError:
            whole = False
        if not whole:
            raise BackupError(f"The backup {file} is missing, damaged or edited")
        return file

    def plan_of(self, backup: Backup) -> Plan:
        return load_plan(_beside(backup, "plan"))

    def _write(self, backup: Backup) -> None:
        write_durably(_beside(backup, "record"), backup.model_dump_json(indent=1) + "\n")

    def _file(self, name: str, part: str) -> Path:
        return self.folder / f"{name}.{part}.json"

    def _unwritable(self, error: OSError) -> BackupError:
        return BackupError(
            f"No backup can be written in {self.folder}: {error.strerror}",
            "Free some space, or choose another folder with --backup-dir.",
        )


def _read(file: Path) -> Backup:
    record = validated(Backup, read_json_object(file, "a backup"), file, "a backup")
    # The folder may have been moved, as a pipeline's artifact is.
    path = file.with_name(f"{file.name.removesuffix(_RECORD)}.state.json")
    return record.model_copy(update={"path": str(path)})


def _beside(backup: Backup, part: str) -> Path:
    return Path(backup.path).with_name(f"{backup.id}.{part}.json")


def _file_name(text: str) -> str:
    return re.sub(r"[^\w-]", "_", text)
