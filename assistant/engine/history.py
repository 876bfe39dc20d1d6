"""Reads the stack's history: whether an update is running, and what the last ones were."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Final

from assistant.engine.cli import Cli
from assistant.model.errors import AssistantError
from assistant.model.evidence import Ternary

_UNFINISHED: Final = ("in-progress", "not-started")
_PARTIAL_FLAGS: Final = frozenset({"pulumi.flag.target", "pulumi.flag.exclude"})
_PAGE_SIZE: Final = 20


@dataclass(frozen=True)
class History:
    version: int | None = None
    """A service numbers each update and each import. Other backends record no import."""
    last_update: object = None
    running: bool = False

    def has_more_than_an_import(self, earlier: "History") -> bool:
        """True if the stack was written since `earlier` by something other than one import."""
        if self.version is None or earlier.version is None:
            return self.last_update != earlier.last_update
        return self.version > earlier.version + 1


def read_history(cli: Cli, *, on_service: bool) -> History:
    entries = _newest_entries(cli)
    if not on_service:
        updates = (entry for entry in entries if entry.get("kind") != "import")
        return History(None, next(([e.get("startTime"), e.get("version")] for e in updates), None))
    # A preview has the number of the update before it, and one that was killed never finishes.
    result = next((e.get("result") for e in entries if e.get("kind") != "preview"), None)
    version = max((int(entry.get("version") or 0) for entry in entries), default=0)
    return History(version, running=result in _UNFINISHED)


def refreshed_since_deployment(cli: Cli) -> Ternary:
    """UNKNOWN if the history cannot be read, or shows neither a refresh nor a full deployment."""
    try:
        return refresh_comes_first(_newest_entries(cli))
    except AssistantError:
        return Ternary.UNKNOWN


def refresh_comes_first(newest_first: Iterable[Mapping[str, Any]]) -> Ternary:
    """An update that failed or had targets does not count: it left some inputs as they were."""
    for entry in newest_first:
        kind, flags = entry.get("kind"), entry.get("environment") or {}
        if kind == "update" and entry.get("result") == "succeeded":
            if _PARTIAL_FLAGS.isdisjoint(flags):
                return Ternary.NO
        refreshed_first = kind == "update" and flags.get("pulumi.flag.refresh") not in (
            None,
            "false",
        )
        if kind == "refresh" or refreshed_first:
            return Ternary.YES
    return Ternary.UNKNOWN


def _newest_entries(cli: Cli) -> list[Mapping[str, Any]]:
    arguments = ("stack", "history", "--json", "--page-size", str(_PAGE_SIZE))
    return list(cli.json("read the history", *arguments) or ())
