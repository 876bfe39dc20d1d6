"""Carries one site's arguments to the new release, by the recipes that carry its state."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from assistant.codemod.edits import moving
from assistant.codemod.edits.catalogue import Change, edits_inputs
from assistant.codemod.edits.conditions import Conditions, Scope, agreed, scope_of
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
from assistant.codemod.edits.patches import Leave
from assistant.codemod.edits.reshaping import Reshaper, node_of
from assistant.codemod.edits.supplying import IsPublic, Supplier
from assistant.codemod.syntax.tree import Language, is_plain
from assistant.model.paths import ANY, Path, expand, look_up, parse_path
from assistant.model.recipe import Recipe, RecipeEdit
from assistant.model.values import RESERVED
from assistant.recipes.code_recipe import CodeRecipe
from assistant.repairs.fit import carry
from assistant.repairs.reshape import EditError


class Arguments:
    def __init__(
        self,
        drafter: Drafter,
        root: Draft,
        change: Change,
        deployed: Sequence[Deployed],
        language: Language,
        is_public: IsPublic,
    ) -> None:
        self.drafter, self.root, self.change, self.deployed = drafter, root, change, deployed
        self.conditions = Conditions(drafter, deployed)
        self.reshaper = Reshaper(drafter, change.renamed)
        self.supplier = Supplier(self.conditions, root, change, language, is_public)
        self.warnings: list[str] = []
        self.unseen = False
        """Whether only state shows that some computed value needs no edit."""

    def carry(self) -> None:
        """Raises Leave."""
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
                self.supplier.supply(parse_path(rule.path))

    def _is_past(self, recipe: Recipe | CodeRecipe, edit: RecipeEdit) -> bool:
        """State that the recipe skips has the new shape, and code that agrees with it must stay."""
        markers = recipe.markers if isinstance(recipe, Recipe) else None
        if markers is None or self.change.renamed or edit.op == "move":
            return False
        return bool(self.deployed) and all(o.resource.marker not in markers for o in self.deployed)

    def _refuse(self) -> None:
        change = self.change
        for recipe in (recipe for recipe in change.all_recipes if recipe.steps):
            if self._applies(recipe) is not False:
                raise Leave(recipe.reason, " ".join(recipe.steps))
        if change.is_gone:
            raise Leave("the new release has no such type", "See the provider's upgrade guide.")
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
        """A value that cannot be seen may stay, where the old schema or state shows it is fine."""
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
        """Then it must be reshaped too, whatever state holds: its new place has another type."""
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
