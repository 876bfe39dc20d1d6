"""Writes several resources in the place of the statement that declares one, in each language."""

import ast
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Final

from assistant.codemod.syntax import layout, python, typescript
from assistant.codemod.syntax.patches import Leave, Patch, Piece, Span
from assistant.codemod.syntax.tree import (
    Call,
    Literal,
    Member,
    Node,
    Object,
    Text,
    Variable,
    is_plain,
)
from assistant.schemas.tokens import name_in

Code = list[Piece]
_WIDTH: Final = 100
_NO_STATEMENT: Final = "it is not declared by a statement of its own"


@dataclass
class Declaration:
    """One new resource. Its name is the old one's, and then `suffix`."""

    token: str
    suffix: str
    inputs: dict[str, Code]
    comments: list[str] = field(default_factory=list)


def joined(parts: Sequence[Code], separator: str) -> Code:
    return [piece for part in parts for piece in (separator, *part)][1:]


class Statement(ABC):
    """The statement that declares a resource. Raises Leave if there is none to replace."""

    comment: ClassVar[bytes] = rb"#[^\r\n]*"

    def __init__(self, call: Call) -> None:
        self.call, self.file, self.language = call, call.file, call.file.language
        self.assigned_to: str | None = None
        """The variable or attribute that the statement sets. It goes with the statement."""
        self.span = self._find()
        before = self.file.before(self.span.start)
        if before.strip():
            raise Leave(_NO_STATEMENT)
        self._line = self.file.newline + before

    @property
    def _bounds(self) -> tuple[int, int]:
        return self.span.start, self.span.end

    @abstractmethod
    def _find(self) -> Span: ...

    def member(self, owner: Code, key: str) -> Code:
        """Reads a member of an object that is written elsewhere."""
        raise Leave("its settings are written elsewhere")

    def object(self, members: Mapping[str, Code]) -> Code:
        space = self.language.padding_in_braces
        return ["{" + space, *joined(self._pairs(members), ", "), space + "}"]

    def _pairs(self, members: Mapping[str, Code]) -> list[Code]:
        pairs = members.items()
        return [[self.language.key(key, self.file), ": ", *value] for key, value in pairs]

    def repeatable(self, node: Node, name: str) -> Code:
        """An expression with the node's value, which can be written several times."""
        return self.language.moved(node)

    @abstractmethod
    def replaced(self, new: Sequence[Declaration], name: Node, options: Node | None) -> Patch:
        """Declares these in its place. `name` and `options` are the old resource's."""


class _Constructor(Statement):
    """A statement that calls the resource's class."""

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        indentation = self._line.strip("\r\n")
        inner = re.search(rf"[\r\n]{indentation}([ \t]+)\S", self.file.text(*self._bounds))
        self._inner_line = self._line + (inner[1] if inner else "    ")
        self._variables: list[Code] = []

    @abstractmethod
    def _declare(self, new: Declaration, name: Code, options: Code | None) -> Code: ...

    @abstractmethod
    def _assign(self, name: str, value: Node) -> Code: ...

    def repeatable(self, node: Node, name: str) -> Code:
        """The expression, or a new variable for it if computing it twice may make a difference."""
        if is_plain(node):
            return self.language.moved(node)
        # Each site of a file has its own variables.
        alike = [one for one in self.file.calls if one.callee.text == self.call.callee.text]
        name = self.language.spelled(name) + (str(alike.index(self.call) + 1) if alike[1:] else "")
        while name in self.file.scope.variables or any(one.name == name for one in self.file.names):
            name += "_"
        self._variables.append(self._assign(name, node))
        return [name]

    def replaced(self, new: Sequence[Declaration], name: Node, options: Node | None) -> Patch:
        is_quoted = re.fullmatch(r"""(?s)[^"'`].*[^"'`]["'`]|["'`].*[^"'`]["'`]""", name.text)
        is_open = isinstance(name, Literal | Text) and is_plain(name) and is_quoted
        stem = [] if is_open else self.repeatable(name, "resourceName")
        given = self.repeatable(options, "resourceOptions") if options else None
        lines = list(self._variables)
        for one in new:
            named: Code = [Span(name.start, name.end - 1), one.suffix, name.text[-1]]
            named = (
                named if is_open else [*stem, " + ", self.language.scalar(one.suffix, self.file)]
            )
            lines += [[text] for text in one.comments]
            lines.append(self._declare(one, named, given))
        return Patch(self.file, *self._bounds, tuple(joined(lines, self._line)))

    def _callee(self, token: str) -> Code:
        """An imported name is renamed with its import, by the caller."""
        callee = self.call.callee
        if isinstance(callee, Member):
            return [Span(callee.start, callee.name_start), name_in(token)]
        return [Span(callee.start, callee.end)]

    def _fits(self, code: Code) -> bool:
        text = "".join(p if isinstance(p, str) else self.file.text(p.start, p.end) for p in code)
        return "\n" not in text and len(self._line) + len(text) <= _WIDTH

    def _one_on_each_line(self, members: Sequence[Code]) -> Code:
        return [self._inner_line, *joined(members, "," + self._inner_line), "," + self._line]


