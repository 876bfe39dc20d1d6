"""Asks the old and the new plugin about one resource, and builds its repair from their answers."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from assistant.model.edit import Edit
from assistant.model.evidence import Answer, Candidate, ReadProblem, Trial, Unread
from assistant.model.paths import Path, format_path, leaves, look_up, parse_path
from assistant.model.provider_config import BOOKKEEPING
from assistant.model.recipe import Recipe, Recipes
from assistant.model.redaction import Redactor
from assistant.model.release import Release, version_key
from assistant.model.schema import PackageSchema, ResourceSchema, Shape
from assistant.model.state import Resource
from assistant.model.urn import Urn, short_type
from assistant.model.values import Properties, is_zero, opened, without_defaults
from assistant.repairs.edits import apply_edit
from assistant.repairs.empties import ProviderSettings
from assistant.repairs.fit import carry, deployed_inputs
from assistant.repairs.guards import beyond, hides, under_new_names
from assistant.repairs.live import LiveValues, needs_a_read
from assistant.repairs.live_reading import is_understood, read_object
from assistant.repairs.questions import (
    IMPOSSIBLE_MARKER,
    Plugin,
    baseline_of,
    could_be_set,
    unseen_inputs,
)
from assistant.repairs.reshape import EditError
from assistant.repairs.search import Search
from assistant.repairs.sources import UnknownValueError
from assistant.schemas.removed import input_is_gone, type_is_gone

_NO_RECIPE = "no recipe covers it, and --recipes-only is set"


@dataclass
class RepairBuilder:
    """Finds repairs for the resources of one provider and upgrade.

    Safe to share between threads.
    """

    old: Release
    new: Release
    old_plugin: Plugin
    new_plugin: Plugin
    schema: PackageSchema
    recipes: Recipes = field(default_factory=Recipes)
    redactor: Redactor = field(default_factory=Redactor)
    recipes_only: bool = False
    live: bool = False
    """True if `with_live_read` will follow, and can supply a value that a recipe does not find."""
    config: Properties = field(default_factory=dict, repr=False)
    """The provider's config, as state has it."""
    old_schema: Callable[[], PackageSchema] = lambda: PackageSchema({})
    """Called only if the new schema lacks something, since a large schema is slow to get."""
    solved: dict[object, Candidate] = field(default_factory=dict, init=False)
    """The repair found for each `_shape` of resource.

    It is tried first on the next of that shape.
    """
    _unseen: dict[object, tuple[Path, ...]] = field(default_factory=dict, init=False)

    def run(
        self, stored: Resource, new_type: str | None = None, *, retyping: bool = False
    ) -> Trial:
        """Ask both plugins, and search for a repair.

        The values that it fills in may still be guesses.

        `retyping` says that the resource's type changes without an alias, so that it would be
        deleted unless it is repaired.
        """
        new_type = new_type or stored.type
        baseline = baseline_of(self.old_plugin, stored)
        if self.old == self.new and new_type == stored.type:
            deployed = without_defaults(stored.inputs)
            trial = Trial(self.old, self.new, new_type, baseline, baseline, stored, deployed)
            return replace(trial, best=Candidate(stored, (), baseline, complete=True))

        resource = _retyped(stored, new_type)
        schema = self.schema.resource(new_type)
        recipes = self.recipes.matching(stored, self.old, self.new, schema)
        carried, given, refusal = self._carried(resource, recipes, schema)
        is_gone = partial(input_is_gone, stored, lambda: self.old_schema().resource(stored.type))
        deployed, unmapped_inputs = deployed_inputs(carried, schema, is_gone)
        bump = self.new_plugin.ask(resource, deployed)
        if bump.rejected_inputs and given:
            # Check also reads the stored inputs, and may fail on their old shape alone.
            again = self.new_plugin.ask(carried, deployed)
            bump = replace(bump, rejected_inputs=again.rejected_inputs, checked=again.checked)
        baseline = under_new_names(self._without_order_changes(stored, baseline, given), given)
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

        search = self._search(stored, trial, retyping)
        if _needs_no_repair(trial, search):
            best = Candidate(search.stored, (), trial.bump, complete=True)
        elif self.recipes_only and not trial.recipes:
            # With `best`, the resource is still read, so its report is the one that `check` gives.
            return replace(trial, best=search.attempt(given), refusal=_NO_RECIPE)
        elif self.recipes_only:
            best = search.attempt(given)
        else:
            best = self._search_once_per_shape(search, given)
        return self._with_repair_or_refusal(stored, trial, search, best)

    def with_live_read(
        self,
        stored: Resource,
        trial: Trial,
        *,
        retyping: bool = False,
        edited: bool = False,
        outputs: Collection[str] = (),
    ) -> Trial:
        """Read the resource from the cloud, and rebuild its repair with the values found there.

        `edited` says that the program's own changes may update the resource.
        `outputs` are stored values that the program would lose, because the new release has them in
        an output that state lacks. Such outputs are filled.
        """
        assert trial.best
        search, best = self._search(stored, trial, retyping), trial.best
        live = read_object(search, trial.carrying, best, self.redactor)
        if isinstance(live, ReadProblem):
            return _with_read_problem(trial, live, needed=retyping or needs_a_read(best))
        answer = self.new_plugin.ask(live, trial.deployed)
        if answer.error is not None:
            problem = ReadProblem(Unread.UNUSABLE, "the new plugin fails on what it has just read")
            return _with_read_problem(trial, problem, needed=retyping or needs_a_read(best))
        if not (is_understood(best, search) or self.recipes_only):
            if live.marker not in (best.resource.marker, IMPOSSIBLE_MARKER):
                best = search.best(trial.carrying, live.marker)
        allowed = _paths_to_read(trial.recipes) if self.recipes_only else None
        is_upgraded = trial.bumped or trial.new_type != stored.type
        values = LiveValues(search, live, answer, self.redactor, allowed if is_upgraded else ())
        best, found = values.settled(best, edited=edited)
        search.needed = search.needed or bool(found.recorded)
        trial = replace(trial, live=found, candidate=None, refusal=None)
        if self.recipes_only and not trial.recipes and not _needs_no_repair(trial, search):
            return replace(trial, refusal=_NO_RECIPE)
        if not is_upgraded:
            return trial
        if outputs and (filled := values.with_outputs(best, outputs)) is not best:
            best, search.needed = filled, True
        return self._with_repair_or_refusal(stored, trial, search, best)

    def without_guesses(self, stored: Resource, trial: Trial, *, retyping: bool = False) -> Trial:
        """For `--no-live`: keep only the edits that state, schemas and recipes justify."""
        assert trial.best
        edits = trial.best.edits
        if any(edit.source == "marker" for edit in edits):
            message = "only a live read shows that the new release still finds the object"
            problem = ReadProblem(Unread.NOT_ALLOWED, f"{message}, and --no-live is set")
            return _with_read_problem(trial, problem, needed=True)
        if not any(edit.assumed for edit in edits):
            return trial
        problem = ReadProblem(Unread.NOT_ALLOWED, "state lacks a value, and --no-live is set")
        search = self._search(stored, trial, retyping)
        unread = replace(trial, read_problem=problem, candidate=None)
        trial = self._with_repair_or_refusal(
            stored, unread, search, search.attempt_without_guesses(edits)
        )
        return trial if trial.candidate else replace(trial, refusal=problem.message)

    def _search(self, stored: Resource, trial: Trial, retyping: bool) -> Search:
        """Set up the search for this resource's edits."""
        even_if_quiet = {recipe.id for recipe in trial.recipes if recipe.even_if_quiet}
        return Search(
            self.new_plugin,
            _retyped(stored, trial.new_type),
            trial.deployed,
            trial.baseline,
            trial.bump,
            self.schema.resource(trial.new_type),
            retyping,
            needed=any(edit.source in even_if_quiet for edit in trial.carrying),
            settings=self._settings,
        )

    def _with_repair_or_refusal(
        self, stored: Resource, trial: Trial, search: Search, best: Candidate
    ) -> Trial:
        """The trial with `best` as its repair, or with the reason why it has none."""
        if search.schema is None and (unseen := self._unseen_inputs(search, best)):
            return replace(
                trial, unmapped_inputs=unseen, refusal=_missing_inputs_text(unseen, self.new)
            )
        trial = replace(trial, best=best)
        if _needs_no_repair(trial, search):
            return trial
        refusal = self._objection(search, best)
        trial = replace(trial, refusal=refusal, candidate=None if refusal else best)
        return replace(trial, unsettable=tuple(self._unsettable(trial, stored)))

    @cached_property
    def _settings(self) -> ProviderSettings:
        """What the search needs to know of the provider's config. Secrets are left out."""
        places = (name for key in self.recipes.target_keys if not key.private for name in key.names)
        texts = {name: self.config.get(name) for name in places}
        return ProviderSettings(
            frozenset({*self.config, *self.schema.settings.properties} - {*BOOKKEEPING}),
            {
                name: text
                for name, text in texts.items()
                if text and isinstance(text, str) and not self.redactor.holds_secret(text)
            },
        )

    def _unsettable(self, trial: Trial, stored: Resource) -> Iterator[Path]:
        """Yield the changed paths whose stored value the program could not keep by setting it."""
        for path in beyond(trial.outcome, trial.baseline):
            value = look_up(trial.carried.outputs, path)
            if look_up(trial.deployed, path) is None:
                if trial.schema and not _is_input(trial.schema.inputs, path):
                    yield path
            elif value is None or not could_be_set(self.old_plugin, stored, path, value):
                yield path

    def _without_order_changes(
        self, stored: Resource, baseline: Answer, given: list[Edit]
    ) -> Answer:
        """Return the old plugin's answer without the changes that only come from a list's order.

        Only the lists that a recipe sorts are considered.
        """
        ordered = stored
        for edit in given if baseline.changes else ():
            if edit.op == "sort":
                with suppress(EditError):  # It may sort what only the new shape has.
                    ordered = apply_edit(ordered, edit)
        if ordered == stored:
            return baseline
        again = baseline_of(self.old_plugin, ordered)
        return again if again.error is None and not beyond(again, baseline) else baseline

    def _carried(
        self, resource: Resource, recipes: Sequence[Recipe], schema: ResourceSchema | None
    ) -> tuple[Resource, list[Edit], str | None]:
        """Carry the resource over to the new schema.

        Returns it, the edits, and why that failed, if so.
        """
        try:
            return *carry(resource, recipes, schema, self.config), None
        except UnknownValueError as error:
            if not self.live:
                return resource, [], f"{error}; only a live read can give it"
            return self._carried(resource, [*map(_without_lookups, recipes)], schema)
        except EditError as error:
            return resource, [], self.redactor.text(str(error))

    def _refusal(self, trial: Trial, stored: Resource) -> str | None:
        """Return the reason why no repair may even be searched for, or None."""
        said = self.redactor.message
        if any(recipe.steps for recipe in trial.recipes):
            return (
                "the type that replaces it is not a plain rename, so its entry is never rewritten"
            )
        renamed = trial.new_type != stored.type
        if self.schema.lacks(trial.new_type) and (
            renamed or type_is_gone(stored.type, self.schema, self.old_schema)
        ):
            return f"{self.new} has no type {short_type(trial.new_type)}"
        if trial.baseline.error is not None:
            return (
                f"{self.old} cannot read this state either ({said(trial.baseline.error)}); "
                "if another version wrote it, name that one with --from"
            )
        if trial.unmapped_inputs:
            drafts = (r.id for r in self.recipes.drafts if r.applies(stored, self.old, self.new))
            review = "".join(f"; review {name}, then remove its `draft: true`" for name in drafts)
            return _missing_inputs_text(trial.unmapped_inputs, self.new) + review
        if trial.bump.unanswered:
            return f"{self.new} gave no answer: {said(trial.bump.error or '')}"
        if trial.bump.rejected_inputs:
            return f"{self.new} rejects the deployed inputs: {said(trial.bump.error or '')}"
        if version_key(self.new.version) < version_key(self.old.version):
            return (
                "this is a downgrade, and a repair cannot undo the newer release's changes to state"
            )
        return None

    def _search_once_per_shape(self, search: Search, given: list[Edit]) -> Candidate:
        """Reuse the edits that worked for a resource of the same shape, or else search."""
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
        """For a plugin without a schema: return the deployed inputs that it ignores."""
        if best.answer.error is not None:
            return ()
        shape = _shape(search, best.edits)
        if shape not in self._unseen:
            found = unseen_inputs(self.new_plugin, best.resource, search.deployed, best.answer)
            self._unseen[shape] = tuple(found)
        return self._unseen[shape]

    def _objection(self, search: Search, best: Candidate) -> str | None:
        """Return the reason why the best edits found are not a safe repair, or None."""
        if best.answer.error is not None:
            return f"no safe edit ends the error: {self.redactor.message(best.answer.error)}"
        if hides(best.answer, search.baseline):
            return f"the repair would hide a difference that {self.old} shows too"
        if not search.accepts(best):
            return f"no safe edit to state makes {self.new} drop this change"
        if best.answer.checked == best.resource.inputs:
            return None
        # A refresh passes the stored inputs to `Diff` without `Check`, so it can fail where a
        # preview passes.
        if (error := self.new_plugin.diff(best.resource, best.resource.inputs).error) is not None:
            return f"a refresh would fail on the stored inputs: {self.redactor.message(error)}"
        return None


