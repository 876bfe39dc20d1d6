"""Renames mentions of an SDK's classes and functions, and keeps the imports in step with them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Generator, Iterator, Mapping, Sequence
from itertools import accumulate, takewhile
from typing import Final

from assistant.codemod.edits.context import Context
from assistant.codemod.edits.flow import Flow
from assistant.codemod.syntax import layout
from assistant.codemod.syntax.patches import Patch, Span
from assistant.codemod.syntax.tree import File, Import, Member, Name, Node, Token
from assistant.program.spelling import folded
from assistant.schemas.tokens import SdkPath, modules_of

_TYPE_MODULES: Final = ("types", "input", "output", "enums", "inputs", "outputs")
"""Modules that SDKs put around their object types, and that no token names."""
_BUILT_IN: Final = "string"
"""A new name that is the language's own, and not the SDK's."""
REMOVED: Final = ("",)
"""The new path of an import that nothing uses, and that the new release cannot satisfy."""


def modules_in(path: SdkPath) -> SdkPath:
    """The modules in a written path, without those such as `types.input` that tokens lack."""
    return tuple(part.removesuffix("_") for part in path[:-1] if part not in _TYPE_MODULES)


def path_for(written: SdkPath, token: str, name: str) -> SdkPath:
    """The path of `name` in the token's module, in the form of one that is written."""
    if list(map(folded, modules_in(written))) == list(map(folded, modules_of(token))):
        return (*written[:-1], name)
    before = tuple(takewhile(_TYPE_MODULES.__contains__, written[:-1]))
    after = [part for part in written[len(before) : -1] if part in _TYPE_MODULES]
    return (*before, *modules_of(token), *after, name)


def can_rename(context: Context, node: Node, new: SdkPath) -> bool:
    flow = context.flow
    path = flow.sdk_path(node)
    # The file of one type does not hold its successor.
    if path is None or (len(path) > 1 and context.catalogue.is_file_of_a_type(path[:-1])):
        return False
    if isinstance(node, Token):
        return True
    if isinstance(node, Member) and node.form != "dot":
        return False
    if isinstance(node, Member) and path[:-1] == new[:-1]:
        return flow.sdk_path(node.target) is not None
    root = _root(node)
    entry = _import_of(flow, root)
    if root is not node and (known := flow.sdk_path(root)) is not None and _holds(known, new):
        return True
    return entry is not None and entry.statement is not None


def can_remove(flow: Flow, entry: Import) -> bool:
    """Whether an import that its own file does not use can go."""
    return entry.statement is not None and not _is_passed_on(flow, entry)


def rename_patches(
    context: Context, file: File, renames: Mapping[Node, SdkPath], patches: Sequence[Patch]
) -> Iterator[Patch]:
    """Renames each node and updates the imports. `patches` are the file's other edits."""
    # What an imported name must stand for instead, at each place where it is used.
    wanted: dict[Node, SdkPath] = {}
    flow, others = context.flow, list(patches)
    for node, new in renames.items():
        old, root = flow.sdk_path(node) or (), _root(node)
        if new == REMOVED:
            wanted[node] = new
        elif isinstance(node, Token):
            yield _retyped(node, new)
        elif new[-1] == _BUILT_IN:
            others.append(Patch(file, node.start, node.end, (_BUILT_IN,)))
            yield others[-1]
        elif isinstance(node, Member) and old[:-1] == new[:-1]:
            yield Patch(file, node.name_start, node.end, (new[-1],))
        else:
            imported = flow.sdk_path(root) or ()
            written = old[len(imported) :]
            if root is node or not _holds(imported, new):
                # As many names stay after the imported one as there were, if there are as many.
                imported = wanted[root] = new[: max(1, len(new) - len(written))]
            if (rest := new[len(imported) :]) != written:
                yield Patch(file, root.end, node.end, ("".join(f".{part}" for part in rest),))
    yield from _Imports(context, file, wanted, others).patches()


