"""Version ranges as package manifests write them, in Python's syntax or npm's."""

import re
from dataclasses import dataclass
from typing import Final

from packaging.specifiers import SpecifierSet

from assistant.model.release import version_key

_STABLE: Final = re.compile(r"\d{1,9}\.\d{1,9}\.\d{1,9}")
_COMPARISON: Final = re.compile(
    r"(\^|~[>=]?|[<>!]=|==?|[<>])?\s*v?(\d{1,9}(?:\.\d{1,9}){0,2})(?:\.[xX*])*(?:[-+][\w.+-]+)?"
)


def is_stable(version: str) -> bool:
    """True for three plain numbers, and so false for a pre-release."""
    return bool(_STABLE.fullmatch(version))


@dataclass(frozen=True)
class Range:
    """The versions that a manifest allows. A version must fit one of the `alternatives`."""

    text: str
    alternatives: tuple[SpecifierSet, ...]

    @classmethod
    def python(cls, specifiers: SpecifierSet) -> "Range":
        return cls(str(specifiers), (specifiers,))

    @classmethod
    def exactly(cls, version: str) -> "Range":
        return cls(version, (SpecifierSet(f"=={version_key(version)}"),))

    @classmethod
    def npm(cls, text: str) -> "Range":
        """Parse a range of npm's or Poetry's. A path, a URL or a tag allows every version."""
        parts = [re.sub(r"(\S+) - (\S+)", r">=\1 <=\2", part) for part in text.split("||")]
        if any(_COMPARISON.sub("", part).strip(" ,") for part in parts):
            return cls(text, (SpecifierSet(),))
        specifiers = (
            ",".join(_as_python(*found) for found in _COMPARISON.findall(part)) for part in parts
        )
        return cls(text, tuple(map(SpecifierSet, specifiers)))

    def allows(self, version: str) -> bool:
        return any(version_key(version) in alternative for alternative in self.alternatives)

    @property
    def lowest(self) -> str:
        """The version that the range starts at, or `0` where it names none."""
        starts = (
            max(
                (version_key(one.version) for one in each if one.operator[0] in "=>~"),
                default=version_key("0"),
            )
            for each in self.alternatives
        )
        return str(min(starts))

    @property
    def only(self) -> str | None:
        """The version, if the range allows just one."""
        texts = [one.version for each in self.alternatives for one in each if one.operator == "=="]
        return (
            texts[0] if len(texts) == len(self.alternatives) == 1 and is_stable(texts[0]) else None
        )


def _as_python(operator: str, version: str) -> str:
    """Translate one of npm's comparisons, such as `^1.2`, into Python's syntax."""
    numbers = [int(number) for number in version.split(".")]

    def next_after(place: int) -> str:
        return ".".join(map(str, [*numbers[:place], numbers[place] + 1]))

    last = len(numbers) - 1
    if operator == "^":
        return f">={version},<{next_after(next((i for i, n in enumerate(numbers) if n), last))}"
    if operator == "~=":
        return f">={version},<{next_after(max(last - 1, 0))}"
    if operator.startswith("~"):
        return f">={version},<{next_after(min(last, 1))}"
    if operator in ("", "=", "=="):
        return f"=={version}" if last == 2 else f">={version},<{next_after(last)}"
    if last < 2 and operator in (">", "<="):
        return f"{'>=' if operator == '>' else '<'}{next_after(last)}"
    return operator + version
