"""Runs one command's work on one stack or on many."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from assistant.cli.terminal import Interrupted, Terminal
from assistant.model.errors import AssistantError
from assistant.model.patterns import is_pattern
from assistant.model.report import MOST_SHARDS, Report, Shard, StackReport
from assistant.system.signals import diverted

if TYPE_CHECKING:
    from assistant.fleet.discovery import Member
    from assistant.upgrade.session import Session

Work = Callable[["Session"], StackReport]
Opener = Callable[..., AbstractContextManager["Session"]]


class Fleet:
    """The stacks that `--stack`, `--all` and `--shard` choose.

    The constructor only checks the flags. The stacks are looked up in `run`.
    """

    def __init__(
        self,
        cwd: Path,
        stacks: Sequence[str] | None = None,
        all_stacks: bool = False,
        parallel: int | None = None,
        shard: str | None = None,
        settings: Path | None = None,
    ) -> None:
        self._settings = settings
        self._cwd, self._all, self._parallel = cwd, all_stacks, parallel
        self._stacks = list(dict.fromkeys(stacks or ()))
        self.shard = _parse_shard(shard) if shard is not None else None
        self.many = all_stacks or len(self._stacks) > 1 or any(map(is_pattern, self._stacks))
        if self.shard and not (all_stacks or self._stacks):
            raise typer.BadParameter("it needs --all or --stack", param_hint="--shard")
        self.many |= self.shard is not None
        if self.many and not all(self._stacks):
            raise typer.BadParameter("a name is empty", param_hint="--stack")
        self.name = "" if self.many or not self._stacks else self._stacks[0]
        self._stopping = threading.Event()
        self._thread = threading.local()

    def refuse_many(self, flags: Mapping[str, object]) -> None:
        """Exit with a usage error if one of these flags is given for more than one stack."""
        for name, value in flags.items():
            if value and self.many:
                raise typer.BadParameter("it takes one stack only", param_hint=name)

    @property
    def interrupted(self) -> bool:
        return self._stopping.is_set()

    def run(
        self,
        terminal: Terminal,
        work: Work,
        backup_dir: Path | None = None,
        *,
        asking: bool = False,
    ) -> Report:
        """Do the work on each stack, and return one report.

        With a single stack, a failure raises. With many, it becomes that stack's entry in the
        report. Set `asking` if the work prompts the user: it then runs on one stack at a time.
        """
        from assistant.engine.cli import open_stack
        from assistant.files.settings import load_settings
        from assistant.fleet.discovery import find_members
        from assistant.plugins.shared import SharedPlugins
        from assistant.upgrade.session import open_session

        if not self.many:
            handle = open_stack(self._cwd, self.name or None)
            with open_session(handle, terminal.progress, backup_dir) as session:
                return Report(stacks=(work(session),))

        terminal.progress("Finding the stacks")
        settings = load_settings(self._cwd, self._settings).fleet
        members = find_members(self._cwd, self._stacks, below=self._all, exclude=settings.exclude)
        shard = self.shard
        if shard:
            shard = shard.model_copy(update={"fleet": tuple(member.label for member in members)})
            members = [member for member in members if member.in_shard(shard.index, shard.total)]

        def attempt(member: "Member") -> StackReport:
            opened = partial(open_session, backup_dir=backup_dir, shared=shared)
            report = self._attempt(terminal, member, work, opened)
            return report.model_copy(update={"project": member.project, "stack": member.stack})

        with closing(SharedPlugins()) as shared:
            if asking:
                results = list(map(attempt, members))
            else:
                with ThreadPoolExecutor(self._parallel or settings.parallel) as executor:
                    submitted = (executor.submit(attempt, member) for member in members)
                    results = self._collect(terminal, submitted)
        return Report(stacks=tuple(results), shard=shard)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Mark a block that writes state.

        After Ctrl-C none starts, but one that has started finishes.
        """
        if self.interrupted:
            raise KeyboardInterrupt
        self._thread.cancellable = False
        try:
            yield
        except (AssistantError, KeyboardInterrupt, EOFError):
            raise
        except Exception as error:
            if not self.many:
                raise
            raise _InternalError.of(error, state_changed=True) from None
        finally:
            self._thread.cancellable = True

    def _collect(
        self, terminal: Terminal, submitted: Iterable[Future[StackReport]]
    ) -> list[StackReport]:
        """Wait for every stack. A signal asks them to stop, instead of ending the process."""
        with diverted(lambda number: self._stopping.set()):
            futures = list(submitted)  # No stack starts before the handlers are in place.
            told = False
            # Windows delivers Ctrl-C only between waits.
            while wait(futures, timeout=0.2).not_done:
                if self.interrupted and not told:
                    terminal.say("Stopping. A write under way is verified or undone first.")
                    told = True
        return [future.result() for future in futures]

    def _attempt(
        self, terminal: Terminal, member: "Member", work: Work, opened: Opener
    ) -> StackReport:
        """Do the work on one stack, and turn any failure into that stack's report."""

        def progress(message: str) -> None:
            # Only the stack's own thread is cancelled. Those that read its events lack the
            # attribute.
            if self.interrupted and getattr(self._thread, "cancellable", False):
                raise KeyboardInterrupt
            terminal.progress(f"{member.label}: {message}")

        if isinstance(member.opened, AssistantError):
            return StackReport.failed(member.stack, member.opened)
        self._thread.cancellable = True
        report, failure = None, None
        try:
            if self.interrupted:
                raise KeyboardInterrupt
            with opened(member.opened, progress) as session:
                report = work(session)
        except AssistantError as error:
            failure = error
        except (KeyboardInterrupt, EOFError):
            self._stopping.set()
        except Exception as error:
            failure = _InternalError.of(error)
        stopped = Interrupted("Interrupted before this stack was done", "Run this again.")
        return report or StackReport.failed(member.stack, failure or stopped)


class _InternalError(AssistantError):
    """A bug in this tool, reported as one stack's failure so that the others can go on."""

    kind = "internal"

    @classmethod
    def of(cls, error: Exception, *, state_changed: bool = False) -> "_InternalError":
        # The error's own text could quote decrypted state.
        advice = "Run this stack by itself to see more."
        if state_changed:
            advice = f"`assistant rollback --list` shows how far the write got. {advice}"
        message = f"The run failed on an internal {type(error).__name__}"
        return cls(message, advice, state_changed=state_changed)


def _parse_shard(text: str) -> Shard:
    match = re.fullmatch(r"([0-9]{1,4})/([0-9]{1,4})", text.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2]) <= MOST_SHARDS:
        raise typer.BadParameter(
            f"write it as I/N, such as 2/3, with I from 1 to N and N at most {MOST_SHARDS}",
            param_hint="--shard",
        )
    return Shard(index=int(match[1]), total=int(match[2]))
