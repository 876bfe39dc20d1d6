"""The result of planning the edits, and its notes on files and imports that cannot be edited."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Final

from assistant.codemod.edits.context import Context
from assistant.codemod.edits.names import can_remove
from assistant.codemod.result import CodeNote, Hunk, Rename
from assistant.codemod.syntax.tree import Member, Node
from assistant.program.sdk_names import sdk_names
from assistant.program.spelling import python_name

BY_HAND: Final = "Edit it by hand. `assistant forecast` lists the edits."


@dataclass(frozen=True)
class Unread:
    """A file or a folder that may hold part of the program, and that cannot be edited."""

    path: str
    reason: str
    data: bytes | None
    """None if not even its bytes could be read."""
    line: int = 1


@dataclass
class Edits:
    texts: dict[str, str] = field(default_factory=dict)
    """The new text of each file that changes."""
    touched: dict[str, list[Hunk]] = field(default_factory=dict)
    edited: list[CodeNote] = field(default_factory=list)
    left: list[CodeNote] = field(default_factory=list)
    warnings: list[CodeNote] = field(default_factory=list)
    renames: list[Rename] = field(default_factory=list)
    """Suggested for the sites that are left."""
    supplied: set[tuple[str, str]] = field(default_factory=set)
    """The URN and the path of each input that is now written out."""
    spans: dict[tuple[str, int], int] = field(default_factory=dict)
    """The last line of each site that is left, by its file and first line."""


def note_at(node: Node, reason: str, advice: str = "") -> CodeNote:
    line = node.file.line(node.name_start if isinstance(node, Member) else node.start)
    return CodeNote(file=node.file.path, line=line, reason=reason, advice=advice)


def imports_of_gone_modules(context: Context) -> Iterator[CodeNote]:
    """A note for each import of a module that is gone, where no edit removes it."""
    for file in context.flow.files:
        used = {name.variable for name in file.names} - {None}
        for one in file.imports:
            is_edited = one.statement and (one.parent in used or can_remove(context.flow, one))
            path = None if is_edited else context.flow.sdk_path(one)
            if path and context.catalogue.moves.is_gone(path):
                reason = f"the new release has no module `{'.'.join(path)}`"
                yield note_at(one, reason, "Import the module that replaced it, or nothing.")


def unread_files(
    unread: Iterable[Unread], package: str, changed_outputs: Iterable[str]
) -> Iterator[tuple[CodeNote, bool]]:
    """A note for each, and whether the file may use the provider or read a changed output."""
    words = [*sdk_names(package), f"{package}:"]
    words += [f".{one}" for name in changed_outputs for one in (name, python_name(name))]
    for file in unread:
        if file.data is None:
            advice = "Make it readable or, if it holds no code, have git ignore it."
        else:
            advice = BY_HAND if any(word.encode() in file.data for word in words) else ""
        yield (
            CodeNote(file=file.path, line=file.line, reason=file.reason, advice=advice),
            bool(advice),
        )
