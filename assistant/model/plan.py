"""A proven repair, tied to the state that it was made from, and the record of its backup."""

from datetime import datetime
from typing import Any, Literal

from assistant.model.base import Model
from assistant.model.edit import Edit, Rebind, Repair
from assistant.model.report import Refusal, RepairSummary, Report, StackReport
from assistant.model.state import digest


class StackIdentity(Model):
    backend: str
    """The backend's URL, without credentials."""
    project: str
    stack: str

    def __str__(self) -> str:
        return f"{self.project}/{self.stack} on {self.backend}"


class Expectation(Model):
    """What the preview after the repair may show for one resource. Unlisted ones stay quiet."""

    urn: str
    op: str
    """The most destructive step that is allowed."""
    allowed: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    """Real changes, which must still show."""
    unseen: bool = False
    """No preview reached this resource yet, so a change passes if its inputs account for it."""
    seen_deleted: bool = False
    """It is `unseen` because a preview deleted it, perhaps only for want of an unknown value."""
    assumed: tuple[str, ...] = ()
    """Filled outputs that the cloud does not report. If the program sets one, that must show."""


class Bypass(Model):
    """Resources on which the preview fails, and which a partial repair's proof leaves out."""

    urns: tuple[str, ...]
    rebinds: tuple[Rebind, ...] = ()
    """For the copy alone: the engine excludes only a resource whose provider the program has."""


class Plan(Model):
    format_version: Literal[1] = 1
    identity: StackIdentity
    state_digest: str
    repairs: tuple[Repair, ...] = ()
    rebinds: tuple[Rebind, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    rehearsed: bool = False
    bypass: Bypass | None = None
    notes: tuple[str, ...] = ()
    live: bool | None = None
    """`--live`, `--no-live` or neither. The verification reads the cloud as the plan did."""
    report: StackReport
    """The diagnosis before the repair."""
    checksum: str = ""

    @property
    def assumptions(self) -> tuple[tuple[str, Edit], ...]:
        """Each guessed value, with its resource. A plan that has any cannot be applied."""
        return tuple(
            (repair.urn, edit) for repair in self.repairs for edit in repair.edits if edit.assumed
        )

    def content_digest(self) -> str:
        # Defaults are left out, so that a field added in a later release keeps old plans valid.
        derived: dict[str, Any] = {"checksum": True, "report": {"safe_to_deploy"}}
        return digest(self.model_dump(mode="json", exclude=derived, exclude_defaults=True))

    def sealed(self) -> "Plan":
        return self.model_copy(update={"checksum": self.content_digest()})

    def summary(self, status: str, backup: str | None = None) -> RepairSummary:
        return RepairSummary(
            status=status,
            repairs=self.repairs,
            rebinds=self.rebinds,
            refusals=self.refusals,
            rehearsed=self.rehearsed,
            notes=self.notes,
            backup=backup,
        )

    def as_report(self) -> Report:
        summary = self.summary("planned" if self.repairs else "nothing-to-do")
        return Report(stacks=(self.report.model_copy(update={"repair": summary}),))


BackupStatus = Literal["writing", "unverified", "verified", "restored", "unused", "superseded"]


class Backup(Model):
    """The record beside a backup file, which is itself a plain encrypted export."""

    format_version: Literal[1] = 1
    id: str
    created: datetime
    identity: StackIdentity
    kind: Literal["repair", "rollback"] = "repair"
    """The write that it was taken before."""
    status: BackupStatus
    path: str
    resources: int = 0
    """How many resources the repair changed."""
    before: str
    """The digest of the export in the file."""
    outline: str
    """`State.outline` of what was about to be written, to recognise it after a crash."""
    after: str | None = None
    """The digest of the export just after the write. Any other means a later update."""


class RepairResult(Model):
    changed: bool
    backup: Backup | None = None
    report: Report
    """What the verifying preview still shows."""


class BackupList(Model):
    """The result of `assistant rollback`."""

    format_version: Literal[1] = 1
    stack: str
    backups: list[Backup]
    restored: str | None = None
