"""Tells an edit in the cloud from a provider's noise, for one resource."""

from collections.abc import Iterator
from dataclasses import dataclass

from assistant.model.comparison import Likeness, compare
from assistant.model.evidence import Answer, Reading
from assistant.model.paths import Path, format_path, leaves, look_up, provider_path, touches
from assistant.model.redaction import Redactor
from assistant.model.report import Finding, Noise, PropertyFinding
from assistant.model.schema import ResourceSchema
from assistant.model.state import Resource, digest
from assistant.model.values import (
    MASK,
    META,
    RESERVED,
    Properties,
    Value,
    has_secret,
    is_blank,
    is_object,
    opened,
    revealed,
)

_Difference = tuple[Path, Value, Value]


@dataclass(frozen=True)
class Observation:
    """One resource as stored and as read, with every secret marked on both sides."""

    stored: Resource
    baseline: Answer
    """The plugin's answer for the stored state and the deployed inputs."""
    live: Resource | None = None
    """None where the plugin says that it is gone."""
    answer: Answer | None = None
    """Its answer for the live state. None where that says nothing about the live values."""
    schema: ResourceSchema | None = None
    misread: str = ""
    """A recipe's reason why this plugin can miss the object, though its diff is quiet."""


def judges_outputs(reading: Reading) -> bool:
    """Some plugins diff inputs alone. Their quiet answer counts only if the read gave inputs."""
    return reading.inputs is not None or META in (reading.outputs or {})


def judge(seen: Observation, redactor: Redactor) -> tuple[Finding | None, list[Noise]]:
    stored, live = seen.stored, seen.live
    if live is None:
        if seen.baseline.changes or seen.misread:
            doubt = seen.misread or "it disputes the stored state"
            why = f"the plugin finds no object, but may have asked for the wrong one: {doubt}"
            return _finding(stored, "delete", "unexplained", reason=why), []
        return _finding(stored, "delete", "drift"), []

    differences = list(_differences(stored.outputs, live.outputs, ()))
    # A plugin may keep an input under another name in its outputs, or not at all.
    differences += [
        (path, before, after)
        for path, before, after in _differences(stored.inputs, live.inputs, ())
        if seen.answer
        and seen.answer.shows(path)
        and not seen.baseline.shows(path)
        and look_up(live.outputs, path) is None
        and not touches(path, (known for known, _, _ in differences))
    ]
    # A new secret can be echoed in other outputs, in a form that no redactor knows.
    rotated = any(has_secret(after) for _, _, after in differences)
    properties, noise = [], []
    for difference in differences:
        path = redactor.text(format_path(difference[0]))
        if rule := _noise(seen, *difference):
            noise.append(Noise(urn=stored.urn, path=path, rule=rule))
        else:
            properties.append(_property(seen, path, difference, redactor, rotated))
    # What looked like noise may be another name for something that the plugin would undo.
    properties += [
        _doubt(redactor.text(format_path(path[:1])), "the plugin would now change it")
        for path in dict.fromkeys(path[:1] for path in (seen.answer or Answer()).changes)
        if not properties
        and not seen.baseline.shows(path)
        and not touches(path, (known for known, _, _ in differences))
    ]
    if live.id != stored.id:
        properties.append(_doubt("id", "the read answered with another ID"))
    if not properties:
        return None, noise
    causes = sorted({item.cause for item in properties})
    return _finding(stored, "update", *causes, properties=tuple(properties)), noise


def _differences(before: Value, after: Value, path: Path) -> Iterator[_Difference]:
    """It never looks inside a secret, where even a key is secret."""
    if compare(before, after) is Likeness.EQUAL:
        return
    if is_object(before) and is_object(after):
        for key in sorted((before.keys() | after.keys()) - RESERVED):
            yield from _differences(before.get(key), after.get(key), (*path, key))
    elif _lists_of_objects(before, after) and not _reordered(before, after):
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from _differences(pair[0], pair[1], (*path, index))
    elif revealed(before) != revealed(after):
        yield path, before, after


def _lists_of_objects(before: Value, after: Value) -> bool:
    if not (isinstance(before, list) and isinstance(after, list)) or len(before) != len(after):
        return False
    return all(map(is_object, [*before, *after]))


def _reordered(before: Value, after: Value) -> bool:
    before, after = opened(before), opened(after)
    if not (isinstance(before, list) and isinstance(after, list)):
        return False
    return sorted(map(digest, revealed(before))) == sorted(map(digest, revealed(after)))


def _noise(seen: Observation, path: Path, before: Value, after: Value) -> str | None:
    """The key in `NOISE`, if there is evidence that this is no edit."""
    left_alone = seen.answer is not None and not seen.answer.shows(path)
    if any(_covers(provider_path(text), path) for text in seen.stored.ignore_changes):
        return "ignore-changes"
    if is_blank(before) and is_blank(after):
        # False and 0 are settings, where the provider's default is another. So is an empty block
        # that the plugin would put back or remove.
        zeros = [opened(value) for _, value in leaves([before, after])]
        is_block = seen.answer is not None and any(map(is_object, zeros))
        is_setting = is_block or any(isinstance(value, int | float) for value in zeros)
        return "empty" if left_alone or not is_setting else None
    if seen.answer and seen.answer.shows(path):
        return None
    if _is_input(seen, path) is False:
        return "output-only"
    if not left_alone:
        return None
    if _reordered(before, after):
        return "order"
    if has_secret(before) and is_blank(after):
        return "write-only"
    return "never-stored" if opened(before) is None and len(path) == 1 else None


def _covers(pattern: Path, path: Path) -> bool:
    return len(pattern) <= len(path) and all(
        part == actual or not isinstance(part, str | int)
        for part, actual in zip(pattern, path, strict=False)
    )


def _is_input(seen: Observation, path: Path) -> bool | None:
    """None where no schema says."""
    if look_up(seen.stored.inputs, path) is not None:
        return True
    return seen.schema.inputs.at(path) is not None if seen.schema else None


def _property(
    seen: Observation, shown_path: str, difference: _Difference, redactor: Redactor, rotated: bool
) -> PropertyFinding:
    path, before, after = difference
    certain = _is_input(seen, path) or (seen.answer is not None and seen.answer.shows(path))
    secret = rotated or has_secret(before)
    shown: Properties = {
        "before": None if before is None else redactor.value(before),
        "after": None if after is None else MASK if secret else redactor.value(after),
    }
    # A digest of a secret could be guessed, so a second change of one is not new.
    hidden = secret or redactor.holds_secret(after) or MASK in (shown["after"] or "")
    return PropertyFinding(
        path=shown_path,
        cause="drift" if certain else "unexplained",
        evidence="probed",
        rule="live-read",
        reason="the cloud differs from state"
        if certain
        else "the plugin has no schema to say whether this can be edited",
        fingerprint="" if hidden else digest(after)[:16],
        **shown,
    )


def _doubt(path: str, why: str) -> PropertyFinding:
    return PropertyFinding(path=path, cause="unexplained", evidence="probed", reason=why)


def _finding(
    stored: Resource,
    op: str,
    *causes: str,
    reason: str = "",
    properties: tuple[PropertyFinding, ...] = (),
) -> Finding:
    return Finding(
        urn=stored.urn,
        type=stored.type,
        op=op,
        causes=causes,
        properties=properties,
        evidence="probed",
        rule="live-read",
        reason=reason,
        cohort=digest([stored.type, op, causes])[:8],
        status="new",
    )
