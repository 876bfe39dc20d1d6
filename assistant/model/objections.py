"""The reasons why a repair is not offered, or fails its preview.

They are types, so that no decision rests on a message. `diagnosis/wording.py` has their words.
"""

from dataclasses import dataclass
from enum import Enum, auto


class Breach(Enum):
    """How a preview of repaired state differs from what was expected."""

    OTHER_STEP = auto()
    """The resource has another step than the expected one."""
    HIDDEN_CHANGE = auto()
    """A real change no longer shows."""
    UNPREDICTED_CHANGE = auto()
    """A change shows that nothing predicted."""


@dataclass(frozen=True, slots=True)
class Violation:
    """One resource that a preview of repaired state does not treat as expected."""

    urn: str
    breach: Breach
    op: str
    expected_op: str
    path: str = ""


class Ground(Enum):
    """Why a resource is not repaired. Some grounds have a detail in `Objection.subject`."""

    NO_CANDIDATE = auto()
    """No edit that the plugins accept was found. The subject says why."""
    LEFT_OUT = auto()
    """The user chose to leave it out."""
    TARGET_MOVED = auto()
    """Its provider now points at another region, account or cluster. The subject lists the keys."""
    PROVIDER_REPLACED = auto()
    PROVIDER_UNANSWERED = auto()
    """The new plugin did not say whether its provider is replaced."""
    OTHER_PROVIDER = auto()
    """The program also moves it to another provider."""
    AWAITS_DELETE = auto()
    """State holds an older copy of it that is waiting to be deleted."""
    NAME_TAKEN = auto()
    """Its URN under the new type is already in state."""
    HELD_BACK = auto()
    """Its explicit provider must stay on the old version, for the resource that is the subject."""
    FAULTED = auto()
    """The rehearsal showed something unexpected on this resource."""
    STILL_FAILS = auto()
    HARMS_ANOTHER = auto()
    """The rehearsal showed something unexpected on a resource that is not being repaired."""
    REHEARSAL_INCOMPLETE = auto()
    """The subject is the rehearsal's first error, if it had one."""
    UNSETTLED = auto()
    """The set of repairs was still changing when the limit of rehearsals was reached."""


@dataclass(frozen=True, slots=True)
class Objection:
    """The reason why one resource is not repaired, with its details."""

    ground: Ground
    subject: str = ""
    provider: str = ""
    """The URN of the provider that it concerns."""
    violation: Violation | None = None
