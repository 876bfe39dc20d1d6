"""Writes a small script that stands where Pulumi looks for a program."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path


def write_launcher(path: Path, command: Sequence[str]) -> Path:
    """Returns the script, which runs the command with its own arguments added."""
    if sys.platform == "win32":
        path = path.with_name(f"{path.name}.cmd")
        quoted = " ".join(f'"{part}"' for part in command)
        path.write_text(f"@{quoted} %*\n")
        return path
    path.unlink(missing_ok=True)
    path.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    path.chmod(0o755)
    return path
