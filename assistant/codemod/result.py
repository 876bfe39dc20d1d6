"""The edits to a program for a new release."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import PrivateAttr

from assistant.model.base import Model


class CodeNote(Model):
    """Something about one place in the program, or with no file about all of it."""

    file: str | None = None
    """From the project's folder, with forward slashes."""
    line: int | None = None
    reason: str
    advice: str = ""


@dataclass(frozen=True)
class FileChange:
    path: str
    before: bytes = field(repr=False)
    after: bytes = field(repr=False)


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
    written: bool = False
    backup: str | None = None
    """The folder with the old text of the files that git could not have restored."""
    # Private, since a config file can hold a secret in the clear.
    _changes: tuple[FileChange, ...] = PrivateAttr(())

    def exit_code(self) -> int:
        return 3 if self.left or (self.files and not self.written) else 0
