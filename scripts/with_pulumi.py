"""Runs a command with a Pulumi CLI: from PATH, else the SDK's installer, else conda-forge."""

import shutil
import socket
import subprocess
import sys
from pathlib import Path

from tool_cache import CACHE, conda_pulumi, run_with


def from_the_sdk() -> Path | None:
    from pulumi.automation import PulumiCommand

    socket.setdefaulttimeout(20)
    try:
        return Path(PulumiCommand.install(root=str(CACHE / "pulumi")).command).parent
    except (OSError, subprocess.CalledProcessError):
        return None


def main() -> int | str:
    if shutil.which("pulumi"):
        return run_with([])
    if folder := from_the_sdk() or conda_pulumi():
        return run_with([folder])
    return (
        "No Pulumi CLI is on PATH, and none could be downloaded. Install Pulumi 3.125 or later "
        "(https://www.pulumi.com/docs/install/), or micromamba to get it from conda-forge."
    )


if __name__ == "__main__":
    sys.exit(main())
