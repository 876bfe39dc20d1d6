"""Finds the source files that are the user's own: in a folder, and wherever those import from."""

import os
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

from assistant.codemod.languages import language_of
from assistant.files.folders import repository_of, upwards
from assistant.program.manifests import text_of
from assistant.program.project import PROJECT_FILES

_DEPENDENCIES: Final = frozenset({"node_modules", "site-packages", "dist-packages", "__pycache__"})
_NOT_THE_USERS: Final = frozenset({"pyvenv.cfg", "pulumi-plugin.json"})
"""These files mark a virtual environment and a generated SDK."""


def git(folder: Path, *arguments: str) -> list[str] | None:
    """The paths that git lists, or None outside a repository or without git."""
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
    except OSError:
        return None
    return None if done.returncode else [os.fsdecode(p) for p in done.stdout.split(b"\0") if p]


def files_in(root: Path, endings: tuple[str, ...], *, other_projects: bool = False) -> list[Path]:
    """The files with these endings, and any folder that cannot be listed.

    It goes into submodules. It passes over dependencies, hidden folders and what git ignores.
    """
    found: list[Path] = []
    ignored: set[Path] = set()
    errors: list[OSError] = []
    stops = _NOT_THE_USERS if other_projects else _NOT_THE_USERS | set(PROJECT_FILES)
    for name, inner, names in os.walk(root, onerror=errors.append):
        folder = Path(name)
        if folder != root and stops.intersection(names):
            inner.clear()
            continue
        if folder == root or ".git" in (*inner, *names):
            listed = git(folder, "ls-files", "-z", "-oi", "--directory", "--exclude-standard") or []
            # In a project that is itself ignored, git's list says nothing.
            ignored |= set() if "./" in listed else {folder / one for one in listed}
        inner[:] = [
            one
            for one in inner
            if not (one.startswith(".") or one in _DEPENDENCIES or folder / one in ignored)
        ]
        sources = (folder / n for n in names if n.endswith(endings) and not n.endswith(".d.ts"))
        found += [file for file in sources if file not in ignored]
    return sorted([*found, *(Path(error.filename) for error in errors)])


def with_imported(files: Iterable[Path], roots: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """These files and all that they import from the disk, with any further roots for imports.

    So a file that git ignores, or that lies outside the project, is read if the program uses it.
    """
    known, roots = dict.fromkeys(files), list(roots)
    waiting, asked, guessed = list(known), set(), []
    while waiting:
        file = waiting.pop()
        language, text = language_of(file.name), text_of(file)
        starts = [*roots, file.parent] if language.exports_every_name else []
        nearby = _nearby(file.parent) if starts and "sys.path" in text else []
        for name in language.imports_in(text):
            module = language.imported_module(name)
            for start in [file.parent] if module.is_relative else [*starts, *nearby]:
                place = os.path.normpath(start / module.path)
                if place in asked:
                    continue
                asked.add(place)
                if (found := _module_at(place, language.extensions)) and found not in known:
                    known[found] = None
                    waiting.append(found)
                    if start in nearby and start not in roots and not module.is_relative:
                        roots.append(start)
                        guessed.append(start)
    return list(known), guessed


def _nearby(folder: Path) -> list[Path]:
    """Where a program that changes `sys.path` is likely to import from."""
    above = list(upwards(folder)) if repository_of(folder) else [folder, folder.parent]
    return [*above, *(inner for one in above for inner in _folders_in(one))]


def _folders_in(folder: Path) -> Iterator[Path]:
    with suppress(OSError):
        yield from sorted(one for one in folder.iterdir() if os.path.isdir(one))  # noqa: PTH112


def _module_at(place: str, extensions: Sequence[str]) -> Path | None:
    stems = (place, f"{place}/index", f"{place}/__init__")
    names = (stem + extension for stem in stems for extension in extensions)
    found = next((Path(name) for name in names if os.path.isfile(name)), None)  # noqa: PTH113
    if found is None or _DEPENDENCIES.intersection(found.parts):
        return None
    return None if (found.parent / "pulumi-plugin.json").exists() else found
