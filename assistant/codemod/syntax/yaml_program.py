"""Builds the syntax tree for a Pulumi YAML program. A resource or an invoke becomes a call."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

import yaml

from assistant.codemod.syntax.tree import (
    Call,
    Either,
    Entry,
    File,
    Items,
    Literal,
    Member,
    Name,
    Node,
    Object,
    ParseError,
    Scope,
    Text,
    Token,
)
from assistant.files.yaml_nodes import members

_INTERPOLATION = re.compile(rb"\$\$|\$\{([^}]*)\}")
_ACCESS = re.compile(rb'\.?([^.\[\]]+)|\["?([^\]"]*)"?\]')
_NOT_TEXT = ("null", "bool", "int", "float")


def check(data: bytes) -> yaml.Node | None:
    try:
        node: yaml.Node | None = yaml.compose(data.decode(), yaml.SafeLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise ParseError(mark.line + 1 if mark else 1) from None
    return node


def parse(file: File, *, program: bool = True) -> File:
    """Builds the syntax tree. The file's `config` is exported under that name."""
    root = check(file.data)
    reader = _Reader(file, root)
    if program:
        reader.template(root)
    if config := members(root).get("config"):
        file.exports["config"] = reader.value(config)
    return file


def _inside(node: yaml.Node) -> Iterator[yaml.Node]:
    if isinstance(node, yaml.MappingNode):
        yield from (item for pair in node.value for item in pair)
    elif isinstance(node, yaml.SequenceNode):
        yield from node.value


