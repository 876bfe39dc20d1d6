"""Reads one resource from the cloud, using a form of its state that the new plugin understands."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assistant.model.edit import Edit
from assistant.model.evidence import Candidate, Reading, ReadProblem, Unread
from assistant.model.redaction import Redactor
from assistant.model.state import Resource
from assistant.model.values import Secret, Value
from assistant.repairs.edits import marker_edit
from assistant.repairs.guards import beyond
from assistant.repairs.questions import IMPOSSIBLE_MARKER, read_live
from assistant.repairs.search import Search


def read_object(
    search: Search, given: Sequence[Edit], best: Candidate, redactor: Redactor
) -> Resource | ReadProblem:
    """Return the resource with its outputs from the cloud and all secrets marked, or what failed.

    `given` are the edits that recipes and schemas ask for, and `best` is the search's result.
    """
    problem = ReadProblem(
        Unread.UNUSABLE, "the new plugin fails on its state, so it cannot read it"
    )
    for candidate in _states_to_read(search, given, best):
        reading = read_live(search.plugin, candidate.resource, search.schema)
        if reading.outputs is not None and reading.id == candidate.resource.id:
            outputs = _with_copies_marked(reading.outputs, Redactor(others=[reading.outputs]))
            return replace(candidate.resource, outputs=outputs)
        problem = _problem(reading, is_understood(candidate, search), redactor)
    return problem


def is_understood(candidate: Candidate, search: Search) -> bool:
    """True if the plugin neither fails on this state nor would replace the resource for it."""
    answer = candidate.answer
    return answer.error is None and not any(beyond(answer, search.baseline).values())


def _states_to_read(search: Search, given: Sequence[Edit], best: Candidate) -> Iterator[Candidate]:
    """Yield the forms of the stored resource to try a read with.

    The one without guessed values comes first, since a plugin may hand a guess straight back.
    """
    guessed = any(edit.assumed for edit in best.edits)
    unguessed = search.attempt_without_guesses(best.edits) if guessed else best
    if not is_understood(best, search):
        # With a schema version that is too high, a plugin skips a faulty upgrade of the state.
        skipping = search.attempt_without_guesses([*given, marker_edit(IMPOSSIBLE_MARKER, "", "")])
        if is_understood(skipping, search):
            yield skipping
            return
    if unguessed.answer.error is None:
        yield unguessed
    if guessed and is_understood(best, search) and not is_understood(unguessed, search):
        yield best


def _problem(reading: Reading, understood: bool, redactor: Redactor) -> ReadProblem:
    if reading.error is not None:
        return ReadProblem(
            Unread.FAILED, f"the live read failed: {redactor.message(reading.error)}"
        )
    if reading.outputs is not None:
        return ReadProblem(Unread.OTHER_OBJECT, "the live read found an object with another ID")
    if understood:
        return ReadProblem(Unread.NOT_FOUND, "the live read did not find the object")
    # A plugin that misreads state asks for the wrong object, and is told that it is gone.
    message = "the live read found nothing, perhaps because the new plugin misreads its state"
    return ReadProblem(Unread.UNUSABLE, message)


def _with_copies_marked(value: Value, secrets: Redactor) -> Value:
    """Mark as secret each string that contains one, as a connection string contains a password."""
    if isinstance(value, dict):
        return {key: _with_copies_marked(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_copies_marked(item, secrets) for item in value]
    return Secret(value) if isinstance(value, str) and secrets.holds_secret(value) else value
