"""Changes resources' types in state, and with them every URN and reference that holds a type."""

from collections.abc import Mapping
from dataclasses import replace

from assistant.model.state import Resource, State
from assistant.model.urn import Urn
from assistant.model.values import REFERENCE_SIGNATURE, SIGNATURE, Secret, Value


def new_urns(state: State, types: Mapping[str, str]) -> dict[str, str]:
    """Map old URNs to new ones, for the resources in `types` and all their descendants."""
    moved: dict[str, str] = {}
    for entry in state.by_urn.values() if types else ():
        if entry.urn not in types and entry.parent not in moved:
            continue
        urn = Urn.parse(entry.urn)
        chain = Urn.parse(moved[entry.parent]).types if entry.parent in moved else urn.types[:-1]
        moved[entry.urn] = str(replace(urn, types=(*chain, types.get(entry.urn, urn.type))))
    return moved


def retype(state: State, types: Mapping[str, str]) -> State:
    """Return state in which each resource in `types`, by URN, has its new type."""
    moved = new_urns(state, types)
    if not moved:
        return state
    references = {
        reference: f"{moved[entry.urn]}::{entry.id}"
        for reference, entry in state.providers.items()
        if entry.urn in moved
    }
    names = moved | references
    deployment = dict(state.deployment)
    if "snippets" in deployment:
        deployment["snippets"] = _rename_all(deployment["snippets"], moved)
    resources = tuple(_with_new_urns(entry, names) for entry in state.resources)
    return State(resources, {**state.document, "deployment": deployment})


def _with_new_urns(entry: Resource, names: Mapping[str, str]) -> Resource:
    urn = names.get(entry.urn, entry.urn)
    fields = {
        key: value
        if key in ("id", "importID")
        else _rename_references(value, names)
        if key == "replacementTrigger"
        else _rename_all(value, names)
        for key, value in entry.fields.items()
    }
    return Resource(
        urn,
        entry.type if urn == entry.urn else Urn.parse(urn).type,
        _rename_references(entry.inputs, names),
        _rename_references(entry.outputs, names),
        fields,
    )


def _rename_all(value: Value, names: Mapping[str, str]) -> Value:
    """Replace every string that is a renamed URN. Only for fields other than inputs and outputs."""
    if isinstance(value, dict):
        return {key: _rename_all(item, names) for key, item in value.items()}
    if isinstance(value, list):
        return [_rename_all(item, names) for item in value]
    return names.get(value, value) if isinstance(value, str) else value


def _rename_references(value: Value, names: Mapping[str, str]) -> Value:
    """Rename resource references only. In inputs and outputs, a plain string is the user's data."""
    if isinstance(value, Secret) and not value.sealed:
        return Secret(_rename_references(value.value, names))
    if isinstance(value, dict):
        if value.get(SIGNATURE) == REFERENCE_SIGNATURE and value.get("urn") in names:
            return {**value, "urn": names[value["urn"]]}
        return {key: _rename_references(item, names) for key, item in value.items()}
    if isinstance(value, list):
        return [_rename_references(item, names) for item in value]
    return value