class _Reader:
    def __init__(self, file: File, root: yaml.Node | None) -> None:
        self.file, self.scope = file, file.scope
        text = file.data.decode()
        self.offsets = [0, *accumulate(len(char.encode()) for char in text)]
        self.uses: Counter[int] = Counter()
        self.shared: dict[int, Node] = {}
        waiting = [root] if root else []
        while waiting:
            node = waiting.pop()
            self.uses[id(node)] += 1
            waiting += _inside(node) if self.uses[id(node)] == 1 else ()

    def span(self, node: yaml.Node) -> tuple[File, int, int]:
        start, end = self.offsets[node.start_mark.index], self.offsets[node.end_mark.index]
        if isinstance(node, yaml.CollectionNode) and not node.flow_style:
            # The mark of a block runs on to the next token, over comments.
            last = node.value[-1]
            end = self.entry_end(*last) if isinstance(last, tuple) else self.span(last)[2]
        return self.file, start, start + len(self.file.data[start:end].rstrip())

    def entry_end(self, key: yaml.Node, value: yaml.Node) -> int:
        key_end = self.span(key)[2]
        if value.start_mark.index >= key.end_mark.index:
            return self.span(value)[2]
        # An alias has the marks of its anchor.
        alias = re.compile(rb"\s*:\s*\*[^\s,\]}]+").match(self.file.data, key_end)
        return alias.end() if alias else key_end

    def template(self, node: yaml.Node | None) -> None:
        sections = members(node)
        for name, item in members(sections.get("variables")).items():
            self.scope.declare(name, self.value(item))
        for name, item in members(sections.get("resources")).items():
            self.scope.declare(name, self.resource(name, item))
        for item in members(sections.get("outputs")).values():
            self.value(item)
        for item in members(sections.get("components")).values():
            outer, self.scope = self.scope, Scope()
            self.template(item)
            self.scope = outer

    def resource(self, name: str, node: yaml.Node) -> Node:
        """A resource as a call, with its name, properties, options and whole entry as arguments."""
        whole, kind = self.value(node), members(node).get("type")
        if not isinstance(kind, yaml.ScalarNode):
            merged = members(members(node).get("<<")).get("type")
            if not isinstance(merged, yaml.ScalarNode):
                return whole
            kind = merged
        at = self.span(node)
        given = {e.key: e.value for e in whole.entries} if isinstance(whole, Object) else {}
        # A component puts its own name before those of its resources.
        prefix: list[str | Node] = [] if self.scope is self.file.scope else [Node(*at)]
        is_whole = bool(given) and None not in given and self.uses[id(kind)] == 1
        arguments = [
            Text(*at, [*prefix, given.get("name") or name]),
            given.get("properties") or Literal(*at, None),
            given.get("options") or Literal(*at, None),
            whole,
        ]
        token = Token(*self.span(kind), kind.value)
        return Call(*at, token, arguments, new=True, exact=is_whole and "get" not in given)

    def value(self, node: yaml.Node) -> Node:
        if self.uses[id(node)] == 1:
            return self.plain(node)
        # What an anchor shares is read once, and can be looked into but not edited.
        at = self.span(node)
        if id(node) not in self.shared:
            self.shared[id(node)] = Node(*at)
            self.shared[id(node)] = self.plain(node)
        scope = Scope()
        scope.declare("*", self.shared[id(node)]).exported = True
        return Name(*at, "*", scope)

    def plain(self, node: yaml.Node) -> Node:
        at = self.span(node)
        if isinstance(node, yaml.ScalarNode):
            return self.scalar(node)
        if isinstance(node, yaml.SequenceNode):
            return Items(*at, list(map(self.value, node.value)), block=not node.flow_style)
        entries = []
        for key, item in node.value:
            _, start, key_end = self.span(key)
            name = key.value if isinstance(key, yaml.ScalarNode) and key.value != "<<" else None
            entry = Entry(
                self.file, start, self.entry_end(key, item), name, key_end, self.value(item)
            )
            entry.form = "spread" if key.value == "<<" else "pair"
            entries.append(entry)
        made = Object(*at, entries, "braces" if getattr(node, "flow_style", False) else "block")
        if len(entries) == 1 and (entries[0].key or "").lower().startswith("fn::"):
            return self.builtin(made, entries[0])
        return made

    def builtin(self, whole: Object, entry: Entry) -> Node:
        at, name, body = (self.file, whole.start, whole.end), (entry.key or "")[4:], entry.value
        if ":" in name:
            return Call(*at, Token(self.file, entry.start + 4, entry.key_end, name), [body])
        function = body.get("function") if isinstance(body, Object) else None
        if name.lower() != "invoke" or not isinstance(body, Object) or function is None:
            return Node(*at)
        named, given, returned = function.value, body.get("arguments"), body.get("return")
        token = Token(self.file, named.start, named.end, str(getattr(named, "value", "")))
        call = Call(*at, token, [given.value] if given else [])
        if returned and isinstance(returned.value, Literal):
            key = str(returned.value.value)
            start = self.file.data.find(key.encode(), returned.value.start)
            return Member(*at, call, key, start, "pattern")
        return call

    def scalar(self, node: yaml.ScalarNode) -> Node:
        file, start, end = self.span(node)
        found = [m for m in _INTERPOLATION.finditer(file.data, start, end) if m[1]]
        if not found:
            if node.tag.rpartition(":")[2] not in _NOT_TEXT:
                return Literal(file, start, end, node.value.replace("$$", "$"))
            value = yaml.safe_load(node.value)
            # Pulumi reads `on` and `no` as text, where PyYAML's older standard has booleans.
            is_word = isinstance(value, bool) and node.value.lower() not in ("true", "false")
            return Literal(file, start, end, node.value if is_word else value)
        reads = [self.access(match.start(1), match.end(1)) for match in found]
        if len(reads) == 1 and node.value.encode() == found[0][0]:
            return Either(file, start, end, reads)
        return Text(file, start, end, self.text_parts(node, reads))

    def text_parts(self, node: yaml.ScalarNode, reads: list[Node]) -> list[str | Node]:
        pieces = re.split(r"\$\{[^}]*\}", node.value.replace("$$", "\0"))
        between = [piece.replace("\0", "$") for piece in pieces]
        if len(between) != len(reads) + 1:
            return [Node(*self.span(node))]
        pairs = zip(reads, between[1:], strict=True)
        return [between[0], *(part for pair in pairs for part in pair)]

    def access(self, start: int, end: int) -> Node:
        node: Node | None = None
        for match in _ACCESS.finditer(self.file.data, start, end):
            group = 1 if match[1] else 2
            at, name = (self.file, start, match.end()), match[group].decode()
            if node is None:
                node = Name(*at, name, self.scope)
            else:
                node = Member(*at, node, name, match.start(group), "dot" if match[1] else "index")
        return node or Node(self.file, start, end)
