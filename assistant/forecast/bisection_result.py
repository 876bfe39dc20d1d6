"""The result of `bisect`: which releases have a fault, and what to do about it."""

from typing import Literal

from assistant.model.base import Model


class Probe(Model):
    """The result of trying one release."""

    version: str
    status: Literal["good", "bad", "unknown"]
    summary: str
    repairable: bool = False
    """Whether a state repair alone ends the symptom."""
    urns: tuple[str, ...] = ()
    """The resources that show it."""


class BadRange(Model):
    """Bad releases with no good one between them, among those that were tried."""

    first: str
    last: str
    good_before: str | None = None
    good_after: str | None = None


class Recommendation(Model):
    kind: str
    """`safe-version`, `stepping-stone`, `repair` or `stay`."""
    version: str
    summary: str


class Bisection(Model):
    format_version: Literal[1] = 1
    stack: str
    provider: str
    current: str
    symptom: str
    probes: tuple[Probe, ...] = ()
    untried: tuple[str, ...] = ()
    ranges: tuple[BadRange, ...] = ()
    recommendations: tuple[Recommendation, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def bad(self) -> tuple[str, ...]:
        return tuple(probe.version for probe in self.probes if probe.status == "bad")

    def exit_code(self) -> int:
        """1 if a release could not be judged, 3 if one is bad, else 0."""
        if any(probe.status == "unknown" for probe in self.probes):
            return 1
        return 3 if self.bad else 0
