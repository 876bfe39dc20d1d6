"""Installs development tools from conda-forge, in a cache that is kept between runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

_DEFAULT = (
    Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pulumi-upgrade-assistant"
)
CACHE = Path(os.environ.get("ASSISTANT_TOOL_CACHE") or _DEFAULT)


def from_conda_forge(name: str, *packages: str) -> Path | None:
    """Install these packages, without their dependencies. Returns their folder, or None."""
    prefix = CACHE / "conda" / name
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix.parent / f"{name}.lock"):
        return prefix if (prefix / "complete").exists() else _install(prefix, packages)


def _install(prefix: Path, packages: tuple[str, ...]) -> Path | None:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        return None
    print(f"Installing {' '.join(packages)} from conda-forge", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    command = [conda, "create", "--yes", "--quiet", "--no-deps", "--prefix", str(prefix)]
    command += ["--override-channels", "--channel", "conda-forge", *packages]
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
        return None
    (prefix / "complete").touch()
    return prefix


def conda_pulumi() -> Path | None:
    """Install CLI 3.125 and the Python language host. Returns their folder, or None."""
    prefix = from_conda_forge("pulumi", "pulumi-core=3.125", "pulumi-sdk-python=3.125")
    return prefix / "bin" if prefix else None


def run_with(folders: list[Path], env: dict[str, str] | None = None) -> int:
    """Run this script's arguments as a command, with these folders first on PATH."""
    path = os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")])
    try:
        return subprocess.call(sys.argv[1:], env={**os.environ, **(env or {}), "PATH": path})
    except KeyboardInterrupt:
        return 1
