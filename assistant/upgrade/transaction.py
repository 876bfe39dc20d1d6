"""Every write to a stack's state: back up, check that nothing moved, import, verify, restore.

Pulumi has no compare-and-swap. So the export's digest is checked just before each import, and the
backup's record says how far a write got, for the next run to settle after a crash.
"""

import json
from collections.abc import Callable
from typing import TypeVar

from assistant.engine import backend, exports
from assistant.engine.exports import Export
from assistant.engine.preview import StalledPreviewError
from assistant.model.errors import (
    AssistantError,
    BackupError,
    DeclinedError,
    PlanError,
    StaleStateError,
    UnconfirmedWriteError,
    UnverifiedRepairError,
    VerificationError,
)
from assistant.model.plan import Backup, Plan, RepairResult
from assistant.model.state import State
from assistant.repairs.rewrite import rewrite
from assistant.repairs.sync import SYNC
from assistant.system.signals import uninterrupted
from assistant.upgrade.former_names import migrated_identity
from assistant.upgrade.overwrites import OverwriteCheck, OverwriteError
from assistant.upgrade.session import VERIFY_TIMEOUT_VARIABLE, Session
from assistant.upgrade.verification import verify

Raised = TypeVar("Raised", bound=BaseException)
_REPLAN = "Make a new plan with `assistant repair`."


def apply(session: Session, plan: Plan, confirm: Callable[[Plan], bool]) -> RepairResult:
    """Writes a plan's repairs and verifies them. If that fails, the backup is restored."""
    require_own_plan(session, plan)
    if not plan.repairs:
        return RepairResult(changed=False, report=plan.as_report())
    if plan.assumptions:
        raise PlanError("The plan would write a guessed value that no live read confirmed", _REPLAN)
    require_settled(session)
    _require_unchanged(session.export, plan.state_digest, "the plan was made")
    backend.require_writable(session.cli, session.location, session.export)
    syncs = any(SYNC[0] in repair.edits for repair in plan.repairs)
    blobs = session.program_blobs() if syncs else {}
    repaired = rewrite(session.state, plan.repairs, plan.rebinds, blobs)
    if confirm(plan) is not True:
        raise DeclinedError("The repair was not confirmed")

    with session.backups.lock(), session.previews_with_deadline():
        session.progress("Backing up")
        overwrites = OverwriteCheck(session)
        if overwrites.failure:
            raise overwrites.failure
        backup = session.backups.create(session.export.text, "repair", repaired.outline(), plan)
        try:
            with uninterrupted():
                session.progress("Writing the repaired state")
                text = json.dumps(repaired.to_export())
                backup, written = _import(session, backup, overwrites, stdin=text)
                overwrites.require_none(backup)
            _require_as_intended(session, written, repaired)
            result = _verified(session, plan, backup, repaired)
        except (StaleStateError, UnconfirmedWriteError):
            raise
        except BaseException as error:
            raise _restored(session, backup, error) from None
    if overwrites.failure:
        raise VerificationError(
            "The repair is written and verified, but whether it overwrote another update is "
            f"unchecked. {overwrites.failure.message}",
            "Look in `pulumi stack history` for an update that ended during the repair. "
            f"The backup is {backup.path}.",
            state_changed=True,
        )
    return result


def finish(session: Session) -> RepairResult:
    """Verify a repair that was interrupted after its write, and undo it if that fails."""
    with session.backups.lock(), session.previews_with_deadline():
        backup = unverified(session)
        if backup is None:
            raise BackupError("No repair of this stack waits for its verification")
        _require_unchanged(exports.export(session.cli), session.export.digest, "it was read")
        plan = session.backups.plan_of(backup)
        try:
            return _verified(session, plan, backup, session.state)
        except StaleStateError:
            raise
        except AssistantError as error:
            undone = _restored(session, backup, error)
            # Unlike in `apply`, undoing the repair is this run's change to the state.
            raise VerificationError(undone.message, undone.advice, state_changed=True) from None


