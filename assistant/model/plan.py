"""A repair plan, and the record of the backup that is taken before it is written."""

from datetime import datetime
from typing import Any, Literal

from assistant.model.base import Model
from assistant.model.edit import Edit, Rebind, Repair
from assistant.model.report import Refusal, RepairSummary, Report, StackReport
from assistant.model.state import digest


class StackIdentity(Model):
    """Names one stack in one backend, so that a plan or a backup is never applied to another."""

    backend: str
    """The backend's URL, without credentials."""
    project: str
    stack: str

    def __str__(self) -> str:
        return f"{self.project}/{self.stack} on {self.backend}"


class Expectation(Model):
    """What the preview after the repair may show for one resource.

    A resource that has no expectation must show no change.
    """

    urn: str
    op: str
    """The most destructive step that is allowed."""
    allowed: tuple[str, ...] = ()
    """The property paths that may change."""
    required: tuple[str, ...] = ()
    """The paths of real changes, which must still show."""
    unseen: bool = False
    """True if no preview has shown its step after the repair.

    A change to its inputs then passes.
    """
    seen_deleted: bool = False
    """True if it is `unseen` because a preview deleted it, perhaps for a skipped `apply()`."""
    assumed: tuple[str, ...] = ()
    """Outputs filled with an empty value that the cloud does not report.

    If the program sets one of them, the preview must show that as a change.
    """


class Bypass(Model):
    """The resources that a partial repair skips, because the preview fails on them.

    A preview stops at its first failure. To test the repair of all the others, a copy of the stack
    is previewed with `--exclude` for these.
    """

    urns: tuple[str, ...]
    rebinds: tuple[Rebind, ...] = ()
    """For the copy only: `--exclude` needs a resource's provider to be one the program has."""


class Plan(Model):
    """The repairs for one stack, and what the preview must show once they are written."""

    format_version: Literal[1] = 1
    identity: StackIdentity
    state_digest: str
    """The digest of the state that the plan was made from. It is applied to no other."""
    repairs: tuple[Repair, ...] = ()
    rebinds: tuple[Rebind, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    rehearsed: bool = False
    """True if the repaired state was previewed on a private copy of the stack."""
    bypass: Bypass | None = None
    notes: tuple[str, ...] = ()
    live: bool | None = None
    """`--live`, `--no-live` or neither. The verification reads the cloud as the plan did."""
    report: StackReport
    """The diagnosis before the repair."""
    checksum: str = ""
    """The `content_digest` at planning time, which reveals a plan that was edited since."""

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
        """Return the plan with its checksum filled in."""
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
    """Describes one backup. It is saved beside the backup file, an ordinary encrypted export."""

    format_version: Literal[1] = 1
    id: str
    created: datetime
    identity: StackIdentity
    kind: Literal["repair", "rollback"] = "repair"
    """Whether the backup was taken before a repair or before a rollback."""
    status: BackupStatus
    path: str
    resources: int = 0
    """How many resources the repair changed."""
    before: str
    """The digest of the export in the file."""
    outline: str
    """`State.outline` of what was about to be written, to recognise it after a crash."""
    after: str | None = None
    """The digest of the export just after the write.

    If it differs now, the stack was updated since.
    """


class RepairResult(Model):
    """The result of applying a plan. `changed` says whether state was written."""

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
