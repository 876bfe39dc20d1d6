"""Loads assistant.toml."""

import re
import tomllib
from pathlib import Path
from typing import Final

from assistant.files.documents import validated
from assistant.files.folders import in_repository
from assistant.files.text import encoded_like, read_text
from assistant.model.errors import InputError
from assistant.model.settings import AcceptRule, Settings

FILE_NAME: Final = "assistant.toml"
LARGEST_SETTINGS: Final = 1024**2
_MOST_KEY_PARTS: Final = 16
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^\\]|\\.)*?(?:"""|\Z)|"(?:[^"\\\n]|\\.)*+"?'
    r"|'''.*?(?:'''|\Z)|'[^'\n]*'?|#[^\n]*",
    re.DOTALL,
)


def load_settings(folder: Path, named: Path | None = None) -> Settings:
    """Load the named file, or else the folder's assistant.toml, or else the defaults.

    Paths in the file are taken relative to the file.
    """
    path = named or folder / FILE_NAME
    if named is None and not path.exists():
        return Settings(format_version=1)
    text = read_text(path, LARGEST_SETTINGS)
    # The parser's memory grows with the square of a dotted key's length.
    keys = re.split("[=,\n]", _STRING_OR_COMMENT.sub("", text))
    if any(key.count(".") >= _MOST_KEY_PARTS for key in keys):
        raise InputError(
            f"{path}: a dotted key has more than the limit of {_MOST_KEY_PARTS} parts",
            "See docs/settings.md.",
        )
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        why = error if isinstance(error, tomllib.TOMLDecodeError) else "a value is too large"
        raise InputError(f"{path} is not valid TOML: {why}", "See docs/settings.md.") from None
    settings = validated(Settings, document, path, "a settings file")
    if settings.drift.record is None:
        return settings
    if not settings.drift.record.isprintable():
        raise InputError(
            f"{path}: drift.record holds a control character",
            "Write a Windows path in single quotes, or with forward slashes.",
        )
    drift = settings.drift.model_copy(update={"record": str(path.parent / settings.drift.record)})
    return settings.model_copy(update={"drift": drift})


def load_accept_rules(project: Path) -> tuple[AcceptRule, ...]:
    """Load `[[accept]]` rules from the project's folder, and those above it up to the git root."""
    folders = in_repository(project.absolute())
    return tuple(rule for folder in folders for rule in load_settings(folder).accept)


def append_to_settings(folder: Path, text: str) -> Path:
    """Add text to the folder's assistant.toml, in the file's own encoding and line endings."""
    path = folder / FILE_NAME
    present = read_text(path, LARGEST_SETTINGS) if path.exists() else ""
    added = f"\n{text}\n" if present.endswith("\n") or not present else f"\n\n{text}\n"
    added = added.replace("\n", "\r\n") if "\r\n" in present else added
    whole = present + added if present else added.lstrip()
    try:
        tomllib.loads(whole)
        # Only appending keeps what the file holds, whatever happens to the write.
        with path.open("a+b") as file:
            file.seek(0)
            stored = file.read()
            file.write(encoded_like(stored, whole)[len(stored) :])
    except (tomllib.TOMLDecodeError, OSError) as error:
        why = error.strerror if isinstance(error, OSError) else error
        raise InputError(
            f"The rule could not be added to {path}: {why}", "Add the rule by hand."
        ) from None
    return path
