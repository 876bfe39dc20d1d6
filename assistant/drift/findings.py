"""Turns what was read about one resource into a finding, and a list of its noise."""

from collections.abc import Iterator, Mapping
from typing import Final

from assistant.drift.doubts import doubt_about
from assistant.drift.guards import GUARDED_RULE
from assistant.drift.noise import ATTACHED, noise_rules
from assistant.drift.observation import Difference, Observation, differences
from assistant.drift.surroundings import Surroundings
from assistant.drift.values import items_not_in, without_blanks
from assistant.model.paths import Path, format_path, look_up, may_overlap_any
from assistant.model.redaction import Redactor
from assistant.model.report import Finding, Noise, PropertyFinding
from assistant.model.state import Resource, digest
from assistant.model.values import MASK, Properties, Value, has_secret, is_object

_RULE: Final = "live-read"
_NO_SECRETS: Final = Redactor()


def drifted_paths(seen: Observation, stack: Surroundings) -> frozenset[str]:
    """The paths of the finding, for comparing two reads. They may hold secrets."""
    finding, _ = judge(seen, _NO_SECRETS, stack)
    return frozenset(item.path for item in finding.properties) if finding else frozenset()


def judge(
    seen: Observation, redactor: Redactor, stack: Surroundings
) -> tuple[Finding | None, list[Noise]]:
    """The resource's finding, if it has one, and those of its differences that are noise."""
    stored, live = seen.stored, seen.live
    if live is None:
        return _deletion(seen), []
    if seen.writes:
        old, new, set_aside = stored.outputs, live.outputs, seen.writes.noise
    else:
        old, new, attached = stack.attachments.without_theirs(stored, live)
        set_aside = {(key,): ATTACHED for key in attached}
    in_outputs = seen.output_differences()
    found = [
        *differences(old, new, moved_items_whole=True),
        *_input_differences(seen, live, [d.path for d in in_outputs]),
    ]
    rules = noise_rules(seen, found, stack)
    noise = [
        Noise(urn=stored.urn, path=redactor.text(format_path(path)), rule=rule)
        for path, rule in (*set_aside.items(), *rules.items())
        if rule
    ]
    # Other outputs can repeat a new secret in a form that no redactor knows.
    secret_changed = any(has_secret(d.after) for d in (*in_outputs, *found))
    properties = [
        _property(seen, difference, stack, redactor, secret_changed)
        for difference in found
        if not rules[difference.path]
    ] or [
        _unexplained(redactor.text(format_path(path)), why)
        for path, why in _doubts_about_noise(seen, [*in_outputs, *found], rules, stack).items()
    ]
    if live.id != stored.id:
        properties.append(_unexplained("id", "the read answered with another ID"))
    if seen.writes and seen.writes.new_identity:
        properties.append(_created_anew(seen.writes.new_identity))
    if not properties:
        return None, noise
    causes = sorted({item.cause for item in properties})
    return _finding(stored, "update", *causes, properties=tuple(properties)), noise


def _deletion(seen: Observation) -> Finding:
    if not (seen.stored_diff.changes or seen.misread):
        return _finding(seen.stored, "delete", "drift")
    doubt = seen.misread or "it plans changes for the stored state as it is"
    why = f"the plugin finds no object, but may have asked for the wrong one: {doubt}"
    return _finding(seen.stored, "delete", "unexplained", reason=why)


def _input_differences(
    seen: Observation, live: Resource, in_outputs: list[Path]
) -> Iterator[Difference]:
    """Changed inputs that the plugin keeps under another name in its outputs, or not at all."""
    for difference in differences(seen.stored.inputs, live.inputs):
        path = difference.path
        if seen.would_change(path) and not seen.stored_diff.shows(path):
            if look_up(live.outputs, path) is None and not may_overlap_any(path, in_outputs):
                yield difference


def _doubts_about_noise(
    seen: Observation,
    found: list[Difference],
    rules: Mapping[Path, str | None],
    stack: Surroundings,
) -> dict[Path, str]:
    """Signs of an edit on a resource whose differences are all noise, each with its reason."""
    doubts: dict[Path, str] = {
        path[:1]: "the plugin would now change it"
        for path in (seen.live_diff.changes if seen.live_diff else ())
        if not seen.stored_diff.shows(path[:1])
        and not may_overlap_any(path[:1], (d.path for d in found))
    }
    for difference in found:
        if rules.get(difference.path) == "respelled" and seen.changed_stamps():
            if stack.spellings.is_unconfirmed(seen.stored, difference):
                doubts[difference.path] = (
                    "the cloud's name is longer than the deployed one, and the object was "
                    "modified, so it may have been renamed"
                )
    return doubts


def _property(
    seen: Observation,
    difference: Difference,
    stack: Surroundings,
    redactor: Redactor,
    secret_changed: bool,
) -> PropertyFinding:
    path, before, after = difference
    is_secret = secret_changed or has_secret(before)
    shown: Properties = {
        "before": None if before is None else redactor.value(before),
        "after": None if after is None else MASK if is_secret else redactor.value(after),
    }
    if is_secret or redactor.holds_secret(after) or MASK in (shown["after"] or ""):
        # A digest would let someone test guesses. The object's version tells changes apart too.
        stamps = {k: v for k, v in seen.changed_stamps().items() if not redactor.holds_secret(v)}
        fingerprint = digest(stamps)[:16] if stamps else ""
    else:
        fingerprint = digest(after)[:16]
    doubt = doubt_about(seen, difference, stack)
    return PropertyFinding(
        path=redactor.text(format_path(path)),
        cause="unexplained" if doubt else "drift",
        evidence="probed",
        rule=GUARDED_RULE if stack.guards_access(seen, difference) else _RULE,
        reason=doubt or "the cloud differs from state",
        replaces=seen.would_replace_for(path),
        fingerprint=fingerprint,
        **(shown if is_secret else shown | _changed_items(before, after, redactor)),
    )


def _changed_items(before: Value, after: Value, redactor: Redactor) -> Properties:
    """For a list of objects, the items that it lost and gained, to show in place of both lists."""
    if not (isinstance(before, list | None) and isinstance(after, list | None)):
        return {}
    old, new = before or [], after or []
    lost, gained = items_not_in(old, new), items_not_in(new, old)
    if not any(map(is_object, [*old, *new])) or not (lost or gained):
        return {}
    shown = [redactor.value(without_blanks(items)) if items else None for items in (lost, gained)]
    return {"before": shown[0], "after": shown[1], "items_only": True}


def _created_anew(identity: str) -> PropertyFinding:
    return PropertyFinding(
        path="id",
        cause="drift",
        evidence="probed",
        rule=_RULE,
        reason="the object was deleted, and another of the same name was created",
        fingerprint=digest(identity)[:16],
    )


def _unexplained(path: str, why: str) -> PropertyFinding:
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
        rule=_RULE,
        reason=reason,
        cohort=digest([stored.type, op, causes])[:8],
        status="new",
    )
