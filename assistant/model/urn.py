"""Parses URNs, which have the form `urn:pulumi:stack::project::parentType$type::name`."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Final

STACK_TYPE: Final = "pulumi:pulumi:Stack"
PROVIDER_PREFIX: Final = "pulumi:providers:"
_PREFIX: Final = "urn:pulumi:"


@dataclass(frozen=True, slots=True)
class Urn:
    stack: str
    project: str
    types: tuple[str, ...]
    name: str

    @classmethod
    @lru_cache(maxsize=256)
    def parse(cls, text: str) -> "Urn":
        """Parse a URN, whose name may itself hold `::`. Raises ValueError."""
        parts = text.removeprefix(_PREFIX).split("::", 3)
        if not text.startswith(_PREFIX) or len(parts) != 4:
            raise ValueError(f"not a URN: {text!r}")
        return cls(parts[0], parts[1], tuple(parts[2].split("$")), parts[3])

    @property
    def type(self) -> str:
        return self.types[-1]

    def retyped(self, token: str) -> "Urn":
        return replace(self, types=(*self.types[:-1], token))

    def __str__(self) -> str:
        return f"{_PREFIX}{self.stack}::{self.project}::{'$'.join(self.types)}::{self.name}"


def name_of(urn: str) -> str:
    """Return the resource's name in a URN."""
    return urn.split("::", 3)[-1]


def package_of(token: str) -> str:
    """Return the package of a type: `aws` for `aws:s3/bucket:Bucket`, and for its provider."""
    return token.removeprefix(PROVIDER_PREFIX).split(":")[0]


def short_type(token: str) -> str:
    """Shorten a type for display: `cloudflare:index/record:Record` gives `cloudflare:Record`."""
    parts = token.split(":")
    if len(parts) != 3 or parts[0] == "pulumi":
        return token
    module = parts[1].split("/")[0]
    return ":".join(part for part in (parts[0], module, parts[2]) if part != "index")


def provider_urn(reference: str) -> str:
    """The URN in a provider reference, `URN::ID`."""
    return reference.rpartition("::")[0]


def is_default_provider(urn: str) -> bool:
    name = name_of(urn)
    return f"::{PROVIDER_PREFIX}" in urn and (name == "default" or name.startswith("default_"))
