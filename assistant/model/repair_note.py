"""A note that a repair leaves in state, with the causes of the steps that it could not remove.

A repair points resources at the new provider release. After that, state no longer shows that there
was an upgrade, and a changed default would look like the user's own edit.

The note is stored in a default provider entry that nothing uses. Pulumi shows no step for such an
entry, and the next `pulumi up` removes it. So every machine sees the note, for exactly as long as
it is true.
"""

from dataclasses import replace
from typing import Final, Literal

from pydantic import ValidationError

from assistant.model.base import Model
from assistant.model.errors import InputError
from assistant.model.report import Finding, Upgrade
from assistant.model.state import Resource, State
from assistant.model.urn import Urn, name_of
from assistant.model.values import INTERNAL, Properties

_NAME: Final = "default_assistant_repair_note"
_ID: Final = "assistant-repair-note"
_OUTPUT: Final = "assistantRepairNote"


class RepairNote(Model):
    """The upgrades that a repair was for, and the findings that it left."""

    format_version: Literal[1] = 1
    upgrades: tuple[Upgrade, ...] = ()
    findings: tuple[Finding, ...] = ()
    """As they were judged before the repair, with secrets masked."""


def read_note(state: State) -> RepairNote | None:
    entry = next(filter(_is_note, state.providers.values()), None)
    if entry is None:
        return None
    try:
        return RepairNote.model_validate_json(entry.outputs.get(_OUTPUT, ""))
    except ValidationError:
        raise InputError(
            f"The note that a repair left in state, in {_NAME}, cannot be read",
            "It was edited, or written by a newer release of this tool. Use that release.",
        ) from None


def with_note(state: State, note: str, provider: Resource) -> State:
    """Return state with this note instead of any earlier one.

    Its entry copies `provider`'s version.
    """
    release: Properties = {
        key: provider.inputs[key] for key in ("version", INTERNAL) if key in provider.inputs
    }
    urn = replace(Urn.parse(provider.urn), types=(provider.type,), name=_NAME)
    fields = {"custom": True, "id": _ID}
    entry = Resource(str(urn), provider.type, release, {_OUTPUT: note}, fields)
    return state.with_resources([*(e for e in state.resources if not _is_note(e)), entry])


def _is_note(entry: Resource) -> bool:
    return entry.is_provider and name_of(entry.urn) == _NAME
