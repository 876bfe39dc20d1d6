"""What a rehearsal adds to the mapping of stored resources to the program's."""

from dataclasses import replace

from assistant.evidence.mapping import LaterSteps
from assistant.model.values import UNKNOWN
from tests.support.building import error, evidence, part, preview, state, step, urn

A, B = part("a"), part("b")
RETYPED = part("a", token="kit:index:Piece")


def mapped_after(shown, rehearsed, written, **options):
    stored = state(A, B)
    first = replace(evidence(stored, preview(*shown), **options), repaired={A.urn: written})
    later = LaterSteps().after(first, stored, preview(*rehearsed))
    return evidence(stored, preview(*shown), later=later, **options).mapping


def test_a_pair_stays_one_when_its_repair_is_quiet():
    shown = [step("create", RETYPED.urn), step("delete", A)]
    mapping = mapped_after(shown, [step("same", RETYPED)], RETYPED.urn, renames={"Part": "Piece"})
    assert mapping.pairing.renamed == {A.urn: RETYPED.urn}


def test_an_unreached_resource_takes_the_step_of_the_rehearsal():
    rehearsed = [step("same", A), step("update", B, {"x": 1}, changed=["x"], new_urn=urn("c"))]
    assert mapped_after([error("no", A.urn)], rehearsed, A.urn).steps[B.urn].urn == urn("c")


def test_a_delete_is_in_doubt_only_while_the_rehearsal_has_unknown_values():
    shown = [step("replace", A, keys=["x"]), step("delete", B)]
    settled = mapped_after(shown, [step("same", A), step("delete", B)], A.urn)
    waiting = step("update", A, changed=["x"], planned={"x": UNKNOWN})
    open_one = mapped_after(shown, [waiting, step("delete", B)], A.urn)
    assert (settled.maybe_skipped, open_one.maybe_skipped) == (set(), {B.urn})
