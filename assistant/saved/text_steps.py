"""Makes a step from a resource's lines in the text, and notes what those lines leave open.

The CLI prints a change as the stored output beside the new input, or as the stored input beside
it, and does not say which. Nor does it mark the provider's defaults. Only state tells them apart.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Final

from assistant.model.comparison import Likeness, compare
from assistant.model.paths import Path, look_up
from assistant.model.preview import Step
from assistant.model.state import Resource
from assistant.model.text_preview import Doubt
from assistant.model.urn import PROVIDER_PREFIX, STACK_TYPE, Urn
from assistant.model.values import (
    DEFAULTS,
    UNKNOWN,
    Secret,
    Value,
    is_masked,
    is_object,
    opened,
    without_defaults,
)
from assistant.saved.properties import (
    NEW_NOT_SHOWN,
    OLD_NOT_SHOWN,
    ShownChange,
    ShownProperties,
    parse_properties,
)
from assistant.saved.transcript import Diff, TableRow

_WITHOUT_OLD: Final = ("create", "import", "read")
_WITHOUT_NEW: Final = ("delete", "discard")
_NOT_PROPERTIES: Final = ("provider", "protect", "taint", "version")
"""The table lists these beside the properties. `version` counts only on a provider."""


@dataclass(frozen=True)
class TextStep:
    """A step that was read from text, with the doubts about it and about each of its properties."""

    step: Step
    doubt: Doubt | None = None
    doubts: Mapping[Path, Doubt] = field(default_factory=dict)


def step_of_row(row: TableRow, urn: str, stored: Resource | None) -> TextStep:
    """Build a step from a table row, which names the changed properties and gives no values."""
    token = Urn.parse(urn).type
    is_provider = token.startswith(PROVIDER_PREFIX)
    skipped = _NOT_PROPERTIES if is_provider else _NOT_PROPERTIES[:-1]
    names = [name for name in row.changed if name not in skipped]
    # Values are needed only so that state's are not taken for the program's.
    before, after = (dict.fromkeys(names, side) for side in (OLD_NOT_SHOWN, NEW_NOT_SHOWN))
    if not (stored or is_provider):
        before, after = {}, {}
    old = stored or Resource(urn, token, before, before)
    step = _step(row.op, old, replace(old, inputs=old.inputs | after), [(name,) for name in names])
    if row.op in ("update", "replace"):
        return TextStep(step, doubts=dict.fromkeys(step.changes, Doubt.NO_VALUES))
    return TextStep(step, None if step.quiet else Doubt.NO_VALUES)


def step_of_diff(diff: Diff, op: str, urn: str, stored: Resource | None) -> TextStep:
    """Build a step from a resource's lines in the output of `--diff`.

    `op` is the step as a whole, so it is `replace` for each part of a replacement.
    """
    shown = parse_properties(diff.lines)
    changes = _without_computed(shown, stored) if op in ("update", "replace") else {}
    old, new, provider = _sides(diff, urn, stored, changes, shown.unmarked)
    step = replace(_step(op, old, new, list(changes)), provider=provider)
    is_cut = not (shown.is_whole and diff.op and "urn" in diff.details)
    if op not in ("update", "replace"):
        is_stale = op == "create" and stored is not None and stored.urn == urn
        doubt = Doubt.OTHER_STATE if is_stale else Doubt.CUT if is_cut else None
        return TextStep(step, None if step.quiet else doubt)
    if not changes:
        return TextStep(step, doubts={(): Doubt.CUT if is_cut else Doubt.UNMARKED})
    of_outputs = _compares_outputs(shown)
    doubts = {
        path: doubt
        for path, change in changes.items()
        if (doubt := _doubt(path, change, stored, of_outputs))
    }
    unmarked = Doubt.UNMARKED if shown.unmarked or of_outputs else None
    return TextStep(step, Doubt.CUT if is_cut else unmarked, doubts)


def with_doubt_of_details(found: TextStep, stored: Resource | None) -> TextStep:
    """Doubt a step from the prompt's `details`, if those may leave out a changed property.

    They leave out a property whose input is unchanged, even if the provider reports it. A provider
    is likely to report one whose stored output differs from its input.
    """
    if found.doubt or stored is None or found.step.op not in ("update", "replace"):
        return found
    listed = {path[0] for path in found.step.changes if path}
    differs = any(
        isinstance(given, str) and stored.outputs.get(name, given) != given
        for name, given in stored.inputs.items()
        if name not in listed
    )
    return replace(found, doubt=Doubt.UNMARKED) if differs else found


def refresh_of_diff(diff: Diff, urn: str, stored: Resource | None) -> Step:
    """The step of a refresh: its old side is state, and its new side is the cloud."""
    changes = parse_properties(diff.lines or diff.outputs).changes if diff.op != "delete" else {}
    old, _, provider = _sides(diff, urn, stored, changes, {})
    live = replace(old, outputs=_patched(old.outputs, changes, "new"))
    op = "delete" if diff.op == "delete" else "update"
    return replace(_step(op, old, live, list(changes)), provider=provider)


def step_of_stack_outputs(lines: list[str], urn: str) -> TextStep | None:
    """An update of the stack's own resource, if an output changes or vanishes."""
    changes = {
        path: change
        for path, change in parse_properties(lines).changes.items()
        if change.old is not None and change.new != UNKNOWN
    }
    if not changes:
        return None
    old = Resource(urn, STACK_TYPE, {}, _patched({}, changes, "old"))
    step = replace(_step("update", old, old, list(changes)), planned=_patched({}, changes, "new"))
    return TextStep(step, doubts=dict.fromkeys(changes, Doubt.STACK_OUTPUT))


