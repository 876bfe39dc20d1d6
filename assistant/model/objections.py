"""Why a repair is not offered, or a preview does not bear one out. Others put these into words."""

from dataclasses import dataclass
from enum import Enum, auto


class Breach(Enum):
    OTHER_STEP = auto()
    HIDDEN_CHANGE = auto()
    UNPREDICTED_CHANGE = auto()


@dataclass(frozen=True, slots=True)
class Violation:
    """One resource that a preview of repaired state does not treat as expected."""

    urn: str
    breach: Breach
    op: str
    expected_op: str
    path: str = ""


class Ground(Enum):
    NO_CANDIDATE = auto()
    """The experiments found no repair. The subject is their reason."""
    LEFT_OUT = auto()
    TARGET_MOVED = auto()
    """The subject lists the config keys."""
    PROVIDER_REPLACED = auto()
    PROVIDER_UNANSWERED = auto()
    OTHER_PROVIDER = auto()
    AWAITS_DELETE = auto()
    NAME_TAKEN = auto()
    HELD_BACK = auto()
    """Its explicit provider cannot move. The subject is the resource that keeps it."""
    FAULTED = auto()
    STILL_FAILS = auto()
    HARMS_ANOTHER = auto()
    REHEARSAL_INCOMPLETE = auto()
    """The subject is the rehearsal's first error, if it had one."""
    UNSETTLED = auto()


@dataclass(frozen=True, slots=True)
class Objection:
    ground: Ground
    subject: str = ""
    provider: str = ""
    """The URN of the provider that it concerns."""
    violation: Violation | None = None
