"""What an expression can turn out to be. Literals, objects and functions stand for themselves."""

from dataclasses import dataclass
from enum import Enum
from typing import Final, TypeAlias

from assistant.codemod.syntax.tree import Call, Literal, Node


class Other(Enum):
    UNKNOWN = "the value could not be followed, so it may be anything"
    FOREIGN = "a library made it, so it is none of the program's resources"
    ABSENT = "a member that the object lacks, or an argument that was not given"


@dataclass(frozen=True, slots=True)
class Sdk:
    """A module, a class or a function of the provider's SDK."""

    path: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Module:
    path: str


@dataclass(frozen=True, slots=True)
class Made:
    """A resource, or the result of an invoke. Without a call, only its annotation is known."""

    path: tuple[str, ...]
    call: Call | None


@dataclass(frozen=True, slots=True)
class IdOf:
    made: Made


Origin: TypeAlias = Node | Other | Sdk | Module | Made | IdOf
Origins: TypeAlias = frozenset[Origin]

UNKNOWN: Final[Origins] = frozenset({Other.UNKNOWN})
FOREIGN: Final[Origins] = frozenset({Other.FOREIGN})
ABSENT: Final[Origins] = frozenset({Other.ABSENT})
NOTHING: Final[Origins] = frozenset()


def is_null(origin: Origin) -> bool:
    return origin is Other.ABSENT or (isinstance(origin, Literal) and origin.value is None)
