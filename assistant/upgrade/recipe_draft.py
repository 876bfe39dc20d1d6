"""`--save-recipe`: saves the repairs of some stacks as one recipe file, then tests that file."""

from dataclasses import replace
from pathlib import Path

import yaml

from assistant.files.text import write_output
from assistant.model.errors import PreviewError
from assistant.model.plan import Plan
from assistant.model.recipe import Recipe, RecipeFile
from assistant.model.report import StackReport
from assistant.model.urn import name_of, package_of
from assistant.recipes.loading import load_recipes
from assistant.repairs.generalise import combined, recipes_of
from assistant.upgrade.check import report_of
from assistant.upgrade.options import Options
from assistant.upgrade.repair import make_plan, planned, proved
from assistant.upgrade.session import Session


class RecipeDraft:
    """A recipe file in the making: `learn` from each stack, `save` it, then `prove` it on each."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._found: dict[str, tuple[Plan, list[Recipe]]] = {}
        self.drafts: dict[str, Recipe] = {}
        """By ID, the draft recipes for inputs that the new schema lacks."""

    def learn(self, session: Session) -> StackReport:
        """Plan one stack's repair, and keep the recipes that would make the same edits."""
        proof, state = proved(session, self._options), session.state
        drafts = {draft.id: draft for draft in proof.stack.runner.drafts(state, proof.evidence)}
        self.drafts.update(drafts)
        try:
            plan = make_plan(proof)
        except PreviewError:
            if not drafts:
                raise
            return report_of(proof)
        packages = {package_of(entry.type) for entry in state.resources}
        known = load_recipes(packages, self._options.recipes).recipes
        recipes = list(recipes_of(plan, state, known, session.redactor))
        self._found[str(session.identity)] = plan, recipes
        return plan.as_report().stacks[0]

    @property
    def has_repairs(self) -> bool:
        return any(recipes for _, recipes in self._found.values())

    def save(self, path: Path) -> bool:
        """Write the recipe file. Returns False, and writes nothing, if there is no recipe."""
        recipes = combined(r for key in sorted(self._found) for r in self._found[key][1])
        recipes += (self.drafts[name] for name in sorted(self.drafts))
        if recipes:
            file = RecipeFile(format_version=1, recipes=tuple(recipes))
            document = file.model_dump(mode="json", by_alias=True, exclude_defaults=True)
            write_output(path, yaml.safe_dump(document, sort_keys=False, allow_unicode=True))
        return bool(recipes)

    def prove(self, path: Path, session: Session) -> StackReport:
        """Plan the stack's repair from the saved file alone, and warn if that repairs less."""
        options = replace(self._options, recipes=(path,), renames={}, recipes_only=True)
        plan = planned(session, options)
        report = plan.as_report().stacks[0]
        full = self._found.get(str(session.identity))
        reached = {(repair.urn, repair.op_after) for repair in plan.repairs}
        short = [
            r.urn for r in (full[0].repairs if full else ()) if (r.urn, r.op_after) not in reached
        ]
        if not short:
            return report
        warning = (
            f"The recipe does less than `assistant repair` would for {len(short)} resource(s), "
            f"such as {name_of(short[0])}. Edit it, or repair this stack without it."
        )
        return report.model_copy(update={"warnings": (*report.warnings, warning)})
