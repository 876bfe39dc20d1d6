"""The experiments on one resource, and the repair that they support."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from assistant.model.edit import Edit
from assistant.model.evidence import Answer, Candidate, Trial
from assistant.model.paths import Path, format_path, leaves, look_up
from assistant.model.provider_config import BOOKKEEPING
from assistant.model.recipe import Recipe, Recipes
from assistant.model.redaction import Redactor
from assistant.model.release import Release, version_key
from assistant.model.schema import PackageSchema, ResourceSchema, Shape
from assistant.model.state import Resource
from assistant.model.urn import Urn, short_type
from assistant.model.values import Properties, is_zero, opened, without_defaults
from assistant.repairs.edits import apply_edit
from assistant.repairs.empties import Settings
from assistant.repairs.fit import carry, deployed_inputs
from assistant.repairs.guards import beyond, hides, under_new_names
from assistant.repairs.live import with_live_read
from assistant.repairs.questions import Plugin, baseline_of, could_be_set, unseen_inputs
from assistant.repairs.reshape import EditError
from assistant.repairs.search import Search
from assistant.repairs.sources import UnknownValueError


@dataclass
class RepairBuilder:
    """Takes resources from one release to another. Safe to share between threads."""

    old: Release
    new: Release
    old_plugin: Plugin
    new_plugin: Plugin
    schema: PackageSchema
    recipes: Recipes = field(default_factory=Recipes)
    redactor: Redactor = field(default_factory=Redactor)
    recipes_only: bool = False
    live: bool = False
    config: Properties = field(default_factory=dict, repr=False)
    """The provider's, as stored."""
    solved: dict[object, Candidate] = field(default_factory=dict, init=False)
    """The repair found for each shape of resource, which is tried first on the next."""
    _unseen: dict[object, tuple[Path, ...]] = field(default_factory=dict, init=False)

    def run(
        self, stored: Resource, new_type: str | None = None, *, retyping: bool = False
    ) -> Trial:
        """`retyping` says that the resource would otherwise be deleted, for want of an alias."""
        new_type = new_type or stored.type
        baseline = baseline_of(self.old_plugin, stored)
        if self.old == self.new and new_type == stored.type:
            deployed = without_defaults(stored.inputs)
            trial = Trial(self.old, self.new, new_type, baseline, baseline, stored, deployed)
            return self._read_live(trial, stored) if self.live else trial

        resource = replace(stored, urn=str(Urn.parse(stored.urn).retyped(new_type)), type=new_type)
        schema = self.schema.resource(new_type)
        recipes = self.recipes.matching(stored, self.old, self.new, schema)
        carried, given, refusal = self._carried(resource, recipes, schema)
        deployed, unmapped_inputs = deployed_inputs(carried, schema)
        bump = self.new_plugin.ask(resource, deployed)
        if bump.rejected_inputs and given:
            # Check also reads the stored inputs, and may fail on their old shape alone.
            again = self.new_plugin.ask(carried, deployed)
            bump = replace(bump, rejected_inputs=again.rejected_inputs, checked=again.checked)
        baseline = under_new_names(self._apart_from_order(stored, baseline, given), given)
        trial = Trial(
            self.old,
            self.new,
            new_type,
            baseline,
            bump,
            carried,
            deployed,
            unmapped_inputs,
            recipes=recipes,
            carrying=tuple(given),
            schema=schema,
        )
        if refusal := refusal or self._refusal(trial, stored):
            return replace(trial, refusal=refusal)

        search = Search(self.new_plugin, resource, deployed, baseline, bump, schema, retyping)
        search.settings = self._settings
        even_if_quiet = {recipe.id for recipe in recipes if recipe.even_if_quiet}
        search.needed = any(edit.source in even_if_quiet for edit in given)
        trial = self._repair(trial, search, given)
        return replace(trial, unsettable=tuple(self._unsettable(trial, stored)))

    @cached_property
    def _settings(self) -> Settings:
        places = (name for key in self.recipes.target_keys if not key.private for name in key.names)
        texts = {name: self.config.get(name) for name in places}
        return Settings(
            frozenset({*self.config, *self.schema.settings.properties} - {*BOOKKEEPING}),
            {
                name: text
                for name, text in texts.items()
                if text and isinstance(text, str) and not self.redactor.holds_secret(text)
            },
        )

    def _unsettable(self, trial: Trial, stored: Resource) -> Iterator[Path]:
        for path in beyond(trial.outcome, trial.baseline):
            value = look_up(trial.carried.outputs, path)
            if look_up(trial.deployed, path) is None:
                if trial.schema and not _is_input(trial.schema.inputs, path):
                    yield path
            elif value is None or not could_be_set(self.old_plugin, stored, path, value):
                yield path

    def _apart_from_order(self, stored: Resource, baseline: Answer, given: list[Edit]) -> Answer:
        """The baseline less what the old plugin drops once lists without an order are sorted."""
        ordered = stored
        for edit in given if baseline.changes else ():
            if edit.op == "sort":
                with suppress(EditError):  # It may sort what only the new shape has.
                    ordered = apply_edit(ordered, edit)
        if ordered == stored:
            return baseline
        again = baseline_of(self.old_plugin, ordered)
        return again if again.error is None and not beyond(again, baseline) else baseline

    def _read_live(self, trial: Trial, stored: Resource) -> Trial:
        baseline = trial.baseline
        schema = self.schema.resource(stored.type)
        search = Search(self.new_plugin, stored, trial.deployed, baseline, baseline, schema)
        result = with_live_read(search, [], Candidate(stored, (), baseline), self.redactor)
        return result.added_to(trial)

    def _carried(
        self, resource: Resource, recipes: Sequence[Recipe], schema: ResourceSchema | None
    ) -> tuple[Resource, list[Edit], str | None]:
        try:
            return *carry(resource, recipes, schema, self.config), None
        except UnknownValueError as error:
            if not self.live:
                return resource, [], f"{error}; `--live` reads it from the cloud"
            return self._carried(resource, [*map(_without_lookups, recipes)], schema)
        except EditError as error:
            return resource, [], self.redactor.text(str(error))

    def _refusal(self, trial: Trial, stored: Resource) -> str | None:
        said = self.redactor.message
        if any(recipe.steps for recipe in trial.recipes):
            return "its successor is not a plain rename, so the entry is never rewritten"
        if self.schema.lacks(trial.new_type):
            return f"{self.new} has no type {short_type(trial.new_type)}"
        if trial.baseline.error is not None:
            return (
                f"{self.old} cannot read this state either ({said(trial.baseline.error)}); "
                "if another version wrote it, name that one with --from"
            )
        if trial.unmapped_inputs:
            drafts = (r.id for r in self.recipes.drafts if r.applies(stored, self.old, self.new))
            review = "".join(f"; review {name}, then remove its `draft: true`" for name in drafts)
            return _no_place(trial.unmapped_inputs, self.new) + review
        if trial.bump.unanswered:
            return f"{self.new} gave no answer: {said(trial.bump.error or '')}"
        if trial.bump.rejected_inputs:
            return f"{self.new} rejects the deployed inputs: {said(trial.bump.error or '')}"
        if version_key(self.new.version) < version_key(self.old.version):
            return "this is a downgrade, and lowering a schema version cannot undo a migration"
        return None

    def _repair(self, trial: Trial, search: Search, given: list[Edit]) -> Trial:
        quiet = trial.bump.error is None and not beyond(trial.bump, trial.baseline)
        fine = quiet and not search.retyping and not search.needed
        if fine:
            best = Candidate(search.stored, (), trial.bump, complete=True)
        elif self.recipes_only and not trial.recipes:
            return replace(trial, refusal="no recipe covers it, and --recipes-only is set")
        elif self.recipes_only:
            best = search.attempt(given)
        else:
            best = self._search_once_per_shape(search, given)
        if self.live:
            result = with_live_read(search, given if best.edits else [], best, self.redactor)
            trial = result.added_to(trial)
            best = best if self.recipes_only and not best.edits else result.candidate
        if search.schema is None and (unseen := self._unseen_inputs(search, best)):
            return replace(trial, unmapped_inputs=unseen, refusal=_no_place(unseen, self.new))
        if fine:
            return trial
        if refusal := trial.live_problem or self._objection(search, best):
            return replace(trial, refusal=refusal)
        return replace(trial, candidate=best)

    def _search_once_per_shape(self, search: Search, given: list[Edit]) -> Candidate:
        shape = _shape(search, given)
        if (known := self.solved.get(shape)) is not None:
            candidate = search.attempt(known.edits)
            if candidate.answer.changes == known.answer.changes and (
                (candidate.answer.error is None) == (known.answer.error is None)
            ):
                return candidate
        self.solved[shape] = search.best(given)
        return self.solved[shape]

    def _unseen_inputs(self, search: Search, best: Candidate) -> tuple[Path, ...]:
        if best.answer.error is not None:
            return ()
        shape = _shape(search, best.edits)
        if shape not in self._unseen:
            found = unseen_inputs(self.new_plugin, best.resource, search.deployed, best.answer)
            self._unseen[shape] = tuple(found)
        return self._unseen[shape]

    def _objection(self, search: Search, best: Candidate) -> str | None:
        if best.answer.error is not None:
            return f"no safe edit ends the error: {self.redactor.message(best.answer.error)}"
        if hides(best.answer, search.baseline):
            return "the repair would hide a difference that the old plugin shows"
        if not search.accepts(best):
            return "no edit that keeps the state's meaning improves the new plugin's answer"
        if best.answer.checked == best.resource.inputs:
            return None
        # A refresh diffs the stored inputs unchecked, so a clean preview does not cover it.
        if (error := self.new_plugin.diff(best.resource, best.resource.inputs).error) is not None:
            return f"a refresh would fail on the stored inputs: {self.redactor.message(error)}"
        return None


def _without_lookups(recipe: Recipe) -> Recipe:
    edits = tuple(edit for edit in recipe.edits if not (edit.op == "fill" and edit.sources))
    return recipe.model_copy(update={"edits": edits})


def _is_input(inputs: Shape, path: Path) -> bool:
    # A plugin may spell one object as a list of one, so the property's name decides.
    return bool(path) and inputs.child(path[0]) is not None


def _no_place(paths: Sequence[Path], release: Release) -> str:
    names = ", ".join(f"`{format_path(path)}`" for path in paths)
    return f"{release} has no place for the input {names}, and no recipe says where it went"


def _shape(search: Search, edits: Sequence[Edit]) -> object:
    """Equal for resources that differ only in their non-empty values."""
    sides = (search.stored.inputs, search.stored.outputs)
    outline = tuple(
        frozenset((path, type(opened(value)), is_zero(value)) for path, value in leaves(side))
        for side in sides
    )
    answers = tuple(
        (frozenset(answer.changes.items()), answer.error is None)
        for answer in (search.baseline, search.bump)
    )
    steps = tuple((edit.op, edit.side, edit.path, edit.to, repr(edit.value)) for edit in edits)
    return search.stored.type, search.stored.marker, search.retyping, outline, answers, steps
