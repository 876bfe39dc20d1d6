"""Chooses the repairs and rehearses them, dropping those that the rehearsal faults."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Final

from assistant.engine.failures import incomplete_because
from assistant.engine.scratch import UnfaithfulCopyError
from assistant.evidence.mapping import LaterSteps, map_resources
from assistant.model.evidence import Evidence, ResourceMapping
from assistant.model.objections import Ground, Objection
from assistant.proof.expectations import as_predicted
from assistant.proof.rehearsal import CopyFaults, copy_faults, exclusions, hides_a_change
from assistant.proof.selection import Selection, select
from assistant.proof.verdict import judge
from assistant.repairs.rewrite import rewrite
from assistant.workflows.previewed import PreviewedStack, blocker, gather_evidence

_MOST_REHEARSALS: Final = 6


@dataclass(frozen=True)
class Proof:
    stack: PreviewedStack
    evidence: Evidence
    selection: Selection
    unrehearsed_because: str | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        if self.unrehearsed_because is None:
            return ()
        return (
            f"The repair is not rehearsed, because {self.unrehearsed_because}. "
            "It rests on the plugins' answers, and on the verification after the write.",
        )


def prove(stack: PreviewedStack, left_out: Collection[str] = ()) -> Proof:
    session, state = stack.session, stack.session.state
    excluded = dict.fromkeys(left_out, Objection(Ground.LEFT_OUT))
    later, copy = LaterSteps(), None
    mapping = map_resources(state, stack.preview, stack.knowledge)
    proof = _selected(stack, mapping, excluded)
    for _ in range(_MOST_REHEARSALS):
        selection, urns_after = proof.selection, proof.evidence.repaired
        if not selection.repairs or blocker(stack):
            return proof
        repaired = rewrite(state, selection.repairs, selection.rebinds, stack.program_blobs)
        try:
            rehearsal = session.rehearse(repaired)
        except UnfaithfulCopyError as error:
            return replace(proof, unrehearsed_because=error.message)

        # The rehearsal reaches further than the preview did, and may correct a guess.
        later = later.after(proof.evidence, state, rehearsal)
        mapping = map_resources(state, stack.preview, stack.knowledge, later)
        proof = _selected(stack, mapping, excluded)
        same_edits = (proof.selection.repairs, proof.selection.rebinds) == (
            selection.repairs,
            selection.rebinds,
        )
        if not same_edits:
            continue

        verdict = judge(as_predicted(proof.evidence, state), rehearsal, repaired, exact=False)
        if verdict.passes:
            return replace(proof, evidence=replace(proof.evidence, rehearsal=rehearsal))
        if copy is None and not hides_a_change(verdict):
            copy = _copy_faults(stack)
        urns = [repair.urn for repair in selection.repairs]
        why = incomplete_because(rehearsal, session.redactor).rstrip(".")
        faulty = exclusions(verdict, copy or CopyFaults(), urns, urns_after, why)
        if not faulty:
            reason = "a copy previews differently even without the repair"
            return replace(proof, unrehearsed_because=reason)
        excluded |= faulty
        proof = _selected(stack, mapping, excluded)
    unsettled = dict.fromkeys(state.by_urn, Objection(Ground.UNSETTLED))
    return _selected(stack, mapping, unsettled | excluded)


def _selected(
    stack: PreviewedStack, mapping: ResourceMapping, excluded: Mapping[str, Objection]
) -> Proof:
    state, evidence = stack.session.state, gather_evidence(stack, mapping)
    selection = select(evidence, state, excluded, sync=stack.options.sync_dynamic)
    return Proof(stack, selection.added_to(evidence, state), selection)


def _copy_faults(stack: PreviewedStack) -> CopyFaults:
    """Previews unrepaired state on the copy. If that cannot be done, it excuses nothing."""
    try:
        control = stack.session.rehearse(stack.session.state, "Comparing the copy with the stack")
    except UnfaithfulCopyError:
        return CopyFaults()
    return copy_faults(stack.preview, control)
