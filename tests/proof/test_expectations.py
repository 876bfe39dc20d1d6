"""What is expected of a preview of repaired state."""

from dataclasses import replace

import pytest

from assistant.evidence.mapping import LaterSteps
from assistant.model.edit import Edit
from assistant.model.evidence import Answer, Candidate, LiveObject
from assistant.model.plan import Expectation
from assistant.proof.expectations import as_predicted, as_rehearsed
from tests.support.building import (
    error,
    evidence,
    part,
    preview,
    provider,
    state,
    step,
    trial,
    urn,
)

INPUTS = {"x": 1, "y": 1}
A = part("a", INPUTS)
NEW_TYPE = "kit:index:Piece"


def answer(*names):
    return Answer({(name,): False for name in names})


def fill(path, value=False, side="outputs"):
    return Edit(op="fill", side=side, path=path, value=value)


def repaired(stored=A, *edits, left=(), **fields):
    """Churn on `y` and `z`, of which the repair leaves `left`."""
    candidate = Candidate(stored, edits, answer(*left))
    return trial(stored, bump=answer("y", "z"), candidate=candidate, **fields)


def predicted(groups, found=None, *, written=A.urn, stored=(A,), **options):
    built = evidence(state(*stored), preview(*groups), {"a": found} if found else {}, **options)
    built = replace(built, repaired={A.urn: written} if written else {})
    return {item.urn: item for item in as_predicted(built, built.state)}


def test_a_quiet_resource_must_stay_so():
    assert predicted([step("same", A, INPUTS)], repaired()) == {}


def test_a_repaired_resource_may_show_only_what_the_plugin_predicted():
    found = predicted([step("replace", A, INPUTS, changed=["y", "w"])], repaired(left=["z"]))
    assert found[A.urn] == Expectation(urn=A.urn, op="replace", allowed=("z",), unseen=True)


@pytest.mark.parametrize("found", [repaired(), trial(A, bump=answer("y", "z"))])
def test_an_unrepaired_resource_may_show_what_it_did(found):
    written = None if found.candidate else A.urn
    expected = predicted([step("update", A, INPUTS, changed=["w"])], found, written=written)
    assert expected[A.urn] == Expectation(urn=A.urn, op="update", allowed=("w", "y", "z"))


def test_an_edit_to_the_providers_config_may_show():
    found = predicted([step("update", A, INPUTS, changed=["y"])], repaired(from_config=(("t",),)))
    assert found[A.urn].allowed == ("t",)


def test_every_resource_has_its_expectation():
    other = part("b")
    assert list(predicted([error("no", A.urn)], stored=[A, other])) == [A.urn, other.urn]


def test_a_planned_delete_stays_a_delete():
    assert predicted([step("delete", A)], written=None) == {
        A.urn: Expectation(urn=A.urn, op="delete")
    }
    assert predicted([step("delete", A)], trial(A), written=None)[A.urn].required == ()


@pytest.mark.parametrize(
    ("program", "outputs", "fields", "required"),
    [
        pytest.param(INPUTS, INPUTS, {}, (), id="no edit"),
        pytest.param({"x": 2, "y": 1}, INPUTS, {}, ("x",), id="an edit"),
        pytest.param({"x": 2, "y": 1}, {"x": 2}, {}, (), id="one that the cloud has"),
        pytest.param(
            {"x": 2, "y": 1},
            INPUTS,
            {"live": LiveObject({"x": 2}, answer())},
            (),
            id="one that a live read finds, and state lacks",
        ),
        pytest.param(
            {"x": 2, "y": 1},
            {"x": 2},
            {"live": LiveObject({"x": 1}, answer())},
            ("x",),
            id="one that state has, and a live read does not find",
        ),
        pytest.param(INPUTS | {"w": 1}, INPUTS, {}, (), id="one that the provider ignores"),
        pytest.param({"y": 1}, INPUTS, {}, (), id="a removal that no plugin judged"),
        pytest.param(
            {"y": 1}, INPUTS, {"old_plugin_on_program": answer("x")}, ("x",), id="a removal"
        ),
        pytest.param(
            INPUTS | {"w": 1},
            INPUTS,
            {"old_plugin_on_program": answer("w", "y")},
            ("w",),
            id="an edit that the churn leaves out",
        ),
        pytest.param(
            {"x": 2, "y": 1},
            INPUTS,
            {"old_plugin_on_program": answer()},
            (),
            id="a respelling, to the old plugin",
        ),
        pytest.param(
            {"x": 2, "y": 1},
            INPUTS,
            {"old_plugin_on_program": Answer(error="no")},
            ("x",),
            id="an edit that the old plugin rejects",
        ),
        pytest.param(
            {"x": 2, "y": 1}, INPUTS, {"changed_defaults": (("x",),)}, (), id="a new default"
        ),
        pytest.param(
            {"x": 2, "y": 1, "__defaults": ["x"]}, INPUTS, {}, (), id="a default that is listed"
        ),
    ],
)
def test_which_edits_must_still_show(program, outputs, fields, required):
    stored = part("a", INPUTS, outputs)
    groups = [step("update", stored, program, changed=["x", "y"])]
    found = predicted(groups, repaired(stored, **fields), stored=[stored])[A.urn]
    assert (found.required, found.allowed) == (required, ("x", "y") if required else ())


