"""Points repaired resources at the new release, as a refresh runs the plugin that state names."""

import uuid
from collections.abc import Sequence
from dataclasses import replace

from assistant.model.edit import Rebind
from assistant.model.evidence import Target
from assistant.model.recipe import Recipes
from assistant.model.repair_note import with_note
from assistant.model.state import Resource, State
from assistant.model.urn import is_default_provider
from assistant.model.values import INTERNAL, Properties
from assistant.repairs.config_edits import config_edits, with_config_edits


def plan_rebind(state: State, target: Target, urns: Sequence[str], recipes: Recipes) -> Rebind:
    """Work out how to point these resources at the new release.

    A default provider has its version in its name, so the resources move to a new entry. An
    explicit provider is edited in place.
    """
    entry, parameterization = target.entry, target.new.parameterization
    new_provider = None
    if is_default_provider(entry.urn) and target.urn != entry.urn:
        existing = state.by_urn.get(target.urn)
        new_id = existing.id if existing else uuid.uuid5(uuid.NAMESPACE_URL, entry.id + target.urn)
        new_provider = f"{target.urn}::{new_id}"
    stored_version = target.config.get("version") if new_provider is None else None
    return Rebind(
        provider=entry.reference,
        package=target.new.package,
        old_version=target.old.version,
        version=target.new.version,
        stored_version=stored_version if isinstance(stored_version, str) else target.new.version,
        plugin_version=parameterization.version if parameterization else None,
        parameterization=parameterization.value if parameterization else None,
        new_provider=new_provider,
        urns=tuple(urns),
        edits=config_edits(entry, recipes, target.old, target.new),
    )


def rebind(state: State, change: Rebind) -> State:
    """State with the change made, and with its note if it has one. Raises EditError."""
    rebound = _rebound(state, change)
    if change.note is None:
        return rebound
    return with_note(
        rebound, change.note, rebound.providers[change.new_provider or change.provider]
    )


def _rebound(state: State, change: Rebind) -> State:
    old = state.providers[change.provider]
    # Keep the stored config. Writing the program's would hide a changed region.
    new = with_config_edits(old, change.edits)
    new = replace(
        new, inputs=_versioned(new.inputs, change), outputs=_versioned(new.outputs, change)
    )
    if change.new_provider is None:
        return state.with_resources(new if entry is old else entry for entry in state.resources)

    urn, _, new_id = change.new_provider.rpartition("::")
    new = state.providers.get(change.new_provider) or replace(new, urn=urn).with_fields(id=new_id)
    moving = set(change.urns)
    resources: list[Resource] = []
    placed = False
    for entry in state.resources:
        # A provider must come before its users, and the old entry comes before all of them.
        if not placed and (entry is old or entry is new):
            resources.append(new)
            placed = True
        if entry.urn in moving and not entry.pending_delete:
            resources.append(entry.with_fields(provider=change.new_provider))
        elif entry is not new:
            resources.append(entry)
    used = any(
        entry.provider == change.provider or old.urn in (entry.parent, *entry.dependencies())
        for entry in resources
    )
    return state.with_resources(entry for entry in resources if used or entry is not old)


def _versioned(properties: Properties, change: Rebind) -> Properties:
    """Return a provider's inputs or outputs with the new version in them."""
    result = {**properties, "version": change.stored_version}
    if change.parameterization and isinstance(properties.get(INTERNAL), dict):
        base = {"version": change.plugin_version, "parameterization": change.parameterization}
        result[INTERNAL] = {**properties[INTERNAL], **base}
    return result
