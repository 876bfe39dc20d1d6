"""The record of an upgrade that is under way: what it changes, and how that was before.

It lives beside the backups of state. The undo and the check after `pulumi up` both read it.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Final, Literal

from assistant.files.documents import read_json_object, validated
from assistant.files.folders import backup_root
from assistant.files.text import write_durably, write_through
from assistant.model.base import Model
from assistant.model.errors import BackupError
from assistant.model.report import Upgrade
from assistant.program.project import Project
from assistant.project.snapshots import snapshot

_RECORD: Final = "upgrade.json"
_WHAT: Final = "the record of an upgrade"


class StackBefore(Model):
    """What a stack was like before the upgrade, to compare with after `pulumi up`."""

    stack: str
    outputs: dict[str, str | None]
    """A digest of each output. None for a secret, whose digest could give it away."""
    last_deployment: str
    checked: bool = False
    """Whether the check after `pulumi up` has passed."""


class Record(Model):
    """The content of `upgrade.json`."""

    format_version: Literal[1] = 1
    started: datetime
    status: Literal["open", "finished", "undone"] = "open"
    upgrades: tuple[Upgrade, ...] = ()
    named: bool = False
    """Whether the user named the releases. If not, the wizard found a bump that was made."""
    bumped: bool = False
    """Whether the wizard began to make the bump itself."""
    together: tuple[str, ...] = ()
    """The other projects that got the same edits and bump, from this project's folder."""
    places: tuple[str, ...] = ()
    """The files and folders that were copied, from the project's folder. Some did not exist."""
    before: dict[str, str] = {}  # noqa: RUF012 - pydantic copies defaults
    after: dict[str, str] | None = None
    """The digest of each file in those places, before the upgrade and as the wizard left it."""
    stacks: dict[str, StackBefore] = {}  # noqa: RUF012