def is_swallowed(node: Node, patches: Sequence[Patch]) -> bool:
    """Whether these patches take the node's text away."""

    def holds(outer: Patch | Span) -> bool:
        return outer.start <= node.start and node.end <= outer.end

    widths = [patch.end - patch.start for patch in patches if holds(patch)]
    kept = (s for p in patches for s in p.pieces if isinstance(s, Span) and holds(s))
    return bool(widths) and not any(span.end - span.start <= min(widths) for span in kept)


def _holds(module: SdkPath, path: SdkPath) -> bool:
    return len(module) < len(path) and path[: len(module)] == module


def _root(node: Node) -> Node:
    """The first name of a chain: `a` in `a.b.c`."""
    while isinstance(node, Member) and node.form == "dot":
        node = node.target
    return node


def _import_of(flow: Flow, node: Node) -> Import | None:
    """The one import from the SDK that a name stands for."""
    values = node.variable.values if isinstance(node, Name) and node.variable else []
    only = values[0] if len(values) == 1 else None
    return only if isinstance(only, Import) and flow.modules.sdk_of(only) else None


def _is_passed_on(flow: Flow, entry: Import) -> bool:
    """Whether another file may import this name from the one that imports it here."""
    file = entry.file
    listed = file.scope.variables.get("__all__")
    is_listed = listed is not None and any(entry.local in one.text for one in listed.values)
    is_taken = (file, entry.local) in flow.imported_names
    return file.language.exports_every_name and (is_listed or is_taken)


def _retyped(node: Token, new: SdkPath) -> Patch:
    """Writes a YAML token anew, in the form that it had: `a:B`, `a:index:B` or `a:index/b:B`."""
    package, *middle, _ = node.token.split(":")
    module = "/".join(new[:-1]) or ("index" if middle else "")
    if middle and modules_of(node.token) == new[:-1]:
        module = "/".join(middle[0].split("/")[: max(1, len(new) - 1)])
    if middle and middle[0].count("/") >= max(1, len(modules_of(node.token))):
        module += f"/{new[-1][0].lower()}{new[-1][1:]}"
    token = ":".join(filter(None, (package, module, new[-1])))
    start = node.file.data.index(node.token.encode(), node.start)
    return Patch(node.file, start, start + len(node.token.encode()), (token,))


