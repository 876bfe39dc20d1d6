"""The experiments for a bump that has not been made. No program runs and nothing is written."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property

from assistant.files.recipes import load_recipes
from assistant.model.errors import PluginError
from assistant.model.evidence import Evidence, Pairing, Target
from assistant.model.preview import Preview, Step
from assistant.model.recipe import Recipe, by_type
from assistant.model.state import Resource
from assistant.proof.selection import Selection, select
from assistant.repairs.retype import new_urns
from assistant.workflows.experiments import ExperimentRunner
from assistant.workflows.forecast.sources import StateAndPlugins
from assistant.workflows.options import Options


class ForecastEvidence:
    def __init__(
        self,
        sources: StateAndPlugins,
        package: str,
        version: str,
        options: Options,
        only: Collection[str] | None = None,
    ) -> None:
        self.sources, self.package, self.version = sources, package, version
        targets = sources.targets(package, version, options)
        self.targets = {urn: t for urn, t in targets.items() if only is None or urn in only}
        self.resources = [sources.state.by_urn[urn] for urn in self.targets]
        self.data = load_recipes({package}, options.recipes)
        self._recipes_by_type = by_type(self.data.recipes)
        self.runner = ExperimentRunner(
            sources.pool, sources.redactor, self.data.recipes, options, sources.other_configs
        )
        self.types = {entry.urn: self._new_type(entry) for entry in self.resources}
        self._unaliased = {entry.urn for entry in self.resources if self._lacks_alias(entry)}
        self.trials = self.runner.run(
            [
                (e, self.targets[e.urn], self.types[e.urn], e.urn in self._unaliased)
                for e in self.resources
            ]
        )
        self.replaced_providers = self.runner.replaced_by_version(self.targets.values())

    @property
    def errors(self) -> list[PluginError]:
        errors = list(self.runner.errors.values())
        if not errors and len(self.trials) < len(self.targets):
            return [PluginError(f"The plugin {self.package} {self.version} cannot be questioned")]
        return errors

    @property
    def retired_config(self) -> set[str]:
        """Stored provider settings that the new release does not know."""
        started = (self.targets[urn] for urn in self.trials)
        return {key for t in started for key in self.sources.pool.provider(t.new, t.entry).retired}

    def recipes_for(self, entry: Resource) -> list[Recipe]:
        target = self.targets[entry.urn]
        recipes = self._recipes_by_type.get(entry.type, ()) if target.bumped else ()
        return [recipe for recipe in recipes if recipe.applies(entry, target.old, target.new)]

    def judged(self, urn: str) -> bool:
        """Whether both plugins answered, and the old one could read the state."""
        trial = self.trials.get(urn)
        return trial is not None and trial.baseline.error is None and not trial.bump.unanswered

    @cached_property
    def selection(self) -> Selection:
        return select(
            self._unselected, self.sources.state, {}, unsafe_providers=self.replaced_providers
        )

    @cached_property
    def evidence(self) -> Evidence:
        repaired = self.selection.urns_after(self.sources.state)
        return replace(self._unselected, repaired=repaired, refusals=self.selection.refusals)

    @cached_property
    def _unselected(self) -> Evidence:
        state = self.sources.state
        retyped = {e.urn: self.types[e.urn] for e in self.resources if self.types[e.urn] != e.type}
        urns = new_urns(state, retyped)
        targets = {
            urn: replace(target, replaced=target.entry.reference in self.replaced_providers)
            for urn, target in self.targets.items()
        }
        return Evidence(
            Preview(self._forced_steps(targets)),
            state,
            self.sources.redactor,
            targets=targets,
            trials=self.trials,
            pairing=Pairing({urn: urns[urn] for urn in self._unaliased}),
            program_urns=urns,
            known_issues=self.data.known_issues,
            recipes=self.data.recipes,
        )

    def _forced_steps(self, targets: Mapping[str, Target]) -> dict[str, Step]:
        """The engine replaces every resource of a replaced provider, whatever its diff says."""
        return {
            entry.urn: Step(
                "replace",
                entry.urn,
                entry.type,
                entry,
                entry,
                f"{target.urn}::{target.entry.id}",
                {("provider",): True},
                diffed=False,
            )
            for entry in self.resources
            if (target := targets[entry.urn]).replaced
        }

    def _new_type(self, entry: Resource) -> str:
        target = self.targets[entry.urn]
        schema = self.runner.schema(target.new) if target.bumped else None
        if schema is None or schema.resource(entry.type):
            return entry.type
        recipes = [r for r in self.data.recipes if r.covers(entry.type, target.old, target.new)]
        if any(recipe.steps for recipe in self.recipes_for(entry)):
            return entry.type
        named = {r.successor for r in recipes if r.successor} or {*schema.successors(entry.type)}
        return named.pop() if len(named) == 1 else entry.type

    def _lacks_alias(self, entry: Resource) -> bool:
        """An SDK sends the aliases that its schema declares. Without a schema, that is presumed."""
        if self.types[entry.urn] == entry.type:
            return False
        schema = self.runner.schema(self.targets[entry.urn].new)
        successor = schema.resource(self.types[entry.urn])
        return successor is not None and entry.type not in successor.aliases
