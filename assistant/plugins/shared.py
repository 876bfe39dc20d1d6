"""Configured plugins that one stack of a fleet has finished with, kept for the next."""

import threading
from collections.abc import Hashable
from typing import Final

from assistant.plugins.process import EngineStub
from assistant.plugins.provider import Provider
from assistant.system.children import Reaper

_MOST_IDLE: Final = 8


class SharedPlugins:
    """Only one stack has a plugin at a time, so its crash or hang there reaches no other."""

    def __init__(self) -> None:
        self.reaper = Reaper()
        self.engine = EngineStub()
        self._lock = threading.Lock()
        self._idle: list[tuple[Hashable, Provider]] = []

    def take(self, setup: Hashable) -> Provider | None:
        """`setup` is all that the plugin can see: its binary, folder, environment and config."""
        with self._lock:
            found = next((i for i, idle in enumerate(self._idle) if idle[0] == setup), None)
            return None if found is None else self._idle.pop(found)[1]

    def give_back(self, setup: Hashable, provider: Provider) -> None:
        if not provider.untroubled:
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
        self.engine.close()
        self.reaper.close()
