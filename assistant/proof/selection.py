"""Which proven repairs can be written together."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from assistant.model.edit import Rebind, Repair
from assistant.model.evidence import Evidence, Target, Trial
from assistant.model.serialized import PROVIDER_KEY, Difference, difference
from assistant.model.state import Resource, State
from assistant.model.urn import Urn, is_default_provider, name_of
from assistant.model.values import opened
from assistant.repairs.edits import described
from assistant.repairs.guards import beyond
from assistant.repairs.rebind import plan_rebind
from assistant.repairs.retype import new_urns
from assistant.repairs.rewrite import new_types
from assistant.repairs.sync import SYNC


@dataclass(frozen=True)
class Selection:
    repairs: tuple[Repair, ...] = ()
    rebinds: tuple[Rebind, ...] = ()
    refusals: Mapping[str, str] = field(default_factory=dict)

    def urns_after(self, state: State) -> dict[str, str]:
        """Each resource that changes, with its URN afterwards."""
        own = {repair.urn: repair.urn for repair in self.repairs}
        return own | new_urns(state, new_types(self.repairs))


def select(
    evidence: Evidence,
    state: State,
    withheld: Mapping[str, str],
    *,
    sync: bool = False,
    unsafe_providers: Collection[str] = (),
) -> Selection:
    """`withheld` are resources to leave alone, with the reasons."""
    refusals = {urn: trial.refusal for urn, trial in evidence.trials.items() if trial.refusal}
    repairs: dict[str, Repair] = {}
    twinned = {entry.urn for entry in state.resources if entry.pending_delete}
    for urn, entry in state.by_urn.items():
        repair = _repair_of(entry, evidence, sync)
        if repair is None:
            continue
        target = evidence.targets.get(urn)
        objection = withheld.get(urn) or (target and _provider_objection(target, unsafe_providers))
        if repair.new_type and not objection:
            objection = _retype_objection(repair, state, twinned)
        if objection:
            refusals[urn] = objection
        else:
            repairs[urn] = repair

    rebinds = []
    for target, urns in _by_provider(repairs, evidence):
        change = plan_rebind(state, target, urns)
        if change.new_provider is None:
            users = [entry for entry in state.resources if entry.provider == change.provider]
            if blocker := _left_behind(users, repairs, evidence):
                reason = (
                    f"the provider {name_of(target.entry.urn)} moves all its resources at once, "
                    f"and a refresh could then drop {name_of(blocker)}, which is not repaired"
                )
                refusals |= dict.fromkeys(urns, reason)
                repairs = {urn: repair for urn, repair in repairs.items() if urn not in urns}
                continue
            repairs |= _aliased(users, repairs, evidence)
        rebinds.append(change)
    return Selection(tuple(repairs.values()), tuple(rebinds), refusals)


def _repair_of(entry: Resource, evidence: Evidence, sync: bool) -> Repair | None:
    trial = evidence.trials.get(entry.urn)
    if trial and trial.candidate:
        return _from_trial(entry, trial, evidence)
    renamed = evidence.pairing.renamed.get(entry.urn)
    if renamed and not entry.fields.get("custom"):
        # No plugin reads a component, so any state fits its new type.
        new_type = Urn.parse(renamed).type
        return Repair(urn=entry.urn, type=entry.type, new_type=new_type, op_before="replace")
    blob = evidence.program_blobs.get(entry.urn)
    if sync and difference(opened(entry.inputs.get(PROVIDER_KEY)), blob) is Difference.MOVED:
        return Repair(urn=entry.urn, type=entry.type, edits=SYNC, op_before="update")
    return None


def _from_trial(entry: Resource, trial: Trial, evidence: Evidence) -> Repair:
    assert trial.candidate
    warnings = [warning for recipe in trial.recipes for warning in recipe.warnings]
    warnings += [
        issue.repair_warning
        for issue in evidence.known_issues
        if issue.repair_warning and issue.covers(entry.type, trial.new)
    ]
    return Repair(
        urn=entry.urn,
        type=entry.type,
        new_type=trial.new_type if trial.new_type != entry.type else None,
        edits=described(entry, trial.candidate.edits, evidence.redactor),
        op_before="replace" if entry.urn in evidence.pairing.renamed else trial.bump.op,
        op_after=trial.candidate.answer.op,
        complete=trial.candidate.complete,
        warnings=tuple(warnings),
    )


def _provider_objection(target: Target, unsafe_providers: Collection[str]) -> str | None:
    name = name_of(target.entry.urn)
    if target.moved:
        return f"the provider's {', '.join(target.moved)} changed, so it may target another place"
    if target.replaced or target.entry.reference in unsafe_providers:
        return f"the provider {name} is itself replaced, and rebinding could hide that"
    both_default = is_default_provider(target.entry.urn) and is_default_provider(target.urn)
    if target.bumped and not both_default and not target.same_provider:
        return f"it also moves from the provider {name} to another; make that move separately"
    return None


def _retype_objection(repair: Repair, state: State, twinned: Collection[str]) -> str | None:
    if repair.urn in twinned:
        return "an older copy of it still waits to be deleted"
    if str(Urn.parse(repair.urn).retyped(repair.new_type or "")) in state.by_urn:
        return "state already holds a resource of the new type with this name"
    return None


def _by_provider(
    repairs: Mapping[str, Repair], evidence: Evidence
) -> list[tuple[Target, list[str]]]:
    groups: dict[tuple[str, str], tuple[Target, list[str]]] = {}
    for urn in repairs:
        target = evidence.targets.get(urn)
        if target and urn in evidence.trials and target.entry.release != target.new:
            groups.setdefault((target.entry.reference, target.urn), (target, []))[1].append(urn)
    return list(groups.values())


def _left_behind(
    users: list[Resource], repairs: Mapping[str, Repair], evidence: Evidence
) -> str | None:
    """A resource that the new plugin might misread. An in-place update shows that it reads it."""
    for entry in users:
        if entry.pending_delete:
            return entry.urn
        if entry.urn in repairs or not entry.is_managed:
            continue
        trial, step = evidence.trials.get(entry.urn), evidence.preview.step_for(entry.urn)
        if trial is None:
            if step is None or not step.quiet:
                return entry.urn
            continue
        extra = beyond(trial.bump, trial.baseline)
        if trial.candidate or trial.bump.error is not None or any(extra.values()):
            return entry.urn
        if extra and trial.void:
            return entry.urn
    return None


def _aliased(
    users: list[Resource], repairs: Mapping[str, Repair], evidence: Evidence
) -> dict[str, Repair]:
    """Quiet resources whose old type the new plugin may not know, once a refresh asks it."""
    found = {}
    for entry in users:
        program_urn = evidence.program_urns.get(entry.urn)
        new_type = Urn.parse(program_urn).type if program_urn else entry.type
        if entry.urn not in repairs and new_type != entry.type:
            found[entry.urn] = Repair(urn=entry.urn, type=entry.type, new_type=new_type)
    return found
