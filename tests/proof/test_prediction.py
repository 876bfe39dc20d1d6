"""When a rehearsal can be left out. Each near miss must keep it."""

from dataclasses import replace

import pytest

from assistant.model.evidence import Answer, Candidate
from assistant.model.objections import Ground, Objection
from assistant.model.state import Resource
from assistant.model.urn import STACK_TYPE
from assistant.model.values import UNKNOWN, Secret
from assistant.proof.prediction import predicted_rehearsal
from tests.support.building import (
    MASKED,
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

INPUTS = {"x": 1}
A = part("a", INPUTS, {"x": 1, "blank": {}})
CHURN = step("update", A, INPUTS, changed=["x"])
BUMP = Answer({("x",): False})


def churning(stored=A, after=None, left=None, **fields):
    candidate = Candidate(after or stored, (), left or Answer())
    return trial(stored, **{"bump": BUMP, "candidate": candidate, **fields})


def predicted(*groups, found=None, stored=(A,), providers=None, shown=None, **fields):
    resources = state(*stored)
    if providers:
        resources = resources.with_resources((*providers, *stored))
    steps = replace(preview(*(groups or [CHURN])), **(shown or {}))
    built = evidence(resources, steps, {"a": found or churning()})
    return predicted_rehearsal(replace(built, **{"repaired": {A.urn: A.urn}, **fields}), resources)


def test_a_step_that_the_plugin_repeats_and_the_repair_ends_goes():
    other = part("b")
    quiet = step("same", other)
    after = predicted(CHURN, quiet, stored=(A, other))
    before = preview(CHURN, quiet).steps
    assert after.steps == {
        A.urn: replace(before[A.urn], op="same", changes={}),
        other.urn: before[other.urn],
    }


@pytest.mark.parametrize(
    "groups",
    [
        [step("update", A, {"x": 2}, changed=["x"])],
        [step("update", A, {"x": MASKED}, changed=["x"])],
        [step("update", A, {"x": UNKNOWN}, changed=["x"])],
        [step("update", A, INPUTS, changed=["x", "y"])],
        [step("replace", A, INPUTS, changed=["x"])],
        [step("delete", A)],
        [CHURN, step("create", urn("new"))],
        [CHURN, error("it failed")],
        [error("it failed", A.urn)],
    ],
)
def test_any_other_step_leaves_it_open(groups):
    assert predicted(*groups) is None


@pytest.mark.parametrize(
    "fields",
    [
        {"found": churning(left=BUMP)},
        {"found": churning(candidate=None)},
        {"found": churning(unmapped_inputs=(("y",),))},
        {"stored": (A.with_fields(ignoreChanges=["x"]),)},
        {"stored": (A, part("unreached"))},
        {"repaired": {}},
        {"objections": {urn("b"): Objection(Ground.NO_CANDIDATE)}},
    ],
)
def test_any_doubt_about_the_answers_leaves_it_open(fields):
    assert predicted(**fields) is None


def test_an_input_that_the_plugin_filled_in_is_no_edit():
    filled = {**INPUTS, "y": 0, "__defaults": ["y"]}
    assert predicted(step("update", A, filled, changed=["x"]))


@pytest.mark.parametrize(
    ("outputs", "entry_id", "goes"),
    [
        ({"x": 1}, A.id, True),
        ({"x": 2}, A.id, False),
        ({"y": 1}, A.id, False),
        ({"x": 1}, "2", False),
        pytest.param({"x": 1, "id": "2"}, A.id, True, id="readers get the entry's ID"),
    ],
)
def test_a_repair_that_changes_a_value_may_change_its_readers(outputs, entry_id, goes):
    found = churning(after=replace(A, outputs=outputs).with_fields(id=entry_id))
    reader = part("b", dependencies=[A.urn])
    assert bool(predicted(CHURN, step("same", reader), stored=(A, reader), found=found)) is goes
    assert bool(exporting({"out": 1}, found=found)) is goes
    assert predicted(found=found)


def exporting(now, **fields):
    root = Resource(urn("shop-dev", STACK_TYPE), STACK_TYPE, {}, {"out": 1})
    return predicted(stored=(root, A), shown={"stack_outputs": now}, **fields)


@pytest.mark.parametrize("now", [None, {}, {"out": UNKNOWN}, {"out": 2}])
def test_a_stack_output_that_is_not_the_same_leaves_it_open(now):
    assert exporting(now) is None


def configured(before, after, config, name=None):
    old, new = provider(name=name, **before), provider("2.0.0", name, **after)
    stored = A.with_fields(provider=old.reference)
    registered = step(
        "update" if name else "create", old if name else new.urn, new.inputs, version=""
    )
    churn = step("update", stored, INPUTS, changed=["x"], provided_by=new)
    return predicted(registered, churn, stored=(stored,), providers=[old], shown={"config": config})


@pytest.mark.parametrize(
    ("before", "after", "config", "goes"),
    [
        ({"tags": "a"}, {"tags": "a"}, {"kit:tags": "a"}, True),
        ({}, {"retries": "3"}, {}, True),
        ({"token": Secret("one")}, {"token": MASKED}, {}, True),
        ({"tags": Secret('{"a": "b"}')}, {"tags": MASKED}, {}, False),
        ({}, {"token": MASKED}, {}, False),
        ({"tags": "a"}, {"tags": "b"}, {}, False),
        ({"tags": "a"}, {}, {}, False),
        ({}, {"tags": "b"}, {"kit:tags": "b"}, False),
        ({}, {"tags": "b"}, {"kit:config:tags": "b"}, False),
        ({}, {"tags": "b"}, None, False),
    ],
)
def test_provider_config_that_the_plugins_did_not_have_leaves_it_open(before, after, config, goes):
    assert bool(configured(before, after, config)) is goes


def test_an_explicit_provider_may_only_change_its_version():
    assert configured({}, {}, {}, "main")
    assert configured({}, {"tags": "b"}, {}, "main") is None


@pytest.mark.parametrize("op", ["create", "replace", "delete"])
def test_another_provider_that_comes_or_goes_leaves_it_open(op):
    other = provider(name="other")
    event = step(op, other.urn if op == "create" else other, other.inputs, version="")
    assert predicted(event, CHURN) is None
