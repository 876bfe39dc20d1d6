"""Where the plugins' answers leave a rehearsal nothing to show."""

from assistant.model.comparison import Likeness, compare
from assistant.model.evidence import Evidence, Target, Trial
from assistant.model.paths import Path, leaves
from assistant.model.preview import Preview, Step
from assistant.model.provider_config import parsed
from assistant.model.state import Resource, State
from assistant.model.urn import PROVIDER_PREFIX, STACK_TYPE, is_default_provider
from assistant.model.values import Value, is_masked, is_zero, opened, without_defaults


def predicted_rehearsal(evidence: Evidence, state: State) -> Preview | None:
    """The preview of repaired state, if every step is sure to go. None where that is open.

    It cannot know of a new resource that the program registers only once an output is known.
    """
    preview = evidence.preview
    if not preview.complete(state) or evidence.objections:
        return None
    steps = {}
    for urn, step in preview.steps.items():
        if step.type.startswith(PROVIDER_PREFIX):
            if step.op == "replace" or (
                not (step.old and step.new) and not is_default_provider(urn)
            ):
                return None
        elif step.old and step.old.urn in evidence.repaired:
            if not _goes(evidence, state, step, state.by_urn[step.old.urn]):
                return None
            steps[urn] = Step("same", urn, step.type, step.old, step.new, step.provider)
        elif step.quiet:
            steps[urn] = step
        else:
            return None
    exports = _exports(state)
    if exports and compare(exports, preview.stack_outputs) is not Likeness.EQUAL:
        return None
    return Preview(steps)


def _goes(evidence: Evidence, state: State, step: Step, stored: Resource) -> bool:
    trial, target = evidence.trials.get(stored.urn), evidence.mapping.targets.get(stored.urn)
    if not (trial and trial.candidate and target and step.new):
        return False
    is_read = bool(_exports(state) or state.dependents.get(stored.urn))
    return (
        trial.candidate.answer.op == "same"
        and _was_asked_the_same(trial, step, stored)
        and not any(_may_matter(evidence, target, key) for key in target.changed)
        and (not is_read or _values(stored) == _values(trial.candidate.resource))
    )


def _was_asked_the_same(trial: Trial, step: Step, stored: Resource) -> bool:
    """Whether the engine sent what the plugin was asked, and got the answer that it gave."""
    return (
        not trial.void
        # The program may have dropped the option, which events do not show.
        and not stored.ignore_changes
        and compare(trial.sent, without_defaults(step.inputs)) is Likeness.EQUAL
        and (step.op, step.changes) == (trial.bump.op, trial.bump.changes)
    )


def _may_matter(evidence: Evidence, target: Target, key: str) -> bool:
    """The plugins were configured as in state. Default tags, for one, change their answers."""
    stored = opened(parsed(target.entry.inputs.get(key)))
    if is_masked(target.config.get(key)):
        return not isinstance(stored, str)  # One text is a credential.
    config = evidence.preview.config
    if stored is not None or config is None or not is_default_provider(target.urn):
        return True
    # What the stack's config does not set is a default of the new release, which the plugin had.
    package = target.new.package
    return f"{package}:{key}" in config or f"{package}:config:{key}" in config


def _exports(state: State) -> Value:
    return next((entry.outputs for entry in state.resources if entry.type == STACK_TYPE), None)


def _values(resource: Resource) -> dict[Path, Value]:
    """What another resource or a stack output can take from it."""
    values = leaves({**resource.outputs, "id": resource.id})
    return {path: value for path, value in values if not is_zero(value)}
