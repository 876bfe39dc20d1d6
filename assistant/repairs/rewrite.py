"""Builds the repaired state. The rehearsal and the real write use this one function."""

from collections.abc import Mapping, Sequence

from assistant.model.edit import Rebind, Repair
from assistant.model.errors import PlanError
from assistant.model.state import Resource, State
from assistant.repairs.edits import apply_edits
from assistant.repairs.integrity import integrity_problems
from assistant.repairs.rebind import rebind
from assistant.repairs.reshape import EditError
from assistant.repairs.retype import retype
from assistant.repairs.sync import SYNC, synced

_ADVICE = "Make a new plan with `assistant repair`."


def rewrite(
    state: State,
    repairs: Sequence[Repair],
    rebinds: Sequence[Rebind],
    program_blobs: Mapping[str, str] | None = None,
) -> State:
    """Return state with the repairs applied.

    Raises PlanError if they do not fit this state, or would leave it inconsistent.
    """
    by_urn = {repair.urn: repair for repair in repairs}
    missing = by_urn.keys() - state.by_urn.keys()
    missing |= {change.provider for change in rebinds} - state.providers.keys()
    if missing:
        raise PlanError(f"The plan names {min(missing)}, which is not in state", _ADVICE)

    def edited(entry: Resource) -> Resource:
        repair = by_urn.get(entry.urn)
        if repair is None or entry.pending_delete:
            return entry
        try:
            if SYNC[0] in repair.edits:
                return synced(entry, (program_blobs or {}).get(entry.urn))
            return apply_edits(entry, repair.edits)
        except EditError as error:
            raise PlanError(f"The plan does not fit {entry.urn}: {error}", _ADVICE) from None

    result = state.with_resources(map(edited, state.resources))
    for change in rebinds:
        try:
            result = rebind(result, change)
        except EditError as error:
            raise PlanError(f"The plan does not fit {change.provider}: {error}", _ADVICE) from None
    result = retype(result, new_types(repairs))
    if problems := {*integrity_problems(result)} - {*integrity_problems(state)}:
        raise PlanError(f"The repair would leave state inconsistent: {min(problems)}")
    return result


def new_types(repairs: Sequence[Repair]) -> dict[str, str]:
    """Return the new type of each resource that gets one, by URN."""
    return {repair.urn: repair.new_type for repair in repairs if repair.new_type}
