"""A diagnosis from saved files, with no Pulumi and no plugin."""

from pathlib import Path

from assistant.evidence.mapping import IntentReader
from assistant.files.recipes import load_recipes
from assistant.files.saved import read_preview, read_state
from assistant.model.errors import InputError
from assistant.model.evidence import Evidence
from assistant.model.preview import Preview
from assistant.model.redaction import Redactor
from assistant.model.release import version_in_default_name
from assistant.model.report import StackReport
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource, State
from assistant.model.urn import Urn, package_of
from assistant.repairs.recipe_edits import follow
from assistant.repairs.reshape import EditError
from assistant.workflows.options import Options
from assistant.workflows.summary import stack_report


def check_saved(events: Path, state_file: Path | None, options: Options) -> StackReport:
    preview = read_preview(events)
    state = read_state(state_file) if state_file else None
    stack, project = _names(preview, state)
    if (
        state
        and state_file
        and (found := _names(Preview(), state)) not in ((stack, project), ("", ""))
    ):
        raise InputError(
            f"{events} is of {project}/{stack}, but {state_file} is of {found[1]}/{found[0]}",
            "Give the state of the stack that was previewed.",
        )
    # Events carry each resource's old side, which is enough to find providers and renames.
    known = state or _state_in(preview)
    packages = {package_of(entry.type) for entry in known.resources}
    data = load_recipes(packages, options.recipes)
    reader = IntentReader(known, preview, options, data.recipes, lambda _: PackageSchema({}), list)
    intent = reader.read()
    carried = {}
    for urn, target in intent.targets.items():
        entry = known.by_urn[urn]
        recipes = [
            r for r in data.recipes if target.bumped and r.applies(entry, target.old, target.new)
        ]
        try:
            carried[urn] = follow(entry, recipes)[0]
        except EditError:
            continue
    evidence = Evidence(
        preview,
        state,
        Redactor(known),
        targets=intent.targets,
        carried=carried,
        pairing=intent.pairing,
        program_urns=intent.program_urns,
        known_issues=data.known_issues,
        recipes=data.recipes,
    )
    return stack_report(stack, project, evidence)


def _names(preview: Preview, state: State | None) -> tuple[str, str]:
    urn = next(iter([*preview.steps, *(state.by_urn if state else ())]), None)
    return (Urn.parse(urn).stack, Urn.parse(urn).project) if urn else ("", "")


def _state_in(preview: Preview) -> State:
    resources = [step.old for step in preview.steps.values() if step.old]
    present = {entry.reference for entry in resources if entry.is_provider}
    return State((*_hidden_providers(resources, present), *resources))


def _hidden_providers(resources: list[Resource], present: set[str]) -> list[Resource]:
    """Default providers that the events only name."""
    hidden = []
    for reference in sorted({entry.provider for entry in resources} - present):
        urn, _, provider_id = reference.rpartition("::")
        if version := version_in_default_name(urn):
            try:
                provider = Resource(urn, Urn.parse(urn).type, {"version": version})
            except ValueError:
                continue
            hidden.append(provider.with_fields(id=provider_id))
    return hidden
