"""Names the deployed resources that need an edit, and whose code was not found."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from assistant.codemod.edits.catalogue import Catalogue
from assistant.codemod.edits.defaults import filled_defaults
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.result import CodeNote
from assistant.model.paths import ANY, format_path, look_up, parse_path
from assistant.model.urn import short_type
from assistant.program.required_edits import needs_of
from assistant.schemas.properties import differences


def edits_needed(catalogue: Catalogue, one: Deployed) -> str:
    """What the code of a deployed resource must change. Empty if it can stay."""
    if not one.is_old:
        return ""
    change = catalogue.change(one.resource.type)
    recipes = [r for r in change.recipes if all(test.holds(one.resource) for test in r.when)]
    schemas = catalogue.old_schema, catalogue.new_schema
    needs = needs_of(one.resource, change.new_token, recipes, *schemas, None)
    steps = [n.summary for n in needs if n.certain or n.kind == "renamed-type"]
    for recipe in change.code_recipes:
        paths = (parse_path(rule.path) for rule in recipe.inputs if not rule.same_as)
        unset = [path for path in paths if ANY not in path and look_up(one.sent, path) is None]
        steps += [f"Set `{path[0]}` to keep its value" for path in unset if len(path) == 1]
        steps += [text for path, text in recipe.gone.items() if one.sent.get(path)]
    if change.old and change.new:
        shapes = change.old.inputs, change.new.inputs
        lost = [
            d.path for d in differences(*shapes, enters=lambda at, _: not at) if d.kind == "default"
        ]
        lost += [path for path, _ in filled_defaults(change, [one], (), *shapes)]
        steps += [f"Set `{format_path(path)}` to keep its value" for path in lost]
    steps += [need.summary for need in needs if need.kind == "recipe" and steps]
    return " ".join(dict.fromkeys(step.rstrip(".") + "." for step in steps))


def undeclared(
    catalogue: Catalogue, missing: Iterable[Deployed]
) -> Iterator[tuple[CodeNote, bool]]:
    """A note for each type, and whether editing a program could settle it."""
    groups: dict[tuple[str, bool], dict[str, str]] = defaultdict(dict)
    for one in missing:
        if steps := edits_needed(catalogue, one):
            groups[one.resource.type, one.is_from_plugin][one.name] = steps
    for (token, is_from_plugin), found in groups.items():
        listed = ", ".join(sorted(found)[:3]) + (" and more" if len(found) > 3 else "")
        reason = f"No code was found for the deployed `{short_type(token)}` {listed}."
        advice = (
            "A component's plugin declares it. Upgrade that package too."
            if is_from_plugin
            else f"If a library declares it, upgrade or edit that: {found[min(found)]} "
            "If you removed it from the program, nothing needs an edit."
        )
        yield CodeNote(reason=reason, advice=advice), not is_from_plugin
