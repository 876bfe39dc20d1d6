"""When a plugin's answer lets a repair through. A quiet answer alone proves nothing."""

from collections.abc import Iterable
from dataclasses import replace

from assistant.model.edit import Edit
from assistant.model.evidence import Answer
from assistant.model.paths import Path, overlaps, parse_path
from assistant.repairs.edits import MOVES


def under_new_names(baseline: Answer, edits: Iterable[Edit]) -> Answer:
    """The old plugin's answer with its paths where the moves take them."""
    changes = dict(baseline.changes)
    for edit in edits:
        if edit.op in MOVES and edit.to:
            source, destination = parse_path(edit.path), parse_path(edit.to)
            changes = {
                (*destination, *path[len(source) :])
                if path[: len(source)] == source
                else path: flag
                for path, flag in changes.items()
            }
    return replace(baseline, changes=changes)


def beyond(answer: Answer, other: Answer) -> dict[Path, bool]:
    """What `answer` changes, or replaces, and `other` does not."""
    return {
        path: replaces
        for path, replaces in answer.changes.items()
        if not any(
            overlaps(path, known) and (known_replaces or not replaces)
            for known, known_replaces in other.changes.items()
        )
    }


def hides(answer: Answer, baseline: Answer) -> bool:
    """Whether a difference from before the upgrade, such as refreshed drift, no longer shows."""
    return any(not answer.surely_shows(path) for path in baseline.changes)


def distance(answer: Answer, baseline: Answer) -> tuple[int, int, int]:
    """How far an answer is from the old plugin's. Zero is a complete repair."""
    if answer.error is not None:
        return 1, 0, 0
    extra = beyond(answer, baseline)
    return 0, sum(extra.values()), len(extra)


def acceptable(answer: Answer, bump: Answer, baseline: Answer, *, retyping: bool = False) -> bool:
    """No worse than the bump on any property, better on one, and hiding nothing.

    Where the alternative is an error or a delete, any update is better. A new replacement is
    not: the error at least stops the deployment.
    """
    if answer.error is not None or hides(answer, baseline):
        return False
    if bump.error is not None or retyping:
        return not any(beyond(answer, baseline).values())
    worse = beyond(Answer(beyond(answer, baseline)), bump)
    return not worse and bool(beyond(Answer(beyond(bump, baseline)), answer))
