"""The last steps of `drift` and `report --announce`: mark what is new, notify, save the record."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from assistant.cli.terminal import Terminal
from assistant.drift.notices import notices
from assistant.drift.record_file import load_record, record_lock, save_record
from assistant.drift.status import remembered, with_statuses
from assistant.model.errors import AssistantError
from assistant.model.report import Report, StackReport
from assistant.model.settings import DriftSettings


class Announcer:
    """Compares a drift report with the record, sends what is new, and saves the record."""

    def __init__(self, record: Path | None, destinations: Sequence[str]) -> None:
        self._record = record
        self._notifier = None
        if destinations:
            from assistant.drift.notifier import Notifier

            self._notifier = Notifier(destinations)

    def run(self, terminal: Terminal, check: Callable[[], Report]) -> Report:
        """Runs the check, and returns its report with statuses and any failed delivery."""
        with self.failures_told(terminal):
            report = check()
        if self._record is None:
            return self._notify(terminal, report)[0]
        notified = False
        try:
            with record_lock(self._record):
                record = load_record(self._record)
                report, announced = self._notify(terminal, with_statuses(report, record))
                notified = True
                save_record(remembered(record, report, announced=announced), self._record)
        except AssistantError as error:
            # Without its record the job still reports, and takes every finding for new.
            terminal.say(f"error: {error}", "red")
            report = report.with_error(error)
            return report if notified else self._notify(terminal, report)[0]
        return report

    @contextmanager
    def failures_told(self, terminal: Terminal) -> Iterator[None]:
        """Send the failure message if the block raises, so that no failed run goes unnoticed."""
        try:
            yield
        except AssistantError as error:
            self._notify(terminal, Report(stacks=(StackReport.failed(terminal.stack_name, error),)))
            raise

    def _notify(self, terminal: Terminal, report: Report) -> tuple[Report, bool]:
        """Sends the messages. Returns the report with any errors, and True if its drift arrived."""
        announced = True
        for notice in notices(report):
            try:
                if self._notifier:
                    self._notifier.send(notice.title, notice.body, failure=notice.kind == "failure")
            except AssistantError as error:
                terminal.say(f"error: {error}", "red")
                report = report.with_error(error)
                announced &= notice.kind != "drift"
        return report, announced


def announcer_for(
    record: Path | None, notify: Sequence[str] | None, settings: DriftSettings | None
) -> Announcer:
    """An announcer with the record and destinations of the flags, or else of the settings."""
    settings = settings or DriftSettings()
    stored = Path(settings.record) if settings.record else None
    return Announcer(record or stored, notify or settings.notify)
