"""What a release does to each type and function, from the recipes and the two schemas."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from assistant.codemod.edits.flow import sdk_path_of
from assistant.codemod.edits.spelling import folded
from assistant.model.patterns import is_pattern
from assistant.model.recipe import Recipe, RecipeEdit
from assistant.model.release import Release
from assistant.model.schema import PackageSchema, ResourceSchema, Shape
from assistant.recipes.code_recipe import CodeRecipe


def name_in(token: str) -> str:
    return "Provider" if token.startswith("pulumi:providers:") else token.rpartition(":")[2]


def class_of(shape: Shape | None) -> str | None:
    """The name that SDKs give to an object's type."""
    reference = str(shape.spec.get("$ref", "")) if shape and shape.kind == "object" else ""
    return name_in(reference) or None


@dataclass(frozen=True)
class Change:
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

    @property
    def renamed(self) -> bool:
        return self.token != self.new_token

    @property
    def needs_alias(self) -> bool:
        if self.new:
            return self.renamed and self.token not in self.new.aliases
        return self.renamed and not any(recipe.sdk_alias for recipe in self.code_recipes)

    @property
    def advice(self) -> str:
        return " ".join(dict.fromkeys(text for recipe in self.recipes for text in recipe.code))

    @property
    def all_recipes(self) -> tuple[Recipe | CodeRecipe, ...]:
        return (*self.recipes, *self.code_recipes)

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
    def _functions(self) -> set[str]:
        return {token for recipe in self.code_recipes for token in recipe.functions}

    @cached_property
    def _tokens(self) -> dict[tuple[str, ...], str]:
        recipes: tuple[Recipe | CodeRecipe, ...] = (*self.recipes, *self.code_recipes)
        tokens = {*self.old_schema.tokens, *self.new_schema.tokens, *self._functions}
        tokens |= {token for recipe in recipes for token in recipe.types if not is_pattern(token)}
        tokens |= {recipe.successor for recipe in self.recipes if recipe.successor}
        own = (token for token in sorted(tokens) if token.startswith(f"{self.new.package}:"))
        found = {tuple(map(folded, sdk_path_of(token))): token for token in own}
        return found | {("provider",): self.provider}

    @cached_property
    def _changes(self) -> dict[str, Change]:
        return {}

    @cached_property
    def _successors(self) -> dict[str, str]:
        found = {}
        for token in filter(self.new_schema.lacks, self.old_schema.tokens):
            if len(heirs := self.new_schema.successors(token)) == 1:
                found[token] = heirs[0]
        for recipe in self.recipes:
            for token in recipe.types if recipe.successor else ():
                if recipe.successor and self._covers(recipe, token):
                    found[token] = recipe.successor
        return found

    def find(self, path: tuple[str, ...]) -> Change | None:
        """The type or function at this path of an SDK."""
        if not path:
            return None
        *modules, name = map(folded, path)
        names = [name, name.removesuffix("output")] if name.startswith("get") else [name]
        # An SDK also has a module for each type, named after it.
        places = [(*modules, n) for n in names] + [
            tuple(modules) for n in names if [n] == modules[-1:]
        ]
        token = next((self._tokens[place] for place in places if place in self._tokens), None)
        is_class = path[-1][:1].isupper()
        return self.change(token) if token and is_class != (token in self._functions) else None

    def change(self, token: str) -> Change:
        if token not in self._changes:
            self._changes[token] = self._change(token)
        return self._changes[token]

    @property
    def has_recipes(self) -> bool:
        changes = map(self.change, self._tokens.values())
        return any(change.recipes or change.code_recipes for change in changes)

    def _covers(self, recipe: Recipe | CodeRecipe, token: str) -> bool:
        if isinstance(recipe, Recipe) and (
            recipe.state_only or not recipe.suits(self.new_schema.resource(token))
        ):
            return False
        if isinstance(recipe, CodeRecipe) and token in self._functions and not recipe.functions:
            return False
        return any(recipe.covers(token, old, self.new) for old in self.olds)

    def _change(self, token: str) -> Change:
        new_token = self._successors.get(token, token)
        earlier = [old for old, new in self._successors.items() if new == token]
        tokens = [token, *earlier]
        olds = (self.old_schema.resource(one) for one in tokens)
        recipes = tuple(
            recipe
            for recipe in self.recipes
            if any(self._covers(recipe, one) for one in (tokens[:1] if recipe.steps else tokens))
        )
        is_type = token not in self._functions and token != self.provider
        return Change(
            token,
            new_token,
            frozenset({new_token, *tokens}),
            recipes,
            tuple(r for r in self.code_recipes if any(self._covers(r, one) for one in tokens)),
            next(filter(None, olds), None),
            self.new_schema.resource(new_token),
            is_function=token in self._functions,
            is_gone=is_type and self.new_schema.lacks(new_token),
            is_new=is_type and self.old_schema.lacks(token) and not self.new_schema.lacks(token),
        )

    @cached_property
    def classes(self) -> tuple[frozenset[str], frozenset[str]]:
        """The names of the object types in the old schema, and in the new."""
        return _classes(self.old_schema), _classes(self.new_schema)

    def owner_of(self, class_name: str) -> Change | None:
        """The type that a nested class is named after: `Record` for `RecordData`."""
        ends = (end for end in range(len(class_name) - 1, 0, -1) if class_name[end].isupper())
        return next(filter(None, (self.find((class_name[:end],)) for end in ends)), None)


def _classes(schema: PackageSchema) -> frozenset[str]:
    some = schema.resource(schema.tokens[0]) if schema.tokens else None
    return frozenset(map(name_in, some.inputs.types)) if some else frozenset()
