"""Resources whose type is gone, and the commands that take them out of state."""

from assistant.forecast.evidence import ForecastEvidence
from assistant.model.forecast import Removal
from assistant.model.shell import quoted
from assistant.model.state import Resource
from assistant.schemas.removed import type_is_gone


def removals(ahead: ForecastEvidence) -> tuple[Removal, ...]:
    """A `pulumi state delete` for each resource whose type the new release has dropped.

    If such a resource left the program first, the old plugin would delete the cloud object.
    """
    state = ahead.sources.state
    gone = {e.urn: steps for e in ahead.resources if (steps := _steps(ahead, e)) is not None}
    stack = quoted(ahead.sources.stack)
    # State lists each resource after those that it depends on.
    ordered = (entry for entry in reversed([*state.by_urn.values()]) if entry.urn in gone)
    return tuple(
        Removal(
            urn=entry.urn,
            type=entry.type,
            command=(
                f"pulumi state delete{' --force' * entry.protected} "
                f"--stack {stack} {quoted(entry.urn)}"
            ),
            steps=gone[entry.urn],
            needed_by=tuple(sorted(set(state.dependents.get(entry.urn, ())) - gone.keys())),
        )
        for entry in ordered
    )


def _steps(ahead: ForecastEvidence, entry: Resource) -> tuple[str, ...] | None:
    """The recipes' advice for a resource that must leave state, or None if it stays there.

    It stays if its type lives on, is renamed, or has a successor that is imported from it.
    """
    target = ahead.targets[entry.urn]
    if entry.urn in ahead.components.owners:
        return None  # Its component package decides what becomes of it.
    if not target.bumped or ahead.evidence.mapping.type_of(entry) != entry.type:
        return None
    old, new = ahead.schema_of(target.old), ahead.schema_of(target.new)
    recipes = ahead.evidence.recipes.matching(entry, target.old, target.new)
    steps = tuple(step for recipe in recipes for step in recipe.steps)
    if not (old.is_empty or new.is_empty):
        is_gone = type_is_gone(entry.type, new, lambda: old)
    else:
        # One schema cannot tell a dropped type from one that no schema lists. A recipe can.
        is_gone = bool(steps) and new.resource(entry.type) is None
    has_heir = new.successors(entry.type) or any(r.imports or r.successor for r in recipes)
    return steps if is_gone and not has_heir else None
