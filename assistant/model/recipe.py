"""Recipes and known issues: what schemas cannot tell, as data. See docs/recipes.md."""

from functools import cached_property
from typing import Annotated, Literal

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from pydantic import AfterValidator, Field, JsonValue, model_validator

from assistant.model.base import StrictModel
from assistant.model.paths import ANY, look_up, parse_path
from assistant.model.release import Release, in_range
from assistant.model.state import Resource
from assistant.model.values import Value, is_blank, revealed


def _valid_range(text: str) -> str:
    try:
        SpecifierSet(text)
    except InvalidSpecifier:
        raise ValueError(f"{text!r} is not a version range such as '>=4.0.0,<5.0.0'") from None
    return text


def _valid_path(text: str) -> str:
    if not isinstance((parse_path(text) or (None,))[0], str):
        raise ValueError(f"the path {text!r} must start with a property name")
    return text


VersionRange = Annotated[str, AfterValidator(_valid_range)]
PathPattern = Annotated[str, AfterValidator(_valid_path)]
Numbering = Literal["pulumi", "terraform"]


class Condition(StrictModel):
    """A test of the resource as edited so far. Wildcards take the values of the edit's own."""

    path: PathPattern
    side: Literal["inputs", "outputs"] | None = Field(None, alias="in")
    """By default, the side being edited."""
    one_of: tuple[JsonValue, ...] | None = None
    empty: bool | None = None

    @model_validator(mode="after")
    def _tests_something(self) -> "Condition":
        if self.one_of is None and self.empty is None:
            raise ValueError("a condition needs `one_of` or `empty`")
        return self

    def accepts(self, value: Value) -> bool:
        listed = self.one_of is None or revealed(value) in self.one_of
        return listed and self.empty in (None, is_blank(value))

    def holds(self, resource: Resource) -> bool:
        """Outside an edit, where the side is by default the outputs."""
        side = resource.inputs if self.side == "inputs" else resource.outputs
        return self.accepts(look_up(side, parse_path(self.path)))


class RecipeEdit(StrictModel):
    op: str
    path: PathPattern
    side: Literal["inputs", "outputs", "both"] | None = Field(None, alias="in")
    """By default both, but `fill` edits only the outputs and `copy` only the inputs."""
    to: PathPattern | None = None
    value: JsonValue = None
    reason: str = ""
    when: tuple[Condition, ...] = ()
    under: tuple[PathPattern, ...] = ()
    """Repeats the edit inside each of these. All its other paths then start there."""

    @model_validator(mode="after")
    def _wildcards_are_bound(self) -> "RecipeEdit":
        if self.to and parse_path(self.to).count(ANY) > parse_path(self.path).count(ANY):
            raise ValueError("`to` has more wildcards than `path`")
        return self

    def placed(self) -> tuple["RecipeEdit", ...]:
        """This edit at each place that `under` names, with whole paths."""
        return tuple(self._inside(place) for place in self.under) or (self,)

    def _inside(self, place: str) -> "RecipeEdit":
        def whole(path: str) -> str:
            return place + (path if path.startswith("[") else f".{path}")

        when = tuple(test.model_copy(update={"path": whole(test.path)}) for test in self.when)
        to = self.to and whole(self.to)
        update = {"path": whole(self.path), "to": to, "when": when, "under": ()}
        return self.model_copy(update=update)


class Reimport(StrictModel):
    """One resource to import in the place of a type whose successor is no rename."""

    type: str
    id: str
    """The import ID, with stored outputs in braces: `{zoneId}/{id}`."""
    suffix: str = ""
    """Added to the old resource's name, where one becomes several."""
    when: tuple[Condition, ...] = ()


