"""Parses the property lines that the CLI prints under a resource, such as `~ size: 1 => 2`.

Nesting is read from the brackets, because pasting often loses the indentation.
"""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Final

from assistant.files.documents import DEEPEST_NESTING
from assistant.model.paths import Path, provider_path
from assistant.model.python_parser import parse_expression
from assistant.model.values import MASK, UNKNOWN, Secret, Value, walk

_SIGN = re.compile(r"\s*(?:([~+-]) +)?")
_INDEX = re.compile(r"\[(\d{1,4})\]")
_STRING: Final = r'"(?:[^"\\\x00]|\\["\\abfnrtv]|\\x\w\w|\\u\w{4}|\\U\w{8})*+"'
_SCALAR = re.compile(rf"{_STRING}|\[secret\]|\[unknown\]|(?:output)?<\w+>|[\w.+-]+")
_ENCODING = re.compile(r"\((?:json|yaml)(?: => (?:json|yaml))?\) ?")
_ASSET = re.compile(r"(?:asset|archive)\(")
_CLOSERS: Final = {"{": "}", "[": "]"}
_HIDDEN: Final = " (hidden)"


class Excerpt(str):
    """Stands for a value that the text shows only in part, or not at all."""

    __slots__ = ()


OLD_NOT_SHOWN: Final = Excerpt("(old value not shown)")
NEW_NOT_SHOWN: Final = Excerpt("(new value not shown)")


@dataclass(frozen=True, slots=True)
class PropertyLine:
    """One property or list item. `sign` is `+`, `-`, `~`, or empty for an unchanged one."""

    sign: str
    key: Path
    old: Value
    new: Value
    inner: Sequence["PropertyLine"] = ()


@dataclass(frozen=True, slots=True)
class ShownChange:
    """A property's old and new value, as the text shows them.

    None means that the value is absent or empty: the text prints both alike.
    """

    old: Value
    new: Value

    @property
    def is_exact(self) -> bool:
        """True if the text shows both values in full."""
        return not any(isinstance(item, Excerpt) for item in walk([self.old, self.new]))


@dataclass
class ShownProperties:
    """The property lines under one resource."""

    entries: list[PropertyLine] = field(default_factory=list)
    is_whole: bool = True
    """False if a line was unreadable, or the text ends inside a value."""

    @property
    def changes(self) -> dict[Path, ShownChange]:
        """The smallest paths that the text marks as changed."""
        found: dict[Path, ShownChange] = {}
        for path, change in _changes(self.entries, ()):
            # A value that changes its type is printed as a removal and then an addition.
            found[path] = replace(change, old=found[path].old) if path in found else change
        return found

    @property
    def unmarked(self) -> dict[str, Value]:
        """Top-level properties that are printed without a sign."""
        return {str(entry.key[0]): entry.new for entry in self.entries if not entry.sign}


def parse_properties(lines: Sequence[str]) -> ShownProperties:
    """Parse one resource's property lines. Raises ValueError if values nest too deeply."""
    parser = _Parser([line for line in lines if line.strip()])
    entries = parser.entries(None, 0)
    return ShownProperties(entries, parser.is_whole)


def _changes(entries: Sequence[PropertyLine], path: Path) -> Iterator[tuple[Path, ShownChange]]:
    for entry in entries:
        if entry.sign == "~" and any(inner.sign for inner in entry.inner):
            yield from _changes(entry.inner, (*path, *entry.key))
        elif entry.sign:
            yield (*path, *entry.key), ShownChange(entry.old, entry.new)


