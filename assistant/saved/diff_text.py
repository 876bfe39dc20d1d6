"""Reads the text of `pulumi preview --diff`, which is what bug reports hold.

It lists only the properties that change, and abbreviates them. What cannot be read for sure
becomes a masked value, which equals nothing.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Final

from assistant.model.events import PreviewBuilder, plain_text
from assistant.model.preview import Preview
from assistant.model.values import MASK, UNKNOWN, Value

_HEADER = re.compile(r"[\s+~<>=-]*[\w.-]+:\S*:[\w./-]+: \(([a-z-]+)\)[^\w]*")
_DETAIL = re.compile(r"\s*\[(id=|urn=|provider=|provider: )(.*)\]")
_PROPERTY = re.compile(r'(\s*)([~+-]) +("(?:[^"\\]|\\.)*"|[^\s:]+) *: ?(.*)')
_SCALAR = r'"(?:[^"\\]|\\.)*"|\[secret\]|\[unknown\]|output<\w+>|[\w.+-]+'
_CHANGE = re.compile(rf"({_SCALAR}) => ({_SCALAR})")
_SUMMARY: Final = "Resources:"
_UNCHANGED = re.compile(r"(\d{1,9}) unchanged")
_CHANGES = re.compile(r"(\d{1,9}) to (?:create|update|replace|delete)")
_CAVEAT: Final = (
    "The text of a preview lists only some properties, so an edit may be missing here. "
    "`pulumi preview --json` has them all."
)


def is_diff_text(text: str) -> bool:
    return "[urn=urn:pulumi:" in text


def preview_from_text(text: str) -> Preview:
    """Raises ValueError."""
    lines = [line.rstrip() for line in plain_text(text).splitlines()]
    ends = [index for index, line in enumerate(lines) if line.strip() == _SUMMARY]
    end = ends[0] if ends else len(lines)
    starts = [index for index, line in enumerate(lines[:end]) if _HEADER.fullmatch(line)]
    builder = PreviewBuilder()
    for start, stop in zip(starts, [*starts[1:], end], strict=True):
        if metadata := _step(lines[start:stop]):
            builder.add({"resourcePreEvent": {"metadata": metadata}})
    for message in _errors(lines):
        builder.add({"diagnosticEvent": {"severity": "error", "message": message}})
    for _ in ends:
        builder.add({"summaryEvent": {}})
    summary = "\n".join(lines[end : end + 10])
    listed = sum(step.quiet for step in builder.steps.values())
    counted = sum(map(int, _UNCHANGED.findall(summary)))
    preview = builder.build(unlisted_quiet=max(0, counted - listed))
    # People shorten what they paste.
    changing = sum(
        step.op in ("create", "update", "replace", "delete") for step in preview.steps.values()
    )
    is_short = changing < sum(map(int, _CHANGES.findall(summary)))
    gaps = (*preview.gaps, *(["its summary counts more steps than it shows"] if is_short else []))
    return replace(preview, gaps=gaps, caveats=(_CAVEAT,), abridged=True)


def _step(lines: Sequence[str]) -> dict[str, Any] | None:
    header = _HEADER.fullmatch(lines[0])
    details = {m[1].strip("=: "): m[2] for line in lines[1:5] if (m := _DETAIL.fullmatch(line))}
    if not (header and "urn" in details):
        return None
    op, urn = header[1], details["urn"]
    old_provider, _, provider = details.get("provider", "").partition(" => ")
    changes = dict(_changes(lines[1:])) if op in ("update", "replace", "create-replacement") else {}
    before, after = (
        {name: pair[side] for name, pair in changes.items() if pair[side] is not None}
        for side in (0, 1)
    )
    common = {"urn": urn, "custom": "id" in details}
    old = {"id": details.get("id"), "provider": old_provider, "inputs": before, "outputs": before}
    return {
        "op": op,
        "urn": urn,
        "provider": provider or old_provider,
        "old": None if op in ("create", "import", "read") else common | old,
        "new": None if op.startswith(("delete", "discard")) else common | {"inputs": after},
        "diffs": [json.dumps([name]) for name in changes],
    }


def _changes(lines: Sequence[str]) -> Iterator[tuple[str, tuple[Value, Value]]]:
    """Each top-level property, with its old and its new value."""
    found: list[re.Match[str]] = []
    for line in lines:
        if line.strip().startswith("--outputs:"):
            break
        found += filter(None, [_PROPERTY.fullmatch(line)])
    depth = min((len(match[1]) for match in found), default=0)
    for indent, sign, name, text in (match.groups() for match in found):
        if len(indent) > depth:
            continue
        name = json.loads(name) if name.startswith('"') else name
        if sign != "~":
            yield name, (None, _value(text)) if sign == "+" else (_value(text), None)
        elif change := _CHANGE.fullmatch(text):
            yield name, (_value(change[1]), _value(change[2]))
        else:
            yield name, (MASK, MASK)


def _value(text: str) -> Value:
    if text == "[unknown]" or text.startswith("output<"):
        return UNKNOWN
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return MASK
    return MASK if isinstance(value, str) and value.endswith("...") else value


def _errors(lines: Sequence[str]) -> Iterator[str]:
    """Each error with the lines that follow it, as far as a blank one."""
    for index, line in enumerate(lines):
        if line.lstrip().startswith("error: "):
            block = "\n".join(lines[index : index + 12]).partition("\n\n")[0]
            yield re.split(r"\n\s*(?=error: |Resources:)", block)[0].strip()
