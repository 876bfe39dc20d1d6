"""What the common functions of the languages and of Pulumi do with their arguments."""

from collections.abc import Iterator
from typing import Final

from assistant.codemod.syntax.tree import (
    Call,
    Either,
    Element,
    File,
    Function,
    Items,
    Literal,
    Member,
    Name,
    Node,
    Store,
)

WITH_ITEM: Final = ("map", "flatMap", "forEach", "filter", "find", "some", "every")
WITH_VALUE: Final = ("apply", "then")
_SAME_ITEMS: Final = ("filter", "slice", "sort", "reverse", "toSorted", "copy")
_ONE_ITEM: Final = ("find", "at", "pop", "shift")
_AS_GIVEN: Final = ("list", "tuple", "sorted", "reversed")
_AS_GIVEN_METHODS: Final = ("output", "from_input", "resolve", "freeze", "all")
ADD_ONE: Final = ("push", "append", "add", "unshift", "insert", "set", "setdefault")
SORTING: Final = ("sort", "sorted", "toSorted")
KEEP_NOTHING: Final = ("export", "register_outputs", "registerOutputs", "print", "log", "len")
"""Functions from which an argument never comes back."""
RESOURCE_OPTIONS: Final = ("opts", "parent", "provider", "providers", "dependson", "deletedwith")
"""Folded names of the options that take a resource."""
_BY_NAME: Final = {
    "getattr": ("getattr",),
    "hasattr": ("hasattr",),
    "get": ("Reflect.get", "_.get"),
}
_CHANGE: Final = ("extend", "update", "splice", "pop", "clear")


def stores_in(file: File) -> Iterator[Store]:
    yield from file.stores
    for call in file.calls:
        if isinstance(callee := call.callee, Member):
            if callee.name in ADD_ONE:
                added = call.arguments if callee.name == "push" else call.arguments[-1:]
                yield from (Store(callee.target, None, value) for value in added)
            elif callee.name == "extend" and call.arguments:
                yield Store(callee.target, None, element_of(call.arguments[0]))
            elif callee.name in _CHANGE:
                yield Store(callee.target, None, Node(file, call.start, call.end))
            elif callee.name == "assign" and call.arguments:
                yield Store(call.arguments[0], None, Node(file, call.start, call.end))


def element_of(container: Node) -> Node:
    parent = container.parent
    element = Element(container.file, container.start, container.end, container)
    container.parent = parent
    return element


def result_of(call: Call) -> Node | None:
    """An expression with the same origins as the call, where the function is a known one."""
    given = [*call.arguments, *(e.value for e in call.keywords.entries)] if call.keywords else []
    borrowed = [call.callee, *call.arguments, *given]
    if isinstance(call.callee, Member):
        borrowed.append(call.callee.target)
    # Building the stand-in must not change what these nodes are used by.
    parents = [(node, node.parent) for node in borrowed]
    made = _stand_in(call)
    for node, parent in parents:
        node.parent = parent
    return made


def _stand_in(call: Call) -> Node | None:
    callee, at = call.callee, (call.file, call.start, call.end)
    first = call.arguments[0] if call.arguments else None

    def many(item: Node) -> Node:
        return Items(*at, [item], exact=False)

    def pairs(container: Node) -> Node:
        return many(Items(*at, [Node(*at), Element(*at, container)]))

    if isinstance(callee, Name) and callee.variable is None:
        if callee.name == "dict" and first is None:
            return call.keywords
        if callee.name == "Map" and first is None:
            return Items(*at, [], exact=False)
        if first and callee.name in _AS_GIVEN:
            return many(Element(*at, first, iterated=True))
        if first and callee.name == "enumerate":
            return many(Items(*at, [Node(*at), Element(*at, first, iterated=True)]))
    if not isinstance(callee, Member):
        return None
    name, target = callee.name, callee.target
    if name in (*WITH_VALUE, "map") and isinstance(first, Function):
        result = Either(*at, [])
        result.options = first.returns
        return many(result) if name == "map" else result
    if name in _AS_GIVEN_METHODS and first and _is_well_known(target):
        is_list = name == "all" and not call.file.language.all_takes_a_list
        return Items(*at, list(call.arguments), call.exact) if is_list else first
    if name in ("values", "items", "entries"):
        container = first or target
        return many(Element(*at, container)) if name == "values" else pairs(container)
    if name in _SAME_ITEMS:
        return (
            target if name == "copy" else Items(*at, [Element(*at, target)], False, is_guess=True)
        )
    if name in _ONE_ITEM:
        return Element(*at, target)
    if name == "get" and first:
        found: Node = Element(*at, target)
        if isinstance(first, Literal) and call.file.language.get_reads_a_key:
            found = Member(*at, target, str(first.value), first.start + 1, "index")
            call.file.members.pop()
        return Either(*at, [found, *call.arguments[1:2]], fallback=True)
    return None


def _is_well_known(owner: Node) -> bool:
    values = owner.variable.values if isinstance(owner, Name) and owner.variable else []
    core = owner.file.language.core_module or None
    is_pulumi = any(getattr(one, "module", "") == core for one in values)
    return is_pulumi or getattr(owner, "name", "") in ("Output", "Promise", "Object")


def may_return_an_argument(call: Call) -> bool:
    if call.new or (getattr(call.callee, "name", "") or "")[:1].isupper():
        return False
    keywords = [entry.value for entry in call.keywords.entries] if call.keywords else []
    return not all(isinstance(item, Literal) for item in (*call.arguments, *keywords))


def reads_by_name(file: File) -> Iterator[Member]:
    """Reads that name a member in a string, such as `getattr(a, "b")`."""
    for call in file.calls:
        name = getattr(call.callee, "name", "")
        if name == "attrgetter":
            owner, keys = Node(file, call.start, call.end), call.arguments
        elif name in _BY_NAME and call.callee.text in _BY_NAME[name] and call.arguments:
            owner, keys = call.arguments[0], call.arguments[1:2]
        else:
            continue
        for key in keys:
            if isinstance(key, Literal) and isinstance(key.value, str):
                parent = owner.parent
                read = Member(file, call.start, call.end, owner, key.value, key.start + 1, "index")
                owner.parent = parent
                file.members.pop()
                yield read