class _Parser:
    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._position = 0
        self.is_whole = True

    def _peek(self) -> str:
        """The next line, or an empty string at the end."""
        return self._lines[self._position] if self._position < len(self._lines) else ""

    def entries(self, closer: str | None, depth: int) -> list[PropertyLine]:
        """Parse lines up to the bracket `closer`, or to the end if that is None."""
        if depth > DEEPEST_NESTING:
            raise ValueError(f"values nest deeper than the limit of {DEEPEST_NESTING} levels")
        found: list[PropertyLine] = []
        while line := self._peek():
            self._position += 1
            if line.strip() == closer:
                return found
            if entry := self._entry(line, closer == "]", depth):
                found.append(entry)
            else:
                self.is_whole = False
        self.is_whole &= closer is None
        return found

    def _entry(self, line: str, in_list: bool, depth: int) -> PropertyLine | None:
        start = _SIGN.match(line)
        sign, column = (start[1] or "", start.end()) if start else ("", 0)
        name, colon, text = f"{line[column:]} ".partition(": ")
        if sign and not colon and line.endswith(_HIDDEN):
            path = provider_path(line[column:].removesuffix(_HIDDEN))
            return PropertyLine(sign, path, OLD_NOT_SHOWN, NEW_NOT_SHOWN) if path else None
        index = _INDEX.fullmatch(name)
        if not colon or in_list != bool(index):
            return None
        old, new, inner = self._values(text.strip(), sign, column, depth)
        key = int(index[1]) if index else name.rstrip()
        return PropertyLine(
            sign, (key,), None if sign == "+" else old, None if sign == "-" else new, inner
        )

    def _values(
        self, text: str, sign: str, column: int, depth: int
    ) -> tuple[Value, Value, Sequence[PropertyLine]]:
        """The old and the new value, and the entries inside them."""
        if not text or _ASSET.match(text):
            return *self._free_text(text, column), ()
        if encoding := _ENCODING.match(text):
            return *self._decoded(text[encoding.end() :], column, depth), ()
        if text in _CLOSERS:
            inner = self.entries(_CLOSERS[text], depth + 1)
            if sign == "~" and not any(entry.sign for entry in inner):
                return OLD_NOT_SHOWN, NEW_NOT_SHOWN, ()
            old, new = _containers(text, inner)
            return old, new, inner
        first = _SCALAR.match(text)
        if first and text.startswith(" => ", first.end()):
            rest = text[first.end() + 4 :]
            if encoding := _ENCODING.match(rest):
                return (
                    _scalar(first[0]),
                    self._decoded(rest[encoding.end() :], column, depth)[1],
                    (),
                )
            return _scalar(first[0]), _scalar(rest), ()
        if sign == "~":
            return OLD_NOT_SHOWN, NEW_NOT_SHOWN, ()
        return _scalar(text), _scalar(text), ()

    def _decoded(self, text: str, column: int, depth: int) -> tuple[Value, Value]:
        """Parse a string that holds JSON or YAML, which the CLI prints as an object."""
        if text in _CLOSERS:
            sides = _containers(text, self.entries(_CLOSERS[text], depth + 1))
            old, new = (Excerpt(_as_json(side)) for side in sides)
        else:
            old, new = self._free_text(text, column)
        if (following := self._peek().strip()).startswith("=> "):
            self._position += 1
            return old, _scalar(following[3:])
        return old, new

    def _free_text(self, head: str, column: int) -> tuple[Value, Value]:
        """Parse an asset, or the line by line diff of a string. Both are indented past the key."""
        lines = []
        while (line := self._peek()) and len(line) - len(line.lstrip()) > column:
            lines.append(line.strip())
            self._position += 1
        if head.endswith("{") and self._peek() == " " * column + "}":
            self._position += 1
        if head:
            return Excerpt(head.removesuffix(" {")), Excerpt(head.removesuffix(" {"))
        old, new = ([line[2:] for line in lines if line.startswith(s)] for s in ("- ", "+ "))
        return Excerpt("\n".join(["…", *old, "…"])), Excerpt("\n".join(["…", *new, "…"]))


def _containers(opener: str, entries: Sequence[PropertyLine]) -> tuple[Value, Value]:
    """Build the old and the new object or list from the lines inside it."""
    old = [(entry.key[0], entry.old) for entry in entries if entry.sign != "+"]
    new = [(entry.key[0], entry.new) for entry in entries if entry.sign != "-"]
    if opener == "{":
        return dict(old), dict(new)
    return [value for _, value in old], [value for _, value in new]


def _as_json(value: Value) -> str:
    return json.dumps(value, ensure_ascii=False, default=repr)


def _scalar(text: str) -> Value:
    if text == MASK:
        return Secret(ciphertext=MASK)
    if text == "[unknown]" or text.startswith("output<"):
        return UNKNOWN
    if text == "<null>":
        return None
    if text in ("{}", "[]"):
        return {} if text == "{}" else []
    try:
        if _SCALAR.fullmatch(text):
            # Go quotes a string with the escapes that Python has, and not with JSON's.
            is_quoted = text.startswith('"')
            value = ast.literal_eval(parse_expression(text)) if is_quoted else json.loads(text)
            return Excerpt(value) if isinstance(value, str) and "..." in value else value
    except (ValueError, SyntaxError):
        pass
    return Excerpt(text)
