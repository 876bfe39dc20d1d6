"""Drafts a recipe for each deployed input that the new schema lacks, and tests it."""

from collections.abc import Iterator
from dataclasses import replace

from assistant.model.evidence import Trial
from assistant.model.paths import Path, format_path, generalised, may_overlap_any
from assistant.model.recipe import Recipe, RecipeEdit, Recipes
from assistant.model.release import Release, version_key
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource
from assistant.repairs.builder import RepairBuilder
from assistant.repairs.guards import beyond, hides
from assistant.repairs.questions import unseen_inputs
from assistant.schemas.successors import Guess, successor


def drafts_for(
    builder: RepairBuilder, old_schema: PackageSchema, stored: Resource, trial: Trial
) -> Iterator[Recipe]:
    """Yield the guessed moves that the plugins accept.

    They stay drafts, since this does not show that the old and the new input mean the same.
    """
    old, new = old_schema.resource(stored.type), trial.schema
    if old is None or new is None:
        return
    found = {path: successor(path, stored.type, old, new) for path in trial.unmapped_inputs}
    guesses = [guess for guess in found.values() if guess]
    if not guesses:
        return
    drafts = [move_recipe(stored, trial.new, guess) for guess in guesses]
    # For this test, drop the inputs that have no guess. If the new schema lacks any input, the
    # plugin's answers are discarded.
    rest = tuple(_edit("drop", path) for path, guess in found.items() if not guess)
    recipes = (*builder.recipes.recipes, *drafts, drafts[0].model_copy(update={"edits": rest}))
    data = Recipes(recipes=recipes, target_keys=builder.recipes.target_keys)
    tried = replace(builder, recipes=data, recipes_only=False).run(stored, trial.new_type)
    answer = tried.outcome
    if tried.void or answer.error is not None or hides(answer, tried.baseline):
        return
    state = tried.candidate.resource if tried.candidate else tried.carried
    ignored = unseen_inputs(builder.new_plugin, state, tried.deployed, answer)
    against = [generalised(path) for path in (*beyond(answer, tried.baseline), *ignored)]
    for guess, draft in zip(guesses, drafts, strict=True):
        if not may_overlap_any(generalised(guess.to), against):
            yield draft


def move_recipe(stored: Resource, new: Release, guess: Guess) -> Recipe:
    """Return a draft recipe that moves an input to its guessed new name."""
    move = _edit("move", guess.path, guess.to)
    return Recipe(
        id=f"draft/{stored.type}/{move.path}",
        types=(stored.type,),
        to=f"=={version_key(new.version)}" if new.version else "",
        numbering="terraform" if new.numbering == "terraform" else "pulumi",
        reason=f"`{move.path}` is now `{move.to}`: {guess.reason}",
        draft=True,
        edits=(move,),
    )


def _edit(op: str, path: Path, to: Path = ()) -> RecipeEdit:
    source, destination = (format_path(generalised(one)) for one in (path, to))
    return RecipeEdit.model_validate({"op": op, "path": source, "to": destination or None})
