"""Tells an edit in the cloud from a provider's noise, for one resource."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from assistant.drift.attachments import Attachments
from assistant.drift.spellings import Spellings
from assistant.drift.status import mark_of
from assistant.drift.values import canonical, items_not_in, without_blanks
from assistant.model.comparison import Likeness, compare, is_rearranged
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
_NO_SECRETS = Redactor()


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
    watched: frozenset[Path] = frozenset()
    """Those of its `respellings` where the plugin was seen to notice some other live value."""
    inert: frozenset[Path] = frozenset()
    """Those of its `shown_outputs` that, changed alone, leave the plugin's answer as it was."""


def judges_outputs(reading: Reading) -> bool:
    """Some plugins diff inputs alone. Their quiet answer counts only if the read gave inputs."""
    return reading.inputs is not None or META in (reading.outputs or {})


def respellings(seen: Observation) -> list[Path]:
    """Deployed values that the cloud gives otherwise, and that the plugin would leave."""
    if seen.live is None or seen.answer is None:
        return []
    return [
        path
        for path, before, _ in _differences(seen.stored.outputs, seen.live.outputs, ())
        if not seen.answer.shows(path) and _echoes_input(seen, path, before)
    ]


def shown_outputs(seen: Observation) -> list[Path]:
    """Changed outputs that the plugin lists. It may only mean that an update computes them anew."""
    if seen.live is None or seen.answer is None:
        return []
    return [
        path
        for path, _, _ in _differences(seen.stored.outputs, seen.live.outputs, ())
        if seen.answer.shows(path) and _is_input(seen, path) is False
    ]


class Surroundings:
    """What the rest of a stack says about one resource's differences."""

    def __init__(self, observations: Sequence[Observation] = (), unread: Sequence[Resource] = ()):
        judged = [(seen.stored, _as_judged(seen)) for seen in observations]
        self.attachments = Attachments([*judged, *((entry, entry) for entry in unread)])
        self.spellings = Spellings([(seen.stored, seen.live) for seen in observations])


def _as_judged(seen: Observation) -> Resource | None:
    """With only those live values that would show on it, were they edits.

    Any other output may just echo an edit to its owner, and so must not explain that edit.
    """
    if seen.live is None:
        return None
    own = {
        key: value
        for key, value in seen.live.outputs.items()
        if _is_declared(seen, (key,)) or (seen.answer and seen.answer.shows((key,)))
    }
    return replace(seen.stored, outputs={**seen.stored.outputs, **own})


def drifted_paths(seen: Observation, stack: Surroundings) -> frozenset[str]:
    """For comparing two reads. The paths may hold secrets."""
    finding, _ = judge(seen, _NO_SECRETS, stack)
    return frozenset(item.path for item in finding.properties) if finding else frozenset()


def judge(
    seen: Observation, redactor: Redactor, stack: Surroundings | None = None
) -> tuple[Finding | None, list[Noise]]:
    stored, live = seen.stored, seen.live
    if live is None:
        if seen.baseline.changes or seen.misread:
            doubt = seen.misread or "it disputes the stored state"
            why = f"the plugin finds no object, but may have asked for the wrong one: {doubt}"
            return _finding(stored, "delete", "unexplained", reason=why), []
        return _finding(stored, "delete", "drift"), []

    stack = stack or Surroundings()
    whole = list(_differences(stored.outputs, live.outputs, ()))
    old, new, attached = stack.attachments.without_theirs(stored, live)
    differences = list(_differences(old, new, (), by_item=True))
    # A plugin may keep an input under another name in its outputs, or not at all.
    differences += [
        (path, before, after)
        for path, before, after in _differences(stored.inputs, live.inputs, ())
        if seen.answer
        and seen.answer.shows(path)
        and not seen.baseline.shows(path)
        and look_up(live.outputs, path) is None
        and not touches(path, (known for known, _, _ in whole))
    ]
    rules = {difference[0]: _noise(seen, stack, *difference) for difference in differences}
    originals = [d for d in differences if rules[d[0]] in (None, "ignore-changes", "respelled")]
    for difference in differences:
        if not rules[difference[0]] and any(_repeats(seen, difference, d) for d in originals):
            rules[difference[0]] = "repeated"
    noise = [
        Noise(urn=stored.urn, path=redactor.text(format_path(path)), rule=rule)
        for path, rule in (*(((key,), "attached") for key in attached), *rules.items())
        if rule
    ]
    # A new secret can be echoed in other outputs, in a form that no redactor knows.
    rotated = any(has_secret(after) for _, _, after in (*whole, *differences))
    properties = [
        _property(seen, difference, whole, redactor, rotated)
        for difference in differences
        if not rules[difference[0]]
    ]
    # What looked like noise may be another name for something that the plugin would undo.
    properties += [
        _doubt(redactor.text(format_path(path[:1])), "the plugin would now change it")
        for path in dict.fromkeys(path[:1] for path in (seen.answer or Answer()).changes)
        if not properties
        and not seen.baseline.shows(path)
        and not touches(path, (known for known, _, _ in (*whole, *differences)))
    ]
    if live.id != stored.id:
        properties.append(_doubt("id", "the read answered with another ID"))
    if not properties:
        return None, noise
    causes = sorted({item.cause for item in properties})
    return _finding(stored, "update", *causes, properties=tuple(properties)), noise


