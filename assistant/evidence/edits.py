"""Asks the plugins about the user's edits to the program. No value from here enters a repair."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Final

from assistant.evidence.reconfiguring import reconfigured
from assistant.model.comparison import Likeness, compare, differences
from assistant.model.evidence import Target, Trial
from assistant.model.paths import ABSENT, Path, look_up, may_overlap_any, update_at
from assistant.model.preview import Step
from assistant.model.state import Resource
from assistant.model.values import Properties, Value, has_masked, has_unknown, without_defaults
from assistant.repairs.guards import beyond
from assistant.repairs.questions import Plugin

_MOST_VARIED: Final = 50


def with_edits_questioned(
    trial: Trial, stored: Resource, inputs: Properties, old_plugin: Plugin, new_plugin: Plugin
) -> Trial:
    """Add to the trial what the old plugin makes of the edits, and which of them may be defaults.

    `inputs` are the program's, after the new plugin's `Check`.
    """
    if not trial.bumped or trial.void:
        return trial
    program = without_defaults(inputs)
    edits = list(islice(differences(trial.sent, program), _MOST_VARIED))
    if not edits:
        return trial
    defaults = _changed_defaults(trial, stored, program, edits, old_plugin, new_plugin)
    trial = replace(trial, changed_defaults=tuple(defaults))
    if trial.carried.inputs.keys() != stored.inputs.keys():
        return trial  # The old plugin does not know the new names.
    known = {
        name: trial.deployed.get(name) if has_masked(value) or has_unknown(value) else value
        for name, value in program.items()
    }
    return replace(trial, old_plugin_on_program=old_plugin.ask(stored, known))


def is_edited(trial: Trial, step: Step | None, target: Target) -> bool:
    """True if something other than the upgrade may cause this update or replacement."""
    if step is None or step.op not in ("update", "replace"):
        return False
    differs = compare(trial.sent, without_defaults(step.inputs)) is not Likeness.EQUAL
    return differs or trial.bump.op == "same" or bool(reconfigured(target.entry, target))


def without_useless_repair(trial: Trial, step: Step | None) -> Trial:
    """Withdraw a repair after which the upgrade would still cause the same step."""
    candidate = trial.candidate
    if candidate is None or trial.quiet_recipe or candidate.answer.op != trial.bump.op:
        return trial
    if trial.live and trial.live.recorded:
        return trial  # It keeps the update that remains from resetting those settings.
    left = beyond(candidate.answer, trial.baseline)
    program = without_defaults(step.inputs) if step and step.new else trial.sent
    # The user may have written the live values into the program, which ends those changes.
    if all(may_overlap_any(path, list(differences(trial.sent, program))) for path in left):
        return trial
    return replace(trial, candidate=None, refusal="a repair would not remove this step")


def _changed_defaults(
    trial: Trial,
    stored: Resource,
    program: Properties,
    edits: list[Path],
    old_plugin: Plugin,
    new_plugin: Plugin,
) -> Iterator[Path]:
    """Yield the seeming edits whose values may be defaults that changed between the releases.

    Native plugins and SDKs fill in inputs without listing them in `__defaults`.
    """
    for path in edits:
        before, after = look_up(stored.inputs, path), look_up(program, path)
        shape = trial.schema.inputs.at(path) if trial.schema else None
        from_sdk = shape and shape.default is not None and _equal(shape.default, after)
        if from_sdk or (
            before is not None
            and _may_supply(old_plugin, stored, without_defaults(stored.inputs), path, before)
            and _may_supply(new_plugin, trial.carried, trial.deployed, path, after)
        ):
            yield path


def _may_supply(
    plugin: Plugin, resource: Resource, inputs: Properties, path: Path, value: Value
) -> bool:
    """Whether the plugin gives this value where the input is left out, or does not say."""
    try:
        answer = plugin.ask(resource, update_at(inputs, path, lambda _: ABSENT))
    except ValueError:
        return False
    if answer.unanswered or answer.checked is None:
        return answer.unanswered
    return _equal(look_up(without_defaults(answer.checked), path), value)


def _equal(one: Value, other: Value) -> bool:
    return compare(one, other) is Likeness.EQUAL