def _step(op: str, old: Resource, new: Resource, paths: list[Path]) -> Step:
    # The text does not say which property forces a replacement, unless it shows only one.
    changes = dict.fromkeys(paths or [()], op == "replace" and len(paths) <= 1)
    return Step(
        op,
        new.urn,
        new.type,
        None if op in _WITHOUT_OLD else old,
        None if op in _WITHOUT_NEW else new,
        changes=changes if op in ("update", "replace") else {},
        detailed=True,
    )


def _sides(
    diff: Diff,
    urn: str,
    stored: Resource | None,
    changes: Mapping[Path, ShownChange],
    unmarked: dict[str, Value],
) -> tuple[Resource, Resource, str]:
    """The resource before and after the step, and the reference to its new provider."""
    old_provider, _, provider = diff.details.get("provider", "").partition(" => ")
    provider = (provider or old_provider).replace("::[unknown]", f"::{UNKNOWN}")
    token = Urn.parse(urn).type
    fields = {
        "id": diff.details.get("id"),
        "custom": bool(provider or "id" in diff.details),
        "protect": diff.protected,
    }
    before = _patched(unmarked, changes, "old")
    old = stored or Resource(urn, token, before, before, {**fields, "provider": old_provider})
    inputs = unmarked if diff.op in _WITHOUT_OLD else _patched(old.inputs, changes, "new")
    new_fields = {**old.fields, "provider": provider, "protect": diff.protected}
    return old, Resource(urn, token, inputs, {}, new_fields), provider


def _compares_outputs(shown: ShownProperties) -> bool:
    """True if the lines compare stored with planned outputs, and not inputs.

    The CLI does that for a replacement with no detailed diff, and then prints `id` among them.
    """
    return any(entry.key == ("id",) for entry in shown.entries)


def _without_computed(shown: ShownProperties, stored: Resource | None) -> dict[Path, ShownChange]:
    """The changes, less the outputs that only turn unknown because the resource is replaced."""
    changes = shown.changes
    if not _compares_outputs(shown):
        return changes
    return {
        path: change
        for path, change in changes.items()
        if change.new not in (None, UNKNOWN)
        or (path != ("id",) and (stored is None or look_up(stored.inputs, path) is not None))
    }


def _doubt(
    path: Path, change: ShownChange, stored: Resource | None, of_outputs: bool
) -> Doubt | None:
    """Say why the text cannot tell who made this change, or None if it can."""
    if not change.is_exact:
        return Doubt.SHORTENED
    if of_outputs and (change.old is None or change.new in (None, UNKNOWN)):
        return Doubt.MAYBE_COMPUTED
    if stored is None:
        return Doubt.NO_STATE
    given, held = look_up(stored.inputs, path), look_up(stored.outputs, path)
    if change.old is None:
        # The text prints a value that was empty as added.
        agrees = None in (_without_empties(given), _without_empties(held))
    else:
        agrees = _is_shown_as(given, change.old) or _is_shown_as(held, change.old)
    if not agrees:
        return Doubt.OTHER_STATE
    if change.new is None and not _is_shown_as(
        look_up(without_defaults(stored.inputs), path), change.old
    ):
        return Doubt.ONLY_AN_OUTPUT
    return None


def _is_shown_as(value: Value, shown: Value) -> bool:
    """Whether the CLI would print this stored value as `shown`."""
    return compare(_without_empties(value), _without_empties(shown)) <= Likeness.MASKED


def _without_empties(value: Value) -> Value:
    """Return the value without its empty parts, which the CLI does not print."""
    value = opened(value)
    if is_object(value):
        value = {key: _without_empties(item) for key, item in value.items() if key != DEFAULTS}
        return {key: item for key, item in value.items() if item is not None} or None
    if isinstance(value, list):
        return [_without_empties(item) for item in value] or None
    return None if value == "" else value


def _patched(
    base: dict[str, Value], changes: Mapping[Path, ShownChange], side: str
) -> dict[str, Value]:
    """A copy of `base` with each change's `old` or `new` value put in."""
    result: Value = base
    for path, change in changes.items():
        result = _put(result, path, getattr(change, side))
    return dict(result)


def _put(container: Value, path: Path, value: Value) -> Value:
    """Return a copy with the value set at the path, or removed if it is None.

    A list gets None for the items that the text leaves out.
    """
    if not path:
        return value
    if isinstance(container, Secret) and not is_masked(container):
        return Secret(_put(container.value, path, value))
    key = path[0]
    if isinstance(key, int):
        items = list(container) if isinstance(container, list) else []
        items += [None] * (key + 1 - len(items))
        items[key] = _put(items[key], path[1:], value)
        while items and items[-1] is None:
            items.pop()
        return items
    members = dict(container) if isinstance(container, dict) else {}
    before, members[key] = members.get(key), _put(members.get(key), path[1:], value)
    # A default that gets another value may be the program's now.
    if isinstance(listed := members.get(DEFAULTS), list):
        if compare(before, members[key]) is Likeness.DIFFERENT:
            members[DEFAULTS] = [name for name in listed if name != key]
    if members[key] is None:
        del members[key]
    return members
