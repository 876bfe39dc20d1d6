"""Chooses the failing resources to leave out of a rehearsal, so that it reaches all the others.

A preview stops at its first failure, and only `--exclude` gets past one.
"""

from collections.abc import Collection
from dataclasses import replace

from assistant.model.evidence import Evidence, Target
from assistant.model.failures import Failure, most_telling
from assistant.model.plan import Bypass
from assistant.model.preview import Preview
from assistant.model.state import State
from assistant.model.urn import PROVIDER_PREFIX, Urn
from assistant.repairs.rebind import plan_rebind


def standing_failures(rehearsal: Preview, evidence: Evidence) -> list[Failure]:
    """Return the rehearsal's failures that the next rehearsal may exclude.

    Returns none if the repair may have caused one, because the first preview got past that
    resource, or if one cannot be excluded.
    """
    first, failures = evidence.preview, _by_resource(rehearsal)
    passed = first.steps.keys() - {failure.urn for failure in first.failures}
    passed |= rehearsal.left_out
    if not first.failures or any(urn in passed or not _can_exclude(urn) for urn in failures):
        return []
    # A crash fails every call under way, also on healthy resources. So exclude the unrepaired ones
    # first, which were expected to fail.
    unrepaired = [f for urn, f in failures.items() if urn not in evidence.repaired.values()]
    return unrepaired or list(failures.values())


def failing_in_state(failures: Collection[Failure], evidence: Evidence, state: State) -> set[str]:
    """Return the stored URNs of the failed resources, and of unreached ones that would fail too."""
    urns = {failure.urn for failure in failures}
    known = evidence.mapping.program_urns
    return {urn for urn in state.by_urn if urn in urns or known.get(urn) in urns} | {
        urn
        for urn, trial in evidence.trials.items()
        if trial.outcome.error is not None
        and evidence.preview.step_for(urn) is None
        and _can_exclude(urn)
    }


def bypass_of(
    failures: Collection[Failure], stored: Collection[str], evidence: Evidence, state: State
) -> Bypass:
    """Return the URNs to exclude from a rehearsal, with the rebinds that `--exclude` needs."""
    after = {urn: evidence.repaired.get(urn, urn) for urn in sorted(stored)}
    groups: dict[tuple[str, str], tuple[Target, list[str]]] = {}
    for urn in after:
        if target := evidence.mapping.targets.get(urn):
            key = (target.entry.reference, target.urn)
            groups.setdefault(key, (target, []))[1].append(after[urn])
    rebinds = (plan_rebind(state, *group, evidence.recipes) for group in groups.values())
    return Bypass(
        urns=tuple(sorted({*after.values(), *(failure.urn for failure in failures)})),
        rebinds=tuple(change for change in rebinds if change.new_provider),
    )


def without(preview: Preview, urns: Collection[str]) -> Preview:
    """Drop the steps of excluded resources.

    The engine reports them as unchanged without checking.
    """
    steps = {urn: step for urn, step in preview.steps.items() if urn not in urns}
    return replace(preview, steps=steps, left_out=frozenset(urns))


def comparable(real: Preview, bypass: Bypass, state: State) -> Preview:
    """Return the real stack's preview without the excluded resources and all that depend on them.

    What is left must agree with the rehearsal.
    """
    urns, waiting = set(bypass.urns), list(bypass.urns)
    for urn in waiting:
        found = set(state.dependents.get(urn, ())) - urns
        urns |= found
        waiting += found
    failures = tuple(f for urn, f in _by_resource(real).items() if urn not in bypass.urns)
    return replace(without(real, urns), failures=failures)


def _by_resource(preview: Preview) -> dict[str, Failure]:
    """Return one failure for each resource or, if no resource fails, the failure of the whole run.

    A program may fail only because the engine stopped. If it has a fault of its own, that shows in
    the next preview.
    """
    failures = most_telling(preview.failures)
    return {urn: failure for urn, failure in failures.items() if urn} or failures


def _can_exclude(urn: str) -> bool:
    """False for a provider, which the engine always runs, and for a URN with the wildcard `*`."""
    return bool(urn) and "*" not in urn and not Urn.parse(urn).type.startswith(PROVIDER_PREFIX)
