"""Chooses the resources to read from the cloud, and repeats the reads that fail."""

from collections.abc import Callable, Mapping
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


def read_all(
    reads: Mapping[str, Callable[[], Trial]], first_wait: float, progress: Progress
) -> dict[str, Trial]:
    """Run each read side by side, then again, after a wait, those that failed."""
    results: dict[str, Trial] = {}
    retries = Retries(first_wait)

    def read(urn: str) -> None:
        if urn not in results or not retries.out_of_time:
            results[urn] = reads[urn]()

    def failed() -> list[str]:
        problems = ((urn, trial.read_problem) for urn, trial in results.items())
        return [urn for urn, problem in problems if problem and problem.kind in _WORTH_REPEATING]

    if reads:
        progress(f"Reading {len(reads)} resource(s) from the cloud")
        in_parallel(read, list(reads))
    for _ in retries.rounds(lambda: not failed()):
        progress(f"Reading {len(failed())} resource(s) again")
        in_parallel(read, failed())
    return results
