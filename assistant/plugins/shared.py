"""Keeps configured plugins running between stacks, for commands that go through many."""

import threading
from collections.abc import Hashable
from typing import Final

from assistant.plugins.provider import Provider
from assistant.system.children import Reaper

_MOST_IDLE: Final = 8


class SharedPlugins:
    """A plugin is lent to one stack at a time, so that a crash or hang affects only that stack."""

    def __init__(self) -> None:
        self.reaper = Reaper()
        self._lock = threading.Lock()
        self._idle: list[tuple[Hashable, Provider]] = []

    def take(self, setup: Hashable) -> Provider | None:
        """An idle plugin with this `setup`: the same binary, folder, environment and config."""
        with self._lock:
            found = next((i for i, idle in enumerate(self._idle) if idle[0] == setup), None)
            return None if found is None else self._idle.pop(found)[1]

    def give_back(self, setup: Hashable, provider: Provider) -> None:
        if not provider.healthy:
            provider.close()
            return
        with self._lock:
            self._idle.append((setup, provider))
            oldest = self._idle.pop(0)[1] if len(self._idle) > _MOST_IDLE else None
        if oldest:
            oldest.close()

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()
        self.reaper.close()
