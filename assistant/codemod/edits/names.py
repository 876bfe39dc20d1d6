"""Renames mentions of the SDK's classes, and keeps the imports in step with them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from assistant.codemod.edits import layout
from assistant.codemod.edits.flow import Flow
from assistant.codemod.edits.patches import Patch, Span
from assistant.codemod.edits.spelling import folded
from assistant.codemod.syntax.tree import File, Import, Member, Name, Node, Token

_BUILT_IN = frozenset({"dict", "string"})
"""New names that are the language's own, and not the SDK's."""
_ONLY_NAMES = re.compile(r"import\s+(type\s+)?\{")


def current_name(flow: Flow, node: Node) -> str:
    path = flow.sdk_path(node)
    return path[-1] if path else node.text


def import_of(flow: Flow, node: Node) -> Import | None:
    """The one entry in a list of imports from the SDK that a name stands for."""
    values = node.variable.values if isinstance(node, Name) and node.variable else []
    only = values[0] if len(values) == 1 else None
    is_own = isinstance(only, Import) and only.statement and flow.modules.in_sdk(only) is not None
    return only if is_own and isinstance(only, Import) else None


def can_rename(flow: Flow, node: Node) -> bool:
    path = flow.sdk_path(node) or ("",)
    # The module of one type does not have its successor.
    if len(path) > 1 and folded(path[-1]).startswith(folded(path[-2])):
        return False
    if isinstance(node, Member):
        return node.form == "dot" and flow.sdk_path(node.target) is not None
    return isinstance(node, Token) or import_of(flow, node) is not None


def rename_patches(
    flow: Flow, file: File, renames: Mapping[Node, str], patches: Sequence[Patch]
) -> Iterator[Patch]:
    """`patches` are the file's others, which may take a name's last use away."""
    uses: dict[Import, list[Name]] = defaultdict(list)
    for node, name in renames.items():
        if isinstance(node, Token):
            yield _retyped(node, name)
        elif name in _BUILT_IN:
            yield Patch(file, node.start, node.end, (name,))
        elif isinstance(node, Member):
            yield Patch(file, node.name_start, node.end, (name,))
    listed = {i.local for i in file.imports if i.statement and flow.modules.in_sdk(i) is not None}
    for mention in file.names:
        if mention.name in listed and (entry := import_of(flow, mention)):
            uses[entry].append(mention)
    yield from _Imports(flow, file, renames, patches).patches(uses)


def _retyped(node: Token, name: str) -> Patch:
    """In the spelling that the program has: `a:B`, `a:index:B` or `a:index/b:B`."""
    head, _, _ = node.token.rpartition(":")
    module, slash, _ = head.partition("/")
    token = f"{module}{slash}{name[0].lower() + name[1:] if slash else ''}:{name}"
    start = node.file.data.index(node.token.encode(), node.start)
    return Patch(node.file, start, start + len(node.token.encode()), (token,))


def _is_swallowed(node: Node, patches: Sequence[Patch]) -> bool:
    def holds(outer: Patch | Span) -> bool:
        return outer.start <= node.start and node.end <= outer.end

    widths = [patch.end - patch.start for patch in patches if holds(patch)]
    kept = (s for p in patches for s in p.pieces if isinstance(s, Span) and holds(s))
    return bool(widths) and not any(span.end - span.start <= min(widths) for span in kept)


class _Imports:
    def __init__(
        self, flow: Flow, file: File, renames: Mapping[Node, str], others: Sequence[Patch]
    ) -> None:
        self.flow, self.file, self.renames, self.others = flow, file, renames, others
        self.locals: dict[tuple[Node | None, str], str] = {}

    def patches(self, uses: Mapping[Import, list[Name]]) -> Iterator[Patch]:
        removed: dict[Node | None, list[Node]] = defaultdict(list)
        for entry, mentions in uses.items():
            live = [one for one in mentions if not _is_swallowed(one, self.others)]
            wanted = {self.renames[one] for one in live if one in self.renames} - _BUILT_IN
            stays = self._is_passed_on(entry.local) or any(one not in self.renames for one in live)
            keeps_alias = entry.local != entry.name and not stays and len(wanted) == 1
            added = []
            for name in sorted(wanted):
                local, is_new = self._local(entry, name, entry.local if keeps_alias else None)
                added += [name if local == name else f"{name} as {local}"] if is_new else []
                for one in (one for one in live if self.renames.get(one) == name):
                    yield from [Patch(self.file, one.start, one.end, (local,))] * (
                        local != one.name
                    )
            prefix = "type " if entry.text.startswith("type ") else ""
            text = ", ".join(prefix + one for one in added)
            if added and stays:
                yield Patch(self.file, entry.end, entry.end, (f", {text}",))
            elif added:
                yield Patch(self.file, entry.start, entry.end, (text,))
            elif not stays:
                removed[entry.statement].append(entry)
        for statement, entries in removed.items():
            listed = [one for one in self.file.imports if one.statement is statement]
            if len(entries) == len(listed) and statement and self._can_go(statement):
                yield from layout.removals([statement], [statement])
            elif len(entries) < len(listed) or self.file.language != "python":
                yield from layout.removals(listed, entries)
            elif statement:
                yield Patch(self.file, statement.start, statement.end, ("pass",))

    def _can_go(self, statement: Node) -> bool:
        """Whether it starts its line, and imports nothing but its list of names."""
        is_list = self.file.language == "python" or bool(_ONLY_NAMES.match(statement.text))
        return is_list and not self.file.before(statement.start)

    def _is_passed_on(self, name: str) -> bool:
        """In Python, what a file imports can be imported from it."""
        listed = self.file.scope.variables.get("__all__")
        is_listed = listed is not None and any(name in value.text for value in listed.values)
        return self.file.language == "python" and (is_listed or name in self.flow.imported_names)

    def _local(self, entry: Import, name: str, alias: str | None) -> tuple[str, bool]:
        """What the file calls the new class, and whether it has yet to be imported."""
        if known := self.locals.get((entry.statement, name)):
            return known, False
        for other in self.file.imports:
            if other.statement is entry.statement and other.name == name:
                return other.local, False
        local = alias or name
        if not alias and self._is_taken(name):
            local = self.flow.package.title().replace("-", "") + name
            while self._is_taken(local):
                local += "_"
        self.locals[entry.statement, name] = local
        return local, True

    def _is_taken(self, name: str) -> bool:
        if name in self.locals.values() and self.file.language != "python":
            return True
        mentions = (one for one in self.file.names)
        return name in self.file.scope.variables or any(
            one.name == name or (one in self.renames and one.scope.find(name)) for one in mentions
        )