def roll_back(session: Session, backup_id: str | None, confirm: Callable[[Backup], bool]) -> Backup:
    backup = _choose(session, backup_id)
    file = session.backups.export_file(backup)
    if session.export.digest != backup.after:
        raise StaleStateError(
            f"The stack was updated after the repair {backup.id}, and a restore would erase that",
            f"If you are sure, compare the two and import {file} with `pulumi stack import`.",
        )
    backend.require_writable(session.cli, session.location, session.export)
    if confirm(backup) is not True:
        raise DeclinedError("The rollback was not confirmed")
    with session.backups.lock(), uninterrupted():
        return _restore(session, backup, session.export)


def unverified(session: Session) -> Backup | None:
    """The latest repair, if the state is what it wrote and no verification has passed."""
    current = session.export
    for backup in session.backups.all():
        never_written = backup.status == "writing" and backup.before == current.digest
        if backup.kind != "repair" or backup.status == "unused" or never_written:
            continue
        # Killed just after the import, a run has not recorded the digest, only what it meant.
        meant = backup.status == "writing" and backup.outline == current.state.outline()
        if meant or (backup.status == "unverified" and backup.after == current.digest):
            return backup.model_copy(update={"status": "unverified", "after": current.digest})
        return None
    return None


def backups(session: Session) -> list[Backup]:
    """Newest first."""
    open_one = unverified(session)
    return [open_one if open_one and open_one.id == b.id else b for b in session.backups.all()]


def require_settled(session: Session) -> None:
    if backup := unverified(session):
        raise UnverifiedRepairError(
            f"The repair {backup.id} was written, then interrupted before it was verified",
            "Finish it with `assistant repair`, or undo it with `assistant rollback`.",
        )


def require_own_plan(session: Session, plan: Plan) -> None:
    if plan.checksum != plan.content_digest():
        raise PlanError("The plan was edited after it was made: its checksum differs", _REPLAN)
    if migrated_identity(plan.identity, session.location) != session.identity:
        raise PlanError(
            f"The plan is for another stack: {plan.identity}, not {session.identity}", _REPLAN
        )


def _require_unchanged(current: Export, expected: str, since: str) -> None:
    if current.digest != expected:
        raise StaleStateError(
            f"The plan is stale: the stack's state changed after {since}", _REPLAN
        )


def _import(
    session: Session, backup: Backup, overwrites: OverwriteCheck, *flags: str, stdin: str = ""
) -> tuple[Backup, Export]:
    """Imports, if state is still what `backup` holds. Returns the record, and the new export."""
    cli, store = session.cli, session.backups
    try:
        _require_unchanged(exports.export(cli), backup.before, "it was read")
    except AssistantError:
        store.update(backup, status="unused")
        raise
    failure = None
    try:
        cli.write("import the state", "stack", "import", *flags, stdin=stdin)
    except AssistantError as error:
        failure = error
    overwrites.note_import()
    try:
        now = exports.export(cli)
    except AssistantError as error:
        raise _unconfirmed(backup, f"The state cannot be read back. {error.message}") from None
    # An import can report failure after it has written, so the state decides.
    if now.state.outline() == backup.outline and now.digest != backup.before:
        return store.update(backup, status="unverified", after=now.digest), now
    if failure and failure.kind != "locked" and _may_still_write(session, now):
        raise _unconfirmed(backup, f"The import may still be running. {failure.message}")
    if now.digest == backup.before or (failure and failure.kind == "locked"):
        store.update(backup, status="unused")
        raise failure or VerificationError("The import succeeded, but the state is as it was")
    store.update(backup, status="superseded")
    raise StaleStateError(
        "After the import, the state is neither the old one nor the intended one; "
        "someone else may have written to it",
        f"Nothing was restored over it. Inspect the stack; the backup is {backup.path}.",
        state_changed=True,
    )


def _may_still_write(session: Session, now: Export) -> bool:
    """True if a service may still finish an import that the CLI reported as failed."""
    try:
        return session.location.on_service and (
            session.history().running or exports.export(session.cli).digest != now.digest
        )
    except AssistantError:
        return True


def _unconfirmed(backup: Backup, why: str) -> UnconfirmedWriteError:
    """The error for an import of unknown outcome. The next run finds out, from the record."""
    return UnconfirmedWriteError(
        f"It is not known whether the import was written. {why}",
        f"Run `assistant repair`, which verifies it or starts again. The backup is {backup.path}.",
        state_changed=True,
    )


