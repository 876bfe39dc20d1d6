"""When the copy, and not the repair, is blamed for a rehearsal."""

import pytest

from assistant.model.objections import Breach, Ground, Objection, Violation
from assistant.proof.preview_check import PreviewCheck
from assistant.proof.rehearsal import CopyFaults, copy_faults, exclusions, hides_a_change
from tests.support.building import error, part, preview, provider, step, urn

A, B = part("a"), part("b")
SAME, UPDATE, FAILS = step("same", A), step("update", A, changed=["x"]), error("no", B.urn)


@pytest.mark.parametrize(
    ("real", "control", "faults"),
    [
        ([UPDATE], [UPDATE], CopyFaults()),
        ([UPDATE], [FAILS], CopyFaults(fails=True)),
        ([UPDATE, FAILS], [FAILS], CopyFaults()),
        ([FAILS], [UPDATE, FAILS], CopyFaults()),
        ([SAME], [UPDATE], CopyFaults(differing={A.urn})),
        ([UPDATE], [SAME], CopyFaults(differing={A.urn})),
        ([SAME, FAILS], [UPDATE, FAILS], CopyFaults(differing={A.urn})),
        ([UPDATE], [step("update", A, changed=["y"])], CopyFaults(differing={A.urn})),
        ([SAME], [step("delete", A)], CopyFaults(differing={A.urn})),
        ([], [step("create", urn("c"))], CopyFaults(differing={urn("c")})),
        ([], [step("update", A, new_urn=urn("c"))], CopyFaults(differing={A.urn})),
        ([], [step("create", provider("2.0.0").urn)], CopyFaults()),
    ],
)
def test_how_the_copy_differs(real, control, faults):
    assert copy_faults(preview(*real), preview(*control)) == faults


def violation(name, breach=Breach.OTHER_STEP):
    return Violation(name, breach, "replace", "same")


def excluded(*violations, complete=True, **copy):
    """`a` and `b` are repaired, and `a` becomes `a2`."""
    verdict = PreviewCheck(complete, violations)
    return exclusions(verdict, CopyFaults(**copy), ["a", "b"], {"a": "a2", "b": "b"}, "an error")


def test_only_the_repair_at_fault_goes():
    found = excluded(violation("a2"), violation("other"))
    assert found == {"a": Objection(Ground.FAULTED, violation=violation("a2"))}


def test_all_go_where_another_resource_is_harmed():
    objection = Objection(Ground.HARMS_ANOTHER, violation=violation("other"))
    assert excluded(violation("other")) == {"a": objection, "b": objection}


@pytest.mark.parametrize(
    ("copy", "dropped"),
    [({"differing": {"a"}}, []), ({"differing": {"b"}}, ["a"]), ({"fails": True}, ["a"])],
)
def test_the_copy_excuses_only_what_it_shows_unrepaired_too(copy, dropped):
    assert list(excluded(violation("a2"), **copy)) == dropped


def test_nothing_excuses_a_hidden_change():
    hidden = violation("a2", Breach.HIDDEN_CHANGE)
    assert list(excluded(hidden, differing={"a"})) == ["a"]
    assert hides_a_change(PreviewCheck(True, (violation("b"), hidden)))
    assert not hides_a_change(PreviewCheck(True, (violation("b"),)))


def test_an_incomplete_rehearsal_refuses_all_unless_the_copy_fails_anyway():
    objection = Objection(Ground.REHEARSAL_INCOMPLETE, "an error")
    assert excluded(complete=False) == {"a": objection, "b": objection}
    assert excluded(complete=False, fails=True) == {}


def test_the_copy_excuses_what_it_does_to_an_unrepaired_resource():
    assert excluded(violation("other"), differing={"other"}) == {}
