"""Finds the resources that go where the analysis cannot follow them.

A read on an object of unknown origin can only be a read of such a resource.
"""

from collections.abc import Iterator

from assistant.codemod.edits import library
from assistant.codemod.edits.flow import Flow
from assistant.codemod.edits.origins import Made, Other, Sdk
from assistant.codemod.syntax.tree import (
    Call,
    Class,
    Either,
    Entry,
    Function,
    Items,
    Member,
    Name,
    Node,
    Object,
)
from assistant.schemas.tokens import SdkPath


def escaped(flow: Flow) -> dict[SdkPath, Node]:
    """For each type that has such a resource, the first place where one is lost."""
    found: dict[SdkPath, Node] = {}
    for node in _unfollowed(flow):
        for made in flow.resources_in(node):
            found.setdefault(made.path, node)
    return found


def _unfollowed(flow: Flow) -> Iterator[Node]:
    """Every expression whose value is used in a way that the analysis does not model."""
    for file in flow.files:
        stores = list(library.stores_in(file))
        yield from (one.value for one in stores if Other.UNKNOWN in flow.origins(one.target))
        followed = {*(one.value for one in stores), *file.exports.values()}
        for call in file.calls:
            yield from _given_away(flow, call)
        for node in (*file.names, *file.members, *file.calls):
            top: Node = node
            while isinstance(top.parent, Either | Items | Entry | Object):
                top = top.parent
            if top.parent is None and top not in followed:
                # A call on its own is a statement, and a resource on its own is only tested.
                if not any(isinstance(one, Made) for one in flow.origins(top)):
                    yield top


def _given_away(flow: Flow, call: Call) -> Iterator[Node]:
    callee = call.callee
    name = callee.name if isinstance(callee, Name | Member) else ""
    if name in library.KEEP_NOTHING or name in library.ADD_ONE:
        return
    is_method, callees = isinstance(callee, Member), flow.origins(callee)
    if all(isinstance(one, Function | Sdk) or _has_constructor(one) for one in callees):
        return
    if library.result_of(call) is None and not (is_method and name in library.WITH_ITEM):
        yield from call.arguments
        yield from [call.keywords] if call.keywords else []
        if isinstance(callee, Member) and not any(
            isinstance(one, Made | Class) for one in flow.origins(callee.target)
        ):
            yield callee.target
    elif name == "flatMap":
        yield from call.arguments
    elif name in library.SORTING:
        # The function that orders the items gets them too.
        if isinstance(callee, Member) and (call.arguments or _has_keywords(call)):
            yield callee.target
        elif _has_keywords(call):
            yield from call.arguments


def _has_keywords(call: Call) -> bool:
    return bool(call.keywords and call.keywords.entries)


def _has_constructor(origin: object) -> bool:
    return isinstance(origin, Class) and bool(
        origin.members.variables.keys() & {"__init__", "constructor"}
    )
