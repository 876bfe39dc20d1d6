"""Delays or redirects SIGINT and SIGTERM, so that they cannot cut a write short."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def diverted(handler: Callable[[int], object]) -> Iterator[None]:
    """Inside the block, SIGINT and SIGTERM call the handler instead of raising.

    Off the main thread this does nothing, since Python delivers no signal there.
    """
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
