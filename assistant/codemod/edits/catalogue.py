"""What a release does to each type and function, from the recipes and the two schemas."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from assistant.codemod.edits.majors import Stage, conflicts, stages_of
from assistant.model.patterns import is_pattern
from assistant.model.recipe import Recipe, RecipeEdit
from assistant.model.release import Release
from assistant.model.schema import PackageSchema, ResourceSchema
from assistant.program.spelling import folded
from assistant.recipes.code_recipe import CodeRecipe
from assistant.schemas.moves import Moves
from assistant.schemas.tokens import SdkPath, modules_of, sdk_path_of


@dataclass(frozen=True)
class Change:
    """All that is known of one resource type or function in the two releases."""

    token: str
    new_token: str
    family: frozenset[str]
    """Every type that state may have for a resource declared with this one."""
    recipes: tuple[Recipe, ...]
    code_recipes: tuple[CodeRecipe, ...]
    old: ResourceSchema | None
    new: ResourceSchema | None
    is_function: bool
    is_gone: bool
    is_new: bool
    """The old release lacks this type, so someone has already edited the site."""
    all_recipes: tuple[Recipe | CodeRecipe, ...]
    """Both kinds, in the order of their edits: major by major, and in each the state's first."""

    @property
    def renamed(self) -> bool:
        return self.token != self.new_token

    @property
    def needs_alias(self) -> bool:
        if self.is_function or not self.renamed:
            return False
        if self.new:
            return self.token not in self.new.aliases
        return not any(recipe.sdk_alias for recipe in self.code_recipes)

    @property
    def advice(self) -> str:
        return " ".join(dict.fromkeys(text for recipe in self.recipes for text in recipe.code))

    @property
    def has_own_recipe(self) -> bool:
        """Whether a recipe names this very type, and does not only match it by a pattern."""
        return any(self.family.intersection(recipe.types) for recipe in self.all_recipes)

    @cached_property
    def edits(self) -> list[tuple[Recipe | CodeRecipe, RecipeEdit]]:
        recipes = self.all_recipes
        return [(r, placed) for r in recipes for edit in r.edits for placed in edit.placed()]


def edits_inputs(edit: RecipeEdit) -> bool:
    if edit.op == "fill":
        return edit.side == "inputs"
    return edit.side in (None, "both", "inputs")


