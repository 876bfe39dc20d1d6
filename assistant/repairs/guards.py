"""Compares the plugins' answers to decide whether a repair is acceptable.

That the new plugin plans no change is not enough: the repair may have hidden a real one. So each
answer is compared with `baseline`, the old plugin's, and `bump`, the new one's before the repair.
"""

from collections.abc import Iterable
from dataclasses import replace

from assistant.model.edit import Edit
from assistant.model.evidence import Answer
from assistant.model.paths import Path, parse_path, surely_overlaps
from assistant.repairs.edits import MOVES


def under_new_names(baseline: Answer, edits: Iterable[Edit]) -> Answer:
    """Return the old plugin's answer with its paths renamed as these edits move them."""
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
    """Return the changes that `answer` has and `other` lacks. A replacement exceeds an update."""
    return {
        path: replaces
        for path, replaces in answer.changes.items()
        if not any(
            surely_overlaps(path, known) and (known_replaces or not replaces)
            for known, known_replaces in other.changes.items()
        )
    }


def hides(answer: Answer, baseline: Answer) -> bool:
    """True if a change that the old plugin shows, such as refreshed drift, is not in `answer`."""
    return any(not answer.surely_shows(path) for path in baseline.changes)


def distance(answer: Answer, baseline: Answer) -> tuple[int, int, int]:
    """Score an answer: whether it fails, then the replacements and changes that the old one lacks.

    Lower is better, and all zeros is a complete repair.
    """
    if answer.error is not None:
        return 1, 0, 0
    extra = beyond(answer, baseline)
    return 0, sum(extra.values()), len(extra)


def acceptable(answer: Answer, bump: Answer, baseline: Answer, *, retyping: bool = False) -> bool:
    """True if the repair improves some property, worsens none, and hides no earlier change.

    If the unrepaired resource fails or is deleted, any update is an improvement. A new replacement
    is not: the error at least stops the deployment.
    """
    if answer.error is not None or hides(answer, baseline):
        return False
    if bump.error is not None or retyping:
        return not any(beyond(answer, baseline).values())
    worse = beyond(Answer(beyond(answer, baseline)), bump)
    return not worse and bool(beyond(Answer(beyond(bump, baseline)), answer))
