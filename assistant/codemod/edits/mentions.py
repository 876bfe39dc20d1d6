"""The SDK's names outside the calls that are edited: annotations, base classes and the like."""

from assistant.codemod.edits.catalogue import Catalogue, Change, name_in
from assistant.codemod.edits.flow import Flow
from assistant.codemod.edits.names import can_rename
from assistant.codemod.edits.patches import Leave
from assistant.codemod.edits.reads import output_rules
from assistant.codemod.edits.spelling import folded
from assistant.codemod.syntax.tree import Call, Member, Name, Node, Object

_ENDINGS = ("ArgsDict", "Args", "State", "")
_TYPE_MODULES = ("types", "input", "output", "inputs", "outputs")


def new_name(flow: Flow, catalogue: Catalogue, node: Node, path: tuple[str, ...]) -> str | None:
    """What an annotation must say instead, or None if it can stay. Raises Leave."""
    modules = tuple(part for part in path[:-1] if part not in _TYPE_MODULES)
    in_type = isinstance(node, Name | Member) and node.in_type
    if path[-1] == "get" and (change := catalogue.find(modules)):
        _require_same_arguments(flow, node, change)
    for ending in (ending for ending in _ENDINGS if path[-1].endswith(ending)):
        stem = path[-1].removesuffix(ending)
        if change := catalogue.find((*modules, stem)):
            steps = [step for recipe in change.all_recipes for step in recipe.steps]
            if change.is_gone or (change.is_function and steps):
                raise Leave(f"the new release has no `{path[-1]}`", " ".join(steps))
            is_base = node in node.file.bases
            if not change.renamed and not (is_base and change.edits):
                return None
            name = name_in(change.new_token) + ending
            if in_type and can_rename(flow, node):
                return name
            raise Leave(
                f"`{path[-1]}` is used where it cannot be edited", change.advice or f"Use `{name}`."
            )
        old, new = catalogue.classes
        if stem in old and new and stem not in new:
            owner = catalogue.owner_of(stem)
            heir = owner and name_in(owner.new_token) + stem.removeprefix(name_in(owner.token))
            if heir and heir in new and in_type and can_rename(flow, node):
                return heir + ending
            advice = f"Use `{heir}{ending}`." if heir in new else owner.advice if owner else ""
            raise Leave(f"the new release has no `{path[-1]}`", advice)
    return None


def _require_same_arguments(flow: Flow, getter: Node, change: Change) -> None:
    """`Type.get` takes the type's outputs as its arguments."""
    call = getter.parent
    given = [call.keywords, *call.arguments[2:3]] if isinstance(call, Call) else []
    objects = (one for node in given if node for one in flow.origins(node))
    keys = [entry.key for one in objects if isinstance(one, Object) for entry in one.entries]
    rules = output_rules(change)
    for rule in (rules[folded(key)] for key in keys if key and folded(key) in rules):
        advice = f"Remove it if the ID is enough. Otherwise: {change.advice or rule.advice}"
        raise Leave(f"`{name_in(change.token)}.get` no longer takes `{rule.path}`", advice)
