"""How the codemod reads and writes TypeScript and JavaScript."""

import posixpath
import re
from collections.abc import Sequence

from assistant.codemod.languages.base import ImportedModule, Language
from assistant.codemod.syntax import layout, typescript
from assistant.codemod.syntax.patches import Patch, Piece, Span
from assistant.codemod.syntax.tree import Call, File, Import, Node, Object, is_plain

_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_IMPORT = re.compile(r"""\b(?:from|import|require)[\s(]*["']([^"'\s]+)["']""")
_WITH_DEFAULT_IMPORT = re.compile(r"import\s+(?!type\b)[\w$]+\s*,")


class TypeScript(Language):
    name = "typescript"
    runtime = "nodejs"
    comment_start = rb"//|/\*"
    core_module = "@pulumi/pulumi"
    padding_in_braces = " "
    has_shorthand_keys = True
    ignores_unknown_keys = True

    def parse(self, path: str, data: bytes) -> File:
        return typescript.parse(File(path, self, data))

    def check(self, path: str, data: bytes) -> None:
        typescript.check(path, data)

    def imports_in(self, text: str) -> list[str]:
        return _IMPORT.findall(text)

    def imported_module(self, module: str) -> ImportedModule:
        name = posixpath.splitext(module)[0] if module.endswith(self.extensions) else module
        if module.startswith(("@/", "~/", "#/", "src/")):
            return ImportedModule(name.partition("/")[2], is_ending=True)
        return ImportedModule(name, is_relative=module.startswith("."))

    def key(self, name: str, file: File) -> str:
        return name if _IDENTIFIER.fullmatch(name) else self.scalar(name, file)

    def with_fallback(self, node: Node, fallback: str) -> list[Piece]:
        value = Span(node.start, node.end)
        if is_plain(node) or isinstance(node, Call):
            return [value, f" ?? {fallback}"]
        return ["(", value, f") ?? {fallback}"]

    def json_writer(self, value: Object) -> tuple[str, str] | None:
        # `JSON.stringify` does not sort keys.
        return ("JSON.stringify(", ")") if len(value.entries) == 1 else None

    def applied(self, parameter: str, body: str) -> str:
        return f"{parameter} => {body}"

    def add_alias(self, call: Call, options: Node | None, token: str) -> list[Patch] | None:
        member = f"aliases: [{{ type: {self.scalar(token, call.file)} }}]"
        if options is None and len(call.arguments) == 2:
            return layout.insertions(call.arguments[-1], [[f"{{ {member} }}"]])
        written = options if isinstance(options, Object) else None
        return layout.added_member(written, "aliases", member)

    def accepts_functions(self, file: File) -> bool:
        return "ts" in posixpath.splitext(file.path)[1]

    def import_module(self, module: str, local: str, file: File) -> str:
        return f"import * as {local} from {self._source(module, file)}"

    def import_names(self, module: str, names: Sequence[str], like: Import) -> str:
        is_type = like.statement and re.match(r"import\s+type\b", like.statement.text)
        head = "import type" if is_type else "import"
        return f"{head} {{ {', '.join(names)} }} from {self._source(module, like.file)}"

    def removed_import(self, statement: Node, entries: Sequence[Node]) -> list[Patch]:
        if _WITH_DEFAULT_IMPORT.match(statement.text):
            return layout.removals(entries, entries)
        return layout.removals([statement], [statement])

    def _source(self, module: str, file: File) -> str:
        return self.scalar(module, file) + ";" * file.data[: file.imports_end].endswith(b";")
