"""Installs releases of Cloudflare's Python SDK in a cache, leaving the environment as it is."""

import os
import shutil
import subprocess
import sys
from importlib import metadata, util
from pathlib import Path

from filelock import FileLock

from assistant.model.errors import InputError


def sdk_path(version: str, cache: Path) -> list[Path]:
    """The folders to put on PYTHONPATH for this version. Installs it if need be."""
    if _is_installed(version):
        return []
    folder = cache / f"pulumi-cloudflare-{version}"
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / f"{folder.name}.lock"):
        if not (folder / "complete").exists():
            # Old SDKs import pkg_resources, which setuptools 80 began to retire.
            _install(folder, f"pulumi-cloudflare=={version}", "parver", "setuptools<80")
            (folder / "complete").touch()
    return [folder]


def _is_installed(version: str) -> bool:
    try:
        return metadata.version("pulumi-cloudflare") == version and bool(
            util.find_spec("pkg_resources")
        )
    except metadata.PackageNotFoundError:
        return False


def _install(folder: Path, sdk: str, *helpers: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    installer = [sys.executable, "-m", "pip", "install"]
    if not util.find_spec("pip") and (uv := shutil.which("uv")):
        installer = [uv, "pip", "install", "--python", sys.executable]
    # Hide `pulumi`: if an old SDK's build finds it, it downloads its plugin, or fails offline.
    env = {**os.environ, "PATH": os.fspath(folder)}
    for packages in (["--no-deps", sdk], list(helpers)):
        command = [*installer, "--quiet", "--target", os.fspath(folder), *packages]
        if subprocess.run(command, env=env, capture_output=True, check=False).returncode:
            raise InputError(
                f"The example needs {sdk}, which could not be installed",
                f"Run `pip install {sdk} 'setuptools<80'`.",
            )
