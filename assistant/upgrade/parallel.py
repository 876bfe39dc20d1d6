"""Runs calls to plugins side by side."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Final, TypeVar

_THREADS: Final = 4
T = TypeVar("T")
R = TypeVar("R")


def in_parallel(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    executor = ThreadPoolExecutor(_THREADS)
    try:
        return list(executor.map(work, items))
    finally:
        # On an interruption, the calls under way end when the pool stops the plugins.
        executor.shutdown(wait=False, cancel_futures=True)
