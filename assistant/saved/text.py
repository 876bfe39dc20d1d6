"""Reads the text that the CLI prints for `preview`, `up` and `refresh` as a preview."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Final

from assistant.model.events import PreviewBuilder
from assistant.model.preview import Step
from assistant.model.state import Resource, State
from assistant.model.text_preview import Doubt, TextPreview
from assistant.model.urn import STACK_TYPE, Urn, is_default_provider
from assistant.saved.naming import Names
from assistant.saved.pasting import code_blocks
from assistant.saved.properties import parse_properties
from assistant.saved.text_steps import (
    TextStep,
    refresh_of_diff,
    step_of_diff,
    step_of_row,
    step_of_stack_outputs,
    with_doubt_of_details,
)
from assistant.saved.transcript import Diff, Label, Message, Transcript, split

_CHANGING: Final = ("create", "update", "replace", "delete")
# The parts of a replacement, by how much their lines say. `replace` may list outputs.
_REPLACING: Final = (
    "create-replacement",
    "replace",
    "import-replacement",
    "read-replacement",
    "delete-replaced",
    "discard-replaced",
    "remove-pending-replace",
)
_SOUNDS_LIKE_AN_ERROR = re.compile(r"\b(?:errors?|failed|panic)\b|urn:pulumi:", re.IGNORECASE)
_CRASH = re.compile(r"(?:panic|fatal error): ")
# What the Automation API, a shell or a CI job prints when the CLI fails.
_CALLER_FAILED = re.compile(
    r"(?:Error|Exception): |Command failed|exit (?:code|status):? -?[1-9]|^Traceback |^panic: "
)
_LONGEST_BARE_ERROR: Final = 20_000
_CAVEAT: Final = (
    "The text of a preview leaves out some values and stack outputs, so a change may be missing. "
    "`pulumi preview --json` has them all."
)


def preview_from_text(text: str, state: State | None) -> TextPreview:
    """Parse the CLI's text, as `as_printed` leaves it, into a preview.

    Raises ValueError if the text holds no step and no error.
    """
    transcript = split(text)
    if not any((transcript.rows, transcript.diffs, transcript.summary, _errors(transcript))):
        if not _SOUNDS_LIKE_AN_ERROR.search(text) or len(text) > _LONGEST_BARE_ERROR:
            raise ValueError("this is not JSON, and names no resource, step or error of Pulumi's")
        label = next((message.label for message in transcript.messages if message.label), None)
        transcript.messages = [Message(label, "error", [_bare_error(text)])]
    names = Names(transcript, state)
    reader = _Steps(transcript, names, state)
    builder = PreviewBuilder()
    builder.steps.update({urn: found.step for urn, found in reader.steps.items()})
    for diagnostic in _diagnostics(transcript, names):
        builder.add({"diagnosticEvent": diagnostic})
    builder.add({"summaryEvent": {}})
    preview = builder.build()
    steps = dict(reader.steps)
    # A preview that fails shows every stack output as removed.
    if not preview.failures and (outputs := reader.stack_outputs()):
        steps[outputs.step.urn] = outputs
    listed_quiet = sum(
        found.step.op == "same" and not is_default_provider(urn) and urn not in reader.refreshes
        for urn, found in reader.steps.items()
    )
    preview = replace(
        preview,
        steps={urn: found.step for urn, found in steps.items()},
        refreshes=reader.refreshes,
        gaps=(
            *_gaps(transcript, reader, failed=bool(preview.failures or preview.protected)),
            *preview.gaps,
        ),
        caveats=(_CAVEAT,) if transcript.rows or transcript.diffs else (),
        unlisted_quiet=max(0, transcript.summary.get("unchanged", 0) - listed_quiet),
    )
    return TextPreview(
        **{item.name: getattr(preview, item.name) for item in fields(preview)},
        shows_errors=bool(transcript.rows),
        step_doubts={urn: found.doubt for urn, found in steps.items() if found.doubt},
        doubts={urn: found.doubts for urn, found in steps.items()},
    )


class _Steps:
    """Builds one step for each resource: from its diff or, if it has none, from its table row."""

    def __init__(self, transcript: Transcript, names: Names, state: State | None) -> None:
        self._transcript, self._names = transcript, names
        self._stored = state.by_urn if state else {}
        self._by_id = {entry.id: entry for entry in self._stored.values() if entry.id}
        self._is_refresh = _are_refreshes(transcript) == {True}
        self.steps: dict[str, TextStep] = {}
        self.refreshes: dict[str, Step] = {}
        for urn, diffs in self._diffs_by_urn().items():
            self._add_diffs(urn, diffs)
        self._add_rows()
        if self._may_be_a_refresh():
            for urn, found in self.steps.items():
                self.steps[urn] = replace(found, doubt=found.doubt or Doubt.MAYBE_REFRESH)

    def _diffs_by_urn(self) -> dict[str, list[Diff]]:
        found: dict[str, list[Diff]] = {}
        for number, diff in enumerate(self._transcript.diffs, 1):
            # People remove URNs before they paste.
            name = diff.details.get("id") or f"(resource {number})"
            urn = self._names.urn_of(Label(diff.type, name, diff.details.get("urn", "")))
            if Urn.parse(urn).type:
                found.setdefault(urn, []).append(diff)
        return found

    def _stored_for(self, urn: str, diff: Diff) -> Resource | None:
        """Find a resource in state by its URN or, since an alias changes that, by its ID."""
        aliased = self._by_id.get(diff.details.get("id", ""))
        return self._stored.get(urn) or (aliased if aliased and aliased.type == diff.type else None)

    def _add_diffs(self, urn: str, diffs: list[Diff]) -> None:
        stored = self._stored_for(urn, diffs[0])
        if self._is_refresh:
            if found := next((diff for diff in diffs if diff.op in ("update", "delete")), None):
                self._add_refresh(refresh_of_diff(found, urn, stored))
            return
        planned = [diff for diff in diffs if diff.op != "refresh"]
        parts = [diff for op in _REPLACING for diff in planned if diff.op == op]
        if parts and parts[0].op in _REPLACING[:4]:
            step = step_of_diff(parts[0], "replace", urn, stored)
            is_first = planned[0].op == "delete-replaced"
            self.steps[urn] = replace(step, step=replace(step.step, delete_first=is_first))
        elif parts and urn not in self._replaced_in_table():
            self.steps[urn] = replace(
                step_of_diff(parts[0], "delete", urn, stored), doubt=Doubt.CUT
            )
        elif planned and not parts:
            diff = max(planned, key=lambda diff: diff.op not in ("same", ""))
            self.steps[urn] = step_of_diff(diff, diff.op or "update", urn, stored)
        if self._transcript.has_prompt and urn in self.steps:
            self.steps[urn] = with_doubt_of_details(self.steps[urn], stored)
        # `--refresh` prints what it read before the steps, and not whether that is an input.
        for diff in diffs:
            if diff.op == "refresh" and parse_properties(diff.outputs).changes:
                known = self.steps.get(urn) or TextStep(refresh_of_diff(diff, urn, stored))
                self.steps[urn] = replace(known, doubt=Doubt.MAYBE_REFRESH)

    def _replaced_in_table(self) -> set[str]:
        return {self._names.urn_of(r.label) for r in self._transcript.rows if r.op == "replace"}

    def _add_refresh(self, step: Step) -> None:
        self.refreshes[step.urn] = step
        self.steps[step.urn] = TextStep(Step("same", step.urn, step.type, step.old, step.new))

    def _add_rows(self) -> None:
        from_diffs = {urn for urn, found in self.steps.items() if not found.step.quiet}
        from_diffs |= self.refreshes.keys()
        # A log without a terminal prints a resource's row again at each of its events.
        rows = sorted(
            self._transcript.rows, key=lambda row: (row.op == "replace", len(row.changed))
        )
        for row in rows:
            urn = self._names.urn_of(row.label)
            if urn in from_diffs or row.op == "refresh" or (row.op == "same" and urn in self.steps):
                continue
            found = step_of_row(row, urn, self._stored.get(urn))
            if self._is_refresh and not found.step.quiet:
                self._add_refresh(replace(found.step, new=found.step.new and found.step.old))
            elif not (row.op == "same" and (row.failed or row.error)):
                self.steps[urn] = found

    def _may_be_a_refresh(self) -> bool:
        """True if the text could be of a refresh: no heading says, and no step rules it out."""
        if len(_are_refreshes(self._transcript)) > 1:
            return True
        return not self._transcript.headings and all(
            step.op in ("same", "update", "delete")
            and not (step.old and step.provider and step.old.provider != step.provider)
            for step in (found.step for found in self.steps.values())
        )

    def stack_outputs(self) -> TextStep | None:
        urn = self._names.urn_of(Label(STACK_TYPE, "-".join(self._names.stack)))
        found = (step_of_stack_outputs(lines, urn) for lines in self._transcript.stack_outputs)
        return None if self._is_refresh else next(filter(None, found), None)


def _are_refreshes(transcript: Transcript) -> set[bool]:
    """Say of each heading whether it is a refresh's. Both answers mean several runs."""
    return {"refresh" in heading.lower() for heading in transcript.headings}


