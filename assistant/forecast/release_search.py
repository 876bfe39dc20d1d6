"""Finds where a symptom starts and ends in a line of releases, trying few of them."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise
from typing import Final

from assistant.forecast.bisection_result import BadRange, Probe

SAMPLES: Final = 12
"""How many evenly spaced releases are tried first. Each may be a large download."""


def explore(
    versions: Sequence[str], cheap: Iterable[str], probe: Callable[[str], Probe]
) -> list[Probe]:
    """Try the `cheap` versions and a sample of the rest, then bisect where the result changes."""
    last, wanted = len(versions) - 1, set(cheap)
    spread = {round(step * last / (SAMPLES - 1)) for step in range(SAMPLES)}
    todo = spread | {index for index, version in enumerate(versions) if version in wanted}
    found: dict[int, Probe] = {}
    while todo:
        found |= {index: probe(versions[index]) for index in sorted(todo)}
        todo = {
            (low + high) // 2
            for low, high in pairwise(sorted(found))
            if high - low > 1 and found[low].status != found[high].status
        }
    return [found[index] for index in sorted(found)]


def bad_ranges(probes: Sequence[Probe]) -> list[BadRange]:
    judged = (probe for probe in probes if probe.status != "unknown")
    runs = [list(run) for _, run in groupby(judged, lambda probe: probe.status)]
    return [
        BadRange(
            first=run[0].version,
            last=run[-1].version,
            good_before=runs[index - 1][-1].version if index else None,
            good_after=runs[index + 1][0].version if index + 1 < len(runs) else None,
        )
        for index, run in enumerate(runs)
        if run[0].status == "bad"
    ]
