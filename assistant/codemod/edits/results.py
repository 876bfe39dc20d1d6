"""Finds the type of a value that a program takes from a function which the new release lacks."""

from assistant.codemod.edits.context import Context
from assistant.codemod.edits.library import WITH_VALUE
from assistant.codemod.edits.origins import Made
from assistant.codemod.syntax.tree import Call, Element, Function, Member, Name, Node, Parameter
from assistant.model.schema import Shape
from assistant.program.spelling import folded

_DEEPEST = 12


def is_text_from_old_function(context: Context, node: Node) -> bool:
    """True for such as `getGroups().zone["DNS Write"]`, if the old schema says that it is text."""
    shape = _shape_of(context, node, 0)
    return shape is not None and shape.kind == "string"


def _shape_of(context: Context, node: Node, depth: int) -> Shape | None:
    origins = context.flow.origins(node)
    only = next(iter(origins)) if len(origins) == 1 else None
    if isinstance(only, Made):
        change = context.catalogue.find(only.path)
        is_gone_function = change and change.is_function and change.is_gone
        return change.old.outputs if change and change.old and is_gone_function else None
    if depth > _DEEPEST:
        return None
    if isinstance(node, Member) or (isinstance(node, Element) and not node.iterated):
        outer = _shape_of(context, node.target, depth + 1)
        if outer and outer.kind == "object" and isinstance(node, Member):
            named = outer.properties.items()
            return next((shape for key, shape in named if folded(key) == folded(node.name)), None)
        return outer.item if outer and outer.kind == "map" else None
    same = _same_value(node)
    return _shape_of(context, same, depth + 1) if same else None


def _same_value(node: Node) -> Node | None:
    """The one expression that a variable, an `apply` or its callback's parameter stands for."""
    if isinstance(node, Name) and node.variable and len(node.variable.values) == 1:
        return node.variable.values[0]
    if isinstance(node, Call) and (applied := _applied(node)) and len(applied[1].returns) == 1:
        return applied[1].returns[0]
    if isinstance(node, Parameter) and node.position == 0:
        call = node.function.parent
        if isinstance(call, Call) and (applied := _applied(call)) and applied[1] is node.function:
            return applied[0]
    return None


def _applied(call: Call) -> tuple[Node, Function] | None:
    """The two parts of `value.apply(function)` or `value.then(function)`."""
    callee, given = call.callee, call.arguments
    if isinstance(callee, Member) and callee.name in WITH_VALUE and len(given) == 1:
        return (callee.target, given[0]) if isinstance(given[0], Function) else None
    return None
