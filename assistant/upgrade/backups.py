"""One stack's backups. Each is an encrypted export, a record of what became of it, and its plan."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from assistant.files.documents import read_json_object, validated
from assistant.files.text import write_durably
from assistant.model.errors import BackupError, InputError, StackLockedError
from assistant.model.plan import Backup, Plan, StackIdentity
from assistant.model.state import State, digest
from assistant.upgrade.plan_files import load_plan

_RECORD = ".record.json"


class BackupStore:
    def __init__(self, root: Path, identity: StackIdentity) -> None:
        self._identity = identity
        stack = f"{file_name(identity.stack)}-{digest(str(identity))[:8]}"
        self.folder = root.absolute() / file_name(identity.project) / stack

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
        """Saves new values in the record. If that fails, the next run works out its status."""
        updated = backup.model_copy(update=fields)
        try:
            self._write(updated)
        except OSError:
            return updated
        return updated

    def all(self) -> list[Backup]:
        """Newest first."""
        return [_read(file) for file in sorted(self.folder.glob(f"*{_RECORD}"), reverse=True)]

    def keep_overwritten(self, backup: Backup, state: State) -> Path | None:
        """Saves someone else's encrypted state as an export. None if it cannot be written."""
        file = _beside(backup, "overwritten")
        try:
            write_durably(file, json.dumps(state.to_export(), indent=1) + "\n")
        except OSError:
            return None
        return file

    def take_over(self, folder: Path) -> None:
        """Moves that folder's backups here. Records go last, so an interrupted move is resumed."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for file in sorted(folder.glob("*.json"), key=lambda f: f.name.endswith(_RECORD)):
                file.replace(self.folder / file.name)
        except OSError as error:
            raise self._unwritable(error) from None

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


def first_record(folder: Path) -> Backup | None:
    """The oldest record in a folder of backups. Raises InputError."""
    file = min(folder.glob(f"*{_RECORD}"), default=None)
    return _read(file) if file else None


def _read(file: Path) -> Backup:
    record = validated(Backup, read_json_object(file, "a backup"), file, "a backup")
    # The folder may have been moved, as a pipeline's artifact is.
    path = file.with_name(f"{file.name.removesuffix(_RECORD)}.state.json")
    return record.model_copy(update={"path": str(path)})


def _beside(backup: Backup, part: str) -> Path:
    return Path(backup.path).with_name(f"{backup.id}.{part}.json")


def file_name(text: str) -> str:
    return re.sub(r"[^\w-]", "_", text)
