"""How the codemod reads and writes Python."""

import io
import re
import tokenize
from collections.abc import Sequence

from assistant.codemod.languages.base import ImportedModule, Language
from assistant.codemod.syntax import layout, python
from assistant.codemod.syntax.patches import Patch, Piece, Span
from assistant.codemod.syntax.tree import Call, File, Import, Node, Object, Scalar, is_plain
from assistant.program.spelling import python_name

_IMPORT = re.compile(
    r"^[ \t]*(?:from[ \t]+([.\w]+)[ \t]+import[ \t]*(\([^)]*|.*)|import[ \t]+(.*))", re.MULTILINE
)


def _pulumi_in(file: File) -> str | None:
    """The name under which the whole file has Pulumi's own module."""
    imports = (one for one in file.imports if (one.module, one.name) == ("pulumi", None))
    local = next((one.local for one in imports), None)
    return local if local in file.scope.variables else None


class Python(Language):
    name = runtime = "python"
    comment_start = rb"#"
    module_separator = "."
    core_module = "pulumi"
    blank_lines_around_functions = 2
    exports_every_name = True
    has_keyword_constructors = True
    nested_invoke_arguments_are_plain = True
    plain_results_are_awaitable = True
    get_reads_a_key = True
    all_takes_a_list = False

    def parse(self, path: str, data: bytes) -> File:
        return python.parse(File(path, self, data))

    def check(self, path: str, data: bytes) -> None:
        python.check(data)

    def encoding(self, data: bytes) -> str:
        """The encoding that the file declares in a comment, or else the usual one."""
        if b"coding" not in data[:200]:
            return super().encoding(data)
        return tokenize.detect_encoding(io.BytesIO(data).readline)[0]

    def imports_in(self, text: str) -> list[str]:
        found = []
        for module, names, whole in _IMPORT.findall(text):
            prefix = module if module.endswith(".") or not module else f"{module}."
            found += [module] if module else []
            found += [prefix + name for name in re.findall(r"[\w.]+", names or whole)]
        return found

    def imported_module(self, module: str) -> ImportedModule:
        name = module.lstrip(".")
        level = len(module) - len(name)
        return ImportedModule("../" * (level - 1) + name.replace(".", "/"), is_relative=level > 0)

    def spelled(self, name: str) -> str:
        return python_name(name)

    def scalar(self, value: Scalar, file: File) -> str:
        is_keyword = value is None or isinstance(value, bool)
        return repr(value) if is_keyword else super().scalar(value, file)

    def with_fallback(self, node: Node, fallback: str) -> list[Piece] | None:
        # `or` would replace a 0 too, so the expression is written twice.
        is_look_up = (
            isinstance(node, Call)
            and getattr(node.callee, "name", "").startswith("get")
            and all(map(is_plain, (node.callee, *node.arguments)))
        )
        if not (is_plain(node) or is_look_up):
            return None
        value = Span(node.start, node.end)
        return [f"{fallback} if ", value, " is None else ", value]

    def json_writer(self, value: Object) -> tuple[str, str] | None:
        pulumi = _pulumi_in(value.file)
        comma, colon = (self.scalar(mark, value.file) for mark in ",:")
        closing = f", separators=({comma}, {colon}), sort_keys=True)"
        return (f"{pulumi}.Output.json_dumps(", closing) if pulumi else None

    def applied(self, parameter: str, body: str) -> str:
        return f"lambda {parameter}: {body}"

    def add_alias(self, call: Call, options: Node | None, token: str) -> list[Patch] | None:
        file, pulumi = call.file, _pulumi_in(call.file)
        if pulumi is None:
            return None
        member = f"aliases=[{pulumi}.Alias(type_={self.scalar(token, file)})]"
        if options is None:
            entries = call.keywords.entries if call.keywords else []
            # `opts=None` takes the options' place, and `**keywords` may hold some.
            is_taken = any(entry.key in (None, "opts") for entry in entries)
            if is_taken or not entries or len(call.arguments) > 1:
                return None
            return layout.insertions(entries[-1], [[f"opts={pulumi}.ResourceOptions({member})"]])
        if not (isinstance(options, Call) and options.callee.text.endswith("ResourceOptions")):
            return None
        return layout.added_member(options.keywords, "aliases", member)

    def accepts_functions(self, file: File) -> bool:
        return True

    def import_module(self, module: str, local: str, file: File) -> str:
        return f"import {module}" if local == module else f"import {module} as {local}"

    def import_names(self, module: str, names: Sequence[str], like: Import) -> str:
        return f"from {module} import {', '.join(names)}"

    def removed_import(self, statement: Node, entries: Sequence[Node]) -> list[Patch]:
        if statement.file.before(statement.start):
            return [Patch(statement.file, statement.start, statement.end, ("pass",))]
        return layout.removals([statement], [statement])
