"""Puts resources to the old and the new plugin."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Final, TypeVar

from assistant.model.errors import PluginError
from assistant.model.evidence import Target, Trial
from assistant.model.preview import Step
from assistant.model.recipe import Recipe
from assistant.model.redaction import Redactor
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.serialized import DYNAMIC_PACKAGES
from assistant.model.state import Resource
from assistant.model.values import (
    Likeness,
    Properties,
    compare,
    has_masked,
    has_unknown,
    without_defaults,
)
from assistant.plugins.pool import PluginPool
from assistant.repairs.builder import RepairBuilder
from assistant.workflows.options import Options

_THREADS: Final = 4
T = TypeVar("T")
R = TypeVar("R")
Job = tuple[Resource, Target, str, bool]
"""A resource, its target, its new type, and whether it lacks an alias."""


def _key(job: Job) -> tuple[str, Release, str, bool]:
    entry, target, new_type, retyping = job
    return entry.urn, target.new, new_type, retyping


def in_parallel(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    executor = ThreadPoolExecutor(_THREADS)
    try:
        return list(executor.map(work, items))
    finally:
        # On an interruption, the calls under way end when the pool stops the plugins.
        executor.shutdown(wait=False, cancel_futures=True)


class ExperimentRunner:
    """Keeps each trial, since a second look at the program seldom changes many."""

    def __init__(
        self,
        pool: PluginPool,
        redactor: Redactor,
        recipes: Sequence[Recipe],
        options: Options,
        other_configs: Callable[[Target], Iterable[Properties]] = lambda target: (),
    ) -> None:
        self._pool = pool
        self._redactor = redactor
        self._recipes = recipes
        self._options = options
        self._other_configs = other_configs
        self._pipelines: dict[tuple[str, Release, Release], RepairBuilder | None] = {}
        self._trials: dict[tuple[str, Release, str, bool], Trial] = {}
        self.errors: dict[str, PluginError] = {}
        """By message: bumped plugins that could not be questioned."""
        self.warnings: dict[str, None] = {}

    def schema(self, release: Release) -> PackageSchema:
        """Empty where it cannot be had. No experiment runs on such a stand-in."""
        try:
            return self._pool.schema(release)
        except PluginError:
            return PackageSchema({})

    def has_new(self, jobs: Sequence[Job]) -> bool:
        return any(_key(job) not in self._trials for job in jobs)

    def run(self, jobs: Sequence[Job]) -> dict[str, Trial]:
        runnable = [(job, pipeline) for job in jobs if (pipeline := self._pipeline(job[1]))]

        def trial(item: tuple[Job, RepairBuilder]) -> Trial:
            job, pipeline = item
            entry, _, new_type, retyping = job
            key = _key(job)
            if key not in self._trials:
                self._trials[key] = pipeline.run(entry, new_type, retyping=retyping)
            return self._trials[key]

        trials = in_parallel(trial, runnable)
        for found in trials:
            for release, answer in ((found.old, found.baseline), (found.new, found.bump)):
                if answer.unanswered:
                    said = self._redactor.message(answer.error or "")
                    self._note(PluginError(f"The plugin {release} stopped answering: {said}"), True)
        return {job[0].urn: found for (job, _), found in zip(runnable, trials, strict=True)}

    def with_witnesses(
        self,
        trials: Mapping[str, Trial],
        stored: Mapping[str, Resource],
        targets: Mapping[str, Target],
        steps: Mapping[str, Step],
    ) -> dict[str, Trial]:
        """Put the user's edits to the old plugin too. This informs findings, never a repair."""

        def witnessed(urn: str) -> Trial:
            trial, step, pipeline = trials[urn], steps.get(urn), self._pipeline(targets[urn])
            if not (pipeline and step and step.new and trial.bumped) or trial.void:
                return trial
            program = without_defaults(step.inputs)
            edited = compare(trial.deployed, program) is Likeness.DIFFERENT
            same_names = trial.carried.inputs.keys() == stored[urn].inputs.keys()
            if not edited or not same_names or has_unknown(program):
                return trial
            unmasked = {
                k: trial.deployed.get(k) if has_masked(v) else v for k, v in program.items()
            }
            return replace(
                trial, old_plugin_on_program=pipeline.old_plugin.ask(stored[urn], unmasked)
            )

        return dict(zip(trials, in_parallel(witnessed, list(trials)), strict=True))

    def _pipeline(self, target: Target) -> RepairBuilder | None:
        key = (target.entry.reference, target.old, target.new)
        if key not in self._pipelines:
            self._pipelines[key] = None
            # Starting a dynamic provider would run the code that state holds.
            if target.new.package not in DYNAMIC_PACKAGES:
                try:
                    self._pipelines[key] = self._start(target)
                except PluginError as error:
                    self._note(error, target.bumped or self._options.live)
        return self._pipelines[key]

    def _start(self, target: Target) -> RepairBuilder:
        pool, entry = self._pool, target.entry
        new = pool.provider(target.new, entry, self._other_configs(target))
        old = pool.provider(target.old, entry, self._other_configs(target), exact=True)
        return RepairBuilder(
            target.old,
            target.new,
            old,
            new,
            pool.schema(target.new) if target.bumped else PackageSchema({}),
            self._recipes,
            self._redactor,
            recipes_only=self._options.recipes_only,
            live=self._options.live,
        )

    def replaced_by_version(self, targets: Iterable[Target]) -> set[str]:
        """Provider entries that the new plugin replaces for their version alone."""
        bumped = {t.entry.reference: t for t in targets if t.bumped and self._was_started(t)}
        return {
            reference
            for reference, target in bumped.items()
            if self._pool.provider(target.new, target.entry).replaces(target.entry)
        }

    def _was_started(self, target: Target) -> bool:
        return self._pipelines.get((target.entry.reference, target.old, target.new)) is not None

    def _note(self, error: PluginError, needed: bool) -> None:
        if needed:
            self.errors.setdefault(error.message, error)
        else:
            self.warnings[f"{error.message}. Its findings are inferred from the preview."] = None
