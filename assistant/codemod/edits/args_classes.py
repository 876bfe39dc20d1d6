"""Chooses between `Args` classes and dicts in edited Python, so that it still type-checks.

A resource takes either for an input. Inside a class only classes will do, and inside a dict only
dicts.
"""

from collections.abc import Iterator

from assistant.codemod.edits.catalogue import Change
from assistant.codemod.edits.drafts import Draft, Group, drafted
from assistant.codemod.edits.names import path_for
from assistant.codemod.syntax.patches import Leave
from assistant.codemod.syntax.tree import Member
from assistant.schemas.tokens import name_in


def choose_classes(root: Draft, change: Change) -> None:
    """Decides whether each Python object is an `Args` class or a dict. Raises Leave."""
    if change.new is None and (change.edits or change.renamed):
        _without_schema(root, everywhere=change.renamed)
    for group in drafted(root):
        for inner in _below(group):
            if inner.old_class and inner.type_token and not inner.keeps_its_type:
                name = f"{name_in(inner.type_token)}Args"
                inner.new_class = path_for(inner.old_class, inner.type_token, name)
        if group.old_class:
            ending = "InitArgs" if group.old_class[-1].endswith("InitArgs") else "Args"
            name, group.as_dict = name_in(change.new_token) + ending, False
            if change.renamed or name != group.old_class[-1]:
                group.new_class = path_for(group.old_class, change.new_token, name)
        for value in _values(group):
            if _settle(value, group if group.old_class else None, is_rebuilt=False):
                continue
            if group.old_class:
                advice = "Give the arguments as keywords, and run this again."
                raise Leave("the new class for one of its arguments cannot be written", advice)
            for inner in (one for top in drafted(value) for one in (top, *_below(top))):
                inner.as_dict, inner.class_text = inner.old_class is not None, None


def _values(group: Group) -> list[Draft]:
    return [*(one.value for one in group.fields), *group.spreads]


def _below(group: Group) -> Iterator[Group]:
    for inner in (one for value in _values(group) for one in drafted(value)):
        yield inner
        yield from _below(inner)


def _without_schema(draft: Draft, *, everywhere: bool) -> None:
    """Turns nested classes into dicts, since with no schema their new names are not known."""
    for group in drafted(draft):
        moved = [one for one in group.fields if one.entry is None or one.entry.key != one.key]
        for one in group.fields:
            _without_schema(
                one.value, everywhere=everywhere or (one in moved and not group.is_list)
            )
        for spread in group.spreads:
            _without_schema(spread, everywhere=everywhere)
        group.as_dict = group.old_class is not None and (everywhere or bool(moved))


def _settle(draft: Draft, owner: Group | None, *, is_rebuilt: bool) -> bool:
    """Makes each object match the one that holds it. False if a class cannot be written."""
    for group in drafted(draft):
        inner_owner, rebuilt = owner, is_rebuilt or group.node is None or group.as_dict
        if not (group.is_list or any(one.is_data for one in group.fields)):
            in_class = owner is not None and _is_class(owner)
            if in_class and owner and rebuilt and not _is_class(group):
                group.class_text = _class_text(group, owner)
                if group.class_text is None:
                    return False
            elif owner and not in_class and is_rebuilt:
                group.as_dict = group.old_class is not None
            inner_owner = group
            rebuilt = group.class_text is not None or (rebuilt and not _is_class(group))
        if not all(_settle(value, inner_owner, is_rebuilt=rebuilt) for value in _values(group)):
            return False
    return True


def _is_class(group: Group) -> bool:
    return group.class_text is not None or (group.old_class is not None and not group.as_dict)


def _class_text(group: Group, owner: Group) -> str | None:
    """The class for a new object, reached through the same module as the class that holds it."""
    if group.type_token is None or not group.is_exact or group.as_dict:
        return None
    name = f"{name_in(group.type_token)}Args"
    if owner.class_text:
        return f"{owner.class_text.rpartition('.')[0]}.{name}"
    callee, old = owner.call and owner.call.callee, owner.old_class or ()
    is_beside = path_for(old, group.type_token, name)[:-1] == old[:-1]
    return f"{callee.target.text}.{name}" if isinstance(callee, Member) and is_beside else None
