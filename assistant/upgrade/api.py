"""The library's functions. They return models, raise typed errors, and never print or exit."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from assistant.engine.cli import StackLike
from assistant.model.plan import Backup, Plan, RepairResult
from assistant.model.report import Report
from assistant.upgrade import transaction
from assistant.upgrade.check import checked
from assistant.upgrade.options import Options, Progress, StrPath, old_versions, paths
from assistant.upgrade.repair import planned
from assistant.upgrade.saved_check import check_saved
from assistant.upgrade.session import open_session


def check(
    stack: StackLike,
    *,
    from_version: str | Iterable[str] | None = None,
    recipes: StrPath | Iterable[StrPath] = (),
    renames: Mapping[str, str] | None = None,
    live: bool | None = None,
    rehearse: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Diagnose the stack's next preview. Nothing is written.

    A preview that starts and then fails gives a report that is not `complete`. A stack that
    cannot be opened raises.
    """
    written_by = old_versions(from_version)
    options = Options(written_by, paths(recipes), renames or {}, live, rehearse=rehearse)
    with open_session(stack, progress) as session:
        return Report(stacks=(checked(session, options),))


def check_events(
    events: StrPath,
    state: StrPath | None = None,
    *,
    recipes: StrPath | Iterable[StrPath] = (),
    renames: Mapping[str, str] | None = None,
) -> Report:
    """Diagnose a saved preview. It runs neither Pulumi nor a plugin, so it can tell less."""
    options = Options(recipes=paths(recipes), renames=renames or {})
    return Report(stacks=(check_saved(Path(events), Path(state) if state else None, options),))


def plan_repair(
    stack: StackLike,
    *,
    from_version: str | Iterable[str] | None = None,
    recipes: StrPath | Iterable[StrPath] = (),
    renames: Mapping[str, str] | None = None,
    live: bool | None = None,
    recipes_only: bool = False,
    sync_dynamic: bool = False,
    backup_dir: StrPath | None = None,
    progress: Progress | None = None,
) -> Plan:
    """Find a repair, and test it on a private copy of the stack.

    Nothing is written to the stack. `plan.repairs` is empty if there is nothing to repair.
    """
    options = Options(
        old_versions(from_version), paths(recipes), renames or {}, live, recipes_only, sync_dynamic
    )
    with open_session(stack, progress, backup_dir) as session:
        return planned(session, options)


def apply_repair(
    stack: StackLike,
    plan: Plan,
    *,
    confirm: Callable[[Plan], bool],
    backup_dir: StrPath | None = None,
    progress: Progress | None = None,
) -> RepairResult:
    """Write a plan once `confirm` returns True: back up, import, verify, and restore on failure."""
    with open_session(stack, progress, backup_dir) as session:
        return transaction.apply(session, plan, confirm)


def finish_repair(
    stack: StackLike, *, backup_dir: StrPath | None = None, progress: Progress | None = None
) -> RepairResult:
    """Verify a repair that was interrupted after its write. If that fails, it is undone."""
    with open_session(stack, progress, backup_dir) as session:
        return transaction.finish(session)


def list_backups(stack: StackLike, *, backup_dir: StrPath | None = None) -> list[Backup]:
    """The stack's backups, newest first."""
    with open_session(stack, None, backup_dir) as session:
        return transaction.backups(session)


def rollback(
    stack: StackLike,
    backup: str | Backup | None = None,
    *,
    confirm: Callable[[Backup], bool],
    backup_dir: StrPath | None = None,
    progress: Progress | None = None,
) -> Backup:
    """Undo a repair, by default the latest. It refuses if the stack was updated since."""
    with open_session(stack, progress, backup_dir) as session:
        backup_id = backup.id if isinstance(backup, Backup) else backup
        return transaction.roll_back(session, backup_id, confirm)
