"""Finds the inputs whose default a release changes or drops, so that the old value is written."""

from collections.abc import Iterator, Sequence

from assistant.codemod.edits.catalogue import Change, edits_inputs
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.syntax.patches import Leave
from assistant.model.paths import Path, expand, format_path, look_up, parse_path
from assistant.model.schema import Shape
from assistant.model.values import DEFAULTS, Value, is_blank, is_object, opened
from assistant.schemas.properties import as_documented, documented_default
from assistant.schemas.tokens import letters


def filled_defaults(
    change: Change, deployed: Sequence[Deployed], path: Path, old: Shape, new: Shape
) -> Iterator[tuple[Path, Value]]:
    """The members of the object at `path` that the old provider filled in, and the new may not.

    State lists them in `__defaults`. Raises Leave.
    """
    edited = {parse_path(edit.path) for _, edit in change.edits if edits_inputs(edit)}
    found: dict[str, list[tuple[Deployed, Value]]] = {}
    for one in (one for one in deployed if one.is_old):
        for place in expand(one.resource.inputs, path) if path else [()]:
            holder = opened(look_up(one.resource.inputs, place))
            for name in opened(holder.get(DEFAULTS)) or () if is_object(holder) else ():
                if holder.get(name) is not None and not _is_auto_name(one, name, holder[name]):
                    found.setdefault(name, []).append((one, holder[name]))
    for name, values in found.items():
        before, after, whole = old.child(name), new.child(name), (*path, name)
        if not (before and after) or whole in edited or before.kind != after.kind:
            continue
        if any(_may_change(change, one, whole, value, before, after) for one, value in values):
            if any(value != values[0][1] for _, value in values):
                text = format_path(whole)
                advice = f"Set `{text}` for each resource as `pulumi stack export` shows it."
                raise Leave(f"`{text}` may lose its default, which differs by resource", advice)
            yield whole, values[0][1]


def _is_auto_name(one: Deployed, name: str, value: Value) -> bool:
    """True for a name that Pulumi made up. State lists it as a default, but no release drops it."""
    has_suffix = isinstance(value, str) and letters(one.name) in letters(value)[:-3]
    return name == "name" or has_suffix


def _may_change(
    change: Change, one: Deployed, path: Path, value: Value, before: Shape, after: Shape
) -> bool:
    """True if a default may change, by the new plugin's answer or else by the two schemas."""
    answered = one.new_defaults is not None and len(path) == 1
    filled = look_up(one.new_defaults, path) if answered else None
    if filled is not None:
        return bool(filled != value)
    if (documented := documented_default(after)) is not None:
        return documented != as_documented(value)
    # Nothing says what the new release does. Where a recipe's author has studied the type, an
    # empty value is taken to stay, since writing one out can conflict with other inputs.
    if is_blank(value) and change.has_own_recipe:
        return False
    is_retyped = one.resource.type != change.new_token
    return answered or is_retyped or documented_default(before) is not None
