"""Follows an expression back to all that it can be, through variables, calls and files.

The order of statements is ignored, so an answer may hold too much. Where the trail is lost, the
answer holds UNKNOWN.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Final

from assistant.codemod.edits import library
from assistant.codemod.edits.callers import Callers
from assistant.codemod.edits.modules import Folders, Modules
from assistant.codemod.edits.origins import (
    ABSENT,
    FOREIGN,
    NOTHING,
    UNKNOWN,
    IdOf,
    Made,
    Module,
    Origin,
    Origins,
    Other,
    Sdk,
    is_null,
)
from assistant.codemod.syntax.tree import (
    Call,
    Class,
    Either,
    Element,
    File,
    Function,
    Import,
    Instance,
    Items,
    Member,
    Name,
    Node,
    Object,
    Parameter,
    Store,
    Token,
    Variable,
)
from assistant.program.spelling import folded
from assistant.schemas.tokens import sdk_path_of

_DEEPEST: Final = 80
_MOST_ROUNDS: Final = 5


def joined(groups: Iterable[Origins]) -> Origins:
    return NOTHING.union(*groups)


class Flow:
    def __init__(self, files: Sequence[File], package: str, folders: Folders | None = None) -> None:
        self.files, self.package = files, package
        self.modules = Modules(files, package, folders or Folders())
        self.callers = Callers(files, self.origins)
        self.stores: dict[Origin, list[Store]] = {}
        self._known: dict[Node | Variable, Origins] = {}
        self._stand_ins: dict[Call, Node | None] = {}
        self._depth = 0
        self._find_stores()

    def _find_stores(self) -> None:
        """Finds what is assigned into each object. It repeats, as that can reveal more objects."""
        stores = [store for file in self.files for store in library.stores_in(file)]
        for _ in range(_MOST_ROUNDS):
            found: dict[Origin, list[Store]] = defaultdict(list)
            for store in stores:
                for target in self.origins(store.target):
                    if isinstance(target, Object | Items | Class):
                        found[target].append(store)
            if found == self.stores:
                return
            self.stores = dict(found)
            self._known.clear()
            self.callers.forget()

    @cached_property
    def imported_names(self) -> set[tuple[File | None, str]]:
        """Each name that one of the program's files imports from another, with that other."""
        imports = (node for file in self.files for node in file.imports if node.name)
        paths = ((self.modules.path_of(node), node.name or "") for node in imports)
        return {(self.modules.file(path), name) for path, name in paths if path}

    def resources_in(self, node: Node, depth: int = 0) -> set[Made]:
        """The provider's resources that a value is or holds, other than as a resource option."""
        found = set()
        for one in self.origins(node):
            if isinstance(one, Made):
                found.add(one)
            inner = [store.value for store in self.stores.get(one, ())]
            if isinstance(one, Items | Function):
                inner += one.items if isinstance(one, Items) else one.returns
            elif isinstance(one, Object):
                options = library.RESOURCE_OPTIONS
                inner += [e.value for e in one.entries if folded(e.key or "") not in options]
            for item in inner if depth < 4 else ():
                found |= self.resources_in(item, depth + 1)
        return found

    def origins(self, node: Node | Variable) -> Origins:
        found = self._known.get(node)
        if found is None:
            if self._depth > _DEEPEST:
                return UNKNOWN
            self._known[node] = UNKNOWN  # For a value that depends on itself.
            self._depth += 1
            found = self._known[node] = self._follow(node)
            self._depth -= 1
        return found

    def sdk_path(self, node: Node) -> tuple[str, ...] | None:
        found = self.origins(node)
        only = next(iter(found)) if len(found) == 1 else None
        return only.path if isinstance(only, Sdk) else None

    def _follow(self, node: Node | Variable) -> Origins:
        if isinstance(node, Name):
            variable = node.variable
            return self.origins(variable) if variable else self._starred(node.file, node.name)
        if isinstance(node, Member):
            return joined(self.member(one, node.name) for one in self.origins(node.target))
        if isinstance(node, Variable):
            return self._typed(joined(map(self.origins, node.values)) or UNKNOWN, node.annotation)
        if isinstance(node, Call):
            return self._result(node)
        if isinstance(node, Import):
            return self._imported(node)
        if isinstance(node, Either):
            groups = [self.origins(option) for option in node.options]
            if node.fallback:
                groups[:-1] = [frozenset(o for o in g if not is_null(o)) for g in groups[:-1]]
            return joined(groups)
        if isinstance(node, Element):
            return joined(self._element(one, node.iterated) for one in self.origins(node.target))
        if isinstance(node, Parameter):
            return self.callers.arguments(node)
        if isinstance(node, Instance):
            return frozenset(map(_instance, self.origins(node.type)))
        if isinstance(node, Token):
            return self._token(node.token)
        return UNKNOWN if type(node) is Node else frozenset({node})

    def _typed(self, found: Origins, annotation: Node | None) -> Origins:
        """Uses the annotation in place of whatever could not be followed."""
        if annotation is None or Other.UNKNOWN not in found:
            return found
        return (found - UNKNOWN) | self.origins(annotation)

    def _token(self, token: str) -> Origins:
        if token == f"pulumi:providers:{self.package}":
            return frozenset({Sdk(("Provider",))})
        package, *rest = token.split(":")
        return frozenset({Sdk(sdk_path_of(token))}) if rest and package == self.package else FOREIGN

    def _imported(self, node: Import) -> Origins:
        module: Origin
        if (inside := self.modules.in_sdk(node)) is not None:
            module = Sdk(inside)
            if node.name == "default":
                return frozenset({module})
        elif path := self.modules.path_of(node):
            module = Module(path)
        else:
            return UNKNOWN if node.module.startswith(".") else FOREIGN
        return self.member(module, node.name) if node.name else frozenset({module})

    def _starred(self, file: File, name: str) -> Origins:
        """What `import *` or `export *` brings in under this name."""
        if not file.stars:
            return FOREIGN
        if self._depth > _DEEPEST // 4:
            return UNKNOWN
        self._depth += 4
        modules = joined(map(self.origins, file.stars))
        found = joined(self.member(module, name) for module in modules)
        self._depth -= 4
        own = frozenset(one for one in found if not isinstance(one, Sdk | Other))
        return own or frozenset(one for one in found if isinstance(one, Sdk)) or found

    def member(self, owner: Origin, name: str) -> Origins:
        if isinstance(owner, Sdk):
            return frozenset({Sdk((*owner.path, name))})
        if isinstance(owner, Module):
            return self._exported(owner.path, name)
        if isinstance(owner, Class):
            return self._attribute(owner, name)
        if isinstance(owner, Object):
            return self._entry(owner, name)
        if isinstance(owner, Made) and name == "id":
            return frozenset({IdOf(owner)})
        if isinstance(owner, Items):
            if not name.isdecimal():
                return FOREIGN
            if owner.exact and owner not in self.stores and int(name) < len(owner.items):
                return self.origins(owner.items[int(name)])
            return self._element(owner, False)
        return NOTHING if is_null(owner) else UNKNOWN if owner is Other.UNKNOWN else FOREIGN

    def _exported(self, path: str, name: str) -> Origins:
        file, inner = self.modules.file(path), posixpath.normpath(f"{path}/{name}")
        if self.modules.has(inner) and (file is None or file.language.exports_every_name):
            variable = file.scope.variables.get(name) if file else None
            # `from . import dns` names the module, even inside the package's own file.
            if not variable or all(getattr(v, "module", "") == "." for v in variable.values):
                return frozenset({Module(inner)})
        if file is None:
            return UNKNOWN
        if found := file.exports.get(name) or file.scope.variables.get(name):
            return self.origins(found)
        if whole := file.exports.get("="):
            return joined(self.member(one, name) for one in self.origins(whole))
        return self._starred(file, name) if file.stars else UNKNOWN

    def _stored(self, owner: Origin, name: str | None) -> Origins:
        stores = self.stores.get(owner, ())
        return joined(self.origins(s.value) for s in stores if not name or s.key in (None, name))

    def _attribute(self, owner: Class, name: str) -> Origins:
        variable = owner.members.variables.get(name)
        found = self._stored(owner, name)
        for value in variable.values if variable else ():
            is_getter = isinstance(value, Function) and value.is_getter
            found |= self._returned(value) if is_getter else self.origins(value)
        # A data class's field has only its default here.
        if variable and owner.file.language.has_keyword_constructors:
            found |= NOTHING if all(isinstance(v, Function) for v in variable.values) else UNKNOWN
        if not found and not variable and self._depth < _DEEPEST:
            self._depth += 20
            bases = joined(map(self.origins, owner.bases))
            found = joined(self.member(base, name) for base in bases if isinstance(base, Class))
            self._depth -= 20
        return self._typed(found or UNKNOWN, variable.annotation if variable else None)

    def _entry(self, owner: Object, name: str) -> Origins:
        found = self._stored(owner, name)
        for entry in reversed(owner.entries):
            if entry.key == name:
                return found | self.origins(entry.value)
            if entry.form == "spread" and self._depth < _DEEPEST:
                self._depth += 20
                found |= joined(self.member(one, name) for one in self.origins(entry.value))
                self._depth -= 20
            elif entry.key is None:
                found |= self.origins(entry.value)
        return found or ABSENT

    def _element(self, owner: Origin, iterated: bool) -> Origins:
        if isinstance(owner, Items):
            return joined(map(self.origins, owner.items)) | self._stored(owner, None)
        if isinstance(owner, Object) and not iterated:
            if any(entry.form == "spread" for entry in owner.entries):
                return UNKNOWN
            values = joined(self.origins(entry.value) for entry in owner.entries)
            return values | self._stored(owner, None)
        return NOTHING if is_null(owner) else FOREIGN if owner is Other.FOREIGN else UNKNOWN

    def _returned(self, function: Origin) -> Origins:
        if not isinstance(function, Function):
            return UNKNOWN
        found = joined(map(self.origins, function.returns)) or ABSENT
        return self._typed(found, function.annotation)

    def _result(self, call: Call) -> Origins:
        callees = self.origins(call.callee)
        if not any(isinstance(one, Function | Class | Sdk) for one in callees):
            if call not in self._stand_ins:
                self._stand_ins[call] = library.result_of(call)
            if stand_in := self._stand_ins[call]:
                return self.origins(stand_in)
        return joined(self._result_of(callee, call) for callee in callees)

    def _result_of(self, callee: Origin, call: Call) -> Origins:
        if isinstance(callee, Sdk):
            if call.keywords and callee.path and callee.path[-1].endswith(("Args", "ArgsDict")):
                return UNKNOWN if call.arguments else frozenset({call.keywords})
            if len(callee.path) > 1 and callee.path[-1] == "get":
                return frozenset({Made(callee.path[:-1], None)})
            return frozenset({Made(callee.path, call)})
        if isinstance(callee, Class):
            return frozenset({callee})
        if callee is Other.FOREIGN:
            # A library's class, such as `Map`, can give back a resource that it was given.
            given = filter(None, (call.keywords, *call.arguments))
            may_hold = library.may_return_an_argument(call) or any(map(self.resources_in, given))
            return UNKNOWN if may_hold else FOREIGN
        return NOTHING if is_null(callee) else self._returned(callee)


def _instance(of: Origin) -> Origin:
    # What is annotated as a library's type may be `Any`, or a protocol that a resource meets.
    return Made(of.path, None) if isinstance(of, Sdk) else Other.UNKNOWN if of in FOREIGN else of
