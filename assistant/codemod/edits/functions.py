"""Adds a recipe's function to a file, in place of an output or a function that is gone."""

import re
from dataclasses import dataclass, field
from functools import cache
from string import Template

from assistant.codemod.edits.flow import Flow
from assistant.codemod.languages.base import Language
from assistant.codemod.syntax.patches import Patch, Span
from assistant.codemod.syntax.tree import Call, File, Import, Member, Name, is_plain
from assistant.program.sdk_names import sdk_names
from assistant.program.spelling import folded
from assistant.recipes.code_recipe import OutputFunction, Replacement


@dataclass
class _Additions:
    names: dict[str, str] = field(default_factory=dict)
    """What the file calls each module that it did not import."""
    functions: dict[str, str] = field(default_factory=dict)


class Functions:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._added: dict[File, _Additions] = {}
        self._sdk, self._taken = cache(self._sdk_of), cache(_names_in)

    def call(self, read: Member, function: OutputFunction) -> Patch | None:
        """Replaces `a.b` by `f(a)`. None if the call or the function cannot be written there."""
        file = read.file
        owner = file.text(read.start, read.name_start).rstrip()
        # After `?.` there may be no resource to pass.
        is_plain_read = read.form == "dot" and owner.endswith(".") and "?." not in owner
        name = self.add(file, function) if is_plain_read else None
        if name is None:
            return None
        end = read.start + len(owner.encode()) - 1
        return Patch(file, read.start, read.end, (f"{name}(", Span(read.start, end), ")"))

    def replace(self, call: Call, replacement: Replacement) -> tuple[Patch, str] | None:
        """Replaces `sdk.f(...)` by `g(...)`, with a warning. None if that cannot be written."""
        callee, file, path = call.callee, call.file, self._flow.sdk_path(call.callee)
        if not (path and is_plain(callee) and re.fullmatch(r"[\w$.]+", callee.text)):
            return None
        # An import of the function itself goes with its last use. Any other name for it would stay.
        if isinstance(callee, Name) and not self._is_imported(callee):
            return None
        is_output = folded(path[-1]).endswith("output")
        is_awaited = file.data[: call.start].rstrip(b" \t\r\n(").endswith(b"await")
        if is_awaited and not is_output and file.language.plain_results_are_awaitable:
            return None
        function = replacement.output if is_output else replacement.plain
        name = self.add(file, function)
        return (Patch(file, callee.start, callee.end, (name,)), function.warning) if name else None

    def _is_imported(self, name: Name) -> bool:
        first, *others = name.variable.values if name.variable else [None]
        is_import = isinstance(first, Import) and first.statement and not others
        return bool(is_import) and (name.file, name.name) not in self._flow.imported_names

    def add(self, file: File, function: OutputFunction) -> str | None:
        """Gives the file the function and its imports, and returns its name there."""
        source, sdk = getattr(function, file.language.name, ""), self._sdk(file.language)
        if not (source and file.language.accepts_functions(file) and sdk and _place(file)):
            return None
        added, name = self._added.get(file, _Additions()), file.language.spelled(function.name)
        modules = {"pulumi": file.language.core_module, "sdk": sdk}
        modules = {key: module for key, module in modules.items() if f"${key}" in source}
        known = {key: _imported_as(file, module) for key, module in modules.items()}
        new = {
            modules[key]: _free(
                self._taken(file), "pulumi" if key == "pulumi" else self._flow.package
            )
            for key in modules
            if not known[key]
        }
        names = {key: known[key] or new[module] for key, module in modules.items()}
        text = Template(source).safe_substitute(names, name=name).strip()
        text = text.replace("\n", file.newline)
        if text.encode() not in file.data:
            if _free(self._taken(file), name) != name or added.functions.get(name, text) != text:
                return None
            self._added[file] = _Additions(added.names | new, added.functions | {name: text})
        return name

    def patches(self) -> list[Patch]:
        """For each file, the imports and the functions that its calls need."""
        return [_insertion(file, added) for file, added in self._added.items()]

    def _sdk_of(self, language: Language) -> str | None:
        files = (one for one in self._flow.files if one.language is language)
        used = {self._flow.modules.sdk_of(node) for one in files for node in one.imports}
        return next((name for name in sdk_names(self._flow.package) if name in used), None)


def _place(file: File) -> int:
    """The line after the imports at the top, or 0 if there are none or code shares their line."""
    line = file.line(file.imports_end)
    if not file.imports_end or line == len(file.line_starts):
        return 0
    rest = file.text(file.imports_end, file.line_starts[line]).strip("; \t\r\n")
    return file.line_starts[line] if not rest or rest.startswith(("#", "//")) else 0


def _imported_as(file: File, module: str) -> str | None:
    for one in file.imports:
        variable = file.scope.variables.get(one.local)
        if (one.module, one.name) == (module, None) and variable and variable.values == [one]:
            if one.end <= file.imports_end and "type" not in file.before(one.start).split():
                return one.local
    return None


def _names_in(file: File) -> set[str]:
    return {*file.scope.variables, *(one.name for one in file.names)}


def _free(taken: set[str], name: str) -> str:
    name = name.replace("-", "_")
    while name in taken:
        name += "_"
    return name


def _insertion(file: File, added: _Additions) -> Patch:
    lines = [
        file.language.import_module(module, name, file) for module, name in added.names.items()
    ]
    gap = [""] * file.language.blank_lines_around_functions
    for text in added.functions.values():
        lines += [*gap, text]
    at = _place(file)
    following = file.text(at, len(file.data)).splitlines()[: len(gap)]
    lines += gap[next((i for i, line in enumerate(following) if line.strip()), len(gap)) :]
    return Patch(file, at, at, ("".join(line + file.newline for line in lines),))
