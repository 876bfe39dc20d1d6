"""Reads Python's requirements files, and changes the version on one of their lines."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from packaging.requirements import InvalidRequirement, Requirement

from assistant.project.managers.base import manifest_text

_COMMENT: Final = re.compile(r"(?:^|\s+)#.*", re.DOTALL)
_OPTION: Final = re.compile(r"(--[a-z-]+|-[a-z])[=\s]*(.*)")
_INDEX_VARIABLES: Final = {
    "-i": "PIP_INDEX_URL",
    "--index-url": "PIP_INDEX_URL",
    "--extra-index-url": "PIP_EXTRA_INDEX_URL",
    "-f": "PIP_FIND_LINKS",
    "--find-links": "PIP_FIND_LINKS",
    "--no-index": "PIP_NO_INDEX",
    "--trusted-host": "PIP_TRUSTED_HOST",
}


def read_with_includes(first: Path) -> dict[Path, str]:
    """The text of this file, and of each file that it includes with `-r` or `-c`."""
    texts, waiting = {}, [first]
    while waiting:
        file = waiting.pop().resolve()
        if file not in texts and file.is_file():
            texts[file] = manifest_text(file)
            waiting += [
                file.parent / value
                for option, value in _options(texts[file])
                if option in ("-r", "-c", "--requirement", "--constraint")
            ]
    return texts


def index_variables(text: str) -> Iterator[tuple[str, str]]:
    """The file's options that say where packages come from, as pip's environment variables."""
    for option, value in _options(text):
        if option in _INDEX_VARIABLES:
            yield _INDEX_VARIABLES[option], value or "1"


def has_hashes(text: str) -> bool:
    return any("--hash" in _COMMENT.sub("", line) for line in text.splitlines())


def requirement_on(line: str) -> Requirement | None:
    """Parse one line of a requirements file. None if it is an option, a path or a comment."""
    try:
        return Requirement(_COMMENT.sub("", line).partition("--hash")[0].strip().rstrip("\\"))
    except InvalidRequirement:
        return None


def applies_here(found: Requirement) -> bool:
    """False for a requirement that is only for another platform, Python or extra."""
    return found.marker is None or found.marker.evaluate({"extra": ""})


def with_pin(line: str, found: Requirement, version: str) -> str:
    """Pin a line to this version. Its name, extras, marker and comment stay as they are spelt."""
    code = _COMMENT.sub("", line).partition(";")[0].rstrip()
    head = code.index("]") + 1 if "]" in code else code.index(found.name) + len(found.name)
    return f"{code[:head]}=={version}{line[len(code) :]}"


def with_lines(text: str, lines: list[str]) -> str:
    """The text with these lines added at its end."""
    end = "\r\n" if "\r\n" in text else "\n"
    gap = end if lines and text and not text.endswith("\n") else ""
    return text + gap + "".join(line + end for line in lines)


def _options(text: str) -> Iterator[tuple[str, str]]:
    for line in text.splitlines():
        if found := _OPTION.fullmatch(_COMMENT.sub("", line).strip()):
            yield found[1], found[2].strip("\"'")
