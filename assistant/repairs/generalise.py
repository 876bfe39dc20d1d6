"""Turns one stack's repair into recipes for any stack. They hold no value from its state."""

from collections.abc import Iterable, Iterator, Sequence

from assistant.model.edit import Edit, Repair
from assistant.model.paths import format_path, generalised, get_at, parse_path
from assistant.model.plan import Plan
from assistant.model.recipe import Recipe, RecipeEdit
from assistant.model.redaction import Redactor
from assistant.model.release import Release, version_key
from assistant.model.state import Resource, State
from assistant.model.urn import short_type
from assistant.model.values import Secret
from assistant.repairs.edits import side_of
from assistant.repairs.live import LIVE
from assistant.repairs.renamed_inputs import RENAMED

_PORTABLE_SOURCES = ("schema", "empties", RENAMED)
"""The sources of edits whose values come from a schema, and so are right for any stack."""


def recipes_of(
    plan: Plan, state: State, known: Sequence[Recipe], redactor: Redactor
) -> Iterator[Recipe]:
    """For each repair, the recipes that it followed, then one for what the search added."""
    for repair in plan.repairs:
        entry = state.by_urn[repair.urn]
        old = state.providers[entry.provider].release
        bumps = (up.new for up in plan.report.upgrades if up.provider == old.package)
        rebound = (r.version for r in plan.rebinds if r.provider == entry.provider)
        new = old.at(next(rebound, None) or next(bumps, old.version))
        sources = {edit.source for edit in repair.edits}
        followed = [r for r in known if r.id in sources or _renames(r, repair, entry, old, new)]
        yield from followed
        edits = [
            _pattern(edit)
            for edit in repair.edits
            if edit.source in _PORTABLE_SOURCES and not _names_a_secret(edit, entry, redactor)
        ]
        marker = next((edit.value for edit in repair.edits if edit.source == "marker"), None)
        renamed = any(recipe.successor == repair.new_type for recipe in followed)
        successor = None if renamed else repair.new_type
        saved = Recipe(
            id=f"saved/{entry.type}/{entry.marker}-to-{new.version}",
            types=(entry.type,),
            to=f"=={version_key(new.version)}" if new.version else "",
            markers=(entry.marker,),
            numbering="terraform" if new.numbering == "terraform" else "pulumi",
            reason=f"{new} misreads {short_type(entry.type)} as it is stored",
        )
        for source in ("config", LIVE):
            own = (e for e in repair.edits if e.source == source)
            if lookups := tuple(_lookup(e) for e in own if not _names_a_secret(e, entry, redactor)):
                update = {"id": f"{saved.id}/{source}", "state_only": True, "edits": lookups}
                yield saved.model_copy(update=update)
        if edits or marker is not None or successor:
            yield saved.model_copy(
                update={"successor": successor, "marker": marker, "edits": tuple(edits)}
            )
    for change in plan.rebinds:
        yield from (r for r in known if any(edit.source == r.id for edit in change.edits))


def _lookup(fill: Edit) -> RecipeEdit:
    """Return a fill that says where to find its value, since each stack has its own."""
    source = {"live": True} if fill.source == LIVE else {"provider": fill.path}
    path = format_path(generalised(parse_path(fill.path)))
    return RecipeEdit.model_validate({"op": "fill", "path": path, "from": [source]})


def _renames(recipe: Recipe, repair: Repair, entry: Resource, old: Release, new: Release) -> bool:
    same = repair.new_type is not None and recipe.successor == repair.new_type
    return same and recipe.applies(entry, old, new)


def combined(recipes: Iterable[Recipe]) -> list[Recipe]:
    """One recipe for each ID, with every edit that any resource needed. Saved ones come last."""
    by_id: dict[str, Recipe] = {}
    for recipe in recipes:
        first = by_id.get(recipe.id, recipe.model_copy(update={"edits": ()}))
        edits = list(first.edits)
        if recipe.id.startswith("saved/"):
            for edit in recipe.edits:
                edits += [] if edit in edits else [edit]
        else:
            edits = list(recipe.edits)
        update = {
            "edits": tuple(edits),
            "marker": recipe.marker if first.marker is None else first.marker,
            "successor": first.successor or recipe.successor,
        }
        by_id[recipe.id] = first.model_copy(update=update)
    return sorted(by_id.values(), key=lambda recipe: recipe.id.startswith("saved/"))


def _pattern(edit: Edit) -> RecipeEdit:
    """Return the edit as a recipe's, with wildcards for its list indexes."""

    def for_any_item(path: str) -> str:
        return format_path(generalised(parse_path(path)))

    return RecipeEdit.model_validate(
        {
            "op": edit.op,
            "path": for_any_item(edit.path),
            "in": edit.side,
            "to": edit.to and for_any_item(edit.to),
            "value": edit.value,
            "reason": edit.reason,
        }
    )


def _names_a_secret(edit: Edit, entry: Resource, redactor: Redactor) -> bool:
    """True if the edit's path would reveal a secret. The keys inside a secret are secret too."""
    inside = get_at(side_of(entry, edit.side), parse_path(edit.path)[:-1])
    return isinstance(inside, Secret) or redactor.holds_secret([edit.path, edit.to])
