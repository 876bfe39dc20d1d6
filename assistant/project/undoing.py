"""Undoes an unfinished upgrade: first the repairs, then code and pins, then the install."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from assistant.engine.cli import StackHandle, open_workspace
from assistant.model.errors import AssistantError, StackNotFoundError, StaleStateError
from assistant.model.plan import Backup
from assistant.project.deployments import has_begun_to_deploy, names_a_new_release
from assistant.project.journal import Journal
from assistant.project.packages import Packages
from assistant.project.snapshots import restore, snapshot
from assistant.upgrade import transaction
from assistant.upgrade.options import Progress
from assistant.upgrade.session import Session, open_session


@dataclass(frozen=True)
class Undo:
    """What an undo would put back."""

    journal: Journal
    backup_dir: Path | None
    repairs: Sequence[tuple[StackHandle, Backup]]
    """The backups to restore. Those of one stack come newest first."""
    files: Sequence[Path]
    edited_since: Sequence[Path]
    """Those of the files that the user has edited too. The undo keeps a copy of each."""


def plan_undo(journal: Journal, backup_dir: Path | None, progress: Progress) -> Undo:
    """Work out what an undo would put back.

    It raises unless all of it can be undone: old code with a new state is worse than either.
    """
    journal.originals()
    workspace = open_workspace(journal.project.folder)
    repairs = []
    for before in journal.record.stacks.values():
        stack = StackHandle(before.stack, workspace)
        # A stack that was removed since has nothing to undo.
        with suppress(StackNotFoundError), open_session(stack, progress, backup_dir) as session:
            repairs += [(stack, backup) for backup in _repairs_to_undo(journal, session)]
    return Undo(journal, backup_dir, repairs, journal.changed(), journal.edited_since())


def apply_undo(undo: Undo, packages: Packages, progress: Progress) -> Path | None:
    """Carry out the undo. After a failure it can run again.

    Returns the folder with copies of the files that the user had edited, if there were any.
    """
    journal, restored = undo.journal, False
    try:
        for stack, backup in undo.repairs:
            with open_session(stack, progress, undo.backup_dir) as session:
                transaction.roll_back(session, backup.id, lambda _: True)
            restored = True
        edited = snapshot(journal.edited_since())
        kept = journal.copy("edited", edited) if edited else None
        originals = journal.originals()
        restore(journal.places, originals)
        if journal.record.bumped:
            _install_again(journal, packages.reread(), progress)
            restore(journal.places, originals)  # An install can rewrite a lock file.
    except AssistantError as error:
        error.state_changed |= restored
        raise
    journal.update(status="undone")
    return kept


def _install_again(journal: Journal, packages: Packages, progress: Progress) -> None:
    versions = {one.provider: one.old for one in journal.record.upgrades if one.old}
    advice = "The files are restored. Fix that, then finish with `assistant upgrade --undo`."
    for command in packages.install(versions):
        progress(f"Running {command}")
        command.run(packages.env, advice)


def _repairs_to_undo(journal: Journal, session: Session) -> list[Backup]:
    """List the backups to restore on one stack, newest first. Raises if it is too late."""
    stack = session.cli.stack
    if has_begun_to_deploy(journal, session):
        raise StaleStateError(
            f"{stack} has deployed this upgrade, and the old release may not read its state",
            f"No file was changed. The old files are in {journal.folder / 'before'}.",
        )
    if not names_a_new_release(journal, session.state):
        return []  # A deployment of the old code has undone any repair.
    repairs = [
        backup
        for backup in transaction.backups(session)
        if backup.kind == "repair"
        and backup.status in ("verified", "unverified", "superseded")
        and backup.created >= journal.record.started
    ]
    if repairs and repairs[0].after != session.export.digest:
        raise StaleStateError(
            f"The state of {stack} changed after its repair, and an undo would erase that",
            f"No file was changed. The state from before the repair is {repairs[-1].path}.",
        )
    return repairs
