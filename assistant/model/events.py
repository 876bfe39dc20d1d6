"""Turns the engine's events into a `Preview`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from assistant.model.comparison import Likeness, compare
from assistant.model.failures import Failure, explained, failure_of
from assistant.model.preview import BrokenPolicy, Preview, Step, changes_of
from assistant.model.state import Resource
from assistant.model.urn import STACK_TYPE, Urn
from assistant.model.values import Properties, decode

_MARKUP = re.compile(r"<\{%.*?%\}>|\x1b\[[0-9;]*m")
_PROTECTION = re.compile(
    r'(?:unable to \w+ )?resource "(urn:pulumi:.*?)"\s+'
    r"(?:as it is currently marked for protection|cannot be deleted\s+because it is protected)"
)
_CLOSING = re.compile(r"(preview|update) failed\.?")
_REPLACEMENTS = {"create-replacement", "replace", "import-replacement", "read-replacement"}
_DISPOSALS = {"delete-replaced", "discard-replaced", "remove-pending-replace"}
_EXTENSION_STEP = "extend-parameterize"
"""Loads an extension package into a provider. It is about no resource, and has no URN."""
_MIGRATION = re.compile(r"State migration (?:planned|applied) \(state entries")
"""The engine has no event for a state migration, only this message."""


def plain_text(text: str) -> str:
    """The text without Pulumi's colour markup or a terminal's."""
    return _MARKUP.sub("", text)


class PreviewBuilder:
    """Builds a `Preview` from the engine's events, which it takes one by one."""

    def __init__(self) -> None:
        self.steps: dict[str, Step] = {}
        self._refreshes: dict[str, Step] = {}
        self._disposals: dict[str, Step] = {}
        self._failures: list[Failure] = []
        self._policies: list[BrokenPolicy] = []
        self._printed: list[str] = []
        self._protected: set[str] = set()
        self._migrated: set[str] = set()
        self._replaced: set[str] = set()
        self._config: dict[str, str] | None = None
        self._stack_outputs: Properties | None = None
        self._from_service = True
        self._sequences: list[float] = []
        self._payloads: set[str] = set()
        self._refreshing: set[str] = set()
        self._summaries = 0
        self._failed = False

    @property
    def started(self) -> bool:
        """Whether the engine has loaded the language host, and is about to run the program."""
        return self._config is not None

    def add(self, event: Mapping[str, Any]) -> None:
        """Take one event. Raises ValueError if it is not an engine event."""
        payloads = [key for key in event if key.endswith("Event")]
        if not payloads and "sequence" not in event:
            raise ValueError("not an engine event")
        if not isinstance(sequence := event.get("sequence") or 0, int | float):
            raise ValueError("an event's `sequence` must be a number")
        self._sequences.append(sequence)
        # Pulumi Cloud names each event's type, and keeps neither numbers nor the closing event.
        self._from_service &= "type" in event or "sequence" not in event
        try:
            for name in payloads:
                if event[name] is not None:
                    self._payloads.add(name)
                    self._add_payload(name, event[name])
        except (AttributeError, KeyError, TypeError, OverflowError) as error:
            raise ValueError(f"a malformed engine event ({type(error).__name__})") from None

    def _add_payload(self, name: str, payload: Mapping[str, Any]) -> None:
        if (payload.get("metadata") or {}).get("op") == _EXTENSION_STEP:
            return
        if name == "resourcePreEvent":
            self._add_step(payload["metadata"])
        elif name == "resOutputsEvent":
            self._add_outputs(payload["metadata"])
        elif name == "diagnosticEvent" and payload.get("severity") == "error":
            # The bridge takes this URN from a log line, at times with the line's end.
            urn = str(payload.get("urn") or "").rstrip("\n")
            self._add_error(urn, payload.get("message") or "")
        elif name == "diagnosticEvent" and payload.get("severity") == "info#err":
            self._printed.append(plain_text(payload.get("message") or "").strip())
        elif name == "diagnosticEvent" and payload.get("severity") == "info":
            if _MIGRATION.match(plain_text(payload.get("message") or "")):
                self._migrated.add(payload.get("urn") or "")
        elif name == "policyEvent" and payload.get("enforcementLevel") == "mandatory":
            self._add_violation(payload)
        elif name == "errorEvent":
            self._add_error("", payload.get("error") or "the engine failed")
        elif name == "resOpFailedEvent":
            self._failed = True
        elif name == "preludeEvent":
            self._config = {key: str(item) for key, item in (payload.get("config") or {}).items()}
        elif name == "summaryEvent":
            self._summaries += 1
            self._failed |= payload.get("result") not in (None, "", "succeeded")

    def _add_violation(self, payload: Mapping[str, Any]) -> None:
        if not payload.get("exceptions"):  # An exception leaves the level as it is.
            names = ("resourceUrn", "policyPackName", "policyName", "message")
            self._policies.append(BrokenPolicy(*(plain_text(payload.get(n) or "") for n in names)))

    def _add_step(self, metadata: Mapping[str, Any]) -> None:
        op, urn = metadata["op"], metadata["urn"]
        if op == "refresh":
            self._refreshing.add(urn)
        elif op in _DISPOSALS or (op == "delete" and (metadata.get("old") or {}).get("delete")):
            if urn not in self._replaced:
                self._disposals[urn] = replace(_step(metadata), op="delete")
        elif op in _REPLACEMENTS:
            self._add_replacement(metadata)
        else:
            self.steps[urn] = _step(metadata)

    def _add_replacement(self, metadata: Mapping[str, Any]) -> None:
        """Merges a replacement's steps into one. With an alias, its delete has the old URN."""
        urn = metadata["urn"]
        earlier, stored_urn = self.steps.get(urn), (metadata.get("old") or {}).get("urn") or urn
        if not (earlier and earlier.op == "replace" and earlier.changes.keys() - {()}):
            step = _step({**metadata, "op": "replace"})
            first = stored_urn in self._disposals or bool(earlier and earlier.delete_first)
            # The engine has already marked the entry for the delete that it is only planning.
            old = step.old and step.old.with_fields(delete=False)
            self.steps[urn] = replace(step, old=old, delete_first=first)
        self._replaced.add(stored_urn)
        self._disposals.pop(stored_urn, None)

    def _add_outputs(self, metadata: Mapping[str, Any]) -> None:
        urn = metadata["urn"]
        if urn in self._refreshing:
            self._refreshing.discard(urn)
            self._add_refresh(_step(metadata))
            return
        if urn not in self.steps and urn not in self._disposals:
            self._add_step(metadata)
        step = self.steps.get(urn)
        if not (step and metadata.get("new")) or (step.quiet and step.type != STACK_TYPE):
            return
        outputs = decode(metadata["new"].get("outputs")) or {}
        if step.type == STACK_TYPE and isinstance(outputs, dict):
            self._stack_outputs = outputs
        elif outputs and isinstance(outputs, dict):
            self.steps[urn] = replace(step, planned=outputs)

    def _add_refresh(self, step: Step) -> None:
        if step.old and not step.new:
            self._refreshes[step.urn] = replace(step, op="delete")
        elif _found_a_change(step):
            self._refreshes[step.urn] = replace(step, op="update")
        self.steps.setdefault(step.urn, Step("same", step.urn, step.type, step.old, step.new))

    def _add_error(self, urn: str, text: str) -> None:
        message = plain_text(text).strip()
        if protection := _PROTECTION.search(message):
            self._protected.add(urn or protection.group(1))
        elif _CLOSING.fullmatch(message.removeprefix("error: ")):
            self._failed = True
        else:
            self._failures.append(failure_of(urn, message))

    def so_far(self) -> Preview:
        """The steps until now. It may be called while another thread adds events."""
        return Preview(dict(self.steps), gaps=("it is still running",), config=self._config)

    def build(self, *, failed: bool = False, unlisted_quiet: int = 0) -> Preview:
        """Return the finished preview.

        `failed` says that the CLI exited with an error. `unlisted_quiet` counts the unchanged
        resources that have no event.
        """
        gaps = self._gaps()
        refused = bool(self._protected or self._policies)
        silent = (failed or self._failed) and not self._failures and not refused
        failures = explained(self._failures, self._printed, self.steps, silent=silent)
        if (failed or self._failed) and not (failures or refused or gaps):
            gaps.append("the preview failed without saying why")
        steps = dict(self.steps)
        for urn, step in self._disposals.items():
            # What is left are deletes that an earlier update could not finish.
            if step.old and (urn not in steps or steps[urn].quiet):
                steps[urn] = replace(step, old=step.old.with_fields(delete=True))
        return Preview(
            steps=steps,
            failures=failures,
            protected=frozenset(self._protected),
            policies=tuple(dict.fromkeys(self._policies)),
            gaps=tuple(gaps),
            refreshes=self._refreshes,
            config=self._config,
            stack_outputs=None if failures or gaps else self._stack_outputs,
            unlisted_quiet=unlisted_quiet,
            migrated=frozenset(self._migrated),
        )

    def _gaps(self) -> list[str]:
        """List the reasons why these events are not those of one whole run."""
        gaps = []
        if not self._summaries or not (self._from_service or "cancelEvent" in self._payloads):
            gaps.append("the events end before the preview did")
        if self._summaries > 1:
            gaps.append("the events are of more than one run")
        # Some recorders zero every sequence number.
        elif any(self._sequences) and sorted(self._sequences) != list(range(len(self._sequences))):
            gaps.append("events are missing or repeated: their sequence numbers do not run on")
        return gaps


