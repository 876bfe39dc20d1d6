"""Decides where an interruption may land."""

import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def diverted(handler: Callable[[int], object]) -> Iterator[None]:
    """SIGINT and SIGTERM call the handler, and raise nothing. Other threads never get them."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    previous = {
        number: signal.signal(number, lambda number, frame: handler(number))
        for number in (signal.SIGINT, signal.SIGTERM)
        if on_main_thread and signal.getsignal(number) is not None
    }
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Deliver SIGINT and SIGTERM after the block."""
    received: list[int] = []
    with diverted(received.append):
        yield
    if received:
        signal.raise_signal(received[0])


def out_of_reach(work: Callable[[], T]) -> T:
    """Run work on another thread, so that an interruption ends the wait and not the work."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while wait([result], timeout=0.2).not_done:  # Windows delivers Ctrl-C only between waits.
        pass
    return result.result()
