"""Loads the recipes that ship with the tool, and the user's own."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from assistant.files.documents import read_yaml, validated
from assistant.model.errors import InputError
from assistant.model.recipe import Recipes
from assistant.recipes.code_recipe import CodeRecipe, FileWithCodeRecipes
from assistant.repairs.recipe_edits import problems_in

BUILT_IN = Path(__file__).parent
_FOR_ALL = "all-providers"
_SUFFIXES = (".yaml", ".yml", ".json")


def load_recipes(packages: Iterable[str], own: Iterable[Path] = ()) -> Recipes:
    """Built-in data for these providers, then the user's. An `id` used again replaces the first."""
    files = _files(packages, own)
    recipes = {recipe.id: recipe for file in files for recipe in file.recipes if not recipe.draft}
    issues = {issue.id: issue for file in files for issue in file.known_issues}
    keys = {key.names[0]: key for file in files for key in file.target_keys}
    return Recipes(
        recipes=tuple(recipes.values()),
        drafts=tuple(r for file in files for r in file.recipes if r.draft and r.id not in recipes),
        known_issues=tuple(issues.values()),
        target_keys=tuple(keys.values()),
        # The first phrase that matches decides, so the user's come first.
        error_phrases=tuple(phrase for file in reversed(files) for phrase in file.error_phrases),
        provider_inputs=tuple(entry for file in files for entry in file.provider_inputs),
    )


def load_code_recipes(packages: Iterable[str], own: Iterable[Path] = ()) -> tuple[CodeRecipe, ...]:
    files = _files(packages, own)
    return tuple({recipe.id: recipe for file in files for recipe in file.code_recipes}.values())


def _files(packages: Iterable[str], own: Iterable[Path]) -> list[FileWithCodeRecipes]:
    shipped = {folder.name for folder in BUILT_IN.iterdir()}
    files = [
        file for package in sorted(shipped & {*packages, _FOR_ALL}) for file in _built_in(package)
    ]
    return files + [_read(file) for path in own for file in _files_at(path)]


@cache
def _built_in(package: str) -> tuple[FileWithCodeRecipes, ...]:
    return tuple(_read(file) for file in _files_at(BUILT_IN / package))


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.iterdir() if file.suffix in _SUFFIXES)
    if not files:
        raise InputError(f"{path} holds no recipe file ({', '.join(_SUFFIXES)})")
    return files


def _read(path: Path) -> FileWithCodeRecipes:
    file = validated(FileWithCodeRecipes, read_yaml(path), path, "a recipe file")
    recipes = [*file.recipes, *(recipe.as_recipe() for recipe in file.code_recipes)]
    ids = [recipe.id for recipe in recipes]
    problems = [f"the id {name} is used twice" for name in set(ids) if ids.count(name) > 1]
    problems += [problem for recipe in recipes for problem in problems_in(recipe)]
    if problems:
        raise InputError(f"{path}: {'; '.join(problems)}", "See docs/recipes.md.")
    return file
