"""Keeps stacks open between the wizard's first steps, because opening one is slow."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from assistant.engine.cli import StackHandle
from assistant.upgrade.options import Progress
from assistant.upgrade.session import Session, open_session


@dataclass
class Sessions:
    progress: Progress
    backup_dir: Path | None
    _kept: dict[str, tuple[Session, ExitStack]] = field(default_factory=dict)

    def keep(self, stack: StackHandle) -> Session:
        """Open the stack, or return its session if it is open."""
        if stack.name not in self._kept:
            exits = ExitStack()
            session = exits.enter_context(open_session(stack, self.progress, self.backup_dir))
            self._kept[stack.name] = session, exits
        return self._kept[stack.name][0]

    @contextmanager
    def take(self, stack: StackHandle) -> Iterator[Session]:
        """Use the kept session or a new one, then close it and stop its plugins."""
        self.keep(stack)
        session, exits = self._kept.pop(stack.name)
        with exits:
            yield session

    def discard(self, stack: StackHandle) -> None:
        with self.take(stack):
            pass

    def close(self) -> None:
        with ExitStack() as closing:
            while self._kept:
                closing.enter_context(self._kept.popitem()[1][1])
