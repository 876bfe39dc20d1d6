"""Preview, experiments, repairs and rehearsal: everything that comes before a write."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Final

from assistant.engine.scratch import UnfaithfulCopyError
from assistant.evidence.mapping import IntentReader, ResourceMapping
from assistant.evidence.renames import is_named
from assistant.evidence.targets import default_releases
from assistant.files.recipes import load_recipes
from assistant.model.errors import AssistantError, PreviewError
from assistant.model.evidence import Evidence, Target, Trial
from assistant.model.plan import Plan
from assistant.model.preview import Preview
from assistant.model.release import Release
from assistant.model.report import Refusal, StackReport, stored_urn
from assistant.model.serialized import PROVIDER_KEY
from assistant.model.state import Resource
from assistant.model.urn import is_default_provider, name_of, package_of
from assistant.proof.expectations import HIDDEN, as_predicted, as_rehearsed, violations
from assistant.proof.selection import Selection, select
from assistant.repairs.rewrite import rewrite
from assistant.workflows.experiments import ExperimentRunner
from assistant.workflows.options import Options
from assistant.workflows.session import Session
from assistant.workflows.summary import preview_errors, quiet_but_unsafe, stack_report

_MOST_REHEARSALS: Final = 4
LEFT_OUT: Final = "you left its cohort out"


class Investigation:
    def __init__(self, session: Session, options: Options) -> None:
        self.session, self.options = session, options
        state = session.state
        self.data = load_recipes({package_of(e.type) for e in state.resources}, options.recipes)
        self.preview = session.preview()
        self.runner = ExperimentRunner(
            session.pool, session.redactor, self.data.recipes, options, session.program_configs
        )
        self._reader = IntentReader(
            state,
            self.preview,
            options,
            self.data.recipes,
            self.runner.schema,
            lambda: self._declared,
        )
        self._blobs = session.program_blobs() if self._dynamic_providers_changed() else {}
        self.notes: list[str] = []
        self.evidence = Evidence(self.preview)
        self.selection = Selection()
        self.settle()

    def settle(self, left_out: Collection[str] = ()) -> None:
        """Choose the repairs and rehearse them, dropping those that the rehearsal faults."""
        withheld = dict.fromkeys(left_out, LEFT_OUT)
        self.notes = []
        intent = self._reader.read()
        for _ in range(_MOST_REHEARSALS):
            self._choose(intent, withheld)
            if not self.selection.repairs or self.blocker():
                return
            repaired = rewrite(
                self.session.state, self.selection.repairs, self.selection.rebinds, self._blobs
            )
            try:
                rehearsal = self.session.rehearse(repaired)
            except UnfaithfulCopyError as error:
                self._without_rehearsal(error.message)
                return
            self._reader.learn(rehearsal, self.evidence.repaired)
            previous, intent = intent, self._reader.read()
            if intent.outline() != previous.outline():
                continue
            self._choose(intent, withheld)
            expected = as_predicted(self.evidence, self.session.state)
            faults = dict(violations(expected, rehearsal, repaired))
            if not faults and rehearsal.complete(repaired):
                self.evidence = replace(self.evidence, rehearsal=rehearsal)
                return
            hides = any(why.endswith(HIDDEN) for why in faults.values())
            if not hides and not self._copy_is_faithful():
                self._without_rehearsal("a copy previews differently even without the repair")
                return
            withheld |= self._faulted(faults, rehearsal)
        reason = "the rehearsals did not settle on one repair"
        self._choose(intent, dict.fromkeys(self.session.state.by_urn, reason) | withheld)

    def blocker(self) -> AssistantError | None:
        """What keeps any repair from being proven."""
        for error in preview_errors(self.preview, self.session.redactor):
            if error.kind == "plugin":
                return next(iter(self.runner.errors.values()), error)
            if error.kind != "preview":
                return error
        return next(iter(self.runner.errors.values()), None)

    def report(self) -> StackReport:
        session = self.session
        warnings = [*self.runner.warnings, *self.notes]
        paired = {session.state.by_urn[urn].type for urn in self.evidence.pairing.renamed}
        warnings += [
            f"The rename {old}={new} matches no planned delete and create with one name and parent."
            for old, new in self.options.renames.items()
            if not any(is_named(token, old) for token in paired)
        ]
        if count := session.state.pending_operations:
            warnings.append(f"The stack has {count} pending operation(s), which block a repair.")
        errors = self.runner.errors.values()
        return stack_report(
            session.cli.stack, session.identity.project, self.evidence, errors, warnings
        )

    def plan(self) -> Plan:
        """Raises where the stack could not be judged."""
        if error := self.blocker():
            raise error
        evidence, selection, state = self.evidence, self.selection, self.session.state
        report = self.report()
        cohorts = {stored_urn(finding): finding.cohort for finding in report.findings}
        if not selection.repairs and not report.complete and not self._left_out():
            raise self._no_way_through(report)
        rehearsal, unsafe = evidence.rehearsal, quiet_but_unsafe(evidence)
        return Plan(
            identity=self.session.identity,
            state_digest=self.session.export.digest,
            repairs=tuple(
                repair.model_copy(update={"cohort": cohorts.get(repair.urn, "")})
                for repair in selection.repairs
            ),
            rebinds=selection.rebinds,
            refusals=tuple(
                Refusal(urn=urn, reason=reason)
                for urn, reason in sorted(selection.refusals.items())
                if urn in cohorts or urn in unsafe
            ),
            expectations=tuple(
                as_rehearsed(rehearsal) if rehearsal else as_predicted(evidence, state)
            ),
            rehearsed=rehearsal is not None,
            notes=tuple(self.notes),
            report=report,
        ).sealed()

    def _left_out(self) -> bool:
        return LEFT_OUT in self.selection.refusals.values()

    def _no_way_through(self, report: StackReport) -> PreviewError:
        failed = [finding for finding in report.findings if finding.op == "error"]
        reasons = (self.selection.refusals.get(stored_urn(f)) for f in failed)
        reason = next(filter(None, reasons), None)
        first = report.errors[0]
        advice = f"No repair is offered: {reason}." if reason else first.advice
        return PreviewError(first.message, advice)

    def _choose(self, intent: ResourceMapping, withheld: Mapping[str, str]) -> None:
        state = self.session.state
        evidence = Evidence(
            self.preview,
            state,
            self.session.redactor,
            targets=intent.targets,
            trials=self._trials(intent),
            pairing=intent.pairing,
            program_urns=intent.program_urns,
            known_issues=self.data.known_issues,
            recipes=self.data.recipes,
            program_blobs=self._blobs,
        )
        unsafe = self.runner.replaced_by_version(intent.targets.values())
        self.selection = select(
            evidence, state, withheld, sync=self.options.sync_dynamic, unsafe_providers=unsafe
        )
        repaired = self.selection.urns_after(state)
        self.evidence = replace(evidence, repaired=repaired, refusals=self.selection.refusals)

    def _trials(self, intent: ResourceMapping) -> dict[str, Trial]:
        stored = self.session.state.by_urn
        failing = {package_of(stored[f.urn].type) for f in self.preview.failures if f.urn in stored}
        jobs = []
        for urn, target in intent.targets.items():
            shown, step = self.preview.step_for(urn), intent.steps.get(urn)
            if step and not step.new and is_default_provider(target.entry.urn):
                continue  # The old release deletes it.
            suspect = target.bumped or target.new.package in failing
            noisy = suspect if shown is None else not shown.quiet or self.options.live
            if noisy or self._insists(stored[urn], target):
                retyping = urn in intent.pairing.renamed
                jobs.append((stored[urn], target, intent.type_of(stored[urn]), retyping))
        if self.runner.has_new(jobs):
            self.session.progress(f"Questioning the plugins about {len(jobs)} resource(s)")
        trials = self.runner.run(jobs)
        return self.runner.with_witnesses(trials, stored, intent.targets, intent.steps)

    def _insists(self, entry: Resource, target: Target) -> bool:
        """Whether a recipe knows of harm that the preview does not show."""
        recipes = (recipe for recipe in self.data.recipes if recipe.even_if_quiet)
        return target.bumped and any(r.applies(entry, target.old, target.new) for r in recipes)

    @cached_property
    def _declared(self) -> list[Release]:
        """The program's releases, where the preview stopped before naming them.

        CLIs before 3.131 hide default providers. On empty state no stored resource can fail, so
        a preview there gets far enough to name them.
        """
        errors = preview_errors(self.preview, self.session.redactor)
        surveyed: list[Release] = []
        if all(error.kind == "preview" for error in errors):
            with suppress(AssistantError):
                empty = self.session.state.with_resources(())
                survey = self.session.rehearse(empty, "Looking for the program's providers")
                surveyed = default_releases(survey)
        stored = {entry.release.package for entry in self.session.state.providers.values()}
        missing = stored - {release.package for release in surveyed}
        declared = self.session.declared if missing else []
        return [*surveyed, *(release for release in declared if release.package in missing)]

    def _dynamic_providers_changed(self) -> bool:
        return any(
            (PROVIDER_KEY,) in step.changes and package_of(step.type) == "pulumi-python"
            for step in self.preview.steps.values()
        )

    def _without_rehearsal(self, reason: str) -> None:
        self.notes.append(
            f"The repair is not rehearsed, because {reason}. It rests on the plugins' answers, "
            "and on the verification after the write."
        )

    def _copy_is_faithful(self) -> bool:
        """Whether unrepaired state previews on the scratch backend as it does on the real one."""
        try:
            control = self.session.rehearse(self.session.state, "Comparing the copy with the stack")
        except UnfaithfulCopyError:
            return False
        if control.failures and not self.preview.failures:
            return False
        return all(
            (step.op, step.changes) == (real.op, real.changes)
            for urn, step in control.steps.items()
            if (real := self.preview.steps.get(urn))
        )

    def _faulted(self, faults: Mapping[str, str], rehearsal: Preview) -> dict[str, str]:
        """The repairs to drop: those at fault, or all where the fault lies elsewhere."""
        stored = {after: urn for urn, after in self.evidence.repaired.items()}
        own = {repair.urn for repair in self.selection.repairs}
        at_fault = {stored[urn]: why for urn, why in faults.items() if stored.get(urn) in own}
        if at_fault:
            return {urn: f"in the rehearsal, {why}" for urn, why in at_fault.items()}
        if faults:
            urn, why = next(iter(faults.items()))
            return dict.fromkeys(own, f"the rehearsal harms {name_of(urn)}: {why}")
        errors = preview_errors(rehearsal, self.session.redactor)
        why = errors[0].message if errors else "it did not reach every resource"
        return dict.fromkeys(own, f"the rehearsal did not complete ({why.rstrip('.')})")
