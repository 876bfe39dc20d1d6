"""Reads a preview that was saved as JSON: an event log, or the output of `preview --json`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

from assistant.files.documents import CutOffError, json_documents, json_lines, only_object, place
from assistant.model.errors import InputError
from assistant.model.events import PreviewBuilder
from assistant.model.preview import Preview

HOW_TO_SAVE = (
    "Save the preview with `pulumi preview --json > preview.json`, or with "
    "`PULUMI_DEBUG_COMMANDS=true pulumi preview --event-log events.jsonl`."
)
_KEYS_OF_JSON_OUTPUT: Final = {"steps", "changeSummary", "diagnostics"}
_KEYS_OF_OTHER_FORMS: Final = {*_KEYS_OF_JSON_OUTPUT, "events", "metadata", "op"}
_ONLY_STEPS = "it holds single steps, and not a whole preview"


def preview_from_event_log(path: Path) -> Preview | None:
    """Read a clean event log line by line, or return None if the file is anything else.

    This saves memory: the log has about 14 kB for each replacement. `preview_from_json` reads every
    other form, and gives the errors.
    """
    builder, count = PreviewBuilder(), 0
    try:
        for event in json_lines(path):
            if not (
                isinstance(event, dict)
                and "sequence" in event
                and event.keys().isdisjoint(_KEYS_OF_OTHER_FORMS)
            ):
                return None
            builder.add(event)
            count += 1
    except (OSError, ValueError, TypeError, AttributeError, OverflowError, RecursionError):
        return None
    return builder.build() if count else None


def preview_from_json(path: Path, text: str) -> Preview:
    """Read events, steps or the output of `preview --json` from text. Raises InputError."""
    builder, count, offset = PreviewBuilder(), 0, 0
    gaps: list[str] = []
    try:
        for offset, document in json_documents(path, text):  # noqa: B007 - the error names it
            if not isinstance(document, dict):
                raise ValueError("not an engine event")
            if count == 0 and document.keys() & _KEYS_OF_JSON_OUTPUT:
                return _from_json_output(only_object(path, text, "a preview"))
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
        raise InputError(f"{place(path, text, offset)}: {cause}", HOW_TO_SAVE) from None
    except InputError as error:
        raise InputError(error.message, error.advice or HOW_TO_SAVE) from None
    if not count:
        raise InputError(f"{path} holds no events", HOW_TO_SAVE)
    preview = builder.build()
    return replace(preview, gaps=(*gaps, *preview.gaps))


def _events_in(document: dict[str, Any]) -> tuple[list[Any], list[str]]:
    """Return one document's events, and why the preview is incomplete if no document follows."""
    if isinstance(document.get("events"), list):  # A page of Pulumi Cloud's answer.
        more = document.get("continuationToken")
        return document["events"], ["Pulumi Cloud has another page of events"] if more else []
    step = document.get("metadata", document)
    if isinstance(step, dict) and step.keys() >= {"op", "urn"}:
        return [_event_of_step(step)], [_ONLY_STEPS]
    return [document], []


def _event_of_step(step: Mapping[str, Any]) -> dict[str, Any]:
    """Wrap a step of `pulumi preview --json`, or an event's bare `metadata`, as an event."""
    metadata = {
        "old": step.get("oldState"),
        "new": step.get("newState"),
        "keys": step.get("replaceReasons"),
        "diffs": step.get("diffReasons"),
    }
    return {"resourcePreEvent": {"metadata": {**metadata, **step}}}


def _from_json_output(document: Mapping[str, Any]) -> Preview:
    """Read the output of `pulumi preview --json`, which has no summary if it was cut short."""
    builder = PreviewBuilder()
    listed_quiet = 0
    for step in document.get("steps") or ():
        listed_quiet += step.get("op") == "same"
        builder.add(_event_of_step(step))
    for diagnostic in document.get("diagnostics") or ():
        builder.add({"diagnosticEvent": diagnostic})
    summary = document.get("changeSummary")
    if summary is not None:
        builder.add({"summaryEvent": {}, "cancelEvent": {}})
    counted_quiet = int((summary or {}).get("same") or 0)
    return builder.build(unlisted_quiet=max(0, counted_quiet - listed_quiet))
