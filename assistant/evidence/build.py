"""Builds `Evidence`, for a live stack, for saved files, for a forecast and for a verification."""

from collections.abc import Mapping
from contextlib import suppress

from assistant.model.evidence import Evidence, Experiments, ResourceMapping
from assistant.model.preview import Preview
from assistant.model.recipe import Recipes
from assistant.model.redaction import Redactor
from assistant.model.release import version_in_default_name
from assistant.model.state import Resource, State
from assistant.model.urn import Urn
from assistant.repairs.recipe_edits import follow
from assistant.repairs.reshape import EditError


def build_evidence(
    state: State | None,
    preview: Preview,
    mapping: ResourceMapping,
    recipes: Recipes,
    redactor: Redactor,
    experiments: Experiments | None = None,
    *,
    program_blobs: Mapping[str, str] | None = None,
    repaired_for_a_bump: bool = False,
) -> Evidence:
    """Put together all that is known about one preview.

    `repaired_for_a_bump` says that a repair pointed state at a new release, which has not been
    deployed yet.
    """
    experiments = experiments or Experiments()
    stored = (state or state_in(preview)).by_urn
    carried = {}
    for urn, target in mapping.targets.items():
        found = recipes.matching(stored[urn], target.old, target.new)
        step = preview.step_for(urn)
        if found and urn not in experiments.trials and not (step and step.quiet):
            with suppress(EditError):
                carried[urn] = follow(stored[urn], found, target.entry.inputs)[0]
    upgrading = repaired_for_a_bump or bool(mapping.upgrades)
    return Evidence(
        preview,
        state,
        redactor,
        recipes,
        mapping,
        experiments,
        carried,
        upgrading,
        program_blobs or {},
    )


def state_in(preview: Preview) -> State:
    """Rebuild as much of state as a preview's steps show: enough for providers and renames."""
    steps = (preview.refreshes.get(urn, step) for urn, step in preview.steps.items())
    resources = [step.old for step in steps if step.old]
    present = {entry.reference for entry in resources if entry.is_provider}
    return State((*_hidden_providers(resources, present), *resources))


def _hidden_providers(resources: list[Resource], present: set[str]) -> list[Resource]:
    """Make entries for the default providers that resources refer to, but that have no step."""
    hidden = []
    for reference in sorted({entry.provider for entry in resources} - present):
        urn, _, provider_id = reference.rpartition("::")
        if version := version_in_default_name(urn):
            with suppress(ValueError):
                provider = Resource(urn, Urn.parse(urn).type, {"version": version})
                hidden.append(provider.with_fields(id=provider_id))
    return hidden
