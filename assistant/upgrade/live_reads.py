"""Chooses the resources to read from the cloud, and repeats the reads that fail."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from typing import Final

from assistant.model.evidence import Trial, Unread
from assistant.repairs.live import needs_a_read
from assistant.upgrade.options import Progress
from assistant.upgrade.parallel import in_parallel
from assistant.upgrade.retrying import Retries

_WORTH_REPEATING: Final = (Unread.FAILED, Unread.NOT_FOUND)


def is_undecided(trial: Trial, *, retyping: bool) -> bool:
    """True if an upgraded resource must be read from the cloud to find its repair or cause."""
    if trial.best is None or not (trial.bumped or retyping):
        return False
    return retyping or trial.refusal is not None or needs_a_read(trial.best)


def has_failed(trial: Trial) -> bool:
    """True if the trial's read went wrong in a way that another attempt may not."""
    return trial.read_problem is not None and trial.read_problem.kind in _WORTH_REPEATING


def read_once(
    reads: Mapping[str, Callable[[], Trial]], progress: Progress, doing: str = ""
) -> dict[str, Trial]:
    """Run the reads side by side, and count them as they end."""
    doing, done = doing or f"Reading {len(reads)} resource(s) from the cloud", count(1)

    def read(urn: str) -> Trial:
        trial = reads[urn]()
        progress(f"{doing}: {next(done)} of {len(reads)}")
        return trial

    if reads:
        progress(doing)
    return dict(zip(reads, in_parallel(read, list(reads)), strict=True))


def read_all(
    reads: Mapping[str, Callable[[], Trial]], first_wait: float, progress: Progress
) -> dict[str, Trial]:
    """Run the reads, then again, after a wait, those that failed."""
    results, retries = read_once(reads, progress), Retries(first_wait)

    def again(urn: str) -> Trial:
        return results[urn] if retries.out_of_time else reads[urn]()

    for _ in retries.rounds(lambda: not any(map(has_failed, results.values()))):
        failed = {urn: partial(again, urn) for urn, trial in results.items() if has_failed(trial)}
        results.update(read_once(failed, progress, f"Reading {len(failed)} resource(s) again"))
    return results
