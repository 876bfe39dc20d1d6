"""Chooses, from the repairs found for single resources, those that can be written together."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from assistant.model.edit import Rebind, Repair
from assistant.model.evidence import Evidence, Target, Ternary, Trial
from assistant.model.objections import Ground, Objection
from assistant.model.serialized import PROVIDER_KEY, Difference, difference
from assistant.model.state import Resource, State
from assistant.model.urn import Urn
from assistant.model.values import opened
from assistant.repairs.edits import described
from assistant.repairs.guards import beyond
from assistant.repairs.rebind import plan_rebind
from assistant.repairs.retype import new_urns
from assistant.repairs.rewrite import new_types
from assistant.repairs.sync import SYNC


@dataclass(frozen=True)
class Selection:
    """The repairs and provider changes to write, and why other resources are not repaired."""

    repairs: tuple[Repair, ...] = ()
    rebinds: tuple[Rebind, ...] = ()
    objections: Mapping[str, Objection] = field(default_factory=dict)

    def urns_after(self, state: State) -> dict[str, str]:
        """Each resource that changes, with its URN afterwards."""
        own = {repair.urn: repair.urn for repair in self.repairs}
        return own | new_urns(state, new_types(self.repairs))

    def added_to(self, evidence: Evidence, state: State) -> Evidence:
        return replace(evidence, repaired=self.urns_after(state), objections=self.objections)


def select(
    evidence: Evidence, state: State, excluded: Mapping[str, Objection], *, sync: bool = False
) -> Selection:
    """Choose the repairs to write.

    `excluded` are resources to leave alone, each with the reason.
    """
    objections = {
        urn: Objection(Ground.NO_CANDIDATE, trial.refusal)
        for urn, trial in evidence.trials.items()
        if trial.refusal
    }
    repairs: dict[str, Repair] = {}
    awaiting_delete = {entry.urn for entry in state.resources if entry.pending_delete}
    for urn, entry in state.by_urn.items():
        repair = _repair_of(entry, evidence, sync)
        if repair is None:
            continue
        if objection := (
            excluded.get(urn)
            or _provider_objection(urn, evidence)
            or _retype_objection(repair, state, awaiting_delete)
        ):
            objections[urn] = objection
        else:
            repairs[urn] = repair

    rebinds = []
    for target, urns in _by_provider(repairs, evidence):
        change = plan_rebind(state, target, urns, evidence.recipes)
        if change.new_provider is None:
            users = [entry for entry in state.resources if entry.provider == change.provider]
            if blocker := _rebind_blocker(users, repairs, evidence):
                held = Objection(Ground.HELD_BACK, blocker, target.entry.urn)
                objections |= dict.fromkeys(urns, held)
                repairs = {urn: repair for urn, repair in repairs.items() if urn not in urns}
                continue
            repairs |= _type_changes(users, repairs, evidence)
        rebinds.append(change)
    return Selection(tuple(repairs.values()), tuple(rebinds), objections)


def _repair_of(entry: Resource, evidence: Evidence, sync: bool) -> Repair | None:
    trial = evidence.trials.get(entry.urn)
    if trial and trial.candidate:
        return _from_trial(entry, trial, evidence)
    renamed = evidence.mapping.pairing.renamed.get(entry.urn)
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
        for issue in evidence.recipes.known_issues
        if issue.repair_warning and issue.covers(entry.type, trial.new)
    ]
    return Repair(
        urn=entry.urn,
        type=entry.type,
        new_type=trial.new_type if trial.new_type != entry.type else None,
        edits=described(entry, trial.candidate.edits, evidence.redactor),
        op_before="replace" if entry.urn in evidence.mapping.pairing.renamed else trial.bump.op,
        op_after=trial.candidate.answer.op,
        complete=trial.candidate.complete,
        warnings=tuple(warnings),
    )


def _provider_objection(urn: str, evidence: Evidence) -> Objection | None:
    """Object if pointing the resource at the new release could hide a change to its provider."""
    target = evidence.mapping.targets.get(urn)
    if target is None:
        return None
    provider = target.entry.urn
    replaces = evidence.experiments.replaces_provider.get(target.entry.reference)
    if target.moved:
        return Objection(Ground.TARGET_MOVED, ", ".join(target.moved), provider)
    if target.replaced or replaces is Ternary.YES:
        return Objection(Ground.PROVIDER_REPLACED, provider=provider)
    if replaces is Ternary.UNKNOWN:
        return Objection(Ground.PROVIDER_UNANSWERED, provider=provider)
    if target.bumped and not target.same_provider:
        return Objection(Ground.OTHER_PROVIDER, provider=provider)
    return None


def _retype_objection(
    repair: Repair, state: State, awaiting_delete: Collection[str]
) -> Objection | None:
    """Object if an old copy of the resource awaits its delete, or its new URN is taken."""
    if repair.new_type is None:
        return None
    if repair.urn in awaiting_delete:
        return Objection(Ground.AWAITS_DELETE)
    taken = str(Urn.parse(repair.urn).retyped(repair.new_type)) in state.by_urn
    return Objection(Ground.NAME_TAKEN) if taken else None


def _by_provider(
    repairs: Mapping[str, Repair], evidence: Evidence
) -> list[tuple[Target, list[str]]]:
    """Group the repaired resources by the provider that must be pointed at a new release."""
    groups: dict[tuple[str, str], tuple[Target, list[str]]] = {}
    for urn in repairs:
        target = evidence.mapping.targets.get(urn)
        if target and urn in evidence.trials and target.entry.release != target.new:
            groups.setdefault((target.entry.reference, target.urn), (target, []))[1].append(urn)
    return list(groups.values())


def _rebind_blocker(
    users: list[Resource], repairs: Mapping[str, Repair], evidence: Evidence
) -> str | None:
    """The first unrepaired resource that the new plugin might misread in a refresh."""
    for entry in users:
        unrepaired = entry.is_managed and entry.urn not in repairs
        if entry.pending_delete or (unrepaired and not _is_understood(entry.urn, evidence)):
            return entry.urn
    return None


def _is_understood(urn: str, evidence: Evidence) -> bool:
    """True if the new plugin understands this stored resource. It may still plan an update."""
    trial, step = evidence.trials.get(urn), evidence.preview.step_for(urn)
    if trial is None:
        return step is not None and step.quiet
    if trial.candidate or trial.quiet_recipe or trial.unmapped_inputs or trial.bump.op == "error":
        return False
    extra = beyond(trial.bump, trial.baseline)
    return not (any(extra.values()) or (extra and trial.void))


def _type_changes(
    users: list[Resource], repairs: Mapping[str, Repair], evidence: Evidence
) -> dict[str, Repair]:
    """Return a change of type for each unrepaired resource that the program gives another type.

    Its provider moves to the new release, which may not know the old type in a refresh.
    """
    return {
        entry.urn: Repair(urn=entry.urn, type=entry.type, new_type=new_type)
        for entry in users
        if entry.urn not in repairs and (new_type := evidence.mapping.type_of(entry)) != entry.type
    }