def _require_as_intended(session: Session, written: Export, intended: State) -> None:
    try:
        equal = exports.decrypted(session.cli, written).resources == intended.resources
    except AssistantError as error:
        raise VerificationError(f"The written state cannot be checked. {error.message}") from None
    if not equal:
        raise VerificationError("The state that was read back differs from the one written")


def _verified(session: Session, plan: Plan, backup: Backup, state: State) -> RepairResult:
    try:
        report = verify(session, plan, state, backup)
    except StalledPreviewError as error:
        advice = f"If it is only slow, set {VERIFY_TIMEOUT_VARIABLE} to more seconds."
        raise VerificationError(error.message, advice) from None
    if exports.export(session.cli).digest != backup.after:
        session.backups.update(backup, status="superseded")
        raise StaleStateError(
            "Someone else updated the stack while the repair was being verified",
            "Nothing was restored over their update, which may have undone the repair. "
            f"Run `assistant check`. The backup is {backup.path}.",
            state_changed=True,
        )
    backup = session.backups.update(backup, status="verified")
    return RepairResult(changed=True, backup=backup, report=report)


def _restored(session: Session, backup: Backup, cause: Raised) -> Raised | VerificationError:
    """Undo a repair that could not be verified. Returns what to raise."""
    reason = cause.message if isinstance(cause, AssistantError) else "The run was interrupted"
    if isinstance(cause, Exception) and not isinstance(cause, AssistantError):
        reason = f"The verification failed on an internal {type(cause).__name__}"
    if backup.after is None:
        return cause
    try:
        with uninterrupted():
            current = exports.export(session.cli)
            if current.digest != backup.after:
                session.backups.update(backup, status="superseded")
                raise StaleStateError("someone has updated the stack since")
            _restore(session, backup, current)
    except OverwriteError as error:
        message = f"{reason.rstrip('.')}. The backup was restored. {error.message}"
        return VerificationError(message, error.advice, state_changed=True)
    except AssistantError as error:
        return VerificationError(
            f"{reason.rstrip('.')}. The backup was not restored: {error.message}",
            f"The repair is still in state, unverified. The backup is {backup.path}.",
            state_changed=True,
        )
    if not isinstance(cause, Exception):
        return cause
    advice = cause.advice if isinstance(cause, VerificationError) else ""
    return VerificationError(f"{reason.rstrip('.')}. The backup was restored", advice)


def _restore(session: Session, backup: Backup, current: Export) -> Backup:
    store = session.backups
    session.progress("Restoring the backup")
    file = store.export_file(backup)
    overwrites = OverwriteCheck(session)
    outline = State.from_export(json.loads(file.read_text("utf-8"))).outline()
    try:
        record = store.create(current.text, "rollback", outline, None)
    except BackupError:
        if backup.status == "verified":
            raise
        # A full disk must not keep an unverified repair in place. Its plan can rebuild it.
        update = {"id": f"{backup.id}r", "kind": "rollback", "before": current.digest}
        record = backup.model_copy(update={**update, "outline": outline, "after": None})
    record, now = _import(session, record, overwrites, "--file", str(file))
    record = store.update(record, status="verified")
    # The import encrypted the secrets afresh, so an earlier repair must learn its new digest.
    for earlier in store.all():
        if earlier.after == backup.before:
            store.update(earlier, after=now.digest)
    backup = store.update(backup, status="restored")
    overwrites.require_none(record)
    if overwrites.failure:
        raise OverwriteError(
            "Whether the restore overwrote another update is unchecked. "
            + overwrites.failure.message,
            "Look in `pulumi stack history` for an update that ended during it.",
            state_changed=True,
        )
    return backup


def _choose(session: Session, backup_id: str | None) -> Backup:
    repairs = [backup for backup in backups(session) if backup.kind == "repair"]
    in_effect = [b for b in repairs if b.status in ("verified", "unverified", "superseded")]
    chosen = next((backup for backup in in_effect if backup_id in (None, backup.id)), None)
    if chosen is None:
        which = f"The backup {backup_id} is of no repair" if backup_id else "There is no repair"
        raise BackupError(
            f"{which} to undo in {session.backups.folder}",
            "List the backups with `assistant rollback --list`, or give --backup-dir.",
        )
    return chosen
