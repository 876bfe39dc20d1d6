"""A record of the files that are being written, so that a killed run can be undone.

It exists only during the write. The next run finds it, plans from the old texts, and so ends with
every file edited once.
"""

import json
import os
from base64 import b64decode, b64encode
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from assistant.codemod.result import FileChange
from assistant.files.text import write_through

JOURNAL_FILE: Final = ".assistant-codemod-unfinished"


class Journal:
    def __init__(self, folder: Path) -> None:
        self.file = folder / JOURNAL_FILE

    def write(self, changes: Iterable[FileChange]) -> None:
        """Readable by its owner only, since a file may hold a secret. Raises OSError."""
        texts = {c.path: [b64encode(t).decode() for t in (c.before, c.after)] for c in changes}
        self.remove()
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        document = {"format_version": 1, "files": texts}
        write_through(os.open(self.file, flags, 0o600), json.dumps(document).encode())

    def read(self) -> dict[str, tuple[bytes, bytes]]:
        """Each file's old and new bytes. If the record is cut short, no file was written yet."""
        try:
            files = json.loads(self.file.read_bytes())["files"]
            return {path: (b64decode(old), b64decode(new)) for path, (old, new) in files.items()}
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return {}

    def remove(self) -> None:
        self.file.unlink(missing_ok=True)

    @staticmethod
    def wrote(found: bytes, before: bytes, after: bytes) -> bool:
        """Whether a file is what writing one text over the other gives, in whole or in part.

        If not, it is untouched or someone has edited it since, and it is taken as it is.
        """
        for new, old in ((after, before), (before, after)):
            pairs = enumerate(zip(found, new, strict=False))
            written = next((i for i, (a, b) in pairs if a != b), min(len(found), len(new)))
            if found != before and found in (new, new[:written] + old[written:]):
                return True
        return False
