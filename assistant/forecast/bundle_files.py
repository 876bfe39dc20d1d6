"""Writes a bundle's folder."""

import json
from pathlib import Path

from assistant.files.text import write_output
from assistant.forecast.bundle import Bundle
from assistant.model.errors import InputError
from assistant.model.state import State


def require_empty(folder: Path) -> None:
    """Raise InputError if the folder holds anything, since all of it will be shared."""
    try:
        taken = folder.exists() and (not folder.is_dir() or any(folder.iterdir()))
    except OSError as error:
        raise InputError(f"{folder} cannot be read: {error.strerror}") from None
    if taken:
        raise InputError(f"{folder} exists and is not an empty folder", "Name another with --out.")


def write_bundle(folder: Path, bundle: Bundle, state: State, issue: str) -> None:
    require_empty(folder)
    write_output(folder / "state.json", json.dumps(state.to_export(), indent=1) + "\n")
    write_output(folder / "bundle.json", bundle.model_dump_json(indent=1) + "\n")
    write_output(folder / "issue.md", issue)
