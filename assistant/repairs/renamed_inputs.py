"""Moves a stored input to its new name, once a read of the cloud shows its value under that name.

The two schemas only suggest a name. An inverted flag, or a name that became an ID, has another
value in the cloud, and so is never taken for a rename.
"""

from dataclasses import replace
from typing import Final

from assistant.model.comparison import Likeness, compare
from assistant.model.evidence import ReadProblem, Trial, Unread
from assistant.model.paths import look_up
from assistant.model.recipe import Recipes
from assistant.model.state import Resource
from assistant.repairs.builder import RepairBuilder
from assistant.repairs.drafts import move_recipe
from assistant.repairs.questions import read_live
from assistant.schemas.successors import successor

RENAMED: Final = "renamed"
"""The `source` of the edits that follow such a rename."""


def with_renames_confirmed(
    builder: RepairBuilder,
    stored: Resource,
    trial: Trial,
    *,
    retyping: bool = False,
    edited: bool = False,
) -> Trial:
    """The trial with its renamed inputs moved. Unchanged unless the cloud confirms every one."""
    old, new = builder.old_schema().resource(stored.type), trial.schema
    if old is None or new is None or builder.recipes_only or trial.baseline.error is not None:
        return trial
    found = [successor(path, stored.type, old, new) for path in trial.unmapped_inputs]
    guesses = [guess for guess in found if guess]
    if len(guesses) < len(found):
        return trial
    reading = read_live(builder.new_plugin, trial.carried, new)
    if reading.error is not None:
        message = f"the live read failed: {builder.redactor.message(reading.error)}"
        return replace(trial, read_problem=ReadProblem(Unread.FAILED, message))
    if reading.outputs is None or reading.id != stored.id:
        return trial
    for guess in guesses:
        deployed, live = (
            look_up(trial.carried.inputs, guess.path),
            look_up(reading.outputs, guess.to),
        )
        if compare(deployed, live) is not Likeness.EQUAL:
            return trial
    confirmed = {"id": RENAMED, "draft": False}
    moves = [
        move_recipe(stored, trial.new, guess).model_copy(update=confirmed) for guess in guesses
    ]
    known = builder.recipes
    recipes = Recipes(recipes=(*known.recipes, *moves), target_keys=known.target_keys)
    following = replace(builder, recipes=recipes)
    moved = following.run(stored, trial.new_type, retyping=retyping)
    return (
        following.with_live_read(stored, moved, retyping=retyping, edited=edited)
        if moved.best
        else trial
    )
