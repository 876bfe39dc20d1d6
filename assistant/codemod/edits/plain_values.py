"""Tells a value that is certainly plain from one that may be a Pulumi Output."""

import re
from typing import Final

from assistant.codemod.edits.flow import Flow
from assistant.codemod.syntax.tree import Call, Either, Element, Literal, Member, Name, Node, Text

_PLAIN_TYPE: Final = re.compile(r"(Optional\[)?(str|int|float|bool)(\]| \| None)?")
_PLAIN_RESULT: Final = re.compile(
    r"(get|require)(_(int|float|bool|object))?|getenv|get_(stack|project|organization)"
    r"|str|int|lower|upper|strip|replace|join|remove(prefix|suffix)"
)


def is_surely_plain(flow: Flow, node: Node, depth: int = 0) -> bool:
    origins = flow.origins(node)
    if all(isinstance(one, Literal | Text) for one in origins):
        return True
    if depth > 6:
        return False
    if isinstance(node, Either):
        return all(is_surely_plain(flow, one, depth + 1) for one in node.options)
    if isinstance(node, Name) and (variable := node.variable):
        if variable.annotation and _PLAIN_TYPE.fullmatch(variable.annotation.text):
            return True
        return all(is_surely_plain(flow, one, depth + 1) for one in variable.values)
    if isinstance(node, Call):
        is_known = not any(isinstance(one, Node) for one in origins)
        return is_known and bool(_PLAIN_RESULT.fullmatch(getattr(node.callee, "name", "")))
    return isinstance(node, Member | Element) and node.target.text.endswith("environ")
