"""The recipes' operations that take a value from one place of the arguments to another."""

from itertools import pairwise

from assistant.codemod.edits.drafts import (
    Draft,
    Drafter,
    Field,
    Group,
    Slot,
    constant,
    list_of,
    literal_of,
)
from assistant.codemod.edits.reshaping import items_of, members_of
from assistant.codemod.syntax.patches import Leave
from assistant.model.paths import ANY, Path, format_path
from assistant.model.values import Value


def move(drafter: Drafter, slot: Slot, path: Path, to: Path) -> None:
    base, rest = _common_holder(slot, path, to)
    if literal_of(slot.field.value) is None:
        slot.remove()
    elif not rest:
        _move_up(slot, path, to)
    else:
        _require_free(drafter, slot, base, rest, to)
        if len(rest) == 1 and base is slot.holder:
            slot.field.key = str(rest[0])
        else:
            slot.remove()
            _put(base, rest, slot.field.value, slot.field if base is slot.holder else None)


def append(drafter: Drafter, slot: Slot, path: Path, to: Path, members: Value) -> None:
    base, rest = _common_holder(slot, path, to)
    items = [] if literal_of(slot.field.value) is None else items_of(slot.field.value)
    for item in items if members else ():
        for key, value in members.items():
            if members_of(item).get(key):
                raise Leave(f"an item of `{format_path(path)}` already has `{key}`")
            members_of(item).fields.append(Field(key, constant(value)))
    slot.remove()
    there = drafter.slots(base, rest)
    if there and items:
        target = there[0].field
        target.value = list_of([*items_of(target.value), *items])
    elif items:
        _require_free(drafter, slot, base, rest, to)
        _put(base, rest, list_of(items), slot.field if base is slot.holder else None)


def _common_holder(slot: Slot, path: Path, to: Path) -> tuple[Group, Path]:
    """The innermost object that both paths are in, and the rest of `to` from there."""
    shared = 0
    while shared < min(len(path) - 1, len(to)) and path[shared] == to[shared]:
        shared += 1
    if ANY in to[shared:] or (ANY in path[shared:] and to[shared:]):
        raise Leave(f"the items of `{format_path(path)}` cannot be moved in code")
    way = slot.above[-(len(path) - shared) :]
    for outer, inner in pairwise(way):
        if not any(one.value is inner for one in outer.fields):
            raise Leave(f"`{format_path(path)}` is written apart from where it must go")
    return way[0], to[shared:]


def _move_up(slot: Slot, path: Path, to: Path) -> None:
    """Turns `a: {b: x}` into `a: x`."""
    outer = slot.above[-2] if len(slot.above) > 1 else None
    place = next((one for one in outer.fields if one.value is slot.holder), None) if outer else None
    if len(path) != len(to) + 1 or place is None or len(members_of(slot.holder).fields) > 1:
        raise Leave(f"`{format_path(to)}` holds more than `{format_path(path)}`")
    place.value = slot.field.value


def _require_free(drafter: Drafter, slot: Slot, base: Group, rest: Path, to: Path) -> None:
    """Raises Leave if the target is already set, here or in an object that is spread in."""
    outer = base
    for group in reversed(slot.above[: slot.above.index(base)]):
        if not any(outer in (spread.groups or ()) for spread in group.spreads):
            break
        others = [s for s in group.spreads if outer not in (s.groups or ())]
        if group.get(rest[0]) or any(drafter.slots(other, rest[:1]) for other in others):
            raise Leave(f"`{format_path(to)}` is set too, in another object")
        outer = group
    taken = [one for one in drafter.slots(base, rest) if one.field is not slot.field]
    if taken or any(drafter.slots(spread, rest[:1]) for spread in base.spreads):
        raise Leave(f"`{format_path(to)}` is already set")


def _put(group: Group, path: Path, value: Draft, instead: Field | None) -> None:
    key = str(path[0])
    if there := group.get(key):
        _put(members_of(there.value), path[1:], value, None)
        return
    for inner in reversed(path[1:]):
        value = Group(False, [Field(str(inner), value)])
    group.fields.append(Field(key, value, instead.entry if instead else None))
