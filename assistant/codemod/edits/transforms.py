"""Finds code that tests for a type's or an input's old name, and would silently stop matching."""

import re
from collections.abc import Iterable, Iterator
from typing import Final

from assistant.codemod.edits.catalogue import Change, edits_inputs
from assistant.codemod.edits.flow import Flow
from assistant.codemod.edits.library import element_of
from assistant.codemod.syntax.tree import Call, Function, Node, Object
from assistant.model.paths import parse_path
from assistant.program.spelling import folded
from assistant.schemas.tokens import name_in

OPTIONS: Final = ("transformations", "transforms")
_REGISTERING: Final = re.compile(r"register(stack|resource)transform(ation)?")
_TEXT: Final = re.compile(rb"""(?<=["'`/^*])[\w:/-]*[:/][\w:/-]*(?=["'`$*]|/[gi]*[.,;)])""")


def stale_tests(flow: Flow, changes: Iterable[Change]) -> Iterator[tuple[Node, str]]:
    """Each place where a transform or a text names an old type or input, with the reason."""
    changes = [change for change in changes if not change.is_function]
    renamed = {
        old: change.new_token
        for change in changes
        for old in sorted(change.family - {change.new_token})
        if change.renamed or change.is_new
    }
    for file in (file for file in flow.files if renamed and not file.language.is_declarative):
        imports = [one.statement or one for one in file.imports]
        for found in _TEXT.finditer(file.data):
            text = found[0].decode()
            stale = [old for old, new in renamed.items() if text in old and text not in new]
            if not stale or not re.search(r"\w{3}", text):
                continue
            node = Node(file, *found.span())
            if not _is_alias(node) and not any(i.start <= node.start < i.end for i in imports):
                yield node, f"`{text}` no longer matches the type `{renamed[stale[0]]}`"
    old_names = {
        name_in(old): f"the type `{name_in(old)}` is now `{name_in(new)}`"
        for old, new in renamed.items()
        if name_in(old) != name_in(new)
    }
    for change in changes:
        for _, edit in change.edits:
            if edit.op in ("move", "append", "drop") and edits_inputs(edit):
                name = str(parse_path(edit.path)[0])
                if name == edit.path:
                    old_names[name] = f"`{name_in(change.token)}` no longer has the input `{name}`"
    by_folded = {folded(name): reason for name, reason in old_names.items()}
    for function in _transforms(flow) if old_names else ():
        used = re.compile(rb"""(?<=["'.])\w+|\w+(?=\s*:)""")
        for found in used.finditer(function.file.data, function.start, function.end):
            if reason := by_folded.get(folded(found[0].decode())):
                yield Node(function.file, *found.span()), f"a transform names this, and {reason}"


def _is_alias(text: Node) -> bool:
    """True if the text is part of an alias, which must keep the old type's name."""
    before = text.file.data[max(0, text.start - 400) : text.start].lower()
    opening = before.rfind(b"alias")
    return opening >= 0 and b"]" not in before[opening:] and b"\n\n" not in before[opening:]


def _transforms(flow: Flow) -> set[Function]:
    given: list[Node] = []
    for call in (c for file in flow.files if b"ransform" in file.data for c in file.calls):
        if _REGISTERING.fullmatch(folded(getattr(call.callee, "name", ""))):
            given += call.arguments
        given += map(element_of, _in_options(flow, call))
    return {one for node in given for one in flow.origins(node) if isinstance(one, Function)}


def _in_options(flow: Flow, call: Call) -> Iterator[Node]:
    for argument in filter(None, (call.keywords, *call.arguments)):
        for written in flow.origins(argument):
            entries = written.entries if isinstance(written, Object) else []
            yield from (entry.value for entry in entries if entry.key in OPTIONS)
