"""Decides whether a rehearsal makes a preview of the unrepaired state needless.

That preview shows how the user's edits look before the repair, so that the rehearsal can be held to
them. If the user edited nothing, it could only repeat what the new plugin has already answered.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from assistant.model.comparison import Likeness, compare
from assistant.model.evidence import Evidence, ResourceMapping, Trial
from assistant.model.preview import Preview, Step
from assistant.model.state import Resource, State
from assistant.model.urn import STACK_TYPE
from assistant.model.values import Properties, masked, without_defaults
from assistant.proof.expectations import is_judged


def predicted_step(stored: Resource, trial: Trial, provider: str) -> Step:
    """The step for a resource that the program has not edited, going by the plugin's answer."""
    new = replace(stored, inputs=masked(trial.sent))
    changes = trial.bump.changes
    return Step(trial.bump.op, stored.urn, stored.type, stored, new, provider, changes)


def is_predictable(trial: Trial) -> bool:
    """True if the old plugin would change nothing, and the new one answers without an error."""
    return not trial.void and trial.baseline.op == "same" and trial.bump.error is None


def is_all_false(evidence: Evidence) -> bool:
    """True if the chosen repairs end every step, and leave nothing for the user to look at."""
    return not evidence.objections and all(
        trial.outcome.op == "same"
        and trial.read_problem is None
        and not (trial.live and (trial.live.drifted or trial.live.corrected))
        for trial in evidence.trials.values()
    )


def shows_nothing(rehearsal: Preview, repaired: State) -> bool:
    """True if the rehearsal reached every resource, and changes none, nor a stack output."""
    root = next((entry for entry in repaired.resources if entry.type == STACK_TYPE), None)
    return (
        rehearsal.complete(repaired)
        and not (rehearsal.policies or rehearsal.protected or rehearsal.migrated)
        and not any(map(is_judged, rehearsal.steps.values()))
        and root is not None
        and _equal(root.outputs, rehearsal.stack_outputs)
    )


def is_unedited(
    stored: Resource, trial: Trial, inputs: Properties, ignore_changes: Collection[str]
) -> bool:
    """True if the engine asked the new plugin just what the trial did. Secrets must be open."""
    same_ignored = {*ignore_changes} == {*stored.ignore_changes}
    return same_ignored and _equal(trial.sent, without_defaults(inputs))


def as_expected(actual: ResourceMapping, expected: ResourceMapping) -> bool:
    """True if the program has bumped just the expected providers, and kept their config."""
    bumped = {urn: target for urn, target in actual.targets.items() if target.bumped}
    return bumped.keys() == expected.targets.keys() and all(
        (target.old, target.new) == (expected.targets[urn].old, expected.targets[urn].new)
        and not (target.changed or target.moved or target.replaced)
        and target.same_provider
        for urn, target in bumped.items()
    )


def before_the_repair(rehearsal: Preview, state: State, predicted: Mapping[str, Step]) -> Preview:
    """The rehearsal as it would have gone on unrepaired `state`, with the `predicted` steps."""
    steps = {}
    for urn, step in rehearsal.steps.items():
        old = state.by_urn.get(step.old.urn) if step.old else None
        if known := predicted.get(urn):
            steps[urn] = replace(step, old=old, op=known.op, changes=known.changes)
        elif step.old and old is None:  # The default provider that the repair adds.
            steps[urn] = replace(step, old=None, op="create", changes={})
        else:
            steps[urn] = replace(step, old=old)
    return replace(rehearsal, steps=steps)


def _equal(one: Properties, other: Properties | None) -> bool:
    return other is not None and compare(one, other, typed=True) is Likeness.EQUAL
