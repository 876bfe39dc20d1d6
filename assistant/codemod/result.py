"""The edits to a program for a new release."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pydantic import JsonValue, PrivateAttr

from assistant.model.base import Model


class Hunk(NamedTuple):
    """Lines that change, counted from 0: `old[start:end]` becomes `new[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


class CodeNote(Model):
    """Something about one place in the program, or with no file about all of it."""

    file: str | None = None
    """From the project's folder, with forward slashes."""
    line: int | None = None
    reason: str
    advice: str = ""


class Rename(Model):
    """A property that the new release seems to have under another name."""

    type: str
    path: str
    to: str
    side: Literal["both", "outputs"] = "both"
    evidence: str
    how: str = ""
    """The form that the value takes there, such as "as a number of seconds". Empty if the same."""
    conversion: tuple[dict[str, JsonValue], ...] = ()
    """The recipe edits that give it that form."""
    confirmed: bool = False
    """The new plugin read the deployed value under the new name, or the user accepted it."""

    def __hash__(self) -> int:
        return hash((self.type, self.path, self.to))


class Handover(Model):
    """What one stack needs before it is deployed, where one resource became several."""

    stack: str
    reason: str
    import_file: str | None = None
    """From the project's folder. It is written with the edits."""
    steps: tuple[str, ...]


@dataclass(frozen=True)
class FileChange:
    path: str
    before: bytes = field(repr=False)
    after: bytes = field(repr=False)
    on_disk: bytes = field(repr=False)
    """It differs from `before` only if an earlier run was killed while it wrote this file."""
    moved_lines: tuple[Hunk, ...] = ()


class Codemod(Model):
    format_version: Literal[1] = 1
    provider: str
    version: str
    folder: str = ""
    stacks: tuple[str, ...] = ()
    """Those whose state was the evidence."""
    files: tuple[str, ...] = ()
    diff: str = ""
    """For reading. Secrets and config values are masked, so it is not always a patch."""
    edited: tuple[CodeNote, ...] = ()
    left: tuple[CodeNote, ...] = ()
    warnings: tuple[CodeNote, ...] = ()
    renames: tuple[Rename, ...] = ()
    """Those that no recipe had. Only the confirmed ones are among the edits."""
    handovers: tuple[Handover, ...] = ()
    written: bool = False
    backup: str | None = None
    """The folder with the old text of the files that git could not have restored."""
    # Private, since a config file can hold a secret in the clear.
    _changes: tuple[FileChange, ...] = PrivateAttr(())
    _import_files: dict[str, str] = PrivateAttr(default_factory=dict)
    """The text of each import file that does not exist yet, by its path."""
    _numbering: str = PrivateAttr("pulumi")
    _supplied: frozenset[tuple[str, str]] = PrivateAttr(frozenset())
    _lengths: tuple[int, ...] = PrivateAttr(())
    """How many further lines each site of `left` takes."""

    def exit_code(self) -> int:
        return 3 if self.left or self.handovers or (self.files and not self.written) else 0


class Codemods(Model):
    """The result of `assistant codemod` for several packages."""

    format_version: Literal[1] = 1
    codemods: tuple[Codemod, ...]
