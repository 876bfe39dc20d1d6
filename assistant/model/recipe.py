"""The format of recipe files, which hold what schemas cannot tell. See docs/recipes.md."""

from functools import cached_property
from typing import Annotated, Literal

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from pydantic import AfterValidator, Field, JsonValue, model_validator

from assistant.model.base import StrictModel
from assistant.model.error_phrase import ErrorPhrase
from assistant.model.paths import ANY, Path, look_up, parse_path
from assistant.model.patterns import fits, is_pattern
from assistant.model.release import Release, in_range
from assistant.model.schema import ResourceSchema
from assistant.model.state import Resource
from assistant.model.values import Value, is_blank, revealed, without_defaults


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
    """A `when` test on one property of a resource, after the recipe's earlier edits.

    A wildcard in its path stands for the same item as the one in the edit's path.
    """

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
        """Test a resource, for a condition that belongs to no edit.

        By default it tests the outputs.
        """
        side = resource.inputs if self.side == "inputs" else resource.outputs
        return self.accepts(look_up(side, parse_path(self.path)))


class Source(StrictModel):
    """One place in an edit's `from` list at which to find a value: in state, or in the cloud.

    A wildcard in its path stands for the same item as the one in the edit's path.
    """

    provider: PathPattern | None = None
    """A path in the stored config of the resource's provider."""
    output: PathPattern | None = None
    """A path in the resource's outputs.

    It is skipped if it is also an input: an `arn` that the program sets belongs to another object.
    """
    live: bool = False
    """True to read the resource from the cloud, and take the value at the edit's own path."""
    separator: str | None = Field(None, min_length=1)
    field: int | None = Field(None, ge=1)

    @model_validator(mode="after")
    def _names_one_place(self) -> "Source":
        if [self.provider is not None, self.output is not None, self.live].count(True) != 1:
            raise ValueError("a source needs either `provider`, `output` or `live: true`")
        if (self.separator is None) != (self.field is None):
            raise ValueError("`separator` and `field` go together")
        return self

    def __str__(self) -> str:
        return f"the provider's `{self.provider}`" if self.provider else f"its `{self.output}`"


class RecipeEdit(StrictModel):
    """One edit in a recipe. Its paths may hold wildcards, so it can stand for many `Edit`s."""

    op: str
    path: PathPattern
    side: Literal["inputs", "outputs", "both"] | None = Field(None, alias="in")
    """By default both, but `fill` edits only the outputs and `copy` only the inputs."""
    to: PathPattern | None = None
    value: JsonValue = None
    sources: tuple[Source, ...] = Field((), alias="from")
    """Where a `fill` finds its value. A `drop` then removes only a value that is found there."""
    optional: bool = False
    """Whether a `fill` is skipped, and not refused, where no source has a value."""
    reason: str = ""
    when: tuple[Condition, ...] = ()
    under: tuple[PathPattern, ...] = ()
    """Repeats the edit inside each of these. All its other paths then start there."""

    @model_validator(mode="after")
    def _wildcards_are_bound(self) -> "RecipeEdit":
        if self.to and parse_path(self.to).count(ANY) > parse_path(self.path).count(ANY):
            raise ValueError("`to` has more wildcards than `path`")
        return self

    @property
    def reads_live(self) -> bool:
        return any(source.live for source in self.sources)

    def placed(self) -> tuple["RecipeEdit", ...]:
        """Return one copy of this edit for each path in `under`, with that path as a prefix."""
        return tuple(self._inside(place) for place in self.under) or (self,)

    def _inside(self, place: str) -> "RecipeEdit":
        def whole(path: str) -> str:
            return place + (path if path.startswith("[") else f".{path}")

        when = tuple(test.model_copy(update={"path": whole(test.path)}) for test in self.when)
        to = self.to and whole(self.to)
        update = {"path": whole(self.path), "to": to, "when": when, "under": ()}
        return self.model_copy(update=update)


