"""Runs a stack's first preview, and gathers the plugins' answers about what it shows."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial

from assistant.diagnosis.earlier import unread_since
from assistant.diagnosis.lost_values import lost_values
from assistant.engine.failures import preview_errors
from assistant.evidence.build import build_evidence
from assistant.evidence.mapping import Knowledge
from assistant.evidence.targets import default_releases
from assistant.files.settings import load_accept_rules
from assistant.model.errors import AssistantError, PluginError, PreviewError
from assistant.model.evidence import Evidence, ResourceMapping, Target
from assistant.model.preview import Preview
from assistant.model.release import Release
from assistant.model.repair_note import RepairNote, read_note
from assistant.model.serialized import DYNAMIC_PACKAGES, PROVIDER_KEY
from assistant.model.settings import AcceptRule
from assistant.model.state import State
from assistant.model.urn import is_default_provider, package_of
from assistant.recipes.loading import load_recipes
from assistant.upgrade.early_questions import EarlyQuestions
from assistant.upgrade.expected_upgrades import expected_upgrades
from assistant.upgrade.experiments import ExperimentRunner, ReadPolicy
from assistant.upgrade.options import Options
from assistant.upgrade.retrying import WAIT_VARIABLE, first_wait
from assistant.upgrade.session import Session


@dataclass(frozen=True)
class PreviewedStack:
    """A stack with its first preview, and all that is needed to diagnose it."""

    session: Session
    options: Options
    state: State = field(repr=False)
    """The state that was previewed. After a write, it is no longer the session's."""
    preview: Preview
    knowledge: Knowledge
    runner: ExperimentRunner
    accept_rules: tuple[AcceptRule, ...]
    note: RepairNote | None
    """What an earlier repair left in state, if no deployment has followed it."""
    program_blobs: Mapping[str, str] = field(repr=False)
    lost_values: Mapping[str, frozenset[str]] = field(default_factory=dict, repr=False)
    """By resource, stored outputs that the program would lose because they have a new name."""
    expected: Mapping[str, Target] = field(default_factory=dict, repr=False)
    """By provider reference, the upgrades that the installed SDKs suggest."""
    rehearsed: tuple[State, Preview] | None = field(default=None, repr=False)
    """A repaired state that was rehearsed before the first preview, with that rehearsal."""


def preview_stack(session: Session, options: Options) -> PreviewedStack:
    """Preview the stack, with the plugins of an expected upgrade starting meanwhile."""
    return with_first_preview(not_yet_previewed(session, options))


def not_yet_previewed(session: Session, options: Options) -> PreviewedStack:
    """Prepare for the first preview, and start the plugins that it will probably call for."""
    expected = expected_upgrades(session, options)
    for target in expected.values():
        session.pool.start_early(target.old, target.new)
    return replace(prepared(session, options, session.state, Preview()), expected=expected)


def with_first_preview(stack: PreviewedStack) -> PreviewedStack:
    """Preview the stack, and meanwhile start asking the plugins about the steps that it prints."""
    session, options = stack.session, stack.options
    # `declared` is left out here: it could run the program while the preview is still running it.
    writers = stack.knowledge.writers
    knowledge = Knowledge(stack.knowledge.recipes, {}, options.written_by, writers=writers)
    preview = session.preview(meanwhile=EarlyQuestions(stack.state, knowledge, stack.runner).ask)
    declared = cache(partial(_declared, session, preview))
    reserialized = any(
        (PROVIDER_KEY,) in step.changes and package_of(step.type) in DYNAMIC_PACKAGES
        for step in preview.steps.values()
    )
    return replace(
        stack,
        preview=preview,
        knowledge=replace(stack.knowledge, declared=declared),
        program_blobs=session.program_blobs() if reserialized else {},
    )


def prepared(session: Session, options: Options, state: State, preview: Preview) -> PreviewedStack:
    """Load the recipes and settings for a preview of this state. No plugin starts yet."""
    recipes = load_recipes({package_of(e.type) for e in state.resources}, options.recipes)
    note = read_note(state)
    reads = ReadPolicy(options.live, first_wait(session.cli.env.get(WAIT_VARIABLE)), bool(note))
    runner = ExperimentRunner(
        session.pool,
        session.redactor,
        recipes,
        options,
        session.program_configs,
        session.progress,
        reads,
    )
    knowledge = Knowledge(recipes, options.renames, options.written_by, runner.schema)
    knowledge = replace(knowledge, writers=unread_since(note) if note else {})
    rules = load_accept_rules(session.cli.project.folder)
    return PreviewedStack(session, options, state, preview, knowledge, runner, rules, note, {})


def gather_evidence(stack: PreviewedStack, mapping: ResourceMapping) -> Evidence:
    """Ask the plugins about the resources that need it, and return the evidence for a diagnosis."""
    urns = _urns_to_ask_about(stack, mapping)
    evidence = build_evidence(
        stack.state,
        stack.preview,
        mapping,
        stack.knowledge.recipes,
        stack.session.redactor,
        stack.runner.run(stack.state, mapping, urns, stack.lost_values),
        program_blobs=stack.program_blobs,
        repaired_for_a_bump=stack.note is not None,
    )
    # The history costs a call to the backend, and matters only if some resource has a step.
    refreshed = stack.session.refreshed if urns else None
    return replace(evidence, reads_everything=bool(stack.options.live), refreshed=refreshed)


def with_lost_values(stack: PreviewedStack, evidence: Evidence) -> PreviewedStack:
    """Note the stored outputs that the program no longer finds, so that a repair can fill them."""
    lost = dict(stack.lost_values)
    for urn, values in lost_values(evidence).items():
        lost[urn] = lost.get(urn, frozenset()) | values
    return stack if lost == stack.lost_values else replace(stack, lost_values=lost)


def blocker(stack: PreviewedStack) -> AssistantError | None:
    """Return the error, if any, that rules out every repair. A failure on one resource does not."""
    errors = preview_errors(stack.preview, stack.session.redactor)
    fatal = next((error for error in errors if type(error) is not PreviewError), None)
    if fatal is None or type(fatal) is PluginError:
        # If starting that plugin failed here too, our own error has more detail.
        return next(iter(stack.runner.errors), fatal)
    return fatal


def _urns_to_ask_about(stack: PreviewedStack, mapping: ResourceMapping) -> list[str]:
    """Return the URNs to ask the plugins about."""
    stored, preview = stack.state.by_urn, stack.preview
    failing = {package_of(stored[f.urn].type) for f in preview.failures if f.urn in stored}
    urns = []
    for urn, target in mapping.targets.items():
        shown, step = preview.step_for(urn), mapping.steps.get(urn)
        if step and not step.new and is_default_provider(target.entry.urn):
            continue  # The old release deletes it.
        if shown is None or urn in mapping.maybe_skipped:
            may_change = target.bumped or target.new.package in failing
        else:
            may_change = not shown.quiet or bool(stack.options.live) or urn in stack.lost_values
        recipes = (r for r in stack.knowledge.recipes.recipes if r.even_if_quiet and target.bumped)
        if may_change or any(r.applies(stored[urn], target.old, target.new) for r in recipes):
            urns.append(urn)
    return urns


def _declared(session: Session, preview: Preview) -> list[Release]:
    """Find the provider releases that the program uses, for where the preview does not name them.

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
