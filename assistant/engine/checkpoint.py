"""Reads a stack's checkpoint file straight from a self-managed backend: a folder, or S3.

The CLI has no command for the file as it is stored, nor for the `.bak` copy that each write makes.
"""

import gzip
import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from assistant.engine.cli import Cli
from assistant.engine.identity import Location
from assistant.model.errors import EngineError
from assistant.model.state import State
from assistant.system.children import finished, start_apart


@dataclass(frozen=True)
class Checkpoint:
    key: str
    """Its path in the backend."""
    content: bytes = field(repr=False)

    def state(self) -> State | None:
        """With its secrets encrypted. None if it is damaged, or compressed with zstd."""
        try:
            text = gzip.decompress(self.content) if ".json.gz" in self.key else self.content
            return State.from_export(json.loads(text))
        except (OSError, EOFError, ValueError, AttributeError, TypeError):
            return None


def current_checkpoint(cli: Cli, location: Location) -> Checkpoint | None:
    """None if the backend is of another kind, or cannot be read directly."""
    # A backend from before projects has no folder for the project.
    names = (f"{location.project}/{location.name}", location.name)
    keys = [f".pulumi/stacks/{name}.json{end}" for name in names for end in ("", ".gz", ".zst")]
    try:
        return _first_of(cli, location, keys)
    except EngineError:
        return None


def replaced_checkpoint(cli: Cli, location: Location, key: str) -> Checkpoint | None:
    """What the last write to this key replaced. None if no copy was kept. Raises EngineError."""
    return _first_of(cli, location, [f"{key}.bak"])


def _first_of(cli: Cli, location: Location, keys: Sequence[str]) -> Checkpoint | None:
    backend = location.identity.backend
    if backend.startswith("s3://"):
        return _first_in_s3(cli, location.url, keys)
    if not backend.startswith("file://"):
        return None
    root = cli.work_dir / Path(backend.removeprefix("file://")).expanduser()
    try:
        return next(
            (Checkpoint(k, (root / k).read_bytes()) for k in keys if (root / k).exists()), None
        )
    except OSError as error:
        raise EngineError(f"The backend's files cannot be read: {error.strerror}") from None


def _first_in_s3(cli: Cli, url: str, keys: Sequence[str]) -> Checkpoint | None:
    with start_apart(
        [sys.executable, "-P", str(Path(__file__).with_name("s3_object.py")), url, *keys],
        env=cli.env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        key, _, content = finished(process)[0].partition(b"\n")
    if process.returncode:
        raise EngineError("The backend's bucket cannot be read")
    return Checkpoint(key.decode(), content) if key else None