class _Python(_Constructor):
    def _find(self) -> Span:
        starts = [0, *self.file.line_starts]

        def span(node: ast.stmt | ast.expr) -> Span:
            end = starts[node.end_lineno or 0] + (node.end_col_offset or 0)
            return Span(starts[node.lineno] + node.col_offset, end)

        own = Span(self.call.start, self.call.end)
        for node in ast.walk(python.check(self.file.data)):
            if isinstance(node, ast.Expr) and span(node.value) == own:
                return span(node)
            if isinstance(node, ast.Assign) and span(node.value) == own and not node.targets[1:]:
                (target,) = node.targets
                self.assigned_to = getattr(target, "id", None) or getattr(target, "attr", None)
                if self.assigned_to:
                    return span(node)
        raise Leave(_NO_STATEMENT)

    def _assign(self, name: str, value: Node) -> Code:
        # Outside the call's brackets, an expression of several lines needs its own.
        opening, closing = ("(", ")") if "\n" in value.text else ("", "")
        return [f"{name} = {opening}", Span(value.start, value.end), closing]

    def member(self, owner: Code, key: str) -> Code:
        return [*owner, f"[{self.language.scalar(key, self.file)}]"]

    def _declare(self, new: Declaration, name: Code, options: Code | None) -> Code:
        keywords = {self.language.spelled(key): value for key, value in new.inputs.items()}
        keywords |= {"opts": options} if options else {}
        members = [name, *([f"{key}=", *value] for key, value in keywords.items())]
        short = [*self._callee(new.token), "(", *joined(members, ", "), ")"]
        long = [*self._callee(new.token), "(", *self._one_on_each_line(members), ")"]
        return short if self._fits(short) else long


class _TypeScript(_Constructor):
    comment = rb"//[^\r\n]*|(?s:/\*.*?\*/)"

    def _find(self) -> Span:
        root = typescript.check(self.file.path, self.file.data)
        node = root.descendant_for_byte_range(self.call.start, self.call.end)
        statement = node.parent if node else None
        if statement and statement.type == "variable_declarator":
            if isinstance(self.call.parent, Variable):
                self.assigned_to = self.call.parent.name
            statement = statement.parent
            is_alone = bool(self.assigned_to and statement and statement.named_child_count == 1)
        else:
            is_alone = bool(statement and statement.type == "expression_statement")
        block = statement.parent if statement and is_alone else None
        if block and block.type == "export_statement":
            raise Leave("it is exported")
        if not (statement and block and block.type in ("program", "statement_block")):
            raise Leave(_NO_STATEMENT)
        self._end = ";" * (statement.text or b"").endswith(b";")
        return Span(statement.start_byte, statement.end_byte)

    def _assign(self, name: str, value: Node) -> Code:
        return [f"const {name} = ", Span(value.start, value.end), self._end]

    def member(self, owner: Code, key: str) -> Code:
        return [*owner, f".{key}"]

    def _declare(self, new: Declaration, name: Code, options: Code | None) -> Code:
        members = self._pairs(new.inputs)
        for index, (key, value) in enumerate(new.inputs.items()):
            texts = [p if isinstance(p, str) else self.file.text(p.start, p.end) for p in value]
            members[index] = value if texts == [key] else members[index]
        head = ["new ", *self._callee(new.token), "(", *name, ", {"]
        tail = ["}", *([", ", *options] if options else []), ")" + self._end]
        short = [*head, " ", *joined(members, ", "), " ", *tail]
        return short if self._fits(short) else [*head, *self._one_on_each_line(members), *tail]


class _Yaml(Statement):
    comment = rb"(?<=\s)#[^\r\n]*"

    def _find(self) -> Span:
        variable, self._whole = self.call.parent, self.call.arguments[-1]
        if not (isinstance(variable, Variable) and isinstance(self._whole, Object)):
            raise Leave(_NO_STATEMENT)
        keys = {entry.key for entry in self._whole.entries}
        if other := keys - {"type", "name", "properties", "options"}:
            raise Leave(f"it has `{min(map(str, other))}`")
        self.assigned_to = variable.name
        key = rb"""(?m)^ *(["']?%s["']?):(?:\s|#.*\n)*\Z""" % re.escape(variable.name.encode())
        found = re.search(key, self.file.data[: self.call.start])
        if found is None:
            raise Leave(_NO_STATEMENT)
        return Span(found.start(1), self.call.end)

    def replaced(self, new: Sequence[Declaration], name: Node, options: Node | None) -> Patch:
        lines = [line for one in new for line in self._lines(one)]
        return Patch(self.file, *self._bounds, tuple(joined(lines, self._line)))

    def _lines(self, new: Declaration) -> Iterator[Code]:
        assert isinstance(self._whole, Object)
        key = f"{self.assigned_to}{new.suffix}"
        if key in self.file.scope.variables:
            raise Leave(f"the name `{key}` is taken")
        # Options keep their text, so the other keys must be indented as they are.
        is_block = self._whole.style == "block"
        step = layout.indentation(self._whole)[len(self._line.strip("\r\n")) :] * is_block or "  "
        for text in new.comments:
            yield [text]
        yield [self.language.key(key, self.file), ":"]
        package, _, _ = new.token.partition(":")
        is_short = getattr(self.call.callee, "token", "").count(":") == 1 and ":index/" in new.token
        yield [f"{step}type: {f'{package}:{name_in(new.token)}' if is_short else new.token}"]
        if named := self._whole.get("name"):
            if not isinstance(named.value, Literal):
                raise Leave("its `name` is computed")
            name = self.language.scalar(f"{named.value.value}{new.suffix}", self.file)
            yield [f"{step}name: {name}"]
        yield [f"{step}properties:"]
        yield from ([step * 2, *pair] for pair in self._pairs(new.inputs))
        if options := self._whole.get("options"):
            yield [step, Span(options.start, options.end)]


def statement_of(call: Call) -> Statement:
    """Raises Leave."""
    kinds: dict[str, type[Statement]] = {
        "python": _Python,
        "typescript": _TypeScript,
        "yaml": _Yaml,
    }
    return kinds[call.file.language.name](call)
