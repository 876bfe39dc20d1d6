"""The one place that makes `Evidence`: for a stack, saved files, a forecast or a verification."""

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
    """`repaired_for_a_bump` says that state names new releases that only a repair put there."""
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
    """State as far as events give it: enough to find providers and renames."""
    steps = (preview.refreshes.get(urn, step) for urn, step in preview.steps.items())
    resources = [step.old for step in steps if step.old]
    present = {entry.reference for entry in resources if entry.is_provider}
    return State((*_hidden_providers(resources, present), *resources))


def _hidden_providers(resources: list[Resource], present: set[str]) -> list[Resource]:
    """Default providers that the events only name."""
    hidden = []
    for reference in sorted({entry.provider for entry in resources} - present):
        urn, _, provider_id = reference.rpartition("::")
        if version := version_in_default_name(urn):
            with suppress(ValueError):
                provider = Resource(urn, Urn.parse(urn).type, {"version": version})
                hidden.append(provider.with_fields(id=provider_id))
    return hidden
