"""Reads resources until each answer can be trusted. One read proves only that nothing changed."""

import time
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Final

from assistant.drift.noise import (
    Observation,
    Surroundings,
    drifted_paths,
    judges_outputs,
    respellings,
    shown_outputs,
)
from assistant.model.errors import InputError
from assistant.model.evidence import Answer
from assistant.model.paths import Path, generalised, look_up, update_at
from assistant.model.recipe import Recipes
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.secrecy import with_secrets_marked
from assistant.model.state import Resource
from assistant.model.values import Properties, Value, opened, revealed, without_defaults
from assistant.repairs.questions import Plugin, baseline_of, read_live
from assistant.upgrade.options import Progress
from assistant.upgrade.parallel import in_parallel

WAIT_VARIABLE: Final = "ASSISTANT_DRIFT_WAIT"
_FIRST_WAIT: Final = 0.5
_RETRIES: Final = 6
_LONGEST_WAIT: Final = 16
"""In multiples of the first."""
_RETRY_SECONDS: Final = 300.0
"""Beside the waits. A provider may spend long on retries of its own."""
_GONE: Final = "gone"
_AGREEING: Final = {"gone": 4, "edited": 3, "quiet after an edit": 2}


@dataclass(frozen=True)
class Unread:
    why: str = field(repr=False)
    """May quote secrets, unless there is advice."""
    advice: str = ""
    lasting: bool = False
    """Whether another attempt would be of no use."""


@dataclass(frozen=True)
class Doubted:
    """It was not found, while nothing showed that its provider could find anything."""


Result = Observation | Unread | Doubted


@dataclass(frozen=True)
class Reader:
    """One provider's resources, one read at a time."""

    plugin: Plugin
    release: Release
    package: PackageSchema
    recipes: Recipes
    _watched: dict[tuple[str, Path], bool] = field(default_factory=dict)

    def observe(self, entry: Resource) -> Observation | Unread:
        baseline = baseline_of(self.plugin, entry)
        if baseline.unanswered:
            return Unread(baseline.error or "", lasting=True)
        # A plugin that misreads state asks for the wrong object, and answers "gone".
        if baseline.op in ("error", "replace"):
            return Unread(
                f"{self.release} fails on its stored state, or would replace it",
                "If another version wrote the state, name that one with --from.",
                lasting=True,
            )
        schema = self.package.resource(entry.type)
        reading = read_live(self.plugin, entry, schema)
        if reading.error is not None:
            return Unread(reading.error)
        stored = with_secrets_marked(entry, schema)
        if reading.outputs is None:
            known = (r for r in self.recipes.matching(entry, None, self.release) if r.even_if_quiet)
            return Observation(stored, baseline, misread=next((r.reason for r in known), ""))
        live = replace(entry, outputs=reading.outputs, inputs=reading.inputs or stored.inputs)
        deployed = baseline.checked or without_defaults(entry.inputs)
        answer = self.plugin.diff(live, deployed)
        usable = answer.error is None and judges_outputs(reading)
        seen = Observation(
            stored, baseline, live.with_fields(id=reading.id), answer if usable else None, schema
        )
        watched = (
            path for path in respellings(seen) if self._watches(stored, live, deployed, path)
        )
        inert = (
            path
            for path in shown_outputs(seen)
            if self._with_only(stored, live, deployed, path) == baseline
        )
        return replace(seen, watched=frozenset(watched), inert=frozenset(inert))

    def _with_only(
        self, stored: Resource, live: Resource, deployed: Properties, path: Path
    ) -> Answer | None:
        try:
            outputs = update_at(stored.outputs, path, lambda _: look_up(live.outputs, path))
        except ValueError:
            return None
        return self.plugin.diff(replace(stored, outputs=outputs), deployed)

    def _watches(self, stored: Resource, live: Resource, deployed: Properties, path: Path) -> bool:
        """A plugin that would leave any value at all says nothing by leaving this one."""
        key = (live.type, generalised(path))
        if not self._watched.get(key):
            self._watched[key] = self._with_another(stored, live, deployed, path).shows(path)
        return self._watched[key]

    def _with_another(
        self, stored: Resource, live: Resource, deployed: Properties, path: Path
    ) -> Answer:
        other = _another(look_up(stored.outputs, path), look_up(live.outputs, path))
        try:
            probe = replace(live, outputs=update_at(live.outputs, path, lambda _: other))
            if revealed(look_up(live.inputs, path)) != revealed(look_up(stored.inputs, path)):
                probe = replace(probe, inputs=update_at(live.inputs, path, lambda _: other))
        except ValueError:
            return Answer()
        return self.plugin.diff(probe, deployed)