class Reimport(StrictModel):
    """A resource to import in the place of an old one whose type cannot simply be renamed."""

    type: str
    id: str
    """The import ID, with stored outputs in braces: `{zoneId}/{id}`."""
    suffix: str = ""
    """Added to the old resource's name, where one becomes several."""
    when: tuple[Condition, ...] = ()
    each: dict[PathPattern, str] = Field(default_factory=dict)
    """Makes one resource for each of these inputs that is set. `{key}` stands for its text here."""
    inputs: dict[str, JsonValue] = Field(default_factory=dict)
    """The new resource's inputs, so that the codemod can write it.

    `{value}` stands for the input in `each`, and any other path in braces for that old input.
    """
    values: dict[str, JsonValue] = Field(default_factory=dict)
    """What `{value}` becomes for each old value, where the two differ."""
    cannot_import: str = ""
    """Why it is left for `pulumi up` to create. Only where a create changes nothing that exists."""

    @model_validator(mode="after")
    def _has_what_it_refers_to(self) -> "Reimport":
        if (self.inputs or self.values) and (self.when or not self.each):
            raise ValueError("`inputs` and `values` need `each`, and do not go with `when`")
        if len(self.each) > 1 and "{key}" not in self.suffix:
            raise ValueError("`suffix` needs `{key}`, so that each resource has its own name")
        return self

    def for_input(self, path: str) -> "Reimport":
        """The one resource that takes the place of this input of `each`."""
        key = self.each[path]
        suffix = self.suffix.replace("{key}", key.replace("_", "-"))
        update = {"id": self.id.replace("{key}", key), "suffix": suffix, "each": {path: key}}
        return self.model_copy(update=update)

    def needed_by(self, resource: Resource) -> list["Reimport"]:
        """The resources to import in the place of a stored one. A 0 or a false counts as set."""
        if not all(condition.holds(resource) for condition in self.when):
            return []
        given = without_defaults(revealed(resource.inputs))
        paths = (p for p in self.each if look_up(given, parse_path(p)) not in (None, "", [], {}))
        return list(map(self.for_input, paths)) if self.each else [self]


class Recipe(StrictModel):
    """How stored resources of some types must change for a range of provider releases."""

    id: str
    types: tuple[str, ...] = Field(min_length=1)
    """The types in state that it applies to. `*` stands for any text."""
    except_types: tuple[str, ...] = Field((), alias="except")
    having: tuple[PathPattern, ...] = ()
    """Properties that the new schema must give the type."""
    to: VersionRange
    since: VersionRange = Field("", alias="from")
    """The old releases that it applies to. Prefer `markers`: state can be older than it says."""
    markers: tuple[int, ...] | None = None
    """The stored schema versions that it applies to (see `Resource.marker`). None means any."""
    when: tuple[Condition, ...] = ()
    """Tests of the stored resource, where resources of one type need different recipes."""
    numbering: Numbering = "pulumi"
    reason: str
    state_only: bool = False
    """True if the edits only correct what the provider stored, so the program needs none."""
    draft: bool = False
    """True for a recipe that the tool guessed. It is not applied until a person removes this."""
    needs_nothing: bool = False
    """Documents that the new release accepts this state as it is. It has no effect on repairs."""
    even_if_quiet: bool = False
    """True to repair even if the preview shows no change, as a refresh or a delete would fail."""
    successor: str | None = None
    """The type's new name, where one object simply changed its type."""
    marker: int | None = Field(None, ge=0)
    """The schema version to store in the repaired resource."""
    edits: tuple[RecipeEdit, ...] = ()
    code: tuple[str, ...] = ()
    """The edits that the program needs."""
    warnings: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    """What a person must do instead. A type with steps is never rewritten."""
    imports: tuple[Reimport, ...] = ()
    on_delete: str = ""
    """The harm that deleting the old resource does to its successors. No rule can accept that."""

    @model_validator(mode="after")
    def _gives_one_answer(self) -> "Recipe":
        rewrites = bool(self.edits or self.successor) or self.marker is not None
        if rewrites + bool(self.steps) + self.needs_nothing > 1:
            raise ValueError(
                "a recipe has `steps`, or `needs_nothing`, or `edits`, `marker` and `successor`"
            )
        if self.imports and not self.steps:
            raise ValueError("`imports` need `steps`")
        if self.on_delete and not self.imports:
            raise ValueError("`on_delete` needs `imports`")
        if self.is_split and not self.on_delete:
            raise ValueError("`inputs` need `on_delete`, since the codemod removes the old code")
        if self.successor and any(map(is_pattern, self.types)):
            raise ValueError("a `successor` is for types named in full, not for a pattern")
        if not self.state_only and any(edit.sources for edit in self.edits):
            raise ValueError("an edit with `from` reads state, so its recipe needs `state_only`")
        return self

    @property
    def is_split(self) -> bool:
        """True if the codemod can write the resources that take the old one's place."""
        return bool(self.imports) and all(item.inputs for item in self.imports)

    def names(self, token: str) -> bool:
        """True if the recipe's `types` include this type."""
        patterns = filter(is_pattern, self.types)
        named = token in self.types or any(fits(one, token) for one in patterns)
        return named and not any(fits(one, token) for one in self.except_types)

    def suits(self, schema: ResourceSchema | None) -> bool:
        """True if the type has every property in `having`.

        Without a schema, only if that is empty.
        """
        paths = map(parse_path, self.having)
        return all(schema and (schema.inputs.at(p) or schema.outputs.at(p)) for p in paths)

    def covers(self, token: str, old: Release | None, new: Release) -> bool:
        """True if the recipe is for this type and upgrade. `old` is None if it is not known."""
        return (
            self.names(token)
            and self.numbering == new.numbering
            and in_range(new.version, self.to)
            and (old is None or in_range(old.version, self.since))
        )

    def applies(self, resource: Resource, old: Release | None, new: Release) -> bool:
        """True if the recipe is for this upgrade, and this resource meets its conditions."""
        return self.covers(resource.type, old, new) and self.is_needed_by(resource)

    def is_needed_by(self, resource: Resource) -> bool:
        """True if the resource meets the recipe's `markers` and `when`."""
        marked = self.markers is None or resource.marker in self.markers
        return marked and all(condition.holds(resource) for condition in self.when)