def test_only_zeros_that_neither_the_cloud_nor_the_program_gave_are_watched():
    others = [fill("read"), fill("x"), fill("proven", "north"), fill("input", side="inputs")]
    found = repaired(A, fill("public"), *others, live=LiveObject({"read": False}, answer()))
    for groups in ([step("update", A, INPUTS, changed=["y"])], [error("no", A.urn)]):
        assert predicted(groups, found)[A.urn].assumed == ("public",)
        assert predicted(groups, found, written=None)[A.urn].assumed == ()


def test_an_unreached_resource_may_turn_out_to_be_anything_that_its_inputs_explain():
    found = predicted([error("no", A.urn)], repaired(left=["z"]))
    assert found == {A.urn: Expectation(urn=A.urn, op="delete", allowed=("z",), unseen=True)}


def test_an_edit_that_only_the_rehearsal_reached_must_show():
    edited = step("same", A, {"x": 2, "y": 1})
    later = LaterSteps({A.urn: preview(edited).steps[A.urn]})
    groups = [error("no", A.urn)]
    judged = repaired(old_plugin_on_program=answer("x"))
    found = predicted(groups, judged, later=later)[A.urn]
    assert (found.op, found.required) == ("replace", ("x",))
    # Nothing says that the provider acts on it, and a delete's changes are not the program's.
    for groups in ([error("no", A.urn)], [step("delete", A, changed=["x"])]):
        assert predicted(groups, repaired(), later=later)[A.urn].required == ()


def test_a_renamed_resource_may_not_be_deleted_once_it_is_repaired():
    new = urn("a", NEW_TYPE)
    groups = [step("create", new, INPUTS), step("delete", A)]
    options = {"renames": {"Part": "Piece"}}
    found = predicted(groups, repaired(), written=new, **options)
    assert found == {new: Expectation(urn=new, op="replace", unseen=True, seen_deleted=True)}
    unrepaired = predicted(groups, repaired(), written=None, **options)[A.urn]
    assert (unrepaired.op, unrepaired.unseen) == ("delete", False)


def test_a_delete_beside_an_unknown_may_be_registered_after_all():
    root = part("root", INPUTS)
    groups = [step("replace", root, INPUTS, keys=["x"]), step("delete", A)]
    for written in (A.urn, None):
        found = predicted(groups, stored=(root, A), written=written)[A.urn]
        assert found == Expectation(urn=A.urn, op="delete", unseen=True, seen_deleted=True)


@pytest.mark.parametrize(("op", "listed"), [("update", False), ("replace", True), (None, False)])
def test_only_a_providers_replacement_is_expected(op, listed):
    main = provider(name="main")
    groups = [step(op, main, {"version": "2.0.0"}, changed=["version"])] if op else []
    assert list(predicted(groups, stored=[main])) == [main.urn] * listed


def test_the_stack_must_do_just_what_its_copy_did():
    main, quiet, gone = provider(name="main"), part("quiet"), part("gone")
    rehearsal = preview(
        step("create", provider("2.0.0").urn),
        step("replace", main, keys=["region"]),
        step("same", quiet),
        step("update", A, changed=["y", "x"], new_urn=urn("aliased")),
        step("create", urn("b")),
        step("delete", gone),
    )
    assert as_rehearsed(rehearsal) == [
        Expectation(urn=main.urn, op="replace", allowed=("region",)),
        Expectation(urn=A.urn, op="update", allowed=("x", "y"), required=("x", "y")),
        Expectation(urn=urn("b"), op="create"),
        Expectation(urn=gone.urn, op="delete"),
    ]
