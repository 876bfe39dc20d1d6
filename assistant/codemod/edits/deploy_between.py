"""Says where a major release that an upgrade jumps over must be deployed first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from assistant.codemod.edits.catalogue import Catalogue
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.result import CodeNote
from assistant.model.recipe import Recipe
from assistant.model.state import Resource
from assistant.model.urn import short_type
from assistant.repairs.recipe_edits import follow
from assistant.repairs.reshape import EditError


def deployments_between(catalogue: Catalogue, deployed: Iterable[Deployed]) -> Iterator[CodeNote]:
    """A note for each major in between whose recipes change a deployed resource's state.

    The code gets that major's edits, but a repair uses only the recipes of the installed release.
    """
    *between, last = catalogue.stages
    types: dict[int, set[str]] = defaultdict(set)
    for resource in (one.resource for one in deployed if one.is_old and between):
        recipes = [r for r in catalogue.change(resource.type).recipes if r.is_needed_by(resource)]
        direct = [recipe for recipe in recipes if last.covers(recipe, resource.type)]
        if any(recipe.markers for recipe in direct):
            continue  # The new release has a recipe for state of this very schema version.
        for stage in between:
            own = [r for r in recipes if r not in direct and stage.covers(r, resource.type)]
            if _changes_state(own, resource):
                types[stage.major].add(short_type(resource.type))
    package = catalogue.new.package
    for major, names in sorted(types.items()):
        listed = ", ".join(f"`{name}`" for name in sorted(names))
        yield CodeNote(
            reason=f"{package} {major} changes the state of {listed}, and a repair for "
            f"{catalogue.new.version} does not make that change.",
            advice=f"Run `assistant upgrade {package}@{major}` and `pulumi up` first.",
        )


def _changes_state(recipes: Sequence[Recipe], resource: Resource) -> bool:
    try:
        return any(recipe.successor for recipe in recipes) or bool(follow(resource, recipes)[1])
    except EditError:
        return True
