"""Reads a saved preview, in any form that Pulumi writes, and a saved state."""

import re
import sys
from pathlib import Path
from typing import Final

from assistant.files.documents import (
    only_object,
)
from assistant.files.text import LARGEST_FILE, decoded, read_text
from assistant.model.errors import InputError
from assistant.model.preview import Preview
from assistant.model.state import State
from assistant.saved.json_previews import HOW_TO_SAVE, preview_from_event_log, preview_from_json
from assistant.saved.pasting import as_printed, is_json, json_in
from assistant.saved.text import preview_from_text

_NEWEST_STATE_VERSION: Final = 4
STANDARD_INPUT: Final = Path("-")
LARGEST_TEXT: Final = 32 * 1024**2
_OF_A_PREVIEW = re.compile(r'"(?:op|steps|sequence|diagnostics|\w{1,20}Event)"')
_OF_A_STATE = re.compile(r'"(?:deployment|checkpoint)"')
_STATE_ADVICE = "Give the output of `pulumi stack export`, or a backend's checkpoint file."


def read_preview(path: Path, state: State | None = None) -> Preview:
    """Read a saved preview, as JSON or as the CLI's text. Raises InputError.

    The path `-` is standard input. `state` supplies the values that the CLI's text leaves out.
    """
    if path != STANDARD_INPUT and (preview := preview_from_event_log(path)):
        return preview
    text, name = _read(path), name_of_file(path)
    if is_json(text):
        return preview_from_json(name, text)
    text = _pasted(name, text)
    if (found := json_in(text, _OF_A_PREVIEW)) is not None or not text.strip():
        return preview_from_json(name, found or "")
    try:
        return preview_from_text(text, state)
    except ValueError as error:
        raise InputError(f"{name}: {error}", HOW_TO_SAVE) from None


def name_of_file(path: Path) -> Path:
    """Return the name by which messages refer to a file: `-` becomes `standard input`."""
    return Path("standard input") if path == STANDARD_INPUT else path


def _read(path: Path) -> str:
    if path != STANDARD_INPUT:
        return read_text(path)
    return decoded(sys.stdin.buffer.read(LARGEST_FILE + 1), name_of_file(path))


def _pasted(path: Path, text: str) -> str:
    """Clean up text that is not plain JSON, after checking its size."""
    if len(text) > LARGEST_TEXT:
        raise InputError(
            f"{path} is not plain JSON, and larger than the limit of {LARGEST_TEXT >> 20} MiB "
            "for other text"
        )
    return as_printed(text)


def read_state(path: Path) -> State:
    """Reads an export or a backend's checkpoint. The path `-` is standard input."""
    text, path = _read(path), name_of_file(path)
    if not is_json(text):
        text = json_in(_pasted(path, text), _OF_A_STATE) or text
    document = only_object(path, text, "a state export")
    version = document.get("version")
    if not isinstance(version, int) or not document.keys() & {"deployment", "checkpoint"}:
        if "latest" in document or "Latest" in document:
            version = 0
        elif document.keys() & {"deployment", "checkpoint"}:
            raise InputError(f"{path}: `version` must be a whole number", _STATE_ADVICE)
        else:
            raise InputError(f"{path} is neither a stack export nor a checkpoint", _STATE_ADVICE)
    if not 3 <= version <= _NEWEST_STATE_VERSION:
        raise InputError(
            f"{path} is state of version {version}; versions 3 and 4 can be read",
            "Export it again with a Pulumi CLI from 3.125 on, or upgrade this tool.",
        )
    try:
        return State.from_export(document)
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        cause = error if type(error) is ValueError else "a field has the wrong type"
        raise InputError(f"{path}: {cause}", _STATE_ADVICE) from None
