"""A stack with its first preview, and the evidence that the plugins add to that."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial

from assistant.engine.failures import preview_errors
from assistant.evidence.build import build_evidence
from assistant.evidence.mapping import Knowledge
from assistant.evidence.targets import default_releases
from assistant.model.errors import AssistantError, PluginError, PreviewError
from assistant.model.evidence import Evidence, ResourceMapping
from assistant.model.preview import Preview
from assistant.model.release import Release
from assistant.model.serialized import DYNAMIC_PACKAGES, PROVIDER_KEY
from assistant.model.urn import is_default_provider, package_of
from assistant.recipes.loading import load_recipes
from assistant.upgrade import transaction
from assistant.upgrade.early_questions import EarlyQuestions
from assistant.upgrade.experiments import ExperimentRunner
from assistant.upgrade.options import Options
from assistant.upgrade.session import Session


@dataclass(frozen=True)
class PreviewedStack:
    session: Session
    options: Options
    preview: Preview
    knowledge: Knowledge
    runner: ExperimentRunner
    program_blobs: Mapping[str, str] = field(repr=False)


def preview_stack(session: Session, options: Options) -> PreviewedStack:
    recipes = load_recipes({package_of(e.type) for e in session.state.resources}, options.recipes)
    runner = ExperimentRunner(
        session.pool, session.redactor, recipes, options, session.program_configs, session.progress
    )
    # This knows no `declared`, which could run the program a second time at once.
    early = EarlyQuestions(session.state, Knowledge(recipes, {}, options.written_by), runner)
    preview = session.preview(meanwhile=None if options.live else early.ask)
    declared = cache(partial(_declared, session, preview))
    knowledge = Knowledge(recipes, options.renames, options.written_by, runner.schema, declared)
    reserialized = any(
        (PROVIDER_KEY,) in step.changes and package_of(step.type) in DYNAMIC_PACKAGES
        for step in preview.steps.values()
    )
    blobs = session.program_blobs() if reserialized else {}
    return PreviewedStack(session, options, preview, knowledge, runner, blobs)


def gather_evidence(stack: PreviewedStack, mapping: ResourceMapping) -> Evidence:
    session = stack.session
    return build_evidence(
        session.state,
        stack.preview,
        mapping,
        stack.knowledge.recipes,
        session.redactor,
        stack.runner.run(session.state, mapping, _in_question(stack, mapping)),
        program_blobs=stack.program_blobs,
        repaired_for_a_bump=transaction.awaits_deployment(session),
    )


def blocker(stack: PreviewedStack) -> AssistantError | None:
    """What keeps any repair from being proven. A preview that fails on a resource does not."""
    errors = preview_errors(stack.preview, stack.session.redactor)
    fatal = next((error for error in errors if type(error) is not PreviewError), None)
    if fatal is None or type(fatal) is PluginError:
        # Our own attempt at the same plugin says more.
        return next(iter(stack.runner.errors), fatal)
    return fatal


def _in_question(stack: PreviewedStack, mapping: ResourceMapping) -> list[str]:
    """The resources to put to the plugins."""
    stored, preview = stack.session.state.by_urn, stack.preview
    failing = {package_of(stored[f.urn].type) for f in preview.failures if f.urn in stored}
    urns = []
    for urn, target in mapping.targets.items():
        shown, step = preview.step_for(urn), mapping.steps.get(urn)
        if step and not step.new and is_default_provider(target.entry.urn):
            continue  # The old release deletes it.
        if shown is None or urn in mapping.maybe_skipped:
            noisy = target.bumped or target.new.package in failing
        else:
            noisy = not shown.quiet or stack.options.live
        recipes = (r for r in stack.knowledge.recipes.recipes if r.even_if_quiet and target.bumped)
        if noisy or any(r.applies(stored[urn], target.old, target.new) for r in recipes):
            urns.append(urn)
    return urns


def _declared(session: Session, preview: Preview) -> list[Release]:
    """The program's releases, where the preview does not name them.

    CLIs before 3.131 hide default providers. On empty state no stored resource can fail, so a
    preview there gets far enough to name them.
    """
    errors = preview_errors(preview, session.redactor)
    surveyed: list[Release] = []
    if errors and all(type(error) is PreviewError for error in errors):
        with suppress(AssistantError):
            empty = session.state.with_resources(())
            survey = session.rehearse(empty, "Looking for the program's providers")
            surveyed = default_releases(survey)
    stored = {entry.release.package for entry in session.state.providers.values()}
    missing = stored - {release.package for release in surveyed}
    declared = session.declared if missing else []
    return [*surveyed, *(release for release in declared if release.package in missing)]
