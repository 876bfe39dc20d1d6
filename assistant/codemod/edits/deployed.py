"""Finds the deployed resources that a constructor in the program may have created."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from assistant.codemod.edits.catalogue import Change
from assistant.codemod.edits.flow import Flow
from assistant.codemod.syntax.tree import Call, Literal, Node, Object, Text
from assistant.model.state import Resource
from assistant.model.urn import name_of
from assistant.model.values import Properties, Value, has_secret, revealed, without_defaults
from assistant.program.spelling import folded

_ANYTHING = ".*"


@dataclass(frozen=True, eq=False)
class Deployed:
    resource: Resource
    stack: str
    is_old: bool = True
    """False once its state is in the new release's shape."""
    project: str = "."
    """The folder of its program, from the folder that is edited."""
    is_from_plugin: bool = False
    """A component that runs in another plugin declares it, so no program does."""
    new_defaults: Properties | None = None
    """Its inputs as the new plugin fills them in for a new resource, if that could be asked."""

    @cached_property
    def name(self) -> str:
        return name_of(self.resource.urn)

    @cached_property
    def sent(self) -> Properties:
        """The inputs that the program itself gave."""
        return dict(without_defaults(self.resource.inputs))


def name_node(call: Call) -> Node | None:
    named = call.keywords and call.keywords.get("resource_name")
    return named.value if named else call.arguments[0] if call.arguments else None


class Matcher:
    """Matches sites to resources. In doubt it takes more, and an edit must suit them all."""

    def __init__(self, flow: Flow, deployed: Iterable[Deployed], sites: Mapping[Call, Change]):
        self._flow, self._sites = flow, sites
        self._by_type: dict[str, list[Deployed]] = defaultdict(list)
        self._by_name: dict[str, list[Deployed]] = defaultdict(list)
        for one in deployed:
            self._by_type[one.resource.type].append(one)
            self._by_name[one.name].append(one)
        self._found: dict[Call, list[Deployed]] = {}

    def of_type(self, change: Change) -> list[Deployed]:
        return [one for token in sorted(change.family) for one in self._by_type.get(token, ())]

    def at(self, call: Call) -> Sequence[Deployed]:
        if call not in self._found:
            self._found[call] = self._match(call, self._sites[call])
        return self._found[call]

    def _named(self, call: Call) -> list[Deployed] | None:
        """The resources of the name that the site writes out. None if it computes its name."""
        node = name_node(call)
        if isinstance(node, Text) and len(node.parts) == 1:
            only = node.parts[0]
            name = only if isinstance(only, str) else getattr(only, "value", None)
        else:
            name = node.value if isinstance(node, Literal) else None
        if not isinstance(name, str):
            return None
        family = self._sites[call].family
        named = (one for one in self._by_name.get(name, ()) if one.resource.type in family)
        return self._within_reach(call, named)

    def _within_reach(self, call: Call, deployed: Iterable[Deployed]) -> list[Deployed]:
        """The resources that this call's file can declare: its own project's, or any if shared."""
        project = self._flow.modules.folders.project_of(call.file.path)
        return [one for one in deployed if project in (None, one.project)]

    @cached_property
    def _claimed(self) -> set[Deployed]:
        claimed: set[Deployed] = set()
        for call in self._sites:
            named = self._named(call) or []
            # Namesakes under different parents may come from different sites.
            per_stack = Counter((one.project, one.stack) for one in named)
            claimed.update(one for one in named if per_stack[one.project, one.stack] == 1)
        return claimed

    def _match(self, call: Call, change: Change) -> list[Deployed]:
        named, node = self._named(call), name_node(call)
        if named is not None or change.is_function:
            return named or []
        pattern = re.compile(self._pattern(node, 0) if node else _ANYTHING, re.DOTALL)
        found = [
            one
            for one in self._within_reach(call, self.of_type(change))
            if one not in self._claimed and pattern.fullmatch(one.name)
        ]
        written = _written_scalars(call)
        # An edit that is not yet deployed makes every resource differ, and then none is ruled out.
        return [one for one in found if not _contradicts(one, written)] or found

    def _pattern(self, node: Node, depth: int) -> str:
        options = set()
        for origin in self._flow.origins(node):
            if isinstance(origin, Literal) and isinstance(origin.value, str):
                options.add(re.escape(origin.value))
            elif isinstance(origin, Text) and depth < 4:
                options.add(
                    "".join(
                        re.escape(part) if isinstance(part, str) else self._pattern(part, depth + 1)
                        for part in origin.parts
                    )
                )
            else:
                return _ANYTHING
        text = f"(?:{'|'.join(sorted(options))})"
        # Many wildcards in one pattern take exponential time.
        return text if options and all(o.count(_ANYTHING) < 5 for o in options) else _ANYTHING


def _written_scalars(call: Call) -> dict[str, Value]:
    given = call.keywords or (call.arguments[1] if len(call.arguments) > 1 else None)
    if not isinstance(given, Object) or any(entry.key is None for entry in given.entries):
        return {}
    return {
        folded(entry.key): entry.value.value
        for entry in given.entries
        if entry.key and isinstance(entry.value, Literal) and isinstance(entry.value.value, str)
    }


def _contradicts(one: Deployed, written: Mapping[str, Value]) -> bool:
    return any(
        folded(key) in written
        and not has_secret(value)
        and str(revealed(value)).lower() != written[folded(key)].lower()
        for key, value in one.sent.items()
    )
