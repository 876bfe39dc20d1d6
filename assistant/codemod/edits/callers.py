"""What a function's parameters receive, from every place that names the function."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from assistant.codemod.edits import library
from assistant.codemod.edits.origins import ABSENT, NOTHING, UNKNOWN, Origin, Origins, Other
from assistant.codemod.syntax.tree import (
    Call,
    Class,
    Entry,
    File,
    Function,
    Instance,
    Member,
    Name,
    Node,
    Parameter,
    Variable,
)


class Callers:
    def __init__(self, files: Sequence[File], origins: Callable[[Node], Origins]) -> None:
        self._files, self._origins = files, origins
        self._resolved: dict[str, dict[Origin, list[Node]] | None] = {}

    def forget(self) -> None:
        self._resolved.clear()

    @cached_property
    def mentions(self) -> dict[str, list[Name | Member]]:
        """Every use of each name. One that is imported under an alias is under both names."""
        found: dict[str, list[Name | Member]] = defaultdict(list)
        for file in self._files:
            original = {i.local: i.name for i in file.imports if i.name and i.name != i.local}
            for name in file.names:
                found[name.name].append(name)
                if name.name in original:
                    found[original[name.name]].append(name)
            for member in file.members:
                found[member.name].append(member)
        return dict(found)

    def _by_meaning(self, name: str) -> dict[Origin, list[Node]] | None:
        """The mentions of a name, by what each refers to. None while that is being worked out."""
        if name not in self._resolved:
            self._resolved[name] = None
            found: dict[Origin, list[Node]] = defaultdict(list)
            for mention in self.mentions.get(name, ()):
                for origin in self._origins(mention):
                    found[origin].append(mention)
            self._resolved[name] = found
        return self._resolved[name]

    def uses(self, function: Function) -> list[Node] | None:
        """The expressions that are this function, or None where some may have been missed."""
        meant: Function | Class = function
        if function.owner and function.name in ("__init__", "constructor"):
            meant = function.owner
        holder = meant.parent
        name = holder.name if isinstance(holder, Variable) else getattr(holder, "key", None)
        is_default = meant.file.exports.get("default") is meant
        if not (name or is_default):
            return [meant]
        found: list[Node] = []
        for one in filter(None, (name, "default" if is_default else None)):
            resolved = self._by_meaning(one)
            if resolved is None:
                return None
            is_method = meant is function and (function.owner or isinstance(holder, Entry))
            if is_method and any(isinstance(m, Member) for m in resolved.get(Other.UNKNOWN, ())):
                return None
            found += resolved.get(meant, ())
        exports = meant.file.exports
        return [
            use
            for use in found
            if not isinstance(use.parent, Instance)
            and not (isinstance(use, Name) and exports.get(use.name) is use)
        ]

    def arguments(self, parameter: Parameter) -> Origins:
        uses = self.uses(parameter.function)
        return NOTHING.union(*(self._given(parameter, use) for use in uses)) if uses else UNKNOWN

    def _given(self, parameter: Parameter, use: Node) -> Origins:
        call = use.parent
        if not isinstance(call, Call) or not call.exact:
            return UNKNOWN
        if call.callee is not use:
            return self._as_callback(parameter, call)
        entries = call.keywords.entries if call.keywords else []
        position = parameter.position
        if position is not None and position < len(call.arguments):
            return self._origins(call.arguments[position])
        if any(entry.form == "spread" for entry in entries):
            return UNKNOWN
        if parameter.name == "**" and call.keywords:
            return frozenset({call.keywords})
        value = next((e.value for e in entries if e.key == parameter.name), parameter.default)
        return self._origins(value) if value else ABSENT

    def _as_callback(self, parameter: Parameter, call: Call) -> Origins:
        if isinstance(call.callee, Member) and parameter.position == 0:
            if call.callee.name in library.WITH_VALUE:
                return self._origins(call.callee.target)
            if call.callee.name in library.WITH_ITEM:
                return self._origins(library.element_of(call.callee.target))
        return UNKNOWN
