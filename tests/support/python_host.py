"""Python programs that install local packages, such as the SDK that `pulumi package add` makes."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.places import PLUGINS, SDK_CACHE
from tests.support.real_parts import note_part

_BUILD_TOOLS = ("setuptools==79.0.1", "wheel==0.45.1", "parver==0.5")


def add_build_tools(wheels):
    """Puts what pip needs to build a local package into a folder of wheels."""
    cache = SDK_CACHE / "build-tools"
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "lock"):
        if not (cache / "complete").exists():
            command = [sys.executable, "-m", "pip", "download", "-q", "-d", cache, *_BUILD_TOOLS]
            subprocess.run(command, check=True)
            (cache / "complete").touch()
    wheels.mkdir(exist_ok=True)
    for wheel in cache.glob("*.whl"):
        (wheels / wheel.name).symlink_to(wheel)


def use_current_python_host(sandbox):
    """Gives the project a virtualenv and a host that can generate an SDK. Skips without one."""
    folder = PLUGINS / "language-python"
    if not note_part("a current Python language host", folder.is_dir()):
        pytest.skip(
            "conda-forge's Python language host cannot generate a provider's SDK, and no current "
            "one is in the plugins' folder `language-python`"
        )
    # The CLI takes a host from its own folder before any other.
    own = sandbox.folder / "bin"
    own.mkdir()
    cli = next(path for one in os.get_exec_path() if (path := Path(one, "pulumi")).is_file())
    shutil.copy2(cli, own)
    for file in folder.iterdir():
        (own / file.name).symlink_to(file)
    environment = sandbox.project / "venv"
    venv.create(environment, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(environment)}))
    # All else, pip included, is borrowed from the tests' own environment.
    (packages / "borrowed.pth").write_text(str(Path(pytest.__file__).parents[1]))
    add_build_tools(sandbox.folder / "wheels")
    sandbox.env |= {
        "PATH": os.pathsep.join([str(own), os.environ["PATH"]]),
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(sandbox.folder / "wheels"),
        "PIP_NO_COMPILE": "0",  # pip reads this option's value inverted.
        "PULUMI_PYTHON_CMD": "",
    }
