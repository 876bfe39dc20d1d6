"""Everything that the codemod does differently from one language to another."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from assistant.codemod.syntax.patches import Leave, Patch, Piece, Span
from assistant.codemod.syntax.tree import Call, File, Import, Member, Node, Object, Scalar
from assistant.program.source import SOURCE_EXTENSIONS
from assistant.program.spelling import string_literal


@dataclass(frozen=True)
class ImportedModule:
    """Where an import of the user's own code may point."""

    path: str
    """With slashes, and with no extension."""
    is_relative: bool = False
    """The path starts at the importing file's folder. Otherwise, at a root of the program."""
    is_ending: bool = False
    """Only the end of the path is known, as after a project's own prefix such as `@/`."""


class Language(ABC):
    name: ClassVar[str]
    """As recipes name it."""
    runtime: ClassVar[str]
    """As `Pulumi.yaml` names it."""
    comment_start: ClassVar[bytes]
    """A regular expression."""
    module_separator: ClassVar[str] = "/"
    core_module: ClassVar[str] = ""
    """What a program imports Pulumi's own SDK as."""
    blank_lines_around_functions: ClassVar[int] = 1
    padding_in_braces: ClassVar[str] = ""

    is_declarative: ClassVar[bool] = False
    """A program is data. It has no functions, and evaluating a value has no side effect."""
    has_shorthand_keys: ClassVar[bool] = False
    """`{ name }` means `{ name: name }`."""
    ignores_unknown_keys: ClassVar[bool] = False
    """An SDK passes over a key that it does not know, in an object that is written elsewhere."""
    exports_every_name: ClassVar[bool] = False
    """Other files can import all that a file defines or imports, and a package's submodules."""
    has_keyword_constructors: ClassVar[bool] = False
    """A class's fields can be set by a constructor that the source does not show."""
    nested_invoke_arguments_are_plain: ClassVar[bool] = False
    """The SDK's types allow no Output inside an object that is passed to a function."""
    plain_results_are_awaitable: ClassVar[bool] = False
    """An SDK function's result can be used as it is or awaited, and a recipe's only as it is."""
    get_reads_a_key: ClassVar[bool] = False
    """`a.get("b")` reads the member `b` of an object."""
    all_takes_a_list: ClassVar[bool] = True
    """Pulumi's `all` takes one list, and not several arguments."""

    @property
    def extensions(self) -> tuple[str, ...]:
        return SOURCE_EXTENSIONS.get(self.runtime, ())

    # Reading

    @abstractmethod
    def parse(self, path: str, data: bytes) -> File:
        """Builds the syntax tree of a file. Raises ParseError."""

    @abstractmethod
    def check(self, path: str, data: bytes) -> None:
        """Raises ParseError if this is not valid source."""

    def encoding(self, data: bytes) -> str:
        return json.detect_encoding(data)

    def imports_in(self, text: str) -> list[str]:
        """The modules that a file imports, found quickly and without parsing it."""
        return []

    def imported_module(self, module: str) -> ImportedModule:
        return ImportedModule(module)

    # Writing values

    def spelled(self, name: str) -> str:
        """A schema's name for a property or a function, as this language's SDKs have it."""
        return name

    def scalar(self, value: Scalar, file: File) -> str:
        """A literal, in the kind of quotes that the file mostly uses."""
        if not isinstance(value, str):
            is_whole = isinstance(value, float) and value.is_integer()
            return json.dumps(int(value) if is_whole and value is not None else value)
        text = string_literal(value, self.name)
        prefers_single = file.data.count(b"'") > file.data.count(b'"')
        if (prefers_single or '"' in value) and not re.search(r"['\\]", value):
            return "'" + text[1:-1].replace('\\"', '"') + "'"
        return text

    def key(self, name: str, file: File) -> str:
        """A key between braces."""
        return self.scalar(name, file)

    def moved(self, node: Node) -> list[Piece]:
        """An expression, for writing between braces or brackets elsewhere. Raises Leave."""
        return [Span(node.start, node.end)]

    def with_fallback(self, node: Node, fallback: str) -> list[Piece] | None:
        """An expression that gives `fallback` where `node` is null, if one can be written."""
        return None

    def json_writer(self, value: Object) -> tuple[str, str] | None:
        """The text before and after a map of texts that makes it compact JSON with sorted keys."""
        return None

    def applied(self, parameter: str, body: str) -> str:
        """A function of one parameter, as the argument of an Output's `apply`."""
        raise Leave("no function can be written here")

    def read_with_suffix(self, read: Member, output: str, suffix: str) -> Patch:
        """Reads `output` instead, and adds text to its value. Raises Leave."""
        name = self.spelled(output.rpartition(".")[2])
        return self.read_through(read, output, f"{name} + {self.scalar(suffix, read.file)}")

    def read_through(self, read: Member, output: str, body: str) -> Patch:
        """Reads `output` instead, and passes it through `body`. Raises Leave."""
        if read.form != "dot":
            raise Leave(f"`{read.name}` is gone, and no expression can be written here")
        names = [self.spelled(part) for part in output.split(".")]
        text = f"{'.'.join(names)}.apply({self.applied(names[-1], body)})"
        return Patch(read.file, read.name_start, read.end, (text,))

    @abstractmethod
    def add_alias(self, call: Call, options: Node | None, token: str) -> list[Patch] | None:
        """Gives a resource an alias for its old type. None where its options have no room."""

    def alias_warning(self) -> str | None:
        return None

    # Writing imports

    def accepts_functions(self, file: File) -> bool:
        """Whether a recipe's function, which has type annotations, can be added to this file."""
        return False

    def import_module(self, module: str, local: str, file: File) -> str:
        raise Leave("no import can be written here")

    def import_names(self, module: str, names: Sequence[str], like: Import) -> str:
        """A statement that imports these names, in the style of another."""
        raise Leave("no import can be written here")

    def removed_import(self, statement: Node, entries: Sequence[Node]) -> list[Patch]:
        """Takes away a statement of which no entry is needed any more."""
        raise Leave("no import can be removed here")
