"""Gets a release's schema from its Python SDK, and finds the release that a program uses.

A wheel is only unzipped and read. Nothing in it runs, and nothing is installed.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Final
from zipfile import BadZipFile, ZipFile

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from assistant.files.text import write_durably
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.plugins.schema_cache import CACHE_VARIABLE
from assistant.program.local_packages import (
    json_in,
    requirements_of,
    site_packages,
    table,
    text_of,
    toml_in,
    upwards,
)
from assistant.program.sdk_names import sdk_names
from assistant.schemas.python_sdk import index_of, schema_of

_INDEX_SUFFIX: Final = ".index-1.json"
_MOST_WHEELS: Final = 12
_SECONDS: Final = 600


def sdk_schema(release: Release, folder: Path) -> PackageSchema | None:
    """From a wheel in the cache, the project's installed SDK, or a wheel that pip downloads."""
    if release.parameterization:
        return None  # Its SDK is generated locally, and a published one has other version numbers.
    package = release.package
    for version, root in _installed(package, folder):
        if version == release.version and not _cached(package, version):
            names = (file.relative_to(root).as_posix() for file in root.rglob("*.py"))

            def read(name: str, root: Path = root) -> bytes:
                return (root / name).read_bytes()

            return schema_of(package, index_of(names, read), read)
    wheel = _cached(package, release.version) or _download(package, f"=={release.version}", folder)
    try:
        return _from_wheel(package, wheel) if wheel else None
    except (OSError, BadZipFile):
        if wheel:
            wheel.unlink(missing_ok=True)
        return None


def version_in_use(package: str, folder: Path) -> str | None:
    """The release that is installed or locked, or else the newest that the manifest allows."""
    for version, _ in _installed(package, folder):
        return version
    for above in upwards(folder):
        if locked := _locked(package, above):
            return locked
        if specifier := _allowed(package, above):
            if exact := re.fullmatch(r"==(\d+\.\d+\.\d+)", specifier):
                return exact[1]
            wheel = _download(package, specifier, folder)
            return wheel.name.split("-")[1] if wheel else None
    return None


def _python_names(package: str) -> list[str]:
    return [name for name in sdk_names(package) if not name.startswith("@")]


def _installed(package: str, folder: Path) -> Iterator[tuple[str, Path]]:
    extra = map(Path, filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)))
    for site in (*site_packages(folder), *extra):
        for name in _python_names(package):
            for record in site.glob(f"{name}-*.dist-info"):
                yield record.stem.partition("-")[2], site / name


def _locked(package: str, folder: Path) -> str | None:
    locked = table(json_in(folder / "package-lock.json"), "packages")
    for name in sdk_names(package):
        installed = json_in(folder / "node_modules" / name / "package.json")
        if version := (installed or table(locked, f"node_modules/{name}")).get("version"):
            return str(version).removeprefix("v")
    for lock in ("uv.lock", "poetry.lock"):
        for one in map(table, toml_in(folder / lock).get("package", ())):
            if str(one.get("name")).replace("-", "_") in _python_names(package):
                return str(one.get("version"))
    own = re.escape(package)
    in_go = re.search(rf"/pulumi-{own}(?:/sdk|-sdk)\S* v([\d.]+)", text_of(folder / "go.mod"))
    return in_go[1] if in_go else None


def _allowed(package: str, folder: Path) -> str | None:
    """The manifest's range of versions, as pip spells it."""
    names = set(map(canonicalize_name, _python_names(package)))
    for line in requirements_of(folder):
        with suppress(InvalidRequirement):
            found = Requirement(re.split(r"\s+[#\\-]", line)[0])
            if canonicalize_name(found.name) in names:
                return str(found.specifier)
    manifest = json_in(folder / "package.json")
    listed = table(manifest, "devDependencies") | table(manifest, "dependencies")
    listed |= table(toml_in(folder / "pyproject.toml"), "tool", "poetry", "dependencies")
    for name, versions in listed.items():
        is_own = name in sdk_names(package) or canonicalize_name(name) in names
        if is_own and (range_ := re.fullmatch(r"([~^]?)v?((\d+)\.\d+\.\d+)", str(versions))):
            sign, version, major = range_.groups()
            return {"": f"=={version}", "~": f"~={version}"}.get(sign, f">={version},=={major}.*")
    return None


def _cache() -> Path:
    home = Path(os.environ.get("PULUMI_HOME") or Path.home() / ".pulumi")
    return Path(os.environ.get(CACHE_VARIABLE) or home / "assistant" / "cache").absolute() / "sdks"


def _cached(package: str, version: str) -> Path | None:
    wheels = (
        w for name in _python_names(package) for w in _cache().glob(f"{name}-{version}-*.whl")
    )
    return next(wheels, None)


def _download(package: str, specifier: str, folder: Path) -> Path | None:
    """By pip, with the user's own settings for it, so that mirrors and private indexes work."""
    pip = [sys.executable, "-I", "-m", "pip"]
    if not find_spec("pip"):
        pip = ["uv", "tool", "run", "pip"] if shutil.which("uv") else ["pip"]
    # A source package would have to be built, which runs its code.
    options = ["--quiet", "--no-input", "--no-deps", "--only-binary=:all:", "--retries=1"]
    for line in requirements_of(folder):
        if index := re.fullmatch(r"(?:-i|--index-url)[\s=]+(https://[^\s@$]+)", line):
            options.append(f"--index-url={index[1]}")
    with suppress(OSError, subprocess.TimeoutExpired):
        _cache().mkdir(parents=True, exist_ok=True)
        for name in _python_names(package):
            with tempfile.TemporaryDirectory(dir=_cache()) as into:
                command = [*pip, "download", *options, "--dest", into, name + specifier]
                subprocess.run(command, capture_output=True, check=False, timeout=_SECONDS)
                for wheel in Path(into).glob("*.whl"):
                    _forget_the_oldest()
                    return wheel.replace(_cache() / wheel.name)
    return None


def _forget_the_oldest() -> None:
    wheels = sorted(_cache().glob("*.whl"), key=lambda wheel: wheel.stat().st_mtime)
    for wheel in wheels[: 1 - _MOST_WHEELS]:
        wheel.with_suffix(_INDEX_SUFFIX).unlink(missing_ok=True)
        wheel.unlink(missing_ok=True)


def _from_wheel(package: str, wheel: Path) -> PackageSchema:
    archive, root = ZipFile(wheel), wheel.name.partition("-")[0] + "/"
    kept = wheel.with_suffix(_INDEX_SUFFIX)

    def read(name: str) -> bytes:
        return archive.read(root + name)

    try:
        index = json.loads(kept.read_bytes())
    except (OSError, ValueError):
        names = [name.removeprefix(root) for name in archive.namelist() if name.startswith(root)]
        index = index_of(names, read)
        with suppress(OSError):
            write_durably(kept, json.dumps(index, separators=(",", ":")))
    with suppress(OSError):
        wheel.touch()
    return schema_of(package, index, read)