class KnownIssue(StrictModel):
    """A known fault in some releases of a provider, and how it shows in a preview."""

    id: str
    provider: str
    numbering: Numbering = "pulumi"
    types: tuple[str, ...] = Field(min_length=1)
    versions: VersionRange
    symptom: Literal["churn", "needless-replace", "missing-replace", "failure"]
    paths: tuple[PathPattern, ...] = ()
    """The properties on which it shows. Empty means any."""
    only_increase: bool = False
    """The symptom is a fault only where the value, a version number, goes up."""
    error: str | None = Field(None, min_length=1)
    """For a failure: text that its error holds."""
    summary: str
    fixed: str | None = None
    repair_warning: str | None = None
    link: str

    def covers(self, token: str, release: Release) -> bool:
        return (
            any(fits(one, token) for one in self.types)
            and (self.provider, self.numbering) == (release.package, release.numbering)
            and in_range(release.version, self.versions)
        )


class ProviderInputs(StrictModel):
    """Inputs that a provider writes itself, and does not list in `__defaults`."""

    types: tuple[str, ...] = Field(min_length=1)
    paths: tuple[PathPattern, ...] = Field(min_length=1)


class TargetKey(StrictModel):
    """A provider setting that says where resources live, such as a region, account or cluster."""

    names: tuple[str, ...] = Field(min_length=1)
    """Its name, and those that other releases give it."""
    identity: tuple[PathPattern, ...] = ()
    """In a structured value, the parts that name the place. By default, all of it."""
    absence_counts: bool = False
    """True if adding or removing the setting also counts as pointing at another place."""
    private: bool = False
    """Whether its value may hold credentials, and so is never shown."""


class RecipeFile(StrictModel):
    format_version: Literal[1]
    recipes: tuple[Recipe, ...] = ()
    known_issues: tuple[KnownIssue, ...] = ()
    target_keys: tuple[TargetKey, ...] = ()
    error_phrases: tuple[ErrorPhrase, ...] = ()
    provider_inputs: tuple[ProviderInputs, ...] = ()


class Recipes(RecipeFile):
    """All the data for one run: what ships with the tool, and the user's own."""

    format_version: Literal[1] = 1
    drafts: tuple[Recipe, ...] = ()
    """Recipes marked `draft: true`. They are kept apart, so that nothing applies them."""

    def matching(
        self,
        resource: Resource,
        old: Release | None,
        new: Release,
        schema: ResourceSchema | None = None,
    ) -> tuple[Recipe, ...]:
        """Return the recipes for this resource and upgrade.

        There is none if the release is the same.
        """
        covering = self._covering(resource.type, old, new) if old != new else ()
        return tuple(r for r in covering if r.is_needed_by(resource) and r.suits(schema))

    def successors(self, token: str, old: Release, new: Release) -> tuple[str, ...]:
        """The new names that recipes give a type."""
        covering = self._covering(token, old, new)
        return tuple(dict.fromkeys(recipe.successor for recipe in covering if recipe.successor))

    def issues_of(self, token: str, release: Release) -> list[KnownIssue]:
        if (found := self._issues_by_type.get((token, release))) is None:
            found = [issue for issue in self.known_issues if issue.covers(token, release)]
            self._issues_by_type[token, release] = found
        return found

    def provider_inputs_of(self, token: str) -> list[Path]:
        """Return the inputs of this type that the provider writes itself."""
        entries = (e for e in self.provider_inputs if any(fits(one, token) for one in e.types))
        return [parse_path(path) for entry in entries for path in entry.paths]

    def _covering(self, token: str, old: Release | None, new: Release) -> list[Recipe]:
        if (found := self._by_type.get((token, old, new))) is None:
            found = [recipe for recipe in self.recipes if recipe.covers(token, old, new)]
            self._by_type[token, old, new] = found
        return found

    @cached_property
    def _by_type(self) -> dict[tuple[str, Release | None, Release], list[Recipe]]:
        return {}

    @cached_property
    def _issues_by_type(self) -> dict[tuple[str, Release], list[KnownIssue]]:
        return {}
