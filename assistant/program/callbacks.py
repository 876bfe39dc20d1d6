"""Whether a program may run code only once a resource's output is known."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Final

from assistant.program.project import Project

_ENDINGS: Final = {
    "python": (".py",),
    "nodejs": (".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs"),
    "yaml": (),
}
_WAITS: Final = re.compile(rb"apply|future|promise|\x00", re.IGNORECASE)
"""Anywhere, even in a comment: a false match only costs a rehearsal. A zero byte is UTF-16."""
_NOT_THE_PROGRAM: Final = frozenset({"node_modules", "site-packages", ".git"})


def may_wait_for_outputs(project: Project, components: Collection[str] = ()) -> bool:
    """Judged by the project's own files. True for a language that is not read.

    A type among `components` that no file names comes from a library, which is not read either.
    """
    endings = _ENDINGS.get(project.runtime)
    if endings is None:
        return True
    folders = {project.folder, project.program_folder} if endings else ()
    unnamed = {token.encode() for token in components}
    try:
        for text in (file.read_bytes() for top in folders for file in _files(top, endings)):
            if _WAITS.search(text):
                return True
            unnamed = {token for token in unnamed if token not in text}
    except OSError:
        return True
    return bool(unnamed)


def _files(top: Path, endings: tuple[str, ...]) -> Iterator[Path]:
    for folder, below, names in os.walk(top):
        is_installed = folder != str(top) and {"pyvenv.cfg", "pulumi-plugin.json"} & {*names}
        below[:] = [] if is_installed else [n for n in below if n not in _NOT_THE_PROGRAM]
        # A link to a folder cannot be read as a file, so it counts as a match.
        yield from (link for name in below if (link := Path(folder, name)).is_symlink())
        if not is_installed:
            yield from (Path(folder, name) for name in names if name.endswith(endings))
