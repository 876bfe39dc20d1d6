"""Tells pip where a Python project gets its packages, whichever package manager it uses."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Final

COMMENT: Final = re.compile(r"(?:^|\s+)#.*", re.DOTALL)
"""A comment in a requirements file."""
_OPTION: Final = re.compile(r"(--[a-z-]+|-[a-z])[=\s]*(.*)")
_VARIABLES: Final = {
    "-i": "PIP_INDEX_URL",
    "--index-url": "PIP_INDEX_URL",
    "--extra-index-url": "PIP_EXTRA_INDEX_URL",
    "-f": "PIP_FIND_LINKS",
    "--find-links": "PIP_FIND_LINKS",
    "--no-index": "PIP_NO_INDEX",
    "--trusted-host": "PIP_TRUSTED_HOST",
}


def pip_environment(
    env: Mapping[str, str], tool: str, requirements: Iterable[str], pyproject: Mapping[str, Any]
) -> dict[str, str]:
    """Return `env` with the project's indexes as pip's variables.

    `tool` is `pip`, `uv` or `poetry`, and `requirements` are the lines of its requirements files.
    An index's address can hold a password, so it goes in a variable and not in an argument.
    """
    found = {**env, "PIP_DISABLE_PIP_VERSION_CHECK": "1", "PIP_REQUIRE_VIRTUALENV": "0"}
    given = [(_VARIABLES[o], v or "1") for o, v in options_in(requirements) if o in _VARIABLES]
    for name, value in (*given, *_in_settings(env, tool, pyproject)):
        value = re.sub(r"\$\{(\w+)\}", lambda named: env.get(named[1], named[0]), value)
        is_single = name in ("PIP_INDEX_URL", "PIP_NO_INDEX")
        found[name] = value if is_single else f"{found.get(name, '')} {value}".strip()
    return found


def options_in(requirements: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield each option on these lines of a requirements file, with its value."""
    for line in requirements:
        if found := _OPTION.fullmatch(COMMENT.sub("", line).strip()):
            yield found[1], found[2].strip("\"'")


def _in_settings(
    env: Mapping[str, str], tool: str, pyproject: Mapping[str, Any]
) -> Iterator[tuple[str, str]]:
    settings = pyproject.get("tool", {}).get(tool, {})
    for index in (*settings.get("index", ()), *settings.get("source", ())):
        is_primary = tool == "poetry" and index.get("priority", "primary") == "primary"
        name = "PIP_INDEX_URL" if index.get("default") or is_primary else "PIP_EXTRA_INDEX_URL"
        if "url" in index:
            yield name, index["url"]
    own = env.get("UV_DEFAULT_INDEX") or env.get("UV_INDEX_URL")
    if tool == "uv" and (url := own or settings.get("index-url")):
        yield "PIP_INDEX_URL", url
