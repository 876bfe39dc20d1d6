"""Applies the recipes to one site's arguments. They are the same recipes that repair state."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial

from assistant.codemod.edits import moving
from assistant.codemod.edits.catalogue import Change, edits_inputs
from assistant.codemod.edits.conditions import Conditions, Scope, agreed, scope_of
from assistant.codemod.edits.context import Context
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.edits.drafts import (
    Draft,
    Drafter,
    Group,
    Hidden,
    Slot,
    is_empty,
    literal_of,
)
from assistant.codemod.edits.reshaping import Reshaper, node_of
from assistant.codemod.edits.results import is_text_from_old_function
from assistant.codemod.edits.supplying import Supplier
from assistant.codemod.languages.base import Language
from assistant.codemod.syntax.patches import Leave
from assistant.codemod.syntax.tree import is_plain
from assistant.model.paths import ANY, Path, expand, look_up, parse_path
from assistant.model.recipe import Recipe, RecipeEdit
from assistant.model.values import RESERVED
from assistant.recipes.code_recipe import CodeRecipe
from assistant.repairs.fit import carry
from assistant.repairs.reshape import EditError
from assistant.schemas.tokens import sdk_path_of


class Arguments:
    def __init__(
        self,
        drafter: Drafter,
        root: Draft,
        change: Change,
        deployed: Sequence[Deployed],
        language: Language,
        context: Context,
    ) -> None:
        self.drafter, self.root, self.change, self.deployed = drafter, root, change, deployed
        self.context, self.language = context, language
        self.conditions = Conditions(drafter, deployed)
        self.reshaper = Reshaper(
            drafter, change.renamed, partial(is_text_from_old_function, context)
        )
        self.supplier = Supplier(self.conditions, root, change, language, context)
        self.warnings: list[str] = []
        self.unseen = False
        """True if a computed value stays only because no deployed value needs an edit."""

    def carry(self) -> None:
        """Makes the recipes' edits to the draft, and adds their defaults. Raises Leave."""
        self._refuse()
        for recipe, edit in self.change.edits:
            path = parse_path(edit.path)
            if (
                edits_inputs(edit)
                and not RESERVED.intersection(path)
                and not self._is_past(recipe, edit)
            ):
                with self.unless_unneeded(edit.op, path, recipe):
                    self._edit(recipe, edit, path)
        for rule in self.supplier.defaults:
            with self.unless_unneeded("default", parse_path(rule.path)):
                self.supplier.supply(parse_path(rule.path), rule.when)

    def _is_past(self, recipe: Recipe | CodeRecipe, edit: RecipeEdit) -> bool:
        """True if the deployed resources already have the new shape, so the code has it too."""
        markers = recipe.markers if isinstance(recipe, Recipe) else None
        if markers is None or self.change.renamed or edit.op == "move":
            return False
        return bool(self.deployed) and all(o.resource.marker not in markers for o in self.deployed)

    def _refuse(self) -> None:
        """Raises Leave if the type or an input is gone, or a recipe leaves the work to a person."""
        change = self.change
        for recipe in (recipe for recipe in change.all_recipes if recipe.steps):
            if self._applies(recipe) is not False:
                raise Leave(recipe.reason, " ".join(recipe.steps))
        if change.is_gone:
            kind = "function" if change.is_function else "type"
            raise Leave(f"the new release has no such {kind}", self._advice_for_gone())
        for recipe in change.code_recipes:
            for text, advice in recipe.gone.items():
                with self.unless_unneeded("gone", parse_path(text)):
                    slots = self.drafter.slots(self.root, parse_path(text))
                    if any(not self._drops_as_empty(text, slot) for slot in slots):
                        raise Leave(f"`{text}` is gone", advice)
            for expectation in recipe.expects:
                for scope in self._scopes():
                    if self.conditions.hold(expectation.when, scope):
                        met = self.conditions.meets(expectation, scope)
                        if expectation.blocks and not met:
                            reason = f"`{expectation.path}` may lack the form that is now needed"
                            raise Leave(reason, expectation.advice)
                        self.warnings += [expectation.advice] if met is False else []

    def _advice_for_gone(self) -> str:
        change, advice = self.change, []
        if change.old and change.old.deprecation:
            advice.append(f"The old release says: {' '.join(change.old.deprecation.split())}")
        namesakes = self.context.catalogue.moves.namesakes(change.token)
        if 0 < len(namesakes) < 4:
            names = " or ".join(f"`{'.'.join(sdk_path_of(token))}`" for token in namesakes)
            advice.append(f"It may have become {names}.")
        general = "See the provider's upgrade guide. A later release may have it again."
        return " ".join(advice) or general

    def _drops_as_empty(self, path: str, slot: Slot) -> bool:
        edits = (edit for _, edit in self.change.edits if edits_inputs(edit) and not edit.when)
        return any(e.op == "drop-empty" and e.path == path and _is_unset(slot, e) for e in edits)

    def _scopes(self) -> list[Scope]:
        try:
            roots = self.drafter.groups(self.root)
        except Hidden:
            return []
        return [scope for root in roots for scope in self.conditions.scopes(root)]

    def _applies(self, recipe: Recipe | CodeRecipe) -> bool | None:
        if not isinstance(recipe, Recipe) or not recipe.when:
            return True
        return agreed(self.conditions.hold(recipe.when, scope) for scope in self._scopes())

    @contextmanager
    def unless_unneeded(
        self, op: str, path: Path, recipe: Recipe | CodeRecipe | None = None
    ) -> Iterator[None]:
        """Lets a computed value stay as it is, if the old schema or state shows that is safe."""
        try:
            yield
        except Hidden:
            if self.change.is_new or self._is_harmless(op, path):
                return
            is_written = len(path) == 1 and (op in ("drop", "gone") or self._moves(path))
            if is_written and isinstance(self.root, Group) and self.root.get(path[0]):
                raise
            if not self._is_unneeded(op, path, isinstance(recipe, Recipe)):
                raise
            self.unseen = True

    def _moves(self, path: Path) -> bool:
        """True if a recipe moves this input."""
        edits = (edit for _, edit in self.change.edits if edits_inputs(edit))
        return any(edit.op == "move" and parse_path(edit.path) == path for edit in edits)

    def _is_harmless(self, op: str, path: Path) -> bool:
        shape = self.change.old.inputs.at(path) if self.change.old else None
        was_no_list = shape is not None and shape.kind != "array"
        return op in ("clear", "drop-empty", "sort") or (op == "unwrap" and was_no_list)

    def _is_unneeded(self, op: str, path: Path, is_state_edit: bool) -> bool:
        old = [one for one in self.deployed if one.is_old]
        if not old or self._state_edits is None:
            return False
        if is_state_edit:
            return not any(kind == op and _is_at(at, path) for kind, at in self._state_edits)
        found = [value for one in old for value in _values_at(one.sent, path)]
        return all(found) and bool(found) if op == "default" else not any(found)

    @cached_property
    def _state_edits(self) -> set[tuple[str, Path]] | None:
        """What the recipes do to the stored inputs of the site's resources."""
        found = set()
        for one in self.deployed:
            recipes = [r for r in self.change.recipes if all(c.holds(one.resource) for c in r.when)]
            try:
                _, edits = carry(one.resource, recipes, None)
            except EditError:
                return None
            for edit in (edit for edit in edits if edit.side == "inputs"):
                path = parse_path(edit.path)
                if (
                    edit.op in ("copy", "fill")
                    or path[0] in one.sent
                    or path[0] not in one.resource.inputs
                ):
                    found.add((edit.op, path))
        return found

    def _edit(self, recipe: Recipe | CodeRecipe, edit: RecipeEdit, path: Path) -> None:
        when = (*getattr(recipe, "when", ()), *edit.when)
        if edit.op in ("copy", "fill"):
            source = parse_path(edit.to) if edit.to else None
            self.supplier.supply(path, when, source, edit.value)
            return
        if self._applies(recipe) is False:
            return
        if edit.when and self._scopes():
            if all(self.conditions.hold(when, scope) is False for scope in self._scopes()):
                return
        for slot in self.drafter.slots(self.root, path):
            holds = self.conditions.hold(when, scope_of(slot))
            if holds is None:
                raise Leave(f"the edit to `{edit.path}` depends on a value that is not known")
            if holds:
                self._edit_slot(recipe, edit, path, slot)

    def _edit_slot(
        self, recipe: Recipe | CodeRecipe, edit: RecipeEdit, path: Path, slot: Slot
    ) -> None:
        value = slot.field.value
        if edit.op == "move":
            moving.move(self.drafter, slot, path, parse_path(edit.to or ""))
        elif edit.op == "append":
            moving.append(self.drafter, slot, path, parse_path(edit.to or ""), edit.value)
        elif edit.op == "drop":
            if not is_plain(node_of(value)):
                raise Leave(f"`{edit.path}` must go, and computing it may have other effects")
            slot.remove()
            self.warnings.append(f"`{edit.path}` is removed: {edit.reason or recipe.reason}.")
        elif edit.op == "drop-empty":
            if _is_unset(slot, edit):
                slot.remove()
        elif edit.op != "sort" or not self.change.is_new:
            made = self.reshaper.reshape(edit.op, value, edit.value)
            if made is None:
                slot.remove()
            else:
                slot.field.value = made


def _is_unset(slot: Slot, edit: RecipeEdit) -> bool:
    is_kept = isinstance(edit.value, list) and slot.field.key in edit.value
    value = slot.field.value
    return not is_kept and (is_empty(value) or literal_of(value) in (0, False))


def _is_at(path: Path, pattern: Path) -> bool:
    pairs = zip(path, pattern, strict=False)
    return len(path) == len(pattern) and all(b is ANY or a == b for a, b in pairs)


def _values_at(inputs: object, pattern: Path) -> list[bool]:
    """For each place that the pattern names, whether it is set."""
    return [look_up(inputs, path) is not None for path in expand(inputs, pattern)]