class _Imports:
    """Changes one file's imports from the SDK, so that each use gets what it now stands for."""

    def __init__(
        self, context: Context, file: File, wanted: Mapping[Node, SdkPath], others: Sequence[Patch]
    ) -> None:
        flow, self.moves = context.flow, context.catalogue.moves
        self.flow, self.file, self.wanted = flow, file, wanted
        self.others = sorted(others, key=lambda patch: patch.start)
        self.reach = list(accumulate((patch.end for patch in self.others), max))
        """How far the patches up to each one extend."""
        self.entries = [one for one in file.imports if one.statement and flow.modules.sdk_of(one)]
        self.locals: dict[tuple[Node | None, SdkPath], str] = {}
        self.statements: dict[Node, dict[tuple[str, bool], list[str]]] = defaultdict(dict)
        """For each statement, those to add after it: by module, the names to import from it."""

    def patches(self) -> Iterator[Patch]:
        uses: dict[Import, list[Name]] = defaultdict(list)
        imported = {entry.local for entry in self.entries}
        for mention in (one for one in self.file.names if one.name in imported):
            if (entry := _import_of(self.flow, mention)) in self.entries and entry:
                uses[entry].append(mention)
        uses |= {entry: [] for entry in self.entries if entry in self.wanted}
        unused: dict[Node, list[Node]] = defaultdict(list)
        for entry, mentions in uses.items():
            is_needed = yield from self._entry(entry, mentions)
            if not is_needed and entry.statement:
                unused[entry.statement].append(entry)
        for statement in dict.fromkeys((*unused, *self.statements)):
            yield from self._statement(statement, unused[statement])

    def _entry(self, entry: Import, mentions: Sequence[Name]) -> Generator[Patch, None, bool]:
        """Edits one imported name and its uses. Returns False if the entry must be removed."""
        live = [one for one in mentions if one in self.wanted or self._survives(one)]
        paths = sorted({self.wanted[one] for one in live if one in self.wanted})
        stays = _is_passed_on(self.flow, entry) or any(one not in self.wanted for one in live)
        old = self.flow.sdk_path(entry) or ("",)
        is_replaced = not stays and len(paths) == 1
        keeps_name = is_replaced and (entry.local != old[-1] or entry.local == paths[0][-1])
        beside = []
        for path in paths:
            local, is_new = self._local(entry, path, entry.local if keeps_name else None)
            for one in live:
                if self.wanted.get(one) == path and one.name != local:
                    yield Patch(self.file, one.start, one.end, (local,))
            text = path[-1] if local == path[-1] else f"{path[-1]} as {local}"
            text = "type " * entry.text.startswith("type ") + text
            if is_new and entry.name and path[:-1] == old[:-1]:
                beside.append(text)
            elif is_new and entry.statement:
                inner = path[:-1] if entry.name else path
                root = self.flow.modules.sdk_of(entry) or ""
                module = self.file.language.module_separator.join((root, *inner))
                added = self.statements[entry.statement].setdefault((module, bool(entry.name)), [])
                added.append(text if entry.name else local)
        if beside and stays:
            yield Patch(self.file, entry.end, entry.end, (", " + ", ".join(beside),))
        elif beside:
            yield Patch(self.file, entry.start, entry.end, (", ".join(beside),))
        return (
            stays or bool(beside) or (not entry.name and not paths and not self.moves.is_gone(old))
        )

    def _statement(self, statement: Node, unused: Sequence[Node]) -> Iterator[Patch]:
        language = self.file.language
        listed = [one for one in self.entries if one.statement is statement]
        lines = [
            language.import_names(module, names, listed[0])
            if is_list
            else language.import_module(module, names[0], self.file)
            for (module, is_list), names in self.statements[statement].items()
        ]
        line = self.file.newline + layout.indentation(statement)
        if len(unused) < len(listed):
            yield from layout.removals(listed, unused)
            if lines:
                yield layout.lines_after(statement, "".join(line + text for text in lines))
        elif patch := self._other_module(statement, listed):
            yield patch
        elif lines:
            yield Patch(self.file, statement.start, statement.end, (line.join(lines),))
        else:
            yield from language.removed_import(statement, unused)

    def _other_module(self, statement: Node, listed: Sequence[Import]) -> Patch | None:
        """If only a statement's module changes, the rest keeps its layout and comments."""
        names = sorted(" ".join(one.text.split()) for one in listed)
        added, old = self.statements[statement], listed[0].module
        for (module, is_list), wanted in added.items() if len(added) == 1 else ():
            if is_list and sorted(wanted) == names and statement.text.count(old) == 1:
                start = self.file.data.index(old.encode(), statement.start)
                return Patch(self.file, start, start + len(old.encode()), (module,))
        return None

    def _survives(self, mention: Name) -> bool:
        """False if another patch takes this use away."""
        nearest = bisect_right(self.others, mention.start, key=lambda patch: patch.start)
        is_covered = nearest > 0 and self.reach[nearest - 1] >= mention.end
        return not (is_covered and is_swallowed(mention, self.others))

    def _local(self, entry: Import, path: SdkPath, alias: str | None) -> tuple[str, bool]:
        """What the file calls this class or module, and whether it has yet to be imported."""
        is_global = self.file.scope.variables.get(entry.local) is entry.parent
        key = None if is_global else entry.statement, path
        if known := self.locals.get(key):
            return known, False
        for other in self.entries:
            is_visible = other.statement is entry.statement or (
                other.end <= self.file.imports_end and not other.text.startswith("type ")
            )
            if is_visible and other.local and self.flow.sdk_path(other) == path:
                return other.local, False
        local = alias or path[-1]
        if not alias and self._is_taken(local):
            package = self.flow.package
            is_class = local[0].isupper()
            local = (package.title().replace("-", "") if is_class else f"{package}_") + local
            local = local.replace("-", "_")
            while self._is_taken(local):
                local += "_"
        self.locals[key] = local
        return local, True

    def _is_taken(self, name: str) -> bool:
        return (
            name in self.file.scope.variables
            or any(scope is None and local == name for (scope, _), local in self.locals.items())
            or any(
                one.name == name or (one in self.wanted and one.scope.find(name))
                for one in self.file.names
            )
        )
