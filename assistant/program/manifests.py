"""Reads package manifests for hints, such as where a package is installed.

Nothing here raises: a file that cannot be read counts as empty, and the package manager will say
what is wrong with it. `project/managers` has the strict readers, which the bump relies on.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Final

from assistant.files.documents import LARGEST_HANDWRITTEN_FILE
from assistant.files.folders import in_repository
from assistant.files.text import read_text
from assistant.model.errors import InputError

_JSON_EXTRAS: Final = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])', re.DOTALL)


def text_of(file: Path) -> str:
    """Return a file's text, or an empty string if it cannot be read."""
    with suppress(InputError):
        return read_text(file, LARGEST_HANDWRITTEN_FILE)
    return ""


def table(document: Any, *keys: str) -> dict[str, Any]:
    """Return the object under these keys of a parsed document, or an empty one."""
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, dict) else {}


def json_in(file: Path) -> dict[str, Any]:
    """Parse a JSON file. Comments and trailing commas are allowed, as in `tsconfig.json`."""
    with suppress(ValueError):
        return table(json.loads(_JSON_EXTRAS.sub(lambda found: found[1] or "", text_of(file))))
    return {}


def toml_in(file: Path) -> dict[str, Any]:
    with suppress(ValueError):
        return tomllib.loads(text_of(file))
    return {}


def requirement_lines(file: Path, depth: int = 0) -> Iterator[str]:
    """Yield the lines of a requirements file, and of the files that it includes."""
    for line in map(str.strip, text_of(file).splitlines()):
        included = re.fullmatch(r"(?:-[rc]|--requirement|--constraint)[\s=]*(\S+).*", line)
        if included and depth < 5:
            yield from requirement_lines(file.parent / included[1], depth + 1)
        elif line and not line.startswith("#"):
            yield line


def requirements_of(folder: Path) -> list[str]:
    """Return the requirements in a folder's `requirements.txt` and `pyproject.toml`."""
    listed = table(toml_in(folder / "pyproject.toml"), "project").get("dependencies") or ()
    return [*requirement_lines(folder / "requirements.txt"), *map(str, listed)]


def site_packages(folder: Path) -> list[Path]:
    """Find the `site-packages` of virtualenvs in this folder, or above it in its repository."""
    found: list[Path] = []
    for above in in_repository(folder):
        with suppress(OSError):
            for marker in above.glob("*/pyvenv.cfg"):
                found += marker.parent.glob("lib/*/site-packages")
                found += marker.parent.glob("Lib/site-packages")
    return found
