"""Which failing resources a proof may leave out, so that it reaches all the others.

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
    """The rehearsal's failures, if each is one resource's and none is seen to be the repair's."""
    first, failures = evidence.preview, _by_resource(rehearsal)
    passed = first.steps.keys() - {failure.urn for failure in first.failures}
    passed |= rehearsal.left_out
    if not first.failures or any(urn in passed or not _can_exclude(urn) for urn in failures):
        return []
    # A crash fails every call under way, so those that were expected to fail go first.
    unrepaired = [f for urn, f in failures.items() if urn not in evidence.repaired.values()]
    return unrepaired or list(failures.values())


def failing_in_state(failures: Collection[Failure], evidence: Evidence, state: State) -> set[str]:
    """These resources by their stored URN, and the unreached ones that the plugin fails on too."""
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
    """The engine calls an excluded resource unchanged, which nobody has checked."""
    steps = {urn: step for urn, step in preview.steps.items() if urn not in urns}
    return replace(preview, steps=steps, left_out=frozenset(urns))


def comparable(real: Preview, bypass: Bypass, state: State) -> Preview:
    """The part of the stack's own preview that must agree with a rehearsal of the rest."""
    urns, waiting = set(bypass.urns), list(bypass.urns)
    for urn in waiting:
        found = set(state.dependents.get(urn, ())) - urns
        urns |= found
        waiting += found
    failures = tuple(f for urn, f in _by_resource(real).items() if urn not in bypass.urns)
    return replace(without(real, urns), failures=failures)


def _by_resource(preview: Preview) -> dict[str, Failure]:
    """A program may fail only because the engine stopped. If not, it fails in the next preview."""
    failures = most_telling(preview.failures)
    return {urn: failure for urn, failure in failures.items() if urn} or failures


def _can_exclude(urn: str) -> bool:
    """The engine runs every provider, and takes `*` for a wildcard."""
    return bool(urn) and "*" not in urn and not Urn.parse(urn).type.startswith(PROVIDER_PREFIX)
