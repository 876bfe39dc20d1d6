"""Asks the old and the new plugin about stored state, for a bump that has not been made yet."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from assistant.diagnosis.wording import objection_text
from assistant.evidence.build import build_evidence
from assistant.evidence.mapping import Knowledge, map_bump
from assistant.model.components import Components
from assistant.model.errors import PluginError
from assistant.model.evidence import Evidence, Target, Ternary, Trial
from assistant.model.preview import Preview, Step
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource, State
from assistant.proof.selection import Selection, select
from assistant.recipes.loading import load_recipes
from assistant.upgrade.deployed import StateAndPlugins
from assistant.upgrade.experiments import ExperimentRunner
from assistant.upgrade.options import Options


@dataclass(frozen=True)
class ForecastEvidence:
    """The plugins' answers for one release, and the state repairs that they support."""

    sources: StateAndPlugins
    package: str
    version: str
    evidence: Evidence
    selection: Selection
    errors: tuple[PluginError, ...]
    schema_of: Callable[[Release], PackageSchema]

    @property
    def targets(self) -> Mapping[str, Target]:
        return self.evidence.mapping.targets

    @property
    def trials(self) -> Mapping[str, Trial]:
        return self.evidence.trials

    @property
    def resources(self) -> list[Resource]:
        return [self.sources.state.by_urn[urn] for urn in self.targets]

    @cached_property
    def components(self) -> Components:
        return Components.of(self.sources.state)

    def judged(self, urn: str) -> bool:
        """Whether both plugins answered, and the old one could read the state."""
        trial = self.trials.get(urn)
        return trial is not None and trial.baseline.error is None and not trial.bump.unanswered

    def refusal(self, urn: str) -> str | None:
        """Why no state repair is offered for this resource, if one was considered."""
        objection = self.selection.objections.get(urn)
        return objection_text(objection) if objection else None


def look_ahead(
    sources: StateAndPlugins,
    package: str,
    version: str,
    options: Options,
    only: Collection[str] | None = None,
    schema_of: Callable[[Release], PackageSchema] | None = None,
) -> ForecastEvidence:
    """Ask the old and the new plugin about the stored resources, and choose their repairs.

    The program is not run, and no cloud resource is read. `only` limits it to these URNs. Without
    `schema_of`, only the plugins are asked for schemas.
    """
    state, recipes = sources.state, load_recipes({package}, options.recipes)
    targets = sources.targets(package, version, options)
    targets = {urn: target for urn, target in targets.items() if only is None or urn in only}
    for old, new in {(target.old, target.new) for target in targets.values()}:
        sources.pool.start_early(old, new)
    runner = ExperimentRunner(
        sources.pool, sources.redactor, recipes, options, sources.other_configs
    )
    schema_of = schema_of or runner.schema
    mapping = map_bump(state, targets, Knowledge(recipes, schema_of=schema_of))
    experiments = runner.run(state, mapping, list(targets))

    answers = experiments.replaces_provider
    targets = {
        urn: replace(target, replaced=answers.get(target.entry.reference) is Ternary.YES)
        for urn, target in targets.items()
    }
    evidence = build_evidence(
        state,
        Preview(_forced_steps(state, targets)),
        replace(mapping, targets=targets),
        recipes,
        sources.redactor,
        experiments,
    )
    selection = select(evidence, state, {})
    errors = runner.errors
    if not errors and (
        len(experiments.trials) < len(targets) or Ternary.UNKNOWN in answers.values()
    ):
        errors = [PluginError(f"The plugin {package} {version} gave no answer")]
    evidence = selection.added_to(evidence, state)
    return ForecastEvidence(
        sources, package, version, evidence, selection, tuple(errors), schema_of
    )


def _forced_steps(state: State, targets: Mapping[str, Target]) -> dict[str, Step]:
    """The engine replaces every resource of a replaced provider, whatever its diff says."""
    return {
        urn: Step(
            "replace",
            urn,
            entry.type,
            entry,
            entry,
            f"{target.urn}::{target.entry.id}",
            {("provider",): True},
            diffed=False,
        )
        for urn, target in targets.items()
        if target.replaced and (entry := state.by_urn[urn])
    }