def _another(before: Value, after: Value) -> Value:
    """A third value of the same type. The text is one that a parser of JSON takes too."""
    before, after = opened(before), opened(after)
    if isinstance(before, bool):
        return after
    if isinstance(before, int | float):
        return max(before, after if isinstance(after, int | float) else 0) + 1
    return '{"another":1}' if isinstance(before, str) else type(before)()


@dataclass
class _Votes:
    """The answers for one resource."""

    entry: Resource
    reader: Reader
    counts: Counter[Hashable] = field(default_factory=Counter)
    latest: Observation | Unread | None = None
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
        return isinstance(self.latest, Observation) and self.latest.live is not None

    @property
    def result(self) -> Result:
        if self.latest is not None and (self.settled or isinstance(self.latest, Unread)):
            return self.latest
        if self.is_found:
            return Unread("its reads do not agree", "Run this again.")
        return Doubted()


class StackReading:
    """Repeats, after longer and longer waits, each read that failed or that found drift."""

    def __init__(
        self, entries: Sequence[tuple[Resource, Reader]], first_wait: float, progress: Progress
    ) -> None:
        self._all = [_Votes(entry, reader) for entry, reader in entries]
        self._first_wait = first_wait
        self._progress = progress
        self._deadline = float("inf")

    @cached_property
    def results(self) -> dict[str, Result]:
        self._progress(f"Reading {len(self._all)} resource(s) from the cloud")
        self._round(self._all, 0)
        self._deadline = time.monotonic() + _RETRY_SECONDS
        for number in range(1, _RETRIES + 1):
            pending = [votes for votes in self._all if not votes.settled]
            if not pending or time.monotonic() > self._deadline:
                break
            self._progress(f"Reading {len(pending)} resource(s) again")
            wait = self._first_wait * min(2 ** (number - 1), _LONGEST_WAIT)
            self._deadline += wait
            time.sleep(wait)
            self._round(pending, number)
        return {votes.entry.urn: votes.result for votes in self._all}

    def _observe(self, votes: _Votes) -> Observation | Unread | None:
        return votes.reader.observe(votes.entry) if time.monotonic() < self._deadline else None

    def _round(self, pending: Sequence[_Votes], number: int) -> None:
        answers = zip(pending, in_parallel(self._observe, pending), strict=True)
        read = [(votes, result) for votes, result in answers if result is not None]
        for votes, result in read:
            votes.latest = result
        stack = Surroundings(
            [v.latest for v in self._all if isinstance(v.latest, Observation)],
            [v.entry for v in self._all if not isinstance(v.latest, Observation)],
        )
        finding: dict[tuple[str, str], bool] = {}
        for votes, result in read:
            if isinstance(result, Unread):
                votes.settled = result.lasting
            elif result.live:
                votes.count(drifted_paths(result, stack))
            else:
                kind = (votes.entry.provider, votes.entry.type)
                if kind not in finding:
                    finding[kind] = self._still_finds(votes.entry, number)
                if finding[kind]:
                    votes.count(_GONE)

    def _still_finds(self, missing: Resource, number: int) -> bool:
        """Whether the provider finds, after the miss, something that it found before."""
        found = [v for v in self._all if v.is_found and v.entry.provider == missing.provider]
        found = [votes for votes in found if votes.entry.type == missing.type] or found
        control = self._observe(found[number % len(found)]) if found else None
        return isinstance(control, Observation) and control.live is not None


def first_wait(text: str | None) -> float:
    try:
        seconds = float(text) if text else _FIRST_WAIT
    except ValueError:
        seconds = -1
    if not 0 <= seconds <= 60:
        raise InputError(f"{WAIT_VARIABLE} must be a number of seconds up to 60, not {text!r}")
    return seconds
