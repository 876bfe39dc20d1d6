"""Keeps plugins' schemas on disk: a large provider takes many seconds to write its own."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Final

from assistant.files.text import write_durably
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.plugins.locate import PluginHost

CACHE_VARIABLE: Final = "ASSISTANT_CACHE_DIR"
_FORMAT: Final = 2
_MOST_FILES: Final = 24
_PROGRAM_HEADERS: Final = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


class SchemaCache:
    """The cache file of one release. A missing or damaged file counts as not cached."""

    def __init__(self, host: PluginHost, release: Release, binary: Path) -> None:
        folder = host.env.get(CACHE_VARIABLE) or host.pulumi_home / "assistant" / "cache"
        key = _key(release, binary)
        self._file = Path(folder) / "schemas" / f"{key}.schema" if key else None

    def load(self) -> PackageSchema | None:
        if self._file is None:
            return None
        try:
            digest, _, text = self._file.read_bytes().partition(b"\n")
        except OSError:
            return None
        # A schema says what is secret, so a file with a wrong checksum is never used.
        if hashlib.sha256(text).hexdigest().encode() != digest:
            return None
        with suppress(OSError):
            self._file.touch()
        return PackageSchema(json.loads(text))

    def store(self, schema: PackageSchema) -> None:
        if self._file is None or not schema.tokens:
            return
        text = json.dumps(schema.document, separators=(",", ":"))
        with suppress(OSError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            write_durably(self._file, f"{hashlib.sha256(text.encode()).hexdigest()}\n{text}")
            by_use = sorted(self._file.parent.glob("*.schema*"), key=lambda f: f.stat().st_mtime)
            for file in by_use[:-_MOST_FILES]:
                file.unlink(missing_ok=True)


def _key(release: Release, binary: Path) -> str | None:
    """The cache file's name, or None if the schema could change while the binary stays the same.

    That is so for a script that starts the real plugin, and for a parameterized plugin that is not
    pinned to a Terraform release, since its parameter may name a local file.
    """
    parameters = release.parameterization
    if parameters and not parameters.terraform_version:
        return None
    try:
        with binary.open("rb") as file:
            if not file.read(4).startswith(_PROGRAM_HEADERS):
                return None
        found = binary.stat()
    except OSError:
        return None
    identity = [str(binary.resolve()), found.st_size, found.st_mtime_ns]
    parts = [_FORMAT, release.package, release.version, parameters and parameters.value, identity]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
