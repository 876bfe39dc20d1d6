"""How often, and after what waits, `check`, `repair` and `drift` repeat a failed read."""

import time
from collections.abc import Callable, Iterator
from typing import Final

from assistant.model.errors import InputError

WAIT_VARIABLE: Final = "ASSISTANT_DRIFT_WAIT"
_FIRST_WAIT: Final = 0.5
_RETRIES: Final = 6
_LONGEST_WAIT: Final = 16
"""In multiples of the first wait."""
_RETRY_SECONDS: Final = 300.0
"""Not counting the waits. A provider may spend a long time on retries of its own."""


def first_wait(text: str | None) -> float:
    """The seconds before the first retry, from the value of WAIT_VARIABLE."""
    try:
        seconds = float(text) if text else _FIRST_WAIT
    except ValueError:
        seconds = -1
    if not 0 <= seconds <= 60:
        raise InputError(f"{WAIT_VARIABLE} must be a number of seconds up to 60, not {text!r}")
    return seconds


class Retries:
    """The rounds of reads after the first one. Each waits twice as long as the one before."""

    def __init__(self, first_wait: float) -> None:
        self._first_wait = first_wait
        self._deadline = float("inf")

    @property
    def out_of_time(self) -> bool:
        """True once no further read may start."""
        return time.monotonic() > self._deadline

    def rounds(self, is_done: Callable[[], bool]) -> Iterator[int]:
        """Wait, then yield the round's number from 1, until `is_done` or a limit is reached."""
        self._deadline = time.monotonic() + _RETRY_SECONDS
        for number in range(1, _RETRIES + 1):
            if is_done() or self.out_of_time:
                return
            wait = self._first_wait * min(2 ** (number - 1), _LONGEST_WAIT)
            self._deadline += wait
            time.sleep(wait)
            yield number
