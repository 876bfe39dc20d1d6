"""Saved previews and saved state."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Final

from assistant.files.documents import CutOffError, json_documents, place, read_json_object
from assistant.files.text import read_text
from assistant.model.errors import InputError
from assistant.model.events import PreviewBuilder, preview_from_digest
from assistant.model.preview import Preview
from assistant.model.state import State

_NEWEST_STATE_VERSION: Final = 4
_FENCE = re.compile(r"^[ \t]*```\w*[ \t\r]*$", re.MULTILINE)
_EVENTS_ADVICE = "Give the file from `pulumi preview --event-log` or `pulumi preview --json`."
_STATE_ADVICE = "Give the output of `pulumi stack export`, or a backend's checkpoint file."


def read_preview(path: Path) -> Preview:
    text = read_text(path)
    if text[:100].lstrip().startswith("```"):
        text = _FENCE.sub("", text)  # Copied from a bug report, with its Markdown.
    builder, count, offset = PreviewBuilder(), 0, 0
    try:
        for offset, document in json_documents(path, text):  # noqa: B007 - the error names it
            if not isinstance(document, dict):
                raise ValueError("not an engine event")
            if count == 0 and document.keys() & {"steps", "changeSummary", "diagnostics"}:
                return preview_from_digest(read_json_object(path, "a preview"))
            builder.add(document)
            count += 1
    except CutOffError:
        if not count:
            raise
        preview = builder.build()
        return replace(preview, gaps=preview.gaps or ("the file ends inside an event",))
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        cause = error if type(error) is ValueError else "not a preview that Pulumi wrote"
        raise InputError(f"{place(path, text, offset)}: {cause}", _EVENTS_ADVICE) from None
    if not count:
        raise InputError(f"{path} holds no events", _EVENTS_ADVICE)
    return builder.build()


def read_state(path: Path) -> State:
    document = read_json_object(path, "a state export")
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
