"""Saved previews and saved state."""

import re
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
from assistant.files.text import read_text
from assistant.model.errors import InputError
from assistant.model.events import PreviewBuilder, event_of_step, preview_from_digest
from assistant.model.preview import Preview
from assistant.model.state import State
from assistant.saved.diff_text import is_diff_text, preview_from_text

_NEWEST_STATE_VERSION: Final = 4
_JSON = re.compile(r"\s*(?:\{|\[\s*[{\]])")
_FENCED = re.compile(
    r"^[ \t]*```[^\n`]*\n(.*?)(?:^[ \t]*```[ \t\r]*$|\Z)", re.MULTILINE | re.DOTALL
)
# A prompt with its command, or a warning of the CLI, copied along with the output.
_LEAD = re.compile(r"(?:\s*(?:[^\n{\[]{0,80}[$%>❯] [^\n]*pulumi |warning: )[^\n]*\n){1,20}")  # noqa: RUF001
_EVENTS_ADVICE = (
    "Save the preview with `pulumi preview --json > preview.json`, or with "
    "`PULUMI_DEBUG_COMMANDS=true pulumi preview --event-log events.jsonl`."
)
_STATE_ADVICE = "Give the output of `pulumi stack export`, or a backend's checkpoint file."
_OF_A_DIGEST: Final = {"steps", "changeSummary", "diagnostics"}
_OTHER_FORMS: Final = {*_OF_A_DIGEST, "events", "metadata", "op"}
_ONLY_STEPS = "it holds single steps, and not a whole preview"


def read_preview(path: Path) -> Preview:
    return _event_log(path) or _any_preview(path)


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


def _any_preview(path: Path) -> Preview:
    text = _unwrapped(read_text(path))
    builder, count, offset = PreviewBuilder(), 0, 0
    gaps: list[str] = []
    try:
        if not _JSON.match(text) and is_diff_text(text):
            return preview_from_text(text)
        if not _JSON.match(text) and "Previewing " in text[:1000]:
            raise ValueError("the text of a preview has values only with `--diff`")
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


def _unwrapped(text: str) -> str:
    """Without the Markdown or the terminal lines around it. Lines keep their numbers."""
    if _JSON.match(text):
        return text
    if blocks := list(_FENCED.finditer(text)):
        kept, end = [], 0
        for block in blocks:
            if _JSON.match(block[1]) or is_diff_text(block[1]) or len(blocks) == 1:
                kept += ["\n" * text.count("\n", end, block.start(1)), block[1]]
                end = block.end(1)
        text = "".join(kept) or text
    lead = _LEAD.match(text)
    return "\n" * lead[0].count("\n") + text[lead.end() :] if lead else text


def _events_in(document: dict[str, Any]) -> tuple[list[Any], list[str]]:
    """The events in one document, and why they are no whole preview if it is the last."""
    if isinstance(document.get("events"), list):  # A page of Pulumi Cloud's answer.
        more = document.get("continuationToken")
        return document["events"], ["Pulumi Cloud has another page of events"] if more else []
    step = document.get("metadata", document)
    if isinstance(step, dict) and step.keys() >= {"op", "urn"}:
        return [event_of_step(step)], [_ONLY_STEPS]
    return [document], []


def read_state(path: Path) -> State:
    document = only_object(path, _unwrapped(read_text(path)), "a state export")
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