def _found_a_change(refresh: Step) -> bool:
    """True if the refresh found a difference.

    With `--run-program`, the engine also reports an update for each resource that no plugin reads.
    """
    old, new = refresh.old, refresh.new
    if refresh.changes.keys() - {()}:
        return True
    if refresh.op != "update" or not (old and new) or not old.is_managed:
        return False
    return compare([old.inputs, old.outputs], [new.inputs, new.outputs]) is not Likeness.EQUAL


def _step(metadata: Mapping[str, Any]) -> Step:
    urn, op = metadata["urn"], metadata["op"]
    if not isinstance(op, str):
        raise ValueError("a step's `op` must be a string")
    token = Urn.parse(urn).type
    old, new = (
        Resource.from_json({**side, "urn": side.get("urn") or urn}) if side else None
        for side in (metadata.get("old"), metadata.get("new"))
    )
    for side in (old, new):
        Urn.parse(side.urn if side else urn)
    detailed = {
        path: str(entry.get("diffKind") or entry.get("kind")).endswith("-replace")
        for path, entry in (metadata.get("detailedDiff") or {}).items()
    }
    diffs = metadata.get("diffs") or ()
    changes = changes_of(detailed, diffs, metadata.get("keys") or ())
    if op in ("update", "replace") and not changes:
        changes = {(): op == "replace"}
    provider = str(metadata.get("provider") or (new.provider if new else ""))
    named = bool(detailed or diffs)
    return Step(op, urn, token, old, new, provider, changes, named, detailed=bool(detailed))
