"""Reads a set of files and folders as they are now, and puts them back that way."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Final

from assistant.files.text import write_through
from assistant.model.errors import InputError
from assistant.system.signals import uninterrupted

_INSTALLED: Final = frozenset({"node_modules", "__pycache__"})


def files_under(places: Iterable[Path]) -> Iterator[Path]:
    """Each of these files that exists, and the files in each of these folders."""
    for place in places:
        if place.is_file():
            yield place
        for folder, inner, names in os.walk(place):
            inner[:] = sorted(set(inner) - _INSTALLED)
            yield from (Path(folder, name) for name in sorted(names))


def snapshot(places: Iterable[Path]) -> dict[Path, bytes]:
    """Read these files, and all the files in these folders. Raises InputError."""
    try:
        return {file: file.read_bytes() for file in files_under(places) if file.is_file()}
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}") from None


def restore(places: Iterable[Path], contents: Mapping[Path, bytes]) -> None:
    """Write these contents back, and delete every other file in these places."""
    now = snapshot(places := list(places))
    with uninterrupted():
        try:
            for file, data in contents.items():
                if now.get(file) != data:
                    file.parent.mkdir(parents=True, exist_ok=True)
                    write_through(file, data)
            for file in now.keys() - contents.keys():
                file.unlink()
                for folder in file.parents:
                    if any(map(folder.is_relative_to, places)):
                        with suppress(OSError):  # It is not empty.
                            folder.rmdir()
        except OSError as error:
            raise InputError(f"{error.filename} cannot be restored: {error.strerror}") from None
