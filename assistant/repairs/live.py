"""Checks a repair against the cloud, through the new plugin's own Read.

A live value only ever goes where state has none. Stored values, write-only ones and secrets stay,
and drift is reported rather than absorbed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from assistant.model.comparison import Likeness, compare
from assistant.model.edit import Edit
from assistant.model.evidence import Candidate, Reading, Trial
from assistant.model.paths import Path, format_path, get_at, leaves, look_up, parse_path
from assistant.model.redaction import Redactor
from assistant.model.values import RESERVED, Properties, Secret, Value, is_zero, opened
from assistant.repairs.edits import DROP_DELTA, marker_edit
from assistant.repairs.guards import beyond
from assistant.repairs.questions import IMPOSSIBLE_MARKER, read_live
from assistant.repairs.search import Search


@dataclass(frozen=True)
class LiveResult:
    candidate: Candidate
    drifted: dict[Path, object] = field(default_factory=dict, repr=False)
    problem: str | None = None

    def added_to(self, trial: Trial) -> Trial:
        return replace(trial, live=True, drifted=self.drifted, live_problem=self.problem)


def with_live_read(
    search: Search, given: Sequence[Edit], best: Candidate, redactor: Redactor
) -> LiveResult:
    readable = best
    if not _is_readable(best, search):
        # A plugin that takes any marker skips its faulty upgrader, then tells us its own.
        readable = search.attempt([*given, marker_edit(IMPOSSIBLE_MARKER, "", "")])
        if not _is_readable(readable, search):
            return LiveResult(best)
    reading = read_live(search.plugin, readable.resource, search.schema)
    if problem := _problem(reading, best, redactor):
        return LiveResult(best, problem=problem)
    outputs = _with_copies_marked(reading.outputs, Redactor(others=[reading.outputs]))
    live = replace(readable.resource, outputs=outputs)
    if readable is not best:
        best = search.best(given, live.marker)
    edits = [
        checked
        for edit in best.edits
        if edit != DROP_DELTA and (checked := _checked(edit, live.outputs, search, redactor))
    ]
    best = search.attempt(edits)
    if fills := _live_fills(best, live.outputs, search, redactor):
        filled = search.attempt([*edits, *fills])
        best = filled if search.accepts(filled) else best
    now = search.plugin.ask(live, search.deployed)
    if now.error is not None:
        return LiveResult(best, problem="the plugin cannot compare the live object with state")
    drifted: dict[Path, object] = {
        path: look_up(live.outputs, path)
        for path in beyond(now, best.answer)
        if compare(look_up(live.outputs, path), look_up(best.resource.outputs, path))
        is Likeness.DIFFERENT
        and look_up(live.outputs, path) is not None
    }
    return LiveResult(best, drifted)


def _is_readable(candidate: Candidate, search: Search) -> bool:
    """A plugin that misreads the state can ask for the wrong object, and answer "gone"."""
    answer = candidate.answer
    return answer.error is None and not any(beyond(answer, search.baseline).values())


def _problem(reading: Reading, best: Candidate, redactor: Redactor) -> str | None:
    if reading.error is not None:
        return f"the live read failed: {redactor.message(reading.error)}"
    if reading.outputs is None:
        return "the live read did not find the object"
    return "the live read found another object" if reading.id != best.resource.id else None


def _with_copies_marked(value: Value, secrets: Redactor) -> Value:
    """A plugin may repeat a secret that only this read has seen, as in a connection string."""
    if isinstance(value, dict):
        return {key: _with_copies_marked(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_copies_marked(item, secrets) for item in value]
    return Secret(value) if isinstance(value, str) and secrets.holds_secret(value) else value


def _can_copy(value: Value, search: Search, redactor: Redactor) -> bool:
    """A plan holds its fills in the clear. Without a schema, any value may be a secret."""
    return is_zero(value) or (search.schema is not None and not redactor.holds_secret(value))


def _checked(edit: Edit, live: Properties, search: Search, redactor: Redactor) -> Edit | None:
    """The edit confirmed, corrected, or withdrawn where the cloud contradicts it."""
    path = parse_path(edit.path)
    actual = look_up(live, path)
    if not edit.assumed or actual is None:
        return edit
    if compare(actual, edit.value) is Likeness.EQUAL:
        return edit.model_copy(update={"assumed": False, "reason": "a live read confirms it"})
    return _fill(path, actual) if _can_copy(actual, search, redactor) else None


def _live_fills(
    best: Candidate, live: Properties, search: Search, redactor: Redactor
) -> list[Edit]:
    wanted = beyond(best.answer, search.baseline)
    gaps: dict[Path, None] = {}
    for path, value in leaves(live):
        # Indexes of sets differ between reads, so only paths through objects are safe.
        if opened(value) is None or not any(path[:1] == other[:1] for other in wanted):
            continue
        ends = range(1, len(path) + 1)
        gap = next((path[:n] for n in ends if look_up(best.resource.outputs, path[:n]) is None), ())
        if gap and all(isinstance(part, str) for part in gap) and gap[0] not in RESERVED:
            gaps[gap] = None
    return [
        _fill(path, get_at(live, path))
        for path in gaps
        if _can_copy(get_at(live, path), search, redactor)
    ]


def _fill(path: Path, value: object) -> Edit:
    return Edit(
        op="fill",
        side="outputs",
        path=format_path(path),
        value=opened(value),
        source="live",
        reason="state has no value, and a live read gives this one",
    )
