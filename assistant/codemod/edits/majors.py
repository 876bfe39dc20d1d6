"""Puts the recipes of a jump over several major releases in order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Final

from assistant.model.paths import ANY, Path, parse_path
from assistant.model.recipe import Recipe
from assistant.model.release import Release, version_key
from assistant.recipes.code_recipe import CodeRecipe, OutputRule

_LAST_OF_A_MAJOR: Final = "{}.999999.0"
_REMOVING: Final = ("move", "append", "drop")
_TIDYING: Final = ("clear", "drop-empty")


@dataclass(frozen=True)
class Stage:
    """One part of an upgrade: from any of `olds` to the next major, or to the new release."""

    olds: tuple[Release, ...]
    new: Release

    @property
    def major(self) -> int:
        return version_key(self.new.version).major

    def covers(self, recipe: Recipe | CodeRecipe, token: str) -> bool:
        return any(recipe.covers(token, old, self.new) for old in self.olds)


def stages_of(olds: Sequence[Release], new: Release) -> list[Stage]:
    """A stage for each major in between, and then one for `new`.

    A major in between is taken at its last release. So a change that this major took back, such
    as an input that only x.0.0 lacks, is not made.
    """
    last = version_key(new.version).major
    known = [(version_key(old.version).major, old) for old in olds if old.version]
    stages: list[Stage] = []
    for major in range(min((major for major, _ in known), default=last) + 1, last):
        starts = [old for its, old in known if its < major] + [one.new for one in stages[-1:]]
        stages.append(Stage(tuple(starts), new.at(_LAST_OF_A_MAJOR.format(major))))
    return [*stages, Stage((*olds, *(one.new for one in stages[-1:])), new)]


def conflicts(
    token: str, stages: Iterable[tuple[Stage, Sequence[Recipe | CodeRecipe]]]
) -> Iterator[CodeRecipe]:
    """A recipe that leaves a type's sites to a person, where two majors change one property.

    The edits are made in one pass, and a second run must change nothing. So no major may work on
    what an earlier one brought in or reshaped, or bring back a name that an earlier one gave up.
    """
    for (first, earlier), (second, later) in combinations(stages, 2):
        pairs = (
            *product((*_brought_in(earlier), *_reshaped(earlier, later)), _named(later)),
            *product(_given_up(earlier), _brought_in(later)),
        )
        names = sorted({str(one[0]) for one, other in pairs if _overlap(one, other)})
        if names:
            advice = (
                f"Upgrade to {first.new.package} {first.major} first, and then to {second.major}."
            )
            outputs = {str(path[0]) for path in _given_up(earlier)} | set(names)
            yield CodeRecipe(
                id=f"majors/{first.major}/{second.major}",
                types=(token,),
                to="",
                reason=f"releases {first.major} and {second.major} both change `{names[0]}`",
                steps=(advice,),
                outputs=tuple(OutputRule(path=name, advice=advice) for name in sorted(outputs)),
            )


def _brought_in(recipes: Iterable[Recipe | CodeRecipe]) -> Iterator[Path]:
    for recipe in recipes:
        edits = (placed for edit in recipe.edits for placed in edit.placed())
        yield from (parse_path(e.to) for e in edits if e.to and e.op in ("move", "append"))
        if isinstance(recipe, CodeRecipe):
            yield from (parse_path(rule.path) for rule in recipe.inputs)
            yield from (parse_path(rule.to) for rule in recipe.outputs if rule.to)


def _given_up(recipes: Iterable[Recipe | CodeRecipe]) -> Iterator[Path]:
    for recipe in recipes:
        edits = (placed for edit in recipe.edits for placed in edit.placed())
        yield from (parse_path(e.path) for e in edits if e.op in _REMOVING)
        if isinstance(recipe, CodeRecipe):
            yield from map(parse_path, (*recipe.gone, *(rule.path for rule in recipe.outputs)))


def _reshaped(
    recipes: Iterable[Recipe | CodeRecipe], later: Iterable[Recipe | CodeRecipe]
) -> Iterator[Path]:
    """The paths whose value an edit changes, unless a later major's recipe repeats that edit."""
    repeated = [(e.op, e.path, e.value) for r in later for edit in r.edits for e in edit.placed()]
    for edit in (placed for r in recipes for one in r.edits for placed in one.placed()):
        is_reshaping = edit.op not in (*_REMOVING, *_TIDYING)
        if is_reshaping and (edit.op, edit.path, edit.value) not in repeated:
            yield parse_path(edit.path)


def _named(recipes: Iterable[Recipe | CodeRecipe]) -> Iterator[Path]:
    """Every property that the recipes change or test."""
    for recipe in recipes:
        edits = [placed for edit in recipe.edits for placed in edit.placed()]
        paths = [path for edit in edits for path in (edit.path, edit.to) if path]
        paths += [test.path for edit in edits for test in edit.when]
        if isinstance(recipe, Recipe):
            paths += [test.path for test in recipe.when]
        else:
            paths += [*recipe.gone, *(rule.path for rule in recipe.outputs)]
            paths += [rule.same_as for rule in recipe.inputs if rule.same_as]
            paths += [rule.path for rule in recipe.inputs]
            paths += [rule.path for rule in recipe.expects]
            paths += [test.path for rule in recipe.inputs for test in rule.when]
            paths += [test.path for rule in recipe.expects for test in rule.when]
        yield from map(parse_path, paths)


def _overlap(one: Path, other: Path) -> bool:
    """Whether two paths are the same, or one is inside the other."""
    return all(a == b or ANY in (a, b) for a, b in zip(one, other, strict=False))
