"""Asks the new plugin what an edit to the provider's config, such as a default tag, changes."""

from dataclasses import replace

from assistant.model.comparison import Likeness
from assistant.model.evidence import Target, Trial
from assistant.model.provider_config import config_likeness, parsed
from assistant.model.state import Resource
from assistant.model.values import Value, has_masked, has_unknown, opened
from assistant.repairs.guards import beyond
from assistant.repairs.questions import Plugin


def reconfigured(entry: Resource, target: Target) -> Resource | None:
    """Return the provider's entry with the user's edits to its config, or None if there is none.

    Only objects and lists count as edits, since a release may set a switch or a limit by itself.
    """
    edits = {
        key: new
        for key in target.changed
        for old, new in [(entry.inputs.get(key), target.config.get(key))]
        if (_is_structured(old) or _is_structured(new))
        and not (has_masked(new) or has_unknown(new))
        and config_likeness(old, new) is Likeness.DIFFERENT
    }
    if not edits or target.moved or not target.same_provider:
        return None
    inputs = {key: value for key, value in (entry.inputs | edits).items() if value is not None}
    return replace(entry, inputs=inputs).with_fields(id=f"{entry.id}-for-{target.urn}")


def with_config_questioned(trial: Trial, stored: Resource, plugin: Plugin) -> Trial:
    """Add to the trial the updates that the edited config causes.

    `plugin` is the new release, started with that config. If it plans a replacement, nothing is
    added: a replacement is never put down to the config.
    """
    if trial.void or trial.outcome.error is not None:
        return trial
    if trial.candidate is None and trial.new_type != stored.type:
        return trial
    answer = plugin.ask(trial.candidate.resource if trial.candidate else stored, trial.deployed)
    added = beyond(answer, trial.outcome)
    return trial if any(added.values()) else replace(trial, from_config=tuple(added))


def _is_structured(value: Value) -> bool:
    return isinstance(opened(parsed(value)), dict | list)
