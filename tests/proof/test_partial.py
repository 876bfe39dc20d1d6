"""Which failures a proof may go past, and what it then compares."""

from dataclasses import replace

import pytest

from assistant.model.evidence import Answer, Candidate
from assistant.model.plan import Bypass
from assistant.proof.partial import (
    bypass_of,
    comparable,
    failing_in_state,
    standing_failures,
    without,
)
from assistant.repairs.rewrite import rewrite
from tests.support.building import error, evidence, part, preview, provider, state, step, trial, urn

A, B, C, D = (part(name) for name in "abcd")
STATE = state(A, B, C, D)
FIRST = preview(step("update", A, changed=["x"]), error("no", B.urn))
FAILS = Answer(error="no")


def failing(*urns):
    return preview(*(error("no", one) for one in urns))


@pytest.mark.parametrize(
    ("first", "urns", "standing"),
    [
        (FIRST, [B.urn], [B.urn]),
        pytest.param(FIRST, [B.urn, C.urn], [B.urn, C.urn], id="one that was not reached"),
        pytest.param(FIRST, [urn("new")], [urn("new")], id="one that is not in state"),
        pytest.param(FIRST, [D.urn], [D.urn], id="a repaired one"),
        pytest.param(FIRST, [B.urn, D.urn], [B.urn], id="a repaired one beside another"),
        pytest.param(
            preview(step("update", B, changed=["x"]), error("no", B.urn)),
            [B.urn],
            [B.urn],
            id="it failed after its diff",
        ),
        pytest.param(FIRST, [B.urn, A.urn], [], id="it passed before the repair"),
        pytest.param(preview(step("same", A)), [B.urn], [], id="nothing failed before the repair"),
        pytest.param(FIRST, [""], [], id="the whole program fails"),
        pytest.param(FIRST, [B.urn, ""], [B.urn], id="the program stops with the engine"),
        pytest.param(FIRST, [provider("2.0.0").urn], [], id="a provider"),
        pytest.param(FIRST, [urn("*.example")], [], id="a name that would exclude others"),
    ],
)
def test_only_failures_that_the_repair_did_not_cause_are_passed(first, urns, standing):
    known = replace(evidence(STATE, first), repaired={urn("old-d"): D.urn})
    assert [failure.urn for failure in standing_failures(failing(*urns), known)] == standing


def test_a_resource_that_fails_even_when_excluded_is_not_passed_again():
    assert standing_failures(without(failing(B.urn), [B.urn]), evidence(STATE, FIRST)) == []


def test_unreached_resources_that_the_plugin_fails_on_are_left_out_at_once():
    star, mended = part("*"), part("mended")
    stored = state(A, B, C, D, star, mended)
    trials = {name: trial(part(name), bump=FAILS) for name in ("a", "c", "*")}
    trials["d"] = trial(D)
    trials["mended"] = trial(mended, bump=FAILS, candidate=Candidate(mended, (), Answer()))
    known = evidence(stored, FIRST, trials)
    assert failing_in_state(FIRST.failures, known, stored) == {B.urn, C.urn}


def test_a_failure_under_a_new_type_is_the_stored_resources():
    renamed = urn("d", "kit:index:Piece")
    known = evidence(STATE, FIRST)
    known = replace(known, mapping=replace(known.mapping, program_urns={D.urn: renamed}))
    failures = failing(renamed).failures
    assert failing_in_state(failures, known, STATE) == {D.urn}
    assert bypass_of(failures, {D.urn}, known, STATE).urns == (D.urn, renamed)


def test_on_the_copy_what_is_left_out_has_the_programs_default_provider():
    bypass = bypass_of(FIRST.failures, {C.urn, B.urn}, evidence(STATE, FIRST), STATE)
    assert [change.urns for change in bypass.rebinds] == [(B.urn, C.urn)]
    copy = rewrite(STATE, (), bypass.rebinds)
    versions = [copy.providers[copy.by_urn[e.urn].provider].release.version for e in (A, B, C)]
    assert versions == ["1.0.0", "2.0.0", "2.0.0"]


def test_what_is_left_out_is_rebound_from_each_old_provider():
    older = provider("0.9.0")
    lagging = part("lagging", provider=older.reference)
    stored = state(older, A, B, lagging)
    first = preview(step("update", B, changed=["x"]), step("update", lagging, changed=["x"]))
    bypass = bypass_of((), {B.urn, lagging.urn}, evidence(stored, first), stored)
    assert [change.urns for change in bypass.rebinds] == [(B.urn,), (lagging.urn,)]


def test_a_resource_is_left_out_under_the_urn_that_its_parents_repair_gives_it():
    known = replace(evidence(STATE, FIRST), repaired={C.urn: urn("moved")})
    bypass = bypass_of((), {C.urn}, known, STATE)
    assert (bypass.urns, bypass.rebinds[0].urns) == ((urn("moved"),), (urn("moved"),))


def test_an_explicit_provider_needs_no_rebind_on_the_copy():
    main = provider(name="main")
    own, component = part("own", provider=main.reference), part("group", custom=False, provider="")
    stored = state(main, own, component)
    first = preview(step("update", main, {"version": "2.0.0"}, version=None), error("no", own.urn))
    bypass = bypass_of((), {own.urn, component.urn}, evidence(stored, first), stored)
    assert bypass == Bypass(urns=(component.urn, own.urn))


def test_an_excluded_resource_is_neither_unchanged_nor_unreached():
    shown = without(preview(step("same", A), step("same", B), step("same", C)), [B.urn])
    assert (shown.step_for(B.urn), shown.unreached(STATE)) == (None, [D.urn])


def test_the_real_preview_is_compared_but_for_what_follows_from_the_failing():
    stored = state(A, B, part("c", dependencies=[B.urn]), part("d", dependencies=[C.urn, B.urn]))
    last = part("e", dependencies=[D.urn])
    stored = stored.with_resources((*stored.resources, last))
    steps = (step("same", entry) for entry in (A, C, D, last))
    real = preview(*steps, error("no", B.urn), error("no", C.urn))
    shown = comparable(real, Bypass(urns=(B.urn,)), stored)
    assert (list(shown.steps), [f.urn for f in shown.failures]) == ([A.urn], [C.urn])
