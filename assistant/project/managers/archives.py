"""Lists the resource types in an SDK's archive, without running any of its code."""

import re
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from assistant.model.errors import InputError


def types_in(folder: Path, package: str) -> set[str]:
    """List the resource types in the wheel or tarball in this folder, with their old names."""
    token = re.compile(rf"""["']({re.escape(package)}:[\w./-]+:[A-Z]\w*)["']""".encode())
    try:
        texts = (text for archive in folder.iterdir() for text in _code_in(archive))
        return {found.decode() for text in texts for found in token.findall(text)}
    except (OSError, tarfile.TarError, zipfile.BadZipFile):
        raise InputError(f"The downloaded SDK of {package} cannot be read") from None


def _code_in(file: Path) -> Iterator[bytes]:
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as wheel:
            yield from (wheel.read(name) for name in wheel.namelist() if name.endswith(".py"))
        return
    with tarfile.open(file) as tarball:
        for member in tarball:
            if member.name.endswith((".py", ".js")) and (content := tarball.extractfile(member)):
                yield content.read()
