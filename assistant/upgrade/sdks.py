"""Gets a release's schema from its Python SDK, and keeps what it downloads and indexes.

An SDK is only read. Nothing in it runs, and nothing is installed.
"""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final
from zipfile import BadZipFile, ZipFile

from assistant.files.text import write_durably
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.plugins.schema_cache import CACHE_VARIABLE
from assistant.program.manifests import site_packages
from assistant.program.sdk_names import sdk_names
from assistant.schemas.python_sdk import Index, Reader, index_of, schema_of
from assistant.upgrade.sdk_downloads import download

_INDEX_SUFFIX: Final = ".index-2.json"
_MOST_FILES: Final = 24
"""A release has an archive and an index."""


def sdk_schema(release: Release, folder: Path) -> PackageSchema | None:
    """From an SDK in the cache, the project's installed one, or one that is downloaded."""
    if release.parameterization:
        return None  # Its SDK is generated locally, and a published one has other version numbers.
    package, archive = release.package, _cached(release)
    for version, root in () if archive else installed_sdks(package, folder):
        if version == release.version:
            return _from_folder(package, root)
    archive = archive or _download(package, f"=={release.version}", folder)
    if archive is None:
        return None
    try:
        return _from_archive(package, archive)
    except (OSError, BadZipFile):
        archive.unlink(missing_ok=True)
        return None


def newest_release(package: str, specifier: str, folder: Path) -> str | None:
    """The newest in a range. Its SDK is downloaded, since its schema is needed next."""
    archive = _download(package, specifier, folder)
    return archive.name.split("-")[1] if archive else None


def installed_sdks(package: str, folder: Path) -> Iterator[tuple[str, Path]]:
    """The version and the folder of each Python SDK that the project can import."""
    extra = map(Path, filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)))
    for site in (*site_packages(folder), *extra):
        for name in _python_names(package):
            for record in site.glob(f"{name}-*.dist-info"):
                if (site / name / "__init__.py").is_file():
                    yield record.stem.partition("-")[2], site / name


def _python_names(package: str) -> list[str]:
    return [name for name in sdk_names(package) if not name.startswith("@")]


def _cache() -> Path:
    home = Path(os.environ.get("PULUMI_HOME") or Path.home() / ".pulumi")
    return Path(os.environ.get(CACHE_VARIABLE) or home / "assistant" / "cache").absolute() / "sdks"


def _cached(release: Release) -> Path | None:
    patterns = (f"{name}-{release.version}-*" for name in _python_names(release.package))
    files = (file for pattern in patterns for file in _cache().glob(pattern))
    return next((file for file in files if file.suffix in (".whl", ".zip")), None)


def _download(package: str, specifier: str, folder: Path) -> Path | None:
    with suppress(OSError):
        _cache().mkdir(parents=True, exist_ok=True)
        for name in _python_names(package):
            with tempfile.TemporaryDirectory(dir=_cache()) as into:
                if archive := download(name, specifier, folder, Path(into)):
                    return archive.replace(_cache() / archive.name)
    return None


def _from_archive(package: str, file: Path) -> PackageSchema:
    archive, root = ZipFile(file), file.name.partition("-")[0] + "/"
    with suppress(OSError):
        file.touch()

    def read(name: str) -> bytes:
        return archive.read(root + name)

    names = (name.removeprefix(root) for name in archive.namelist() if name.startswith(root))
    return schema_of(package, _index(file.stem, names, read), read)


def _from_folder(package: str, root: Path) -> PackageSchema:
    def read(name: str) -> bytes:
        return (root / name).read_bytes()

    # An install writes every file anew, so one file's time tells it from the next install.
    install = hashlib.sha256(os.fsencode(f"{root} {(root / '__init__.py').stat().st_ctime_ns}"))
    names = (file.relative_to(root).as_posix() for file in root.rglob("*.py"))
    return schema_of(package, _index(f"{root.name}-{install.hexdigest()[:16]}", names, read), read)


def _index(key: str, names: Iterable[str], read: Reader) -> Index:
    """From the cache, or else made by reading every file, which can be a gigabyte."""
    kept = _cache() / f"{key}{_INDEX_SUFFIX}"
    with suppress(OSError, ValueError):
        index: Index = json.loads(kept.read_bytes())
        with suppress(OSError):
            kept.touch()
        return index
    index = index_of(names, read)
    with suppress(OSError):
        _cache().mkdir(parents=True, exist_ok=True)
        write_durably(kept, json.dumps(index, separators=(",", ":")))
        by_use = sorted(filter(Path.is_file, _cache().iterdir()), key=lambda f: f.stat().st_mtime)
        for file in by_use[:-_MOST_FILES]:
            file.unlink(missing_ok=True)
    return index
