"""The end of the drift job, shared by `drift` and `report`: mark what is new, tell, remember."""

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
    def __init__(self, record: Path | None, destinations: Sequence[str]) -> None:
        self._record = record
        self._notifier = None
        if destinations:
            from assistant.drift.notifier import Notifier

            self._notifier = Notifier(destinations)

    def run(self, terminal: Terminal, check: Callable[[], Report]) -> Report:
        with self.failures_told(terminal):
            report = check()
        if self._record is None:
            return self._tell(terminal, report)[0]
        told = False
        try:
            with record_lock(self._record):
                record = load_record(self._record)
                report, announced = self._tell(terminal, with_statuses(report, record))
                told = True
                save_record(remembered(record, report, announced=announced), self._record)
        except AssistantError as error:
            # Without its record the job still reports, and takes every finding for new.
            terminal.say(f"error: {error}", "red")
            report = report.with_error(error)
            return report if told else self._tell(terminal, report)[0]
        return report

    @contextmanager
    def failures_told(self, terminal: Terminal) -> Iterator[None]:
        """A check that cannot even start is announced too: silence must mean that all is well."""
        try:
            yield
        except AssistantError as error:
            self._tell(terminal, Report(stacks=(StackReport.failed(terminal.stack_name, error),)))
            raise

    def _tell(self, terminal: Terminal, report: Report) -> tuple[Report, bool]:
        """The report with any failed delivery, and whether its new drift was delivered."""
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
    """Flags come before settings."""
    settings = settings or DriftSettings()
    stored = Path(settings.record) if settings.record else None
    return Announcer(record or stored, notify or settings.notify)
