"""Reads text as people save it, and writes it so that a crash leaves the old file whole."""

import codecs
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Final

from assistant.model.errors import InputError

LARGEST_FILE: Final = 256 * 1024**2


def read_text(path: Path, largest: int = LARGEST_FILE) -> str:
    """Read a UTF-8 or UTF-16 file, keeping its line endings. Raises InputError."""
    try:
        data = None
        if path.stat().st_size <= largest:
            with path.open("rb") as file:
                data = file.read() if path.is_file() else file.read(largest + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}", "Check the path.") from None
    return decoded(data, path, largest)


def decoded(data: bytes | None, path: Path, largest: int = LARGEST_FILE) -> str:
    """Decode what was read from `path`. None stands for a file that was too large to read."""
    if data is None or len(data) > largest:
        raise InputError(f"{path} is larger than the limit of {largest // 1024**2} MiB")
    if data.startswith(b"\x1f\x8b"):
        raise InputError(f"{path} is compressed", "Unpack it with gunzip first.")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: the text is neither UTF-8 nor UTF-16", "Save it as UTF-8."
        ) from None


def encoded_like(original: bytes, text: str) -> bytes:
    """Encode the text as `original` is encoded, with a byte order mark if that has one."""
    encoding = json.detect_encoding(original)
    if original.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        return f"\ufeff{text}".encode(f"{encoding}-be")
    return text.encode(encoding)


def write_through(file: Path | int, data: bytes) -> None:
    """Write to a path or a file descriptor, and wait until the bytes are on disk."""
    with open(file, "wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def staged(path: Path, data: bytes) -> Path:
    """Write a private temporary file beside `path`, ready to replace it. Raises OSError."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        write_through(descriptor, data)
    except BaseException:
        Path(name).unlink(missing_ok=True)
        raise
    return Path(name)


def write_durably(path: Path, text: str) -> None:
    """Replace a file whole or not at all, readable by its owner only. Raises OSError."""
    temporary = staged(path, text.encode())
    try:
        os.replace(temporary, path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise
    if sys.platform != "win32":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def write_output(path: Path, text: str) -> None:
    """Write a file that the user asked for, creating its folder. Raises InputError."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():
            path.write_text(text, encoding="utf-8")  # A device or a pipe must not be replaced.
        else:
            write_durably(path.resolve(), text)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from None
