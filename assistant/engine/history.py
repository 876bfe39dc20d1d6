"""The stack's history, which shows an update that a write has overwritten."""

from dataclasses import dataclass
from typing import Final

from assistant.engine.cli import Cli

_UNFINISHED: Final = ("in-progress", "not-started")


@dataclass(frozen=True)
class History:
    version: int | None = None
    """A service numbers each update and each import. Other backends record no import."""
    last_update: object = None
    running: bool = False

    def has_more_than_an_import(self, earlier: "History") -> bool:
        if self.version is None or earlier.version is None:
            return self.last_update != earlier.last_update
        return self.version > earlier.version + 1


def read_history(cli: Cli, *, on_service: bool) -> History:
    entries = cli.json("read the history", "stack", "history", "--json", "--page-size", "10") or ()
    if not on_service:
        updates = (entry for entry in entries if entry.get("kind") != "import")
        return History(None, next(([e.get("startTime"), e.get("version")] for e in updates), None))
    # A preview has the number of the update before it, and one that was killed never finishes.
    result = next((e.get("result") for e in entries if e.get("kind") != "preview"), None)
    version = max((int(entry.get("version") or 0) for entry in entries), default=0)
    return History(version, running=result in _UNFINISHED)
