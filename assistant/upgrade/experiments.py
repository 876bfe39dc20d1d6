"""Starts the old and the new plugin, asks them about each resource, and caches their answers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from assistant.evidence.edits import is_edited, with_edits_questioned, without_useless_repair
from assistant.evidence.reconfiguring import reconfigured, with_config_questioned
from assistant.model.errors import PluginError
from assistant.model.evidence import Evidence, Experiments, ResourceMapping, Target, Ternary, Trial
from assistant.model.recipe import Recipe, Recipes
from assistant.model.redaction import Redactor
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.serialized import DYNAMIC_PACKAGES
from assistant.model.state import Resource, State, digest
from assistant.model.values import Properties, revealed
from assistant.plugins.pool import PluginPool
from assistant.repairs.builder import RepairBuilder
from assistant.repairs.config_edits import config_edits, with_config_edits
from assistant.repairs.drafts import drafts_for
from assistant.repairs.questions import Plugin
from assistant.repairs.renamed_inputs import with_renames_confirmed
from assistant.upgrade.live_reads import has_failed, is_undecided, read_all, read_once
from assistant.upgrade.options import Options, Progress, silent
from assistant.upgrade.parallel import in_parallel

_Key = tuple[str, Release, Release, str, bool]
"""What a trial depends on: the URN, the two releases, the new type, and whether it is renamed."""
_Read = tuple[object, Callable[[], Trial]]
"""All that the outcome of a live read depends on, and the function that makes the read."""


@dataclass(frozen=True)
class ReadPolicy:
    """Which resources `check` and `repair` read from the cloud. A forecast has none."""

    live: bool | None
    """True reads all, False none, and None those that need it."""
    first_wait: float
    awaiting_deployment: bool = False
    """True if a repair has pointed state at the new release, and no deployment has followed."""


def _key(state: State, mapping: ResourceMapping, urn: str) -> _Key:
    new_type, target = mapping.type_of(state.by_urn[urn]), mapping.targets[urn]
    return urn, target.old, target.new, new_type, urn in mapping.pairing.renamed


class ExperimentRunner:
    """Runs the trials of one stack.

    Each answer is cached, because the stack is judged again after every rehearsal, and few of the
    questions change.
    """

    def __init__(
        self,
        pool: PluginPool,
        redactor: Redactor,
        recipes: Recipes,
        options: Options,
        other_configs: Callable[[Target], Iterable[Properties]],
        progress: Progress = silent,
        reads: ReadPolicy | None = None,
    ) -> None:
        self._reads = reads
        self._pool = pool
        self._redactor = redactor
        self._recipes = recipes
        self._options = options
        self._other_configs = other_configs
        self._progress = progress
        self._builders: dict[tuple[str, Release, Release], RepairBuilder | None] = {}
        self._trials: dict[_Key, Trial] = {}
        self._read_trials: dict[object, Trial] = {}
        self._reads_ahead = True
        self._targets: dict[str, Target] = {}
        self._replaces: dict[tuple[str, Release], Ternary] = {}
        self._errors: dict[str, PluginError] = {}
        self.warnings: dict[str, None] = {}

    @property
    def errors(self) -> list[PluginError]:
        """The errors of needed plugins that did not start or stopped answering."""
        return list(self._errors.values())

    @property
    def _may_read(self) -> bool:
        return self._reads is not None and self._reads.live is not False

    @property
    def _reads_unbumped(self) -> bool:
        """True if a resource may be read although its provider's release is the one in state."""
        reads = self._reads
        return bool(reads and (reads.live or (reads.awaiting_deployment and reads.live is None)))

    def schema(self, release: Release, *, exact: bool = False) -> PackageSchema:
        """Return a release's schema, or an empty one if it cannot be had. Trials never use this."""
        try:
            return self._pool.schema(release, exact=exact)
        except PluginError:
            return PackageSchema({})

    def ask(self, state: State, mapping: ResourceMapping, urns: Sequence[str]) -> dict[str, Trial]:
        """Run and cache the part of each trial that needs only state: no cloud, and no program."""
        keys = {urn: _key(state, mapping, urn) for urn in urns}
        unasked = [urn for urn in urns if keys[urn] not in self._trials]
        builders = {u: found for u in unasked if (found := self._builder(mapping.targets[u]))}

        def ask(urn: str) -> None:
            key = keys[urn]
            self._trials[key] = builders[urn].run(state.by_urn[urn], key[3], retyping=key[4])

        in_parallel(ask, list(builders))
        return {urn: self._trials[key] for urn, key in keys.items() if key in self._trials}

    def read_ahead(
        self,
        state: State,
        mapping: ResourceMapping,
        urns: Sequence[str],
        progress: Progress = silent,
    ) -> bool:
        """Make the live reads that `run` would make, and cache those that succeed.

        Returns False once one has failed. It then reads no more, and leaves the retries to `run`.
        """
        if self._reads_ahead:
            due = self._due_reads(state, mapping, self.ask(state, mapping, urns), {})
            todo = {urn: read for urn, (key, read) in due.items() if key not in self._read_trials}
            read = read_once(todo, progress if self._may_read else silent)
            self._keep({due[urn][0]: trial for urn, trial in read.items() if not has_failed(trial)})
            self._reads_ahead = not any(map(has_failed, read.values()))
        return self._reads_ahead

    def run(
        self,
        state: State,
        mapping: ResourceMapping,
        urns: Sequence[str],
        lost_values: Mapping[str, frozenset[str]] | None = None,
    ) -> Experiments:
        """Run the whole trial of each resource, with reads of the cloud and the program's edits.

        `lost_values` are, by resource, stored outputs that the program no longer finds.
        """
        keys = {urn: _key(state, mapping, urn) for urn in urns}
        if any(key not in self._trials for key in keys.values()):
            self._progress(f"Asking the provider about {len(urns)} resource(s)")
        asked = self.ask(state, mapping, urns)
        builders = {urn: found for urn in urns if (found := self._builder(mapping.targets[urn]))}
        confirmed = self._with_live_reads(state, mapping, asked, lost_values or {})

        def trial(urn: str) -> Trial:
            builder, stored = builders[urn], state.by_urn[urn]
            step, plugins = mapping.steps.get(urn), (builder.old_plugin, builder.new_plugin)
            found = confirmed[urn]
            if (
                self._reads
                and urn not in mapping.pairing.renamed
                and urn not in (lost_values or ())
            ):
                found = without_useless_repair(found, step)
            if edited := self._reconfigured(mapping.targets[urn]):
                found = with_config_questioned(found, stored, edited)
            if step is None or step.new is None:
                return found
            return with_edits_questioned(found, stored, step.inputs, *plugins)

        trials = dict(zip(builders, in_parallel(trial, list(builders)), strict=True))
        for urn in trials:
            self._note_unanswered(trials[urn])
            target = mapping.targets[urn]
            key = (target.entry.reference, target.new)
            if target.bumped and key not in self._replaces:
                plugin = self._pool.provider(target.new, target.entry)
                self._replaces[key] = plugin.replaces(self._with_recipe_config(target))
        latest = {(t.entry.reference, t.new) for t in mapping.targets.values()}
        replaces = {key[0]: answer for key, answer in self._replaces.items() if key in latest}
        return Experiments(trials, replaces)

    def _with_live_reads(
        self,
        state: State,
        mapping: ResourceMapping,
        trials: Mapping[str, Trial],
        lost_values: Mapping[str, frozenset[str]],
    ) -> dict[str, Trial]:
        """The trials with live values in the place of guesses, or with the guesses left out."""
        if self._reads is None:
            return dict(trials)
        due = self._due_reads(state, mapping, trials, lost_values)
        todo = {urn: read for urn, (key, read) in due.items() if key not in self._read_trials}
        progress = self._progress if self._may_read else silent
        read = read_all(todo, self._reads.first_wait, progress)
        self._keep({due[urn][0]: trial for urn, trial in read.items()})
        return {**trials, **{urn: self._read_trials[key] for urn, (key, _) in due.items()}}

    def _keep(self, read: Mapping[object, Trial]) -> None:
        self._read_trials |= read
        if read:
            self._redactor.learn([trial.live.outputs for trial in read.values() if trial.live])

    def _due_reads(
        self,
        state: State,
        mapping: ResourceMapping,
        trials: Mapping[str, Trial],
        lost_values: Mapping[str, frozenset[str]],
    ) -> dict[str, _Read]:
        """The read that each trial needs. Under `--no-live`, it drops the trial's guesses."""
        assert self._reads
        due: dict[str, _Read] = {}
        for urn, trial in trials.items():
            builder, stored = self._builder(mapping.targets[urn]), state.by_urn[urn]
            assert builder
            retyping, lost = urn in mapping.pairing.renamed, lost_values.get(urn, frozenset())
            edited = is_edited(trial, mapping.steps.get(urn), mapping.targets[urn])
            read: Callable[..., Trial] | None = None
            if trial.best is None:
                if trial.unmapped_inputs and self._may_read:
                    read = partial(with_renames_confirmed, builder, edited=edited)
            elif not self._may_read:
                read = builder.without_guesses
            elif (
                is_undecided(trial, retyping=retyping)
                or lost
                or self._needs_drift_check(trial, edited)
            ):
                read = partial(builder.with_live_read, edited=edited, outputs=lost)
            if read:
                key = (_key(state, mapping, urn), lost, edited)
                due[urn] = key, partial(read, stored, trial, retyping=retyping)
        return due

    def _needs_drift_check(self, trial: Trial, edited: bool) -> bool:
        """True if the resource should be read from the cloud to look for drift.

        That is so under `--live`, or if deploying the upgrade will write to it. The new release
        writes from state that it has never refreshed, and may overwrite what differs.
        """
        assert self._reads
        if self._reads.live or not (trial.bumped or self._reads.awaiting_deployment):
            return bool(self._reads.live)
        return edited or bool(trial.outcome.changes)

    def drafts(self, state: State, evidence: Evidence) -> Iterator[Recipe]:
        """Yield draft recipes for the deployed inputs that the new schemas lack."""
        for urn, trial in evidence.trials.items():
            if trial.unmapped_inputs and (builder := self._builder(evidence.mapping.targets[urn])):
                yield from drafts_for(builder, self.schema(trial.old), state.by_urn[urn], trial)

    def _builder(self, target: Target) -> RepairBuilder | None:
        """Return the builder for this provider, starting its plugins.

        None if they cannot be run.
        """
        key = (target.entry.reference, target.old, target.new)
        self._targets[target.entry.reference] = target
        if key not in self._builders:
            self._builders[key] = None
            # Starting a dynamic provider would run the code that state holds.
            if target.new.package not in DYNAMIC_PACKAGES:
                try:
                    self._builders[key] = self._start(target)
                except PluginError as error:
                    self._note_failure(error, target.bumped or self._reads_unbumped)
        return self._builders[key]

    def _start(self, target: Target) -> RepairBuilder:
        pool, entry, options = self._pool, target.entry, self._options
        pool.start_early(target.old, target.new)
        new = pool.provider(target.new, self._with_recipe_config(target), self._configs(entry))
        old = pool.provider(target.old, entry, self._configs(entry), exact=True)
        builder = RepairBuilder(
            target.old,
            target.new,
            old,
            new,
            # A live read needs it to know what is secret.
            pool.schema(target.new) if target.bumped or self._reads_unbumped else PackageSchema({}),
            self._recipes,
            self._redactor,
            recipes_only=options.recipes_only,
            live=self._may_read,
            config=entry.inputs,
            old_schema=partial(self.schema, target.old, exact=True),
        )
        builder.solved = new.solved.setdefault((target.old, digest(revealed(entry.inputs))), {})
        return builder

    def _configs(self, provider: Resource) -> Iterator[Properties]:
        """The program's config, as far as it is known at the time when the stored one fails."""
        yield from self._other_configs(self._targets[provider.reference])

    def _reconfigured(self, target: Target) -> Plugin | None:
        """Start the new plugin with the user's edits to the provider's config, if there are any."""
        entry = reconfigured(self._with_recipe_config(target), target) if target.changed else None
        try:
            return self._pool.provider(target.new, entry) if entry else None
        except PluginError:
            return None  # What the edit does then stays unexplained.

    def _with_recipe_config(self, target: Target) -> Resource:
        """Return the provider's entry with the recipes' edits to its config."""
        edits = config_edits(target.entry, self._recipes, target.old, target.new)
        return with_config_edits(target.entry, edits)

    def _note_unanswered(self, trial: Trial) -> None:
        """Record an error for a plugin that stopped answering."""
        for release, answer in ((trial.old, trial.baseline), (trial.new, trial.bump)):
            if answer.unanswered:
                said = self._redactor.message(answer.error or "")
                self._note_failure(
                    PluginError(f"The plugin {release} stopped answering: {said}"), True
                )

    def _note_failure(self, error: PluginError, needed: bool) -> None:
        """Record a plugin's failure: as an error if it was `needed`, and else as a warning."""
        if needed:
            self._errors.setdefault(error.message, error)
        else:
            self.warnings[f"{error.message}. Its findings are inferred from the preview."] = None
