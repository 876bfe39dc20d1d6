"""Writes a script that runs another command, for where Pulumi expects an executable."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path


def write_launcher(path: Path, command: Sequence[str]) -> Path:
    """Write a script that runs `command` with the script's arguments, and return its path."""
    if sys.platform == "win32":
        path = path.with_name(f"{path.name}.cmd")
        quoted = " ".join(f'"{part}"' for part in command)
        path.write_text(f"@{quoted} %*\n")
        return path
    path.unlink(missing_ok=True)
    path.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    path.chmod(0o755)
    return path
