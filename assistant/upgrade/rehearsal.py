"""Chooses the repairs, previews them on a copy of the stack, and drops those that go wrong."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Final

from assistant.engine.failures import incomplete_because
from assistant.engine.scratch import UnfaithfulCopyError
from assistant.evidence.mapping import LaterSteps, map_resources
from assistant.model.evidence import Evidence, ResourceMapping
from assistant.model.failures import Failure
from assistant.model.objections import Ground, Objection
from assistant.model.plan import Bypass
from assistant.model.urn import name_of
from assistant.proof.expectations import as_predicted
from assistant.proof.partial import bypass_of, failing_in_state, standing_failures
from assistant.proof.preview_check import judge
from assistant.proof.rehearsal import CopyFaults, copy_faults, exclusions, hides_a_change
from assistant.proof.selection import Selection, select
from assistant.repairs.rewrite import rewrite
from assistant.upgrade.bypassing import FIRST_CLI_WITH_EXCLUDE, rehearse_past
from assistant.upgrade.previewed import PreviewedStack, blocker, gather_evidence, with_lost_values

_MOST_REHEARSALS: Final = 6
_MOST_PAST_FAILURES: Final = 8
"""Further rehearsals, each of which leaves out the resources that failed in the last."""


@dataclass(frozen=True)
class Proof:
    """The chosen repairs of a stack, with the evidence for them, including their rehearsal."""

    stack: PreviewedStack
    evidence: Evidence
    selection: Selection
    unrehearsed_because: str | None = None
    """Why the repairs could not be rehearsed, if so."""
    bypass: Bypass | None = None
    steps_are_predicted: bool = False
    """True if the steps before the repair are the plugin's answers, as no preview showed them."""

    @property
    def notes(self) -> tuple[str, ...]:
        """Warnings for the user if the repair is partial, or was not rehearsed."""
        if self.bypass:
            names = ", ".join(dict.fromkeys(map(name_of, self.bypass.urns)))
            return (
                f"The repair is partial: the preview fails on {names}. It was tested on all the "
                "other resources, and `pulumi up` is not safe after it.",
            )
        if self.unrehearsed_because is None:
            return ()
        return (
            f"The repair is not rehearsed, because {self.unrehearsed_because}. "
            "The provider accepts it, and a preview after the write will verify it.",
        )


def prove(stack: PreviewedStack, left_out: Collection[str] = ()) -> Proof:
    """Choose the repairs, and rehearse them until a rehearsal shows only what is expected.

    After each rehearsal the choice is made again, without the repairs that went wrong. `left_out`
    are the URNs that the user does not want repaired.
    """
    session, state = stack.session, stack.session.state
    excluded = dict.fromkeys(left_out, Objection(Ground.LEFT_OUT))
    later, copy = LaterSteps(), None
    mapping = map_resources(state, stack.preview, stack.knowledge)
    proof = _selected(stack, mapping, excluded)
    if (stack := with_lost_values(stack, proof.evidence)) is not proof.stack:
        proof = _selected(stack, mapping, excluded)
    failures: list[Failure] = []
    failing: set[str] = set()
    left, further = _MOST_REHEARSALS, _MOST_PAST_FAILURES
    rest = Objection(Ground.UNSETTLED)
    while left:
        left -= 1
        selection, urns_after = proof.selection, proof.evidence.repaired
        if not selection.repairs or blocker(stack):
            return proof
        repaired = rewrite(state, selection.repairs, selection.rebinds, stack.program_blobs)
        bypass = bypass_of(failures, failing, proof.evidence, state) if failures else None
        try:
            if bypass:
                doing = "Rehearsing without the resources that fail"
                repaired, rehearsal = rehearse_past(session, repaired, bypass, doing)
            elif stack.rehearsed and stack.rehearsed[0].resources == repaired.resources:
                rehearsal = stack.rehearsed[1]
            else:
                rehearsal = session.rehearse(repaired)
        except UnfaithfulCopyError as error:
            if bypass:
                rest = Objection(Ground.REHEARSAL_INCOMPLETE, error.message)
                break
            return replace(proof, unrehearsed_because=error.message)

        # The rehearsal reaches further than the preview did, and may correct a guess.
        later = later.after(proof.evidence, state, rehearsal)
        stack = with_lost_values(stack, replace(proof.evidence, rehearsal=rehearsal))
        mapping = map_resources(state, stack.preview, stack.knowledge, later)
        proof = _selected(stack, mapping, excluded)
        same_edits = (proof.selection.repairs, proof.selection.rebinds) == (
            selection.repairs,
            selection.rebinds,
        )
        if not same_edits:
            continue

        checked = judge(as_predicted(proof.evidence, state), rehearsal, repaired, exact=False)
        if checked.passes:
            evidence = replace(proof.evidence, rehearsal=rehearsal)
            return replace(proof, evidence=evidence, bypass=bypass)
        why = incomplete_because(rehearsal, session.redactor).rstrip(".")
        found = [] if checked.violations else standing_failures(rehearsal, proof.evidence)
        if found and session.cli.version < FIRST_CLI_WITH_EXCLUDE:
            why += f"; Pulumi {FIRST_CLI_WITH_EXCLUDE} or later can repair the others"
        elif found and further:
            left, further = left + 1, further - 1
            failures += found
            failing |= failing_in_state(found, proof.evidence, state)
            excluded = dict.fromkeys(failing, Objection(Ground.STILL_FAILS)) | excluded
            # The first preview would have shown these too, had it gone on.
            shown = tuple(dict.fromkeys((*stack.preview.failures, *found)))
            stack = replace(stack, preview=replace(stack.preview, failures=shown))
            mapping = map_resources(state, stack.preview, stack.knowledge, later)
            proof = _selected(stack, mapping, excluded)
            continue
        if copy is None and not hides_a_change(checked):
            copy = _copy_faults(stack)
        urns = [repair.urn for repair in selection.repairs]
        faulty = exclusions(checked, copy or CopyFaults(), urns, urns_after, why)
        if not faulty and bypass:
            break  # Without a rehearsal, nothing would cover what the preview does not reach.
        if not faulty:
            reason = "a copy of the stack previews differently even without the repair"
            return replace(proof, unrehearsed_because=reason)
        excluded |= faulty
        proof = _selected(stack, mapping, excluded)
    return _selected(stack, mapping, dict.fromkeys(state.by_urn, rest) | excluded)


def _selected(
    stack: PreviewedStack, mapping: ResourceMapping, excluded: Mapping[str, Objection]
) -> Proof:
    state, evidence = stack.session.state, gather_evidence(stack, mapping)
    selection = select(evidence, state, excluded, sync=stack.options.sync_dynamic)
    return Proof(stack, selection.added_to(evidence, state), selection)


def _copy_faults(stack: PreviewedStack) -> CopyFaults:
    """Preview an unrepaired copy, and compare it with the stack.

    If that fails, no fault is excused.
    """
    try:
        control = stack.session.rehearse(stack.session.state, "Comparing the copy with the stack")
    except UnfaithfulCopyError:
        return CopyFaults()
    return copy_faults(stack.preview, control)