class Journal:
    """The record of one upgrade, and the folder that holds it with the copies of files."""

    def __init__(self, project: Project, folder: Path, record: Record) -> None:
        self.project = project
        self.folder = folder
        self.record = record

    @classmethod
    def new(
        cls, project: Project, backup_dir: Path | None, upgrades: Sequence[Upgrade]
    ) -> "Journal":
        """Start a journal. Nothing is written before the first `update` or `changing`."""
        now = datetime.now(UTC)
        folder = _folder_for(project, backup_dir) / f"{now:%Y%m%dT%H%M%S-%f}"
        return cls(
            project, folder, Record(started=now, upgrades=tuple(upgrades), named=bool(upgrades))
        )

    @classmethod
    def unfinished(cls, project: Project, backup_dir: Path | None) -> list["Journal"]:
        """Load the project's upgrades that are neither finished nor undone, newest first."""
        return cls._unfinished_in(project, _folder_for(project, backup_dir))

    @classmethod
    def _unfinished_in(cls, project: Project, folder: Path) -> list["Journal"]:
        files = sorted(folder.glob(f"*/{_RECORD}"), reverse=True)
        journals = (
            cls(project, file.parent, validated(Record, read_json_object(file, _WHAT), file, _WHAT))
            for file in files
        )
        return [journal for journal in journals if journal.record.status == "open"]

    @property
    def versions(self) -> dict[str, str]:
        return {upgrade.provider: upgrade.new for upgrade in self.record.upgrades}

    @property
    def places(self) -> list[Path]:
        return list(map(self._whole, self.record.places))

    @property
    def together(self) -> list[Path]:
        return list(map(self._whole, self.record.together))

    def note_together(self, folders: Iterable[Path]) -> None:
        others = (self._relative(one) for one in folders if one != self.project.folder)
        self.update(together=tuple(others))

    @property
    def was_cut_short(self) -> bool:
        """True if a run was killed while it changed files."""
        return bool(self.record.places) and self.record.after is None

    def note_named(self) -> None:
        """Record that the user has now named the releases of this upgrade."""
        self.record = self.record.model_copy(update={"named": True})

    def note_upgrades(self, upgrades: Iterable[Upgrade]) -> None:
        """Add the bumps that a preview showed, unless the user named this upgrade's releases."""
        new = {one.provider: one for one in upgrades if one.provider not in self.versions}
        if not self.record.named:
            all_of_them = (*self.record.upgrades, *new.values())
            self.record = self.record.model_copy(update={"upgrades": all_of_them})

    def note_stack(self, key: str, before: StackBefore) -> None:
        self.record = self.record.model_copy(update={"stacks": self.record.stacks | {key: before}})

    def note_checked(self, key: str) -> None:
        self.note_stack(key, self.record.stacks[key].model_copy(update={"checked": True}))
        self.update()

    def finish(self) -> None:
        """Mark this upgrade as finished, and any earlier one, which can no longer be undone."""
        self.update(status="finished")
        for journal in self._unfinished_in(self.project, self.folder.parent):
            if journal.record.started < self.record.started:
                journal.update(status="finished")

    @contextmanager
    def changing(self, places: Iterable[Path]) -> Iterator[None]:
        """Wrap a block that changes these files and folders, so that an undo can restore them.

        Each is copied before the first such block. Their digests are recorded after it.
        """
        known = self.places
        new = [one for one in places if not any(map(one.is_relative_to, known))]
        contents = {
            file: data
            for file, data in snapshot(new).items()
            if not any(map(file.is_relative_to, known))
        }
        edited_by_user = {self._relative(file) for file in self.edited_since()}
        self.copy("before", contents)
        self.update(
            places=tuple(dict.fromkeys([*self.record.places, *map(self._relative, new)])),
            before=self.record.before | self._digests(contents),
            after=None,
        )
        try:
            yield
        finally:
            after = self._digests(snapshot(self.places))
            self.update(after=after | dict.fromkeys(edited_by_user, ""))

    def originals(self) -> dict[Path, bytes]:
        """The files as they were before the upgrade. Raises BackupError if a copy is damaged."""
        found = {}
        for name, digest in self.record.before.items():
            copy = self._copy_of("before", name)
            data = snapshot([copy]).get(copy)
            if data is None or _digest(data) != digest:
                raise BackupError(f"The copy {copy} is missing or damaged", "No file was changed.")
            found[self._whole(name)] = data
        return found

    def changed(self) -> list[Path]:
        """The files that differ now from before the upgrade, with those added and deleted."""
        now, before = self._digests(snapshot(self.places)), self.record.before
        return [self._whole(n) for n in sorted({*now, *before}) if now.get(n) != before.get(n)]

    def edited_since(self) -> list[Path]:
        """The changed files that are not as the wizard left them. After a crash, all of them."""
        now, after = self._digests(snapshot(self.places)), self.record.after or {}
        names = map(self._relative, self.changed())
        return [self._whole(name) for name in names if name in now and now[name] != after.get(name)]

    def copy(self, part: str, contents: Mapping[Path, bytes]) -> Path:
        """Save these files in the journal's subfolder `part`, and return that folder.

        Only its owner can read it, since code can hold a secret.
        """
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for file, data in contents.items():
                copy = self._copy_of(part, self._relative(file))
                copy.parent.mkdir(parents=True, exist_ok=True)
                write_through(copy, data)
        except OSError as error:
            raise self._unwritable(error) from None
        return self.folder / part

    def update(self, **fields: Any) -> None:
        """Change these fields and write the record, with whatever `note_` methods have changed."""
        self.record = self.record.model_copy(update=fields)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_durably(self.folder / _RECORD, self.record.model_dump_json(indent=1) + "\n")
        except OSError as error:
            raise self._unwritable(error) from None

    def _digests(self, contents: Mapping[Path, bytes]) -> dict[str, str]:
        return {self._relative(file): _digest(data) for file, data in contents.items()}

    def _relative(self, file: Path) -> str:
        return Path(os.path.relpath(file, self.project.folder)).as_posix()

    def _whole(self, name: str) -> Path:
        return Path(os.path.normpath(self.project.folder / name))

    def _copy_of(self, part: str, name: str) -> Path:
        return self.folder / part / name.replace("../", "(parent)/")

    def _unwritable(self, error: OSError) -> BackupError:
        return BackupError(
            f"The project's files cannot be copied to {self.folder}: {error.strerror}",
            "Free some space, or choose another folder with --backup-dir.",
        )


def _folder_for(project: Project, backup_dir: Path | None) -> Path:
    root = backup_root(backup_dir, os.environ)
    name = re.sub(r"[^\w-]", "_", project.name)
    return root.absolute() / name / f"upgrades.{_digest(os.fsencode(project.folder))[:8]}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