def _retyped(stored: Resource, new_type: str) -> Resource:
    return replace(stored, urn=str(Urn.parse(stored.urn).retyped(new_type)), type=new_type)


def _needs_no_repair(trial: Trial, search: Search) -> bool:
    """True if the resource needs no repair."""
    quiet = trial.bump.error is None and not beyond(trial.bump, trial.baseline)
    return quiet and not search.retyping and not search.needed


def _with_read_problem(trial: Trial, problem: ReadProblem, *, needed: bool) -> Trial:
    """Record a failed read. If the repair `needed` that read, it is withdrawn."""
    if not needed:
        return replace(trial, read_problem=problem)
    refusal = trial.refusal if problem.kind is Unread.UNUSABLE else None
    return replace(trial, read_problem=problem, candidate=None, refusal=refusal or problem.message)


def _paths_to_read(recipes: Sequence[Recipe]) -> list[Path]:
    """The outputs that these recipes fill."""
    edits = (placed for recipe in recipes for edit in recipe.edits for placed in edit.placed())
    return [parse_path(edit.path) for edit in edits if edit.op == "fill"]


def _without_lookups(recipe: Recipe) -> Recipe:
    """Return the recipe without the fills that take their value `from` somewhere."""
    edits = tuple(edit for edit in recipe.edits if not (edit.op == "fill" and edit.sources))
    return recipe.model_copy(update={"edits": edits})


def _is_input(inputs: Shape, path: Path) -> bool:
    # A plugin may spell one object as a list of one, so the property's name decides.
    return bool(path) and inputs.child(path[0]) is not None


def _missing_inputs_text(paths: Sequence[Path], release: Release) -> str:
    names = ", ".join(f"`{format_path(path)}`" for path in paths)
    return f"{release} no longer has the input {names}, and no recipe says where it went"


def _shape(search: Search, edits: Sequence[Edit]) -> object:
    """Return a key that is equal for resources which differ only in their non-empty values."""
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
