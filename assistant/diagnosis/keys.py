"""Finds the keys that change inside a block, where a provider names only the block."""

from assistant.diagnosis.case import NOT_PLANNED, Case
from assistant.model.comparison import Likeness, compare, same_but_for_zeros
from assistant.model.paths import Path, children, look_up, surely_overlaps_any
from assistant.model.schema import Shape
from assistant.model.values import (
    Secret,
    Value,
    has_unknown,
    is_blank,
    is_masked,
    is_object,
    opened,
)


def changed_keys(case: Case, path: Path) -> list[Path]:
    """Return the keys that change under this path, by the user's edits or by the new release.

    Returns the path itself if no smaller part can be named.
    """
    if not path or case.likeness(path) is Likeness.UNKNOWN:
        return [path]
    edits = [edit for edit in case.edits if surely_overlaps_any(edit, [path])]
    if any(len(edit) <= len(path) for edit in edits):
        return [path]
    outcome = case.probe.outcome if case.probe else None
    by_provider = outcome.surely_shows(path) if outcome else not edits
    if not by_provider:
        return edits or [path]
    others = [key for key in _overwritten(case, path) if not surely_overlaps_any(key, edits)]
    if not edits:
        return others or [path]
    # Split the block only if a live read tells the provider's changes from the user's, and the
    # provider's, if there are any, can be named.
    is_told_apart = case.live and (others or not case.live.answer.shows(path))
    return [*edits, *others] if is_told_apart else [path]


def _overwritten(case: Case, path: Path) -> list[Path]:
    """The smallest paths at which `up` would write something other than the present value."""
    planned = case.planned_value(path)
    if planned is NOT_PLANNED or is_masked(planned):
        planned = case.checked_input(path)
    schema = case.trial.schema if case.trial else None
    shape = schema.outputs.at(path) if schema else None
    return _differing(case.present_value(path), planned, path, shape)


def _differing(present: Value, planned: Value, path: Path, shape: Shape | None) -> list[Path]:
    before, after = opened(present), opened(planned)
    # The keys of a secret are secret too, unless the schema names them.
    can_name = not isinstance(present, Secret) or (shape and shape.kind in ("object", "array"))
    are_blocks = is_object(before) and is_object(after)
    are_single = all(isinstance(side, list) and len(side) == 1 for side in (before, after))
    are_rows = isinstance(before, list) and isinstance(after, list) and len(before) == len(after)
    if can_name and (are_blocks or are_single or (are_rows and all(map(is_object, before)))):
        parts = dict.fromkeys(part for side in (before, after) for part, _ in children(side))
        return [
            found
            for part in sorted(parts, key=str)
            for found in _differing(
                look_up(present, (part,)),
                look_up(planned, (part,)),
                (*path, part),
                shape and shape.child(part),
            )
        ]
    if has_unknown(after) or same_but_for_zeros(before, after):
        return []
    if compare(before, after) is Likeness.MASKED or (is_masked(after) and is_blank(before)):
        return []
    return [path]
