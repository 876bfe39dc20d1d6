"""Reads Python's requirements files, and changes the version on one of their lines."""

from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from assistant.program.package_indexes import COMMENT, options_in
from assistant.project.managers.base import manifest_text


def read_with_includes(first: Path) -> dict[Path, str]:
    """The text of this file, and of each file that it includes with `-r` or `-c`."""
    texts, waiting = {}, [first]
    while waiting:
        file = waiting.pop().resolve()
        if file not in texts and file.is_file():
            texts[file] = manifest_text(file)
            waiting += [
                file.parent / value
                for option, value in options_in(texts[file].splitlines())
                if option in ("-r", "-c", "--requirement", "--constraint")
            ]
    return texts


def has_hashes(text: str) -> bool:
    return any("--hash" in COMMENT.sub("", line) for line in text.splitlines())


def requirement_on(line: str) -> Requirement | None:
    """Parse one line of a requirements file. None if it is an option, a path or a comment."""
    try:
        return Requirement(COMMENT.sub("", line).partition("--hash")[0].strip().rstrip("\\"))
    except InvalidRequirement:
        return None


def applies_here(found: Requirement) -> bool:
    """False for a requirement that is only for another platform, Python or extra."""
    return found.marker is None or found.marker.evaluate({"extra": ""})


def with_pin(line: str, found: Requirement, version: str) -> str:
    """Pin a line to this version. Its name, extras, marker and comment stay as they are spelt."""
    code = COMMENT.sub("", line).partition(";")[0].rstrip()
    head = code.index("]") + 1 if "]" in code else code.index(found.name) + len(found.name)
    return f"{code[:head]}=={version}{line[len(code) :]}"


def with_lines(text: str, lines: list[str]) -> str:
    """The text with these lines added at its end."""
    end = "\r\n" if "\r\n" in text else "\n"
    gap = end if lines and text and not text.endswith("\n") else ""
    return text + gap + "".join(line + end for line in lines)