class Recipe(StrictModel):
    id: str
    types: tuple[str, ...] = Field(min_length=1)
    """The types in state that it applies to."""
    to: VersionRange
    since: VersionRange = Field("", alias="from")
    """The release that state names. Prefer `markers`: state can be older than it says."""
    markers: tuple[int, ...] | None = None
    when: tuple[Condition, ...] = ()
    """Tests of the resource as stored, for a type whose resources go different ways."""
    numbering: Numbering = "pulumi"
    reason: str
    needs_nothing: bool = False
    """States that the new release takes this state as it is. It changes no repair."""
    even_if_quiet: bool = False
    """The preview shows nothing, yet a refresh or a delete would go wrong without this recipe."""
    successor: str | None = None
    """The type's new name, where one object simply changed its type."""
    marker: int | None = Field(None, ge=0)
    edits: tuple[RecipeEdit, ...] = ()
    code: tuple[str, ...] = ()
    """The edits that the program needs."""
    warnings: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    """What a person must do instead. A type with steps is never rewritten."""
    imports: tuple[Reimport, ...] = ()

    @model_validator(mode="after")
    def _gives_one_answer(self) -> "Recipe":
        rewrites = bool(self.edits or self.successor) or self.marker is not None
        if rewrites + bool(self.steps) + self.needs_nothing > 1:
            raise ValueError(
                "a recipe has `steps`, or `needs_nothing`, or `edits`, `marker` and `successor`"
            )
        if self.imports and not self.steps:
            raise ValueError("`imports` need `steps`")
        return self

    def covers(self, token: str, old: Release | None, new: Release) -> bool:
        """`old` is None where the release that wrote the state is not known."""
        return (
            token in self.types
            and self.numbering == new.numbering
            and in_range(new.version, self.to)
            and (old is None or in_range(old.version, self.since))
        )

    def applies(self, resource: Resource, old: Release | None, new: Release) -> bool:
        return (
            self.covers(resource.type, old, new)
            and (self.markers is None or resource.marker in self.markers)
            and all(condition.holds(resource) for condition in self.when)
        )


class KnownIssue(StrictModel):
    id: str
    provider: str
    numbering: Numbering = "pulumi"
    types: tuple[str, ...] = Field(min_length=1)
    versions: VersionRange
    symptom: Literal["churn", "needless-replace", "missing-replace"]
    paths: tuple[PathPattern, ...] = ()
    """The properties that show it. None means any."""
    only_increase: bool = False
    """The symptom is a fault only where the value, a version number, goes up."""
    summary: str
    fixed: str | None = None
    repair_warning: str | None = None
    link: str

    def covers(self, token: str, release: Release) -> bool:
        return (
            token in self.types
            and (self.provider, self.numbering) == (release.package, release.numbering)
            and in_range(release.version, self.versions)
        )


class TargetKey(StrictModel):
    """Provider config that says where resources live."""

    names: tuple[str, ...] = Field(min_length=1)
    """Its name, and those that other releases give it."""
    identity: tuple[PathPattern, ...] = ()
    """In a structured value, the parts that name the place. By default, all of it."""
    absence_counts: bool = False
    """Whether adding or removing it moves the target too."""
    private: bool = False
    """Whether its value may hold credentials, and so is never shown."""


class RecipeFile(StrictModel):
    format_version: Literal[1]
    recipes: tuple[Recipe, ...] = ()
    known_issues: tuple[KnownIssue, ...] = ()
    target_keys: tuple[TargetKey, ...] = ()


class Recipes(RecipeFile):
    """All the data for one run: what ships with the tool, and the user's own."""

    format_version: Literal[1] = 1

    def matching(self, resource: Resource, old: Release | None, new: Release) -> tuple[Recipe, ...]:
        """The recipes that take this resource to the new release. Without a bump there is none."""
        of_type = self._by_type.get(resource.type, ()) if old != new else ()
        return tuple(recipe for recipe in of_type if recipe.applies(resource, old, new))

    def successors(self, token: str, old: Release, new: Release) -> tuple[str, ...]:
        """The new names that recipes give a type."""
        covering = (r for r in self._by_type.get(token, ()) if r.covers(token, old, new))
        return tuple(dict.fromkeys(recipe.successor for recipe in covering if recipe.successor))

    @cached_property
    def _by_type(self) -> dict[str, list[Recipe]]:
        found: dict[str, list[Recipe]] = {}
        for recipe in self.recipes:
            for token in dict.fromkeys(recipe.types):
                found.setdefault(token, []).append(recipe)
        return found