def _differences(
    before: Value, after: Value, path: Path, *, by_item: bool = False
) -> Iterator[_Difference]:
    """It never looks inside a secret, where even a key is secret.

    `by_item` also keeps it out of lists in which an item has moved, as those of sets do.
    """
    if compare(before, after) is Likeness.EQUAL:
        return
    if is_object(before) and is_object(after):
        for key in sorted((before.keys() | after.keys()) - RESERVED):
            yield from _differences(before.get(key), after.get(key), (*path, key), by_item=by_item)
    elif _lists_of_objects(before, after) and not (
        _reordered(before, after) or (by_item and is_rearranged(before, after))
    ):
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from _differences(pair[0], pair[1], (*path, index), by_item=by_item)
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


def _noise(
    seen: Observation, stack: Surroundings, path: Path, before: Value, after: Value
) -> str | None:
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
    if seen.answer and seen.answer.shows(path) and path not in seen.inert:
        return None
    if _is_input(seen, path) is False:
        return "output-only"
    if not left_alone:
        return None
    if _reordered(before, after):
        return "order"
    if has_secret(before) and is_blank(after):
        return "write-only"
    if _is_respelled(seen, stack, path, before, after):
        return "respelled"
    if not _is_declared(seen, path) and _only_lost_items(before, after):
        return "undeclared-gone"
    # Items in a list of a resource's own were put there by somebody.
    is_default = opened(before) is None and len(path) == 1 and not isinstance(opened(after), list)
    return "never-stored" if is_default else None


def _is_declared(seen: Observation, path: Path) -> bool:
    return look_up(seen.stored.inputs, path[:1]) is not None


def _echoes_input(seen: Observation, path: Path, value: Value) -> bool:
    given = look_up(seen.stored.inputs, path)
    return given is not None and canonical(given) == canonical(value)


def _is_respelled(
    seen: Observation, stack: Surroundings, path: Path, before: Value, after: Value
) -> bool:
    """Once state holds the cloud's own spelling, a further change is no longer one of spelling."""
    if canonical(before) == canonical(after) or _echoes_input(seen, path, after):
        return True
    return path in seen.watched and not stack.spellings.is_odd(seen.stored, path, before, after)


def _only_lost_items(before: Value, after: Value) -> bool:
    before, after = opened(before), opened(after)
    are_lists = isinstance(before, list) and isinstance(after, list | None)
    return are_lists and not items_not_in(after or [], before)


def _repeats(seen: Observation, copy: _Difference, original: _Difference) -> bool:
    """As `tagsAll` does `tags`, or an output the input that it has another name for."""
    (key, *rest), other = copy[0], original[0][0]
    if key == other or _is_declared(seen, copy[0]) or seen.live is None:
        return False
    is_text = all(isinstance(opened(value), str) and opened(value) for value in copy[1:])
    if is_text and _is_declared(seen, original[0]):
        return canonical(list(copy[1:])) == canonical(list(original[1:]))
    twin = (other, *rest)
    sides = (seen.stored.outputs, seen.live.outputs)
    values = [look_up(side, twin) for side in sides]
    return (
        str(key).startswith(str(other))
        and any(is_object(opened(look_up(side, (key,)))) for side in sides)
        and touches(twin, [original[0]])
        and canonical(values) == canonical(list(copy[1:]))
    )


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
    seen: Observation,
    difference: _Difference,
    whole: Sequence[_Difference],
    redactor: Redactor,
    rotated: bool,
) -> PropertyFinding:
    """`whole` has the differences with nothing taken out, which is what earlier releases marked."""
    path, before, after = difference
    item = _shown(seen, difference, redactor, rotated)
    former = [mark_of(_shown(seen, d, redactor, rotated)) for d in whole if d[0][:1] == path[:1]]
    if mark_of(item) not in former:
        item = item.model_copy(update={"former_marks": tuple(former)})
    sides = [side or [] for side in (before, after) if isinstance(side, list | None)]
    if len(sides) < 2 or not any(map(is_object, [*sides[0], *sides[1]])):
        return item
    removed, added = items_not_in(sides[0], sides[1]), items_not_in(sides[1], sides[0])
    if rotated or has_secret(before) or not (removed or added):
        return item
    shown = [redactor.value(without_blanks(items)) if items else None for items in (removed, added)]
    return item.model_copy(update={"before": shown[0], "after": shown[1], "items_only": True})


def _shown(
    seen: Observation, difference: _Difference, redactor: Redactor, rotated: bool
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
        path=redactor.text(format_path(path)),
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
