"""Reads a stack's resources, again and again where needed, until each answer can be trusted.

One read is enough to show that nothing changed. An edit or a deletion must be seen several times,
since an API can fail, lag behind, or answer "not found" by mistake.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final

from assistant.drift.findings import drifted_paths
from assistant.drift.observation import Observation
from assistant.drift.observing import FailedRead, Reader
from assistant.drift.surroundings import Surroundings
from assistant.model.settings import Guard
from assistant.model.state import Resource
from assistant.upgrade.options import Progress
from assistant.upgrade.parallel import in_parallel
from assistant.upgrade.retrying import Retries

_GONE: Final = "gone"
_AGREEING: Final = {"gone": 4, "edited": 3, "quiet after an edit": 2}
"""How many reads must give the same answer before it counts."""


@dataclass(frozen=True)
class Doubted:
    """A resource that was not found, by a provider that was not seen to find anything else."""


Result = Observation | FailedRead | Doubted


@dataclass
class _Votes:
    """The answers so far for one resource: gone, or the set of paths that drifted."""

    entry: Resource
    reader: Reader
    counts: Counter[Hashable] = field(default_factory=Counter)
    latest: Observation | FailedRead | None = None
    settled: bool = False

    def count(self, answer: Hashable) -> None:
        self.counts[answer] += 1
        if answer:
            needed = _AGREEING[_GONE if answer == _GONE else "edited"]
        else:
            was_edited = any(other and other != _GONE for other in self.counts)
            needed = _AGREEING["quiet after an edit"] if was_edited else 1
        self.settled = self.counts[answer] >= needed

    @property
    def is_found(self) -> bool:
        return isinstance(self.latest, Observation) and self.latest.is_found

    @property
    def result(self) -> Result:
        if self.latest is not None and (self.settled or isinstance(self.latest, FailedRead)):
            return self.latest
        if self.is_found:
            return FailedRead("its reads do not agree", "Run this again.")
        return Doubted()


class StackReading:
    """Repeats, after longer and longer waits, each read that failed or that found drift."""

    def __init__(
        self,
        entries: Sequence[tuple[Resource, Reader]],
        first_wait: float,
        progress: Progress,
        guards: Sequence[Guard] = (),
    ) -> None:
        self._guards = guards
        self._all = [_Votes(entry, reader) for entry, reader in entries]
        self._retries = Retries(first_wait)
        self._progress = progress

    @cached_property
    def results(self) -> dict[str, Result]:
        self._progress(f"Reading {len(self._all)} resource(s) from the cloud")
        self._round(self._all, 0)
        for number in self._retries.rounds(lambda: all(votes.settled for votes in self._all)):
            pending = [votes for votes in self._all if not votes.settled]
            self._progress(f"Reading {len(pending)} resource(s) again")
            self._round(pending, number)
        return {votes.entry.urn: votes.result for votes in self._all}

    def _observe(self, votes: _Votes) -> Observation | FailedRead | None:
        return None if self._retries.out_of_time else votes.reader.observe(votes.entry)

    def _round(self, pending: Sequence[_Votes], number: int) -> None:
        answers = zip(pending, in_parallel(self._observe, pending), strict=True)
        read = [(votes, result) for votes, result in answers if result is not None]
        for votes, result in read:
            votes.latest = result
        stack = Surroundings(
            [v.latest for v in self._all if isinstance(v.latest, Observation)],
            [v.entry for v in self._all if not isinstance(v.latest, Observation)],
            self._guards,
        )
        still_finds: dict[tuple[str, str], bool] = {}
        for votes, result in read:
            if isinstance(result, FailedRead):
                votes.settled = result.lasting
            elif result.is_found:
                votes.count(drifted_paths(result, stack))
            else:
                # Another object of the same name may mean that this is another cluster.
                kind = (votes.entry.provider, votes.entry.type)
                if kind not in still_finds:
                    still_finds[kind] = self._still_finds(votes.entry, number)
                if still_finds[kind]:
                    votes.count(drifted_paths(result, stack) if result.live else _GONE)

    def _still_finds(self, missing: Resource, number: int) -> bool:
        """True if the provider, having missed this resource, still finds one that it found."""
        found = [v for v in self._all if v.is_found and v.entry.provider == missing.provider]
        found = [votes for votes in found if votes.entry.type == missing.type] or found
        control = self._observe(found[number % len(found)]) if found else None
        return isinstance(control, Observation) and control.is_found
