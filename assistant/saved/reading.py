"""Reads a saved preview, in any form that Pulumi writes, and a saved state."""

import json
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

from assistant.files.documents import (
    CutOffError,
    json_documents,
    json_lines,
    only_object,
    place,
)
from assistant.files.text import LARGEST_FILE, read_text
from assistant.model.errors import InputError
from assistant.model.events import PreviewBuilder, event_of_step, preview_from_digest
from assistant.model.preview import Preview
from assistant.model.state import State
from assistant.saved.pasting import as_printed, is_json, json_in
from assistant.saved.text import preview_from_text

_NEWEST_STATE_VERSION: Final = 4
STANDARD_INPUT: Final = Path("-")
LARGEST_TEXT: Final = 32 * 1024**2
_OF_A_PREVIEW = re.compile(r'"(?:op|steps|sequence|diagnostics|\w{1,20}Event)"')
_OF_A_STATE = re.compile(r'"(?:deployment|checkpoint)"')
_EVENTS_ADVICE = (
    "Save the preview with `pulumi preview --json > preview.json`, or with "
    "`PULUMI_DEBUG_COMMANDS=true pulumi preview --event-log events.jsonl`."
)
_STATE_ADVICE = "Give the output of `pulumi stack export`, or a backend's checkpoint file."
_OF_A_DIGEST: Final = {"steps", "changeSummary", "diagnostics"}
_OTHER_FORMS: Final = {*_OF_A_DIGEST, "events", "metadata", "op"}
_ONLY_STEPS = "it holds single steps, and not a whole preview"


def read_preview(path: Path, state: State | None = None) -> Preview:
    """The path `-` is standard input. `state` supplies what the CLI's text leaves out."""
    if path != STANDARD_INPUT and (preview := _event_log(path)):
        return preview
    text, name = _read(path), name_of_file(path)
    if is_json(text):
        return _json_preview(name, text)
    text = _pasted(name, text)
    if (found := json_in(text, _OF_A_PREVIEW)) is not None or not text.strip():
        return _json_preview(name, found or "")
    try:
        return preview_from_text(text, state)
    except ValueError as error:
        raise InputError(f"{name}: {error}", _EVENTS_ADVICE) from None


def name_of_file(path: Path) -> Path:
    """What messages call it."""
    return Path("standard input") if path == STANDARD_INPUT else path


def _read(path: Path) -> str:
    if path != STANDARD_INPUT:
        return read_text(path)
    data = sys.stdin.buffer.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise InputError(f"Standard input is larger than the limit of {LARGEST_FILE >> 20} MiB")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise InputError("Standard input is neither UTF-8 nor UTF-16", "Send UTF-8.") from None


def _pasted(path: Path, text: str) -> str:
    if len(text) > LARGEST_TEXT:
        raise InputError(
            f"{path} is not plain JSON, and larger than the limit of {LARGEST_TEXT >> 20} MiB "
            "for other text"
        )
    return as_printed(text)


def _event_log(path: Path) -> Preview | None:
    """The engine's own log, read line by line: it has about 14 kB for each replacement."""
    builder, count = PreviewBuilder(), 0
    try:
        for event in json_lines(path):
            if not (
                isinstance(event, dict)
                and "sequence" in event
                and event.keys().isdisjoint(_OTHER_FORMS)
            ):
                return None
            builder.add(event)
            count += 1
    except (OSError, ValueError, TypeError, AttributeError, OverflowError, RecursionError):
        return None
    return builder.build() if count else None


def _json_preview(path: Path, text: str) -> Preview:
    builder, count, offset = PreviewBuilder(), 0, 0
    gaps: list[str] = []
    try:
        for offset, document in json_documents(path, text):  # noqa: B007 - the error names it
            if not isinstance(document, dict):
                raise ValueError("not an engine event")
            if count == 0 and document.keys() & _OF_A_DIGEST:
                return preview_from_digest(only_object(path, text, "a preview"))
            events, gaps = _events_in(document)
            for event in events:
                builder.add(event)
            count += len(events)
    except CutOffError:
        if not count:
            raise
        preview = builder.build()
        return replace(preview, gaps=preview.gaps or ("the file ends inside an event",))
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        cause = error if type(error) is ValueError else "not a preview that Pulumi wrote"
        raise InputError(f"{place(path, text, offset)}: {cause}", _EVENTS_ADVICE) from None
    except InputError as error:
        raise InputError(error.message, error.advice or _EVENTS_ADVICE) from None
    if not count:
        raise InputError(f"{path} holds no events", _EVENTS_ADVICE)
    preview = builder.build()
    return replace(preview, gaps=(*gaps, *preview.gaps))


def _events_in(document: dict[str, Any]) -> tuple[list[Any], list[str]]:
    """The events in one document, and what the preview lacks if no other document follows."""
    if isinstance(document.get("events"), list):  # A page of Pulumi Cloud's answer.
        more = document.get("continuationToken")
        return document["events"], ["Pulumi Cloud has another page of events"] if more else []
    step = document.get("metadata", document)
    if isinstance(step, dict) and step.keys() >= {"op", "urn"}:
        return [event_of_step(step)], [_ONLY_STEPS]
    return [document], []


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
