"""How the codemod reads and writes Pulumi YAML."""

import re

from assistant.codemod.languages.base import Language
from assistant.codemod.syntax import layout, yaml_program
from assistant.codemod.syntax.patches import Leave, Patch, Piece, Span
from assistant.codemod.syntax.tree import Call, File, Literal, Member, Node, Object, Scalar
from assistant.program.spelling import string_literal

_WORD = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z][\w.-]*", re.ASCII)


class Yaml(Language):
    name = runtime = "yaml"
    comment_start = rb"(?:^|\s)#"
    is_declarative = True

    def parse(self, path: str, data: bytes) -> File:
        return yaml_program.parse(File(path, self, data))

    def parse_config(self, path: str, data: bytes) -> File:
        """Reads only the `config` of a project's or a stack's file."""
        return yaml_program.parse(File(path, self, data), program=False)

    def check(self, path: str, data: bytes) -> None:
        yaml_program.check(data)

    def scalar(self, value: Scalar, file: File) -> str:
        if isinstance(value, str):
            return value if _WORD.fullmatch(value) else string_literal(value, self.name)
        return super().scalar(value, file)

    def moved(self, node: Node) -> list[Piece]:
        text, value = node.text, Span(node.start, node.end)
        if "\n" in text or "\r" in text or text[:1] in "|>&!*" or getattr(node, "name", "") == "*":
            raise Leave("a value of several lines, or a shared one, would have to move")
        if text[0] in "'\"{" or not any(char in text for char in ",[]{}:?"):
            return [value]
        if text.startswith("fn::") or "'" in text:
            raise Leave("a computed value would have to move")
        if isinstance(node, Literal):
            return [self.scalar(node.value, node.file)]
        return ["'", value, "'"]

    def read_with_suffix(self, read: Member, output: str, suffix: str) -> Patch:
        is_whole = read.form == "dot" and read.file.data[read.end : read.end + 1] == b"}"
        if not is_whole or not re.fullmatch(r"[\w./-]*", suffix):
            raise Leave(f"`{read.name}` is gone, and no text can be written here")
        return Patch(read.file, read.name_start, read.end + 1, (f"{output}}}{suffix}",))

    def add_alias(self, call: Call, options: Node | None, token: str) -> list[Patch] | None:
        member, resource = (
            f"aliases: [{{type: {self.scalar(token, call.file)}}}]",
            call.arguments[-1],
        )
        if options is None and isinstance(resource, Object) and not resource.get("options"):
            # It goes after `type`, since `properties` may get new lines too.
            after = resource.get("type") or resource.entries[-1]
            text = f"options: {{{member}}}"
            return layout.insertions(after, [[text]], block=resource.style == "block")
        written = options if isinstance(options, Object) else None
        return layout.added_member(written, "aliases", member)

    def alias_warning(self) -> str:
        return "An alias by type needs Pulumi YAML 1.28, which CLIs have had since February 2026."
