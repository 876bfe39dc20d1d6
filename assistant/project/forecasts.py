"""Compares the forecasts of several releases, to find one that the stacks can safely move to."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import TypeAlias

from assistant.model.base import Model
from assistant.model.release import version_key
from assistant.model.report import StackReport

Forecaster: TypeAlias = Callable[[str], Sequence[StackReport]]
"""Gives each stack's forecast for one version of a package."""


class Cost(Model):
    """What a bump to `version` takes, summed over the project's stacks."""

    version: str
    code_edits: int
    """Kinds of edit to the program. The stacks share it, so each counts once."""
    repairs: int
    """Resources whose false changes a state repair removes."""
    decisions: int
    """Resources that would really change, or that the plugins could not judge."""

    @classmethod
    def of(cls, version: str, stacks: Sequence[StackReport]) -> "Cost":
        forecasts = [stack.forecast for stack in stacks if stack.forecast]
        edits = {(e.type, e.path, e.kind) for f in forecasts for e in f.code_edits if e.certain}
        return cls(
            version=version,
            code_edits=len(edits),
            repairs=sum(bool(one.op_after_repair) for f in forecasts for one in f.resources),
            decisions=sum(len(forecast.having("person")) for forecast in forecasts),
        )


def newest_safe(versions: Sequence[str], is_safe: Callable[[str], bool]) -> str:
    """Find a late release that is safe, with few calls of `is_safe`.

    `versions` start with the project's own, which counts as safe, and end with an unsafe one. A
    fault in one release is the common case, so the one before it is tried first. After that, a
    binary search finds a safe release whose successor is not.
    """
    if len(versions) < 3 or is_safe(versions[-2]):
        return versions[-2]
    return versions[
        bisect_left(versions, True, 1, len(versions) - 2, key=lambda v: not is_safe(v)) - 1
    ]


def stepping_stone(
    old: str, new: str, versions: Callable[[], Sequence[str]], forecast: Forecaster
) -> str | None:
    """Find a major between `old` and `new` that must be deployed first, if there is one.

    Providers migrate state only from the major before theirs. So such a release can read state
    which `new` cannot, even after a repair.
    """
    majors = range(version_key(old).major + 1, version_key(new).major)
    if not majors or not (failing := _unreadable(forecast(new))):
        return None
    newest = {version_key(version).major: version for version in versions()}
    for version in (newest[major] for major in reversed(majors) if major in newest):
        stacks = forecast(version)
        if all(stack.complete for stack in stacks) and _unreadable(stacks) < failing:
            return version
    return None


def _unreadable(stacks: Sequence[StackReport]) -> set[str]:
    """Return the resources on whose state the forecast's release fails, with no repair."""
    forecasts = (stack.forecast for stack in stacks if stack.forecast)
    resources = (one for forecast in forecasts for one in forecast.having("person"))
    return {one.urn for one in resources if one.op == "error" and not one.op_after_repair}