@dataclass(frozen=True)
class Catalogue:
    olds: Sequence[Release]
    new: Release
    recipes: Sequence[Recipe]
    code_recipes: Sequence[CodeRecipe]
    old_schema: PackageSchema
    new_schema: PackageSchema

    @property
    def provider(self) -> str:
        return f"pulumi:providers:{self.new.package}"

    @cached_property
    def stages(self) -> list[Stage]:
        return stages_of(self.olds, self.new)

    @cached_property
    def moves(self) -> Moves:
        return Moves(self.old_schema, self.new_schema)

    @cached_property
    def _functions(self) -> set[str]:
        named = (token for recipe in self.code_recipes for token in recipe.functions)
        return {*named, *self.old_schema.function_tokens, *self.new_schema.function_tokens}

    @cached_property
    def _in_recipes(self) -> set[str]:
        recipes: tuple[Recipe | CodeRecipe, ...] = (*self.recipes, *self.code_recipes)
        tokens = {token for recipe in recipes for token in recipe.types if not is_pattern(token)}
        tokens |= {token for recipe in self.code_recipes for token in recipe.functions}
        return tokens | {recipe.successor for recipe in self.recipes if recipe.successor}

    @cached_property
    def _tokens(self) -> dict[tuple[bool, SdkPath], str]:
        """Every token, by whether it is a function and by its folded path in the SDK."""
        functions, found = self._functions, {}
        for token in sorted(
            {*self.old_schema.tokens, *self.new_schema.tokens, *functions, *self._in_recipes}
        ):
            if token.startswith(f"{self.new.package}:"):
                found[token in functions, tuple(map(folded, sdk_path_of(token)))] = token
        return found | {(False, ("provider",)): self.provider}

    @cached_property
    def _changes(self) -> dict[str, Change]:
        return {}

    @cached_property
    def _successors_by_stage(self) -> list[dict[str, str]]:
        return [
            {
                token: recipe.successor
                for recipe in self.recipes
                for token in recipe.types
                if recipe.successor and self._covers(recipe, token, stage)
            }
            for stage in self.stages
        ]

    @cached_property
    def _successors_in_recipes(self) -> dict[str, str]:
        renamed = (token for successors in self._successors_by_stage for token in successors)
        return {token: self._names_on_the_way(token)[-1] for token in renamed}

    def _names_on_the_way(self, token: str) -> list[str]:
        """What recipes call a type before each stage, and after the last."""
        names = [token]
        for successors in self._successors_by_stage:
            names.append(successors.get(names[-1], names[-1]))
        return names

    def find(self, path: SdkPath) -> Change | None:
        """The type or function at this path of an SDK."""
        if not path:
            return None
        *modules, name = map(folded, path)
        is_function = not path[-1][:1].isupper()
        names = [name, name.removesuffix("output")] if is_function else [name]
        # An SDK also has a file for each type, named after it.
        places = [(*modules, one) for one in names]
        places += [tuple(modules) for one in names if [one] == modules[-1:]]
        tokens = (self._tokens.get((is_function, place)) for place in places)
        token = next(filter(None, tokens), None)
        return self.change(token) if token else None

    def is_file_of_a_type(self, modules: SdkPath) -> bool:
        """Whether this is the SDK's file for one type, such as `s3/bucket`."""
        return (False, tuple(map(folded, modules))) in self._tokens

    def change(self, token: str) -> Change:
        if token not in self._changes:
            self._changes[token] = self._change(token)
        return self._changes[token]

    @property
    def has_recipes(self) -> bool:
        return any(self.change(token).all_recipes for token in self._in_recipes)

    def owner_of(self, modules: SdkPath, class_name: str) -> Change | None:
        """The type that a nested class is named after: `Record` for `RecordData`."""
        ends = (end for end in range(len(class_name) - 1, 0, -1) if class_name[end].isupper())
        return next(filter(None, (self.find((*modules, class_name[:end])) for end in ends)), None)

    def _covers(self, recipe: Recipe | CodeRecipe, token: str, stage: Stage) -> bool:
        if isinstance(recipe, Recipe) and (recipe.state_only or token in self._functions):
            return False
        if isinstance(recipe, CodeRecipe) and token in self._functions and not recipe.functions:
            return False
        if not stage.covers(recipe, token):
            return False
        return not isinstance(recipe, Recipe) or recipe.suits(self.new_schema.resource(token))

    def _successor(self, token: str) -> str | None:
        if token in self._functions:
            return self.moves.function(token)
        return self._successors_in_recipes.get(token) or self.moves.resource(token)

    def _definition(self, schema: PackageSchema, token: str) -> ResourceSchema | None:
        if token == self.provider:
            return schema.provider
        return schema.function(token) if token in self._functions else schema.resource(token)

    def _recipes_by_stage(
        self, token: str, earlier: Sequence[str]
    ) -> list[tuple[Stage, list[Recipe | CodeRecipe]]]:
        """Sorts a type's recipes into the first stage of each. `earlier` are its old names."""
        found: list[tuple[Stage, list[Recipe | CodeRecipe]]] = []
        waiting: list[Recipe | CodeRecipe] = [*self.recipes, *self.code_recipes]
        for stage, name in zip(self.stages, self._names_on_the_way(token), strict=False):
            own, taken, others = list(dict.fromkeys((token, name))), [], []
            for recipe in waiting:
                names = own if isinstance(recipe, Recipe) and recipe.steps else [*own, *earlier]
                if any(self._covers(recipe, one, stage) for one in names):
                    taken.append(recipe)
                else:
                    others.append(recipe)
            found.append((stage, taken))
            waiting = others
        return found

    def _change(self, token: str) -> Change:
        new_token = self._successor(token) or token
        new = self._definition(self.new_schema, new_token)
        aliases = (one for one in (new.aliases if new else ()) if not self.old_schema.lacks(one))
        known = [*self._successors_in_recipes, *aliases]
        earlier = [old for old in dict.fromkeys(known) if self._successor(old) == token]
        tokens = [token, *sorted(earlier, key=lambda old: len(modules_of(old)))]
        old = next(filter(None, (self._definition(self.old_schema, one) for one in tokens)), None)
        by_stage = self._recipes_by_stage(token, earlier)
        recipes = (*(one for _, group in by_stage for one in group), *conflicts(token, by_stage))
        is_function = token in self._functions

        def lacks(schema: PackageSchema, one: str) -> bool:
            if is_function:
                return schema.lacks_function(one)
            return one != self.provider and schema.lacks(one)

        return Change(
            token,
            new_token,
            frozenset({new_token, *tokens}),
            tuple(recipe for recipe in recipes if isinstance(recipe, Recipe)),
            tuple(recipe for recipe in recipes if isinstance(recipe, CodeRecipe)),
            old,
            new,
            is_function=is_function,
            is_gone=lacks(self.new_schema, new_token),
            is_new=lacks(self.old_schema, token) and not lacks(self.new_schema, token),
            all_recipes=recipes,
        )
