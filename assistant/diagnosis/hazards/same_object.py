"""Finds steps that would destroy a cloud object in order to create the same one."""

import re

from assistant.diagnosis.case import Case
from assistant.diagnosis.hazards.identity import naming_inputs
from assistant.model.comparison import Likeness, compare
from assistant.model.paths import Path, format_path, look_up
from assistant.model.preview import Step
from assistant.model.state import Resource
from assistant.model.text_preview import TextPreview
from assistant.model.values import (
    RESERVED,
    Properties,
    Value,
    has_unknown,
    opened,
    without_defaults,
)

_RISK = "its create may fail, or the delete after it remove the live object"


def judge(case: Case) -> str | None:
    """Warn if a replacement, or a create beside this delete, is for the same cloud object."""
    step, stored = case.step, case.stored
    if stored is None or step is None:
        return None
    if case.op == "delete":
        creates = case.evidence.preview.creates.get(case.type, [])
        return next(filter(None, (_has_the_id(stored, create) for create in creates)), None)
    if case.op != "replace" or case.carried is None:
        return None
    if naming_inputs(case.carried) and _moves_to_another_place(case):
        return None
    if not step.delete_first and (found := _has_the_id(case.carried, step)):
        return found
    if case.rehearsed and case.rehearsed.op != "replace":
        return None
    # With another parent or in another place, the same name is another object.
    is_elsewhere = bool(case.target and (case.target.moved or not case.target.same_provider))
    if is_elsewhere or not step.diffed or has_unknown(step.inputs):
        return None
    name = _name_in_id(case, case.carried, step.inputs)
    # Deleting first is how a provider makes a real edit to an object with a fixed name.
    if name is None or (step.delete_first and has_real_edit(case)):
        return None
    risk = "it is deleted, with all that it holds, and made again" if step.delete_first else _RISK
    return f"the new resource is the same object, with the same `{format_path(name)}`: {risk}"


def has_real_edit(case: Case) -> bool:
    """True if an edit that forces the replacement does more than refer to one thing in a new way.

    Going from a parent's name to its ID is no real edit.
    """
    forcing = [path for path, replaces in case.changes.items() if replaces] or list(case.changes)
    edited = [path for path in forcing if case.likeness(path) is not Likeness.EQUAL]
    old, new = (
        [value for path in edited if (value := opened(look_up(side, path))) is not None]
        for side in (case.deployed, case.program)
    )
    return not (
        all(any(_refer_alike(one, other) for other in new) for one in old)
        and all(any(_refer_alike(one, other) for other in old) for one in new)
    )


def _moves_to_another_place(case: Case) -> bool:
    """True if the resource's own region or the like changes. A bare name holds only within one."""
    places = {name for key in case.evidence.recipes.target_keys for name in key.names}
    forcing = (path for path, replaces in case.changes.items() if replaces and len(path) == 1)
    return any(
        path[0] in places
        and case.likeness(path) is Likeness.DIFFERENT
        and compare(case.stored_value(path), look_up(case.program, path)) is Likeness.DIFFERENT
        and None not in (case.stored_value(path), look_up(case.program, path))
        for path in forcing
    )


def _has_the_id(stored: Resource, create: Step) -> str | None:
    """Warn if the new resource's inputs give it the ID of the stored one."""
    naming = naming_inputs(stored)
    values = (look_up(create.inputs, path) for path in naming)
    if naming and all(compare(stored.id, value) is Likeness.EQUAL for value in values):
        return f"the new resource has the same `{format_path(naming[0])}`, which is the ID: {_RISK}"
    return None


def _name_in_id(case: Case, stored: Resource, inputs: Properties) -> Path | None:
    """Return the input that the ID ends in, if every input found in the ID stays the same."""
    # Text does not show that a replacement gets a new generated name.
    is_text = isinstance(case.evidence.preview, TextPreview)
    given = without_defaults(stored.inputs) if is_text else stored.inputs
    parts = {
        name: opened(value)
        for name, value in given.items()
        if name not in RESERVED and _is_part(opened(value), stored.id)
    }
    for name, value in parts.items():
        if name in inputs:
            is_kept = opened(inputs[name]) == value
        else:
            is_kept = any(_refer_alike(value, opened(other)) for other in inputs.values())
        if not is_kept:
            return None
    return next(((name,) for name, value in parts.items() if stored.id.endswith(value)), None)


def _refer_alike(one: Value, other: Value) -> bool:
    """True if one is a name and the other an ID, ARN or URL that ends in it."""
    if not (isinstance(one, str) and isinstance(other, str)):
        return False
    short, long = sorted((one, other), key=len)
    return bool(short) and long.endswith((f"/{short}", f":{short}"))


def _is_part(value: Value, whole: str) -> bool:
    """True if the value occurs in `whole` as a word of its own."""
    if not (isinstance(value, str) and value):
        return False
    return value in whole and bool(re.search(rf"(?<![\w-]){re.escape(value)}(?![\w-])", whole))
