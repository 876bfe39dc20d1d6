"""Finds out whether an import overwrote someone else's write.

Pulumi has no compare-and-swap, so a write can land between the last check and the import. A
service's history shows every such write. A self-managed backend's history shows only updates, but
its `.bak` file holds whatever the import replaced.
"""

from assistant.engine.checkpoint import Checkpoint, current_checkpoint, replaced_checkpoint
from assistant.engine.history import History
from assistant.model.errors import AssistantError, StackLockedError, StaleStateError
from assistant.model.plan import Backup
from assistant.upgrade.session import Session


class OverwriteError(StaleStateError):
    """The import is written, and replaced or may have replaced someone else's write."""


class OverwriteCheck:
    """Notes the backend's history and checkpoint before an import, to compare them afterwards.

    Create it before the last check that state is unchanged. Raises StackLockedError if an update is
    running.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self.failure: AssistantError | None = None
        """The error, if any, that kept it from finding out."""
        self._history = self._read_history()
        if self._history and self._history.running:
            # A running update has its number already, so its end would not show in the history.
            raise StackLockedError(
                "Another update holds the stack's lock", "Wait for it to end, then run this again."
            )
        self._expected = current_checkpoint(session.cli, session.location)
        self._replaced: Checkpoint | None = None

    def note_import(self) -> None:
        """Read what the import replaced.

        Call it at once, since the next write replaces the `.bak` file.
        """
        session = self._session
        try:
            if self._expected:
                key = self._expected.key
                self._replaced = replaced_checkpoint(session.cli, session.location, key)
        except AssistantError as error:
            self.failure = error

    def require_none(self, backup: Backup) -> None:
        """Raise OverwriteError, naming the lost state, if the import overwrote another write."""
        if where := self._overwritten_state(backup):
            self._session.backups.update(backup, status="superseded")
            raise OverwriteError(
                "Another update ended during the import, which may have overwritten it",
                f"Its state is in {where}: import that, then run this again.",
                state_changed=True,
            )

    def _overwritten_state(self, backup: Backup) -> str | None:
        expected, replaced, before = self._expected, self._replaced, self._history
        if expected and replaced and replaced.content != expected.content:
            state = replaced.state()
            kept = state and self._session.backups.keep_overwritten(backup, state)
            return str(kept or f"the backend's {replaced.key}, until the next write")
        after = before and self._read_history()
        if not (before and after and after.has_more_than_an_import(before)):
            return None
        if before.version is None:
            return "the backend's history"
        return f"`pulumi stack export --version {before.version + 1}`, or a later one"

    def _read_history(self) -> History | None:
        try:
            return self._session.history()
        except AssistantError as error:
            self.failure = error
            return None
