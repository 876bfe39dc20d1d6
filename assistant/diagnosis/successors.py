"""A removed type that cannot be renamed: its successors are imported, and it is forgotten."""

from assistant.diagnosis.case import Case
from assistant.model.recipe import Recipe
from assistant.model.reimports import IMPORT_FLAGS, missing_imports, not_imported, state_steps
from assistant.model.release import Release, version_in_default_name
from assistant.model.report import Remedy
from assistant.model.urn import is_default_provider, package_of, provider_urn
from assistant.model.values import Value


def recipes_with_steps(case: Case) -> list[Recipe]:
    """The recipes that leave this resource to a person.

    A resource that the program has dropped gets no new release, so `case.recipes` may lack them.
    Its delete is as dangerous after its successors are imported as it was before.
    """
    found = [recipe for recipe in case.recipes if recipe.steps]
    stored = case.stored
    if found or stored is None or case.op != "delete":
        return found
    return [
        recipe
        for recipe in case.evidence.recipes.recipes
        if recipe.imports and recipe.names(stored.type) and _new_release(case, recipe)
    ]


def harmful_delete(case: Case) -> str | None:
    """Warn if deleting the old resource would undo what its successors manage."""
    if case.op != "delete" or case.stored is None or case.stored.fields.get("retainOnDelete"):
        return None
    return next((r.on_delete for r in recipes_with_steps(case) if r.on_delete), None)


def reimport_remedy(case: Case) -> Remedy | None:
    """The steps that are still needed to import the successors and forget the old entry."""
    recipes, stored, state = recipes_with_steps(case), case.stored, case.evidence.state
    if not recipes:
        return None
    steps = [step for recipe in recipes for step in recipe.steps]
    in_state = state.resources if state else ()
    imports: tuple[dict[str, str], ...] = ()
    new = _new_release(case, recipes[0]) or (case.target.new if case.target else None)

    def is_public(value: Value) -> bool:
        return not case.evidence.redactor.holds_secret(value)

    if stored and new:
        imports = missing_imports(stored, recipes, new.version, in_state, is_public)
        steps += not_imported(stored, recipes, in_state, is_public)
        steps += ["Run `assistant check --import-file import.json`."] * bool(imports)
    if stored:
        is_written = all(recipe.is_split for recipe in recipes)
        rest = f" {IMPORT_FLAGS}`" if is_written else "`, and add the code that it prints"
        import_step = f"Run `pulumi import --file import.json{rest}." if imports else None
        provider = state.providers.get(stored.provider) if state else None
        is_old = provider and not is_default_provider(provider.urn) and provider.release != new
        old_providers = [provider_urn(stored.provider)] if is_old else []
        steps += state_steps([stored], in_state, import_step, old_providers)
    summary = "Import it as the new type, and remove the old entry from state only."
    return Remedy(kind="reimport", summary=summary, steps=tuple(steps), imports=imports)


def _new_release(case: Case, recipe: Recipe) -> Release | None:
    """A release that the program uses, and for which the recipe covers this stored resource."""
    stored, evidence = case.stored, case.evidence
    if stored is None or not recipe.is_needed_by(stored):
        return None
    package = package_of(stored.type)
    provider = evidence.state.providers.get(stored.provider) if evidence.state else None
    # A repair moves an explicit provider to the new release, so its version proves nothing.
    old = provider.release if provider and not recipe.on_delete else None
    used = [target.new for target in evidence.mapping.targets.values()]
    for step in evidence.preview.steps.values():
        if step.new and step.new.is_provider:
            used.append(step.new.release)
        elif step.new and (version := version_in_default_name(provider_urn(step.provider))):
            used.append(Release(package_of(step.type), version))
    covered = (r for r in used if r.package == package and recipe.covers(stored.type, old, r))
    return next(covered, None) if old or recipe.on_delete else None
