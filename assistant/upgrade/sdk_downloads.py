"""Downloads a provider's Python SDK from the project's package index, and runs none of it."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from contextlib import suppress
from http.client import HTTPException
from importlib.util import find_spec
from pathlib import Path
from typing import Final
from urllib.request import urlopen
from zipfile import ZIP_DEFLATED, ZipFile

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from assistant.files.folders import in_repository
from assistant.program.manifests import requirement_lines, toml_in
from assistant.program.package_indexes import pip_environment

_SECONDS: Final = 600
_SOURCE_LINK: Final = re.compile(r"\b(?:https?|file)://\S+-(\d+\.\d+\.\d+)\.tar\.gz")


def download(name: str, specifier: str, project: Path, into: Path) -> Path | None:
    """Save the newest release that fits as a zip file, `NAME-VERSION-….whl` or `.zip`."""
    with suppress(OSError, EOFError, HTTPException, tarfile.TarError, subprocess.TimeoutExpired):
        options = ("--quiet", "--no-deps", "--only-binary=:all:", "--dest", str(into))
        _pip(project, "download", *options, name + specifier)
        return next(into.glob("*.whl"), None) or _source_package(name, specifier, project, into)
    return None


def _source_package(name: str, specifier: str, project: Path, into: Path) -> Path | None:
    """For releases with no wheel. pip would run their `setup.py`, so it only finds the address."""
    log = _pip(project, "index", "versions", "-vv", name)
    addresses = {found[1]: found[0] for found in _SOURCE_LINK.finditer(log)}
    version = max(SpecifierSet(specifier).filter(addresses), key=Version, default=None)
    if version is None:
        return None
    file = into / f"{name}-{version}-source.zip"
    with (
        urlopen(addresses[version], timeout=_SECONDS) as response,
        tarfile.open(fileobj=response, mode="r|gz") as source,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for member in source:
            if (
                member.isfile()
                and member.name.endswith(".py")
                and (data := source.extractfile(member))
            ):
                with archive.open(member.name.partition("/")[2], "w") as copy:
                    shutil.copyfileobj(data, copy)
    return file


def _pip(project: Path, *arguments: str) -> str:
    """Run pip with the user's settings for it and the project's indexes, and return its output."""
    pip = [sys.executable, "-I", "-m", "pip"]
    if not find_spec("pip"):
        pip = ["uv", "tool", "run", "pip"] if shutil.which("uv") else ["pip"]
    folders = list(in_repository(project))
    manifests = (one / name for one in folders for name in ("requirements.txt", "pyproject.toml"))
    home = next((file.parent for file in manifests if file.is_file()), project)
    pyproject = toml_in(home / "pyproject.toml")
    tool = "poetry" if "poetry" in pyproject.get("tool", {}) else "uv" if pyproject else "pip"
    env = pip_environment(os.environ, tool, requirement_lines(home / "requirements.txt"), pyproject)
    return subprocess.run(
        [*pip, *arguments, "--no-input", "--retries=1"],
        cwd=home,
        env=env,
        capture_output=True,
        check=False,
        timeout=_SECONDS,
    ).stdout.decode(errors="replace")