def _bare_error(text: str) -> str:
    """Return an error that was pasted without its `error:` label, less the words around it."""
    return next(filter(_SOUNDS_LIKE_AN_ERROR.search, code_blocks(text)), text).strip()


def _errors(transcript: Transcript) -> list[Message]:
    return [message for message in transcript.messages if message.severity == "error"]


def _diagnostics(transcript: Transcript, names: Names) -> Iterator[dict[str, str]]:
    """Yield the text's errors and printed lines in the form of the engine's diagnostic events."""
    errors = _errors(transcript) or [
        Message(row.label, "error", [row.error]) for row in transcript.rows if row.error
    ]
    for error in errors:
        message = "\n".join(error.lines).removeprefix("error: ")
        is_named = error.label is not None and error.label.type != STACK_TYPE
        urn = names.urn_of(error.label) if error.label and is_named else names.subject_of(message)
        yield {"severity": "error", "urn": urn, "message": message}
    for printed in transcript.messages:
        # Outside the diagnostics, a line that is not the CLI's may be the user's own remark.
        if not printed.severity and (printed.label or _CRASH.match(printed.lines[0])):
            yield {"severity": "info#err", "message": printed.lines[0]}


def _gaps(transcript: Transcript, reader: _Steps, *, failed: bool) -> Iterator[str]:
    """Yield each reason why the text may not be one whole preview."""
    previews = sum(heading.startswith("Previewing") for heading in transcript.headings)
    if previews > 1 or len(_are_refreshes(transcript)) > 1:
        yield "the text is of more than one run"
    if not failed and any(row.failed for row in transcript.rows):
        yield "its table counts errors that the text does not show"
    remarks = (m.lines[0] for m in transcript.messages if not (m.severity or m.label))
    if not failed and (
        transcript.summary.get("errored") or any(map(_CALLER_FAILED.search, remarks))
    ):
        yield "the text says that the command failed, and not why"
    if not transcript.summary:
        yield "the text lacks the `Resources:` summary, so it may be cut short"
        return
    steps = [found for urn, found in reader.steps.items() if not is_default_provider(urn)]
    shown = Counter(found.step.op for found in steps)
    shown.update(step.op for step in reader.refreshes.values())
    sure = shown - Counter(found.step.op for found in steps if found.doubt is Doubt.MAYBE_REFRESH)
    if any(shown[op] < transcript.summary.get(op, 0) for op in _CHANGING):
        yield "its summary counts more steps than it shows"
    elif any(sure[op] > transcript.summary.get(op, 0) for op in _CHANGING):
        # An update may have more steps than its preview had.
        if len(transcript.headings) <= 1:
            yield "its summary counts fewer steps than it shows, so it may be cut short"
