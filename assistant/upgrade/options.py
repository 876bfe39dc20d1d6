"""The options of `check` and `repair`, and the parsing of `PROVIDER@VERSION`."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from assistant.model.errors import InputError

StrPath: TypeAlias = str | PathLike[str]
Progress: TypeAlias = Callable[[str], None]
_VERSION = re.compile(r"v?\d+\.\d+\.\d+[\w.+-]*")


def silent(message: str) -> None:
    pass


@dataclass(frozen=True)
class Options:
    """The flags that affect a diagnosis and a repair."""

    written_by: Mapping[str, str] = field(default_factory=dict)
    """`--from`: old versions by package.

    The empty name stands for whichever provider is upgraded.
    """
    recipes: tuple[Path, ...] = ()
    renames: Mapping[str, str] = field(default_factory=dict)
    live: bool | None = None
    """True reads every resource from the cloud, False none, and None those that need it."""
    recipes_only: bool = False
    sync_dynamic: bool = False
    rehearse: bool = False
    """Whether a repair that cannot be rehearsed on a copy of the stack is an error."""
    unreviewed: bool = False
    """True if the plan is written at once, so nobody reads what the preview shows without it."""


def paths(given: StrPath | Iterable[StrPath]) -> tuple[Path, ...]:
    return (Path(given),) if isinstance(given, str | PathLike) else tuple(map(Path, given))


def parse_release(text: str) -> tuple[str, str]:
    """Split `cloudflare@4.15.0` into name and version. A bare version gives an empty name."""
    package, _, version = text.rpartition("@")
    if not _VERSION.fullmatch(version) or not re.fullmatch(r"(\w[\w.-]*)?", package):
        raise InputError(f"{text!r} names no release", "Write it as in cloudflare@4.15.0.")
    return package, version.removeprefix("v")


def named_release(text: str) -> tuple[str, str]:
    """Like `parse_release`, but the provider's name is required."""
    package, version = parse_release(text)
    if not package:
        raise InputError(f"{text!r} names no provider", "Write it as in cloudflare@4.15.0.")
    return package, version


def old_versions(given: str | Iterable[str] | None) -> dict[str, str]:
    """Parse the values of `--from` into versions by package."""
    return dict(map(parse_release, [given] if isinstance(given, str) else given or ()))
