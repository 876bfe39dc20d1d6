"""Works out which outputs of a type moved, changed their shape or are gone."""

from collections.abc import Sequence

from assistant.codemod.edits.catalogue import Change
from assistant.model.paths import ANY, parse_path
from assistant.model.recipe import Recipe, RecipeEdit
from assistant.program.spelling import folded
from assistant.recipes.code_recipe import OutputRule

_KEEP_SHAPE = ("copy", "fill", "drop-empty", "clear", "sort")


def output_rules(change: Change) -> dict[str, OutputRule]:
    """A rule for each, by folded name. Code recipes win over state recipes and schemas."""
    rules = {}
    if change.old and change.new:
        for name, before in change.old.outputs.properties.items():
            after = change.new.outputs.child(name)
            if after is None:
                rules[name] = OutputRule(path=name, advice="It is gone. Read what replaced it.")
            elif "any" not in (before.kind, after.kind) and before.kind != after.kind:
                rules[name] = OutputRule(path=name, advice=f"It is now {after.noun}.")
    edits = [
        (recipe, edit)
        for recipe, edit in change.edits
        if isinstance(recipe, Recipe) and _changes_an_output(change, edit)
    ]
    for recipe, edit in edits:
        first, *rest = parse_path(edit.path)
        if any(part is not ANY for part in rest):
            continue
        if not recipe.when and _only_renames(change, edit, [other for _, other in edits]):
            rules[edit.path] = OutputRule(path=edit.path, to=edit.to)
        else:
            reason = edit.reason or recipe.reason
            advice = f"{reason[:1].upper()}{reason[1:]}. {change.advice}".strip()
            rules[str(first)] = OutputRule(path=str(first), advice=advice)
    for rule in (rule for recipe in change.code_recipes for rule in recipe.outputs):
        if not rule.warning:
            rules[rule.path] = rule
        elif not (rule.to and change.new) or change.new.outputs.child(rule.to):
            rules.setdefault(rule.path, rule)
    return {folded(name): rule for name, rule in rules.items()}


def is_distinctive(change: Change, rule: OutputRule) -> bool:
    """Whether few other objects have a member of this name, unlike `value` or `name`."""
    is_listed = any(rule in recipe.outputs for recipe in change.code_recipes)
    is_rare = not rule.path.islower() or (is_listed and not change.is_function)
    return is_rare and not rule.warning


def _changes_an_output(change: Change, edit: RecipeEdit) -> bool:
    shape = change.old.outputs.at(parse_path(edit.path)) if change.old else None
    was_no_list = edit.op == "unwrap" and shape is not None and shape.kind != "array"
    return edit.side != "inputs" and edit.op not in _KEEP_SHAPE and not was_no_list


def _only_renames(change: Change, edit: RecipeEdit, others: Sequence[RecipeEdit]) -> bool:
    """Whether the new name gives the very value that the old one gave."""
    path, to = parse_path(edit.path), parse_path(edit.to or "")
    if edit.op != "move" or edit.when or len(path) > 1:
        return False
    if change.new and (change.new.outputs.at(path) or not change.new.outputs.at(to)):
        return False
    changing = (other for other in others if other != edit and other.op != "drop")
    return not any(parse_path(other.path)[0] in (path[0], to[0]) for other in changing)
