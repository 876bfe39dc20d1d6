"""The terminal: results on stdout; progress, prompts and errors on stderr."""

import re
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import typer
from pydantic import BaseModel
from rich.console import Console
from rich.prompt import Confirm, Prompt
from rich.status import Status
from rich.text import Text

from assistant.fleet.render import formatted, pages_of
from assistant.model.errors import AssistantError
from assistant.model.report import Report, StackReport
from assistant.reports import text
from assistant.reports.findings import message_lines
from assistant.reports.outline import Page, printable

_COUNTER = re.compile(r": \d+ of \d+$")


class Terminal:
    """All of a command's output and prompts."""

    def __init__(
        self, format: str = "text", *, non_interactive: bool = False, stack: str | None = None
    ) -> None:
        """`stack` names the stack in the report of a failure."""
        self.format = str(format)
        self.out = Console(highlight=False, markup=False, emoji=False)
        self.err = Console(stderr=True, highlight=False, markup=False, emoji=False)
        has_terminal = sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
        self.interactive = has_terminal and not non_interactive
        self.stack_name = stack or ""
        self._lock = threading.RLock()
        self._status: Status | None = None
        self._last_step = ""

    def progress(self, message: str) -> None:
        """Show the current step: as a spinner on a terminal, and else as one line for each step.

        A count such as `Previewing: 3 of 9` follows its step's own message, and gets no line.
        """
        with self._lock:
            if sys.stderr.isatty():
                if self._status is None:
                    self._status = self.err.status("")
                    self._status.start()
                self._status.update(Text(printable(message)))
            elif message != self._last_step and not _COUNTER.search(message):
                self.err.print(printable(message), soft_wrap=True)
                self._last_step = message

    def pause(self) -> None:
        """Take the progress line away, before anything else is printed."""
        with self._lock:
            if self._status:
                self._status.stop()
                self._status = None

    def say(self, message: str = "", style: str = "") -> None:
        """Print a message on stderr."""
        self.pause()
        self.err.print(Text(printable(message), style), soft_wrap=True)

    def show(self, pages: Sequence[Page], *, aside: bool = False) -> None:
        """Print pages as text on stdout or, with `aside`, on stderr."""
        with self._lock:  # Stacks that run in parallel must not mix their pages.
            self.pause()
            text.show(pages, self.err if aside else self.out)

    def result(self, report: Report) -> None:
        self.document(report, pages_of(report))

    def document(self, model: BaseModel, pages: Sequence[Page]) -> None:
        """Print the command's result on stdout, in the format that was asked for."""
        if self.format == "text":
            self.show(pages)
        else:
            self.write(formatted(model, pages, self.format))

    def write(self, document: str) -> None:
        """Write to stdout in UTF-8, whatever the locale, since programs read it."""
        self.pause()
        sys.stdout.flush()
        sys.stdout.buffer.write(document.encode(errors="backslashreplace"))
        sys.stdout.buffer.flush()

    def confirm(self, question: str, *, default: bool = False) -> bool:
        self.say()
        return Confirm.ask(Text(printable(question)), console=self.err, default=default)

    def choose(self, question: str, choices: Sequence[str], default: str) -> str:
        self.say()
        prompt, options = Text(printable(question)), list(choices)
        return Prompt.ask(
            prompt, console=self.err, choices=options, default=default, case_sensitive=False
        )

    def ask(self, question: str, default: str) -> str:
        self.say()
        return Prompt.ask(Text(printable(question)), console=self.err, default=default)

    @contextmanager
    def failures_reported(self) -> Iterator[None]:
        """Turn an error or Ctrl-C in this block into one message and exit 1.

        JSON output stays valid.
        """
        try:
            yield
        except AssistantError as error:
            self._fail(error)
        except (KeyboardInterrupt, EOFError):
            self.say()
            self._fail(Interrupted("Interrupted"))
        finally:
            self.pause()

    def _fail(self, error: AssistantError) -> None:
        for line in message_lines(error.kind, f"error: {error}"):
            self.say(line, "red")
        if self.format != "text":
            self.result(Report(stacks=(StackReport.failed(self.stack_name, error),)))
        raise typer.Exit(1)


class Interrupted(AssistantError):
    kind = "interrupted"
