"""The SDK's names outside the calls that are edited: annotations, enums, base classes and more."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Final

from assistant.codemod.edits.catalogue import Change
from assistant.codemod.edits.context import Context
from assistant.codemod.edits.flow import Flow
from assistant.codemod.edits.names import REMOVED, can_remove, can_rename, modules_in, path_for
from assistant.codemod.edits.outputs import output_rules
from assistant.codemod.syntax.patches import Leave, Patch
from assistant.codemod.syntax.tree import Call, Import, Member, Name, Node, Object, Scalar
from assistant.program.spelling import folded
from assistant.schemas.properties import types_in_place_of
from assistant.schemas.tokens import SdkPath, letters, modules_of, name_in, sdk_path_of

_ENDINGS: Final = ("ArgsDict", "InitArgs", "Args", "State", "")
"""What SDKs add to the name of a type."""


def new_path(
    context: Context, node: Node, path: SdkPath, near: SdkPath | None
) -> SdkPath | Patch | None:
    """What a mention must name instead, a patch for it, or None if it can stay. Raises Leave.

    `near` is the new module of the resource in whose arguments it stands, if there is one.
    """
    if isinstance(node, Import) and can_remove(context.flow, node):
        return _of_an_unused_import(context, node, path)
    return _of_a_name(context, node, path, near)


def _of_an_unused_import(context: Context, node: Import, path: SdkPath) -> SdkPath | Patch | None:
    """Removes it if the new release lacks what it imports."""
    with suppress(Leave):
        if not context.catalogue.moves.is_gone(path) and not _of_a_name(context, node, path, None):
            return None
    if node.local:
        return REMOVED
    # Python's `import sdk.module` also binds `sdk`, which loads the other modules on demand.
    return Patch(node.file, node.start, node.end, (node.module.partition(".")[0],))


def _of_a_name(
    context: Context, node: Node, path: SdkPath, near: SdkPath | None
) -> SdkPath | Patch | None:
    catalogue, modules = context.catalogue, modules_in(path)
    if path[-1] == "get" and (change := catalogue.find(path[:-1])):
        _require_same_arguments(context.flow, node, change)
    stems = [(path[-1].removesuffix(end), end) for end in _ENDINGS if path[-1].endswith(end)]
    for stem, ending in reversed(stems):
        token = catalogue.moves.old_type(modules, stem)
        change = catalogue.find((*modules, stem))
        # An object type can have a resource's name. The resource's own class is then `InitArgs`.
        is_type = token and (change is None or ending.startswith("Args") or "types" in path)
        if token and is_type:
            return _of_a_type(context, node, path, token, ending, near)
        if change:
            return _of_a_resource(context, node, path, change, ending)
    result = path[-1].removesuffix("Result").removesuffix("OutputArgs").removesuffix("Args")
    if result != path[-1] and (
        change := catalogue.find((*modules, result[:1].lower() + result[1:]))
    ):
        return _of_a_resource(context, node, path, change, "")
    if catalogue.moves.is_gone(modules):  # For a hand-written class, which is in no schema.
        reason = f"the new release has no module `{'.'.join(modules)}`"
        raise Leave(reason, f"Take `{path[-1]}` from the module that replaced it.")
    return None


def _of_a_resource(
    context: Context, node: Node, path: SdkPath, change: Change, ending: str
) -> SdkPath | None:
    steps = [step for recipe in change.all_recipes for step in recipe.steps]
    if change.is_gone or (change.is_function and steps):
        raise Leave(f"the new release has no `{path[-1]}`", " ".join(steps))
    if not change.renamed and not (node in node.file.bases and change.edits):
        return None
    name = path[-1] if change.is_function else name_in(change.new_token) + ending
    new = path_for(path, change.new_token, name)
    is_look_up = isinstance(node.parent, Member) and node.parent.name == "get"
    is_safe = _is_annotation(node) or (is_look_up and not change.edits)
    if is_safe and can_rename(context, node, new):
        return new
    advice = change.advice or f"Use `{'.'.join(new)}`."
    raise Leave(f"`{path[-1]}` is used where it cannot be edited", advice)


def _of_a_type(
    context: Context, node: Node, path: SdkPath, token: str, ending: str, near: SdkPath | None
) -> SdkPath | Patch | None:
    """Does what `new_path` does, for an object type or an enum."""
    catalogue, modules, name = context.catalogue, modules_in(path), name_in(token)
    if not catalogue.new_schema.types:
        return None
    moves, owner = catalogue.moves, catalogue.owner_of(modules, name)
    heirs = moves.new_types(near, name, follow=False) if near is not None else []
    heirs = heirs or moves.new_types(modules, name, follow=near is None)
    if not heirs and owner and owner.renamed:
        renamed = name_in(owner.new_token) + name.removeprefix(name_in(owner.token))
        heirs = moves.new_types(modules_of(owner.new_token), renamed, follow=False)
    member = node.parent if isinstance(node.parent, Member) else None
    value = _members(catalogue.old_schema.types[token]).get(folded(member.name)) if member else None
    if member and value is not None and not heirs and member.form == "dot" and not member.in_type:
        # The input is no enum any more, and still takes the value.
        text = node.file.language.scalar(value, node.file)
        return Patch(node.file, member.start, member.end, (text,))
    if len(heirs) > 1:
        heirs = moves.with_members_of(token, heirs) or heirs
    # The members of an enum that is gone became plain values, which its successor would refuse.
    is_enum = "enum" in catalogue.old_schema.types[token]
    if len(heirs) > 1 or (not heirs and _is_annotation(node) and not is_enum):
        heirs = _types_in_its_place(context, node, token) or heirs
    if len(heirs) != 1:
        likely = heirs or moves.with_members_of(token, moves.added_types(modules))[:3]
        choices = " or ".join(f"`{'.'.join(sdk_path_of(one))}{ending}`" for one in likely)
        advice = f"{'Use' if heirs else 'It may now be'} {choices}." if likely else ""
        advice = advice or (owner and owner.advice) or "Use the type that its input now has."
        raise Leave(f"the new release has no `{path[-1]}`", advice)
    if member and value is not None:
        if folded(member.name) not in _members(catalogue.new_schema.types[heirs[0]]):
            advice = f"Its value was `{value}`. Write that, if the new release still takes it."
            raise Leave(f"the new release has no `{path[-1]}.{member.name}`", advice)
    new = path_for(path, heirs[0], name_in(heirs[0]) + ending)
    if new == path:
        return None
    is_safe = _is_annotation(node) or folded(new[-1]) == folded(path[-1])
    if is_safe and can_rename(context, node, new):
        return new
    raise Leave(f"the new release has no `{'.'.join(path)}`", f"Use `{'.'.join(new)}`.")


def _types_in_its_place(context: Context, node: Node, token: str) -> list[str]:
    """The new types of the properties that had this one, in the resources of the node's file."""
    paths = filter(None, (context.flow.sdk_path(call.callee) for call in node.file.calls))
    changes = {c.token: c for c in map(context.catalogue.find, paths) if c}
    found = (
        types_in_place_of(token, *shapes)
        for change in changes.values()
        if change.old and change.new
        for shapes in (
            (change.old.inputs, change.new.inputs),
            (change.old.outputs, change.new.outputs),
        )
    )
    return sorted(set().union(*found))


def _members(enum: Mapping[str, Any]) -> dict[str, Scalar]:
    """Each value, by its folded name."""
    named = ((one.get("name") or one["value"], one["value"]) for one in enum.get("enum", ()))
    return {letters(str(name)): value for name, value in named}


def _is_annotation(node: Node) -> bool:
    return isinstance(node, Name | Member) and node.in_type


def _require_same_arguments(flow: Flow, getter: Node, change: Change) -> None:
    """Raises Leave if `Type.get` is given an output that changed."""
    call = getter.parent
    given = [call.keywords, *call.arguments[2:3]] if isinstance(call, Call) else []
    objects = (one for node in given if node for one in flow.origins(node))
    keys = [entry.key for one in objects if isinstance(one, Object) for entry in one.entries]
    rules = output_rules(change)
    for rule in (rules[folded(key)] for key in keys if key and folded(key) in rules):
        advice = f"Remove it if the ID is enough. Otherwise: {change.advice or rule.advice}"
        raise Leave(f"`{name_in(change.token)}.get` no longer takes `{rule.path}`", advice)
