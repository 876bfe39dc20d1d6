"""When a rehearsal makes a preview of the unrepaired state needless."""

from dataclasses import replace

import pytest

from assistant.model.evidence import (
    Answer,
    Candidate,
    LiveObject,
    ReadProblem,
    ResourceMapping,
    Target,
    Unread,
)
from assistant.model.objections import Ground, Objection
from assistant.model.preview import BrokenPolicy, Preview, Step
from assistant.model.release import Release
from assistant.model.state import Resource, State
from assistant.model.urn import STACK_TYPE
from assistant.model.values import MASK, UNKNOWN, Secret
from assistant.proof import pure_upgrade
from tests.support.building import TYPE, evidence, part, preview, state, trial, urn

INPUTS = {"port": 80, "token": Secret("deployed")}
A, B = part("a", INPUTS), part("b", {"x": 1})
CHURN = Answer({("y",): True}, checked={**INPUTS, "z": 0, "__defaults": ["z"]})
ROOT = Resource(urn("root", STACK_TYPE), STACK_TYPE, outputs={"port": 80})
OLD, NEW = Release("kit", "1.0.0"), Release("kit", "2.0.0")
PROVIDER = Resource(urn("default_2_0_0", "pulumi:providers:kit"), "pulumi:providers:kit")


def repaired(**fields):
    return replace(trial(A, bump=CHURN, candidate=Candidate(A, (), Answer())), **fields)


def same(entry):
    return Step("same", entry.urn, entry.type, entry, entry, "its provider")


def rehearsal(*steps, **fields):
    return Preview({s.urn: s for s in steps}, **{"stack_outputs": {"port": 80}, **fields})


def test_a_predicted_step_has_the_plugins_changes_and_masks_secrets_as_events_do():
    new = replace(A, inputs={"port": 80, "token": MASK})
    expected = Step("replace", A.urn, TYPE, A, new, "provider", {("y",): True})
    assert pure_upgrade.predicted_step(A, repaired(), "provider") == expected


@pytest.mark.parametrize(
    "fields",
    [
        {"baseline": Answer({("port",): False})},
        {"bump": Answer(error="it fails on state")},
        {"unmapped_inputs": (("port",),)},
    ],
)
def test_only_a_clear_answer_on_a_settled_resource_is_a_prediction(fields):
    assert pure_upgrade.is_predictable(repaired())
    assert not pure_upgrade.is_predictable(repaired(**fields))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, True),
        ({"live": LiveObject({}, Answer(), recorded=(("z",),))}, True),
        ({"candidate": None}, False),
        ({"candidate": Candidate(A, (), Answer({("y",): False}))}, False),
        ({"read_problem": ReadProblem(Unread.FAILED, "")}, False),
        ({"live": LiveObject({}, Answer(), drifted=(("z",),))}, False),
        ({"live": LiveObject({}, Answer(), corrected=(("z",),))}, False),
    ],
)
def test_every_step_must_end_with_the_repair(fields, expected):
    found = evidence(state(A, B), preview(), {"a": repaired(**fields), "b": trial(B)})
    assert pure_upgrade.is_all_false(found) is expected
    objected = replace(found, objections={B.urn: Objection(Ground.LEFT_OUT)})
    assert not pure_upgrade.is_all_false(objected)


@pytest.mark.parametrize(
    "other",
    [
        rehearsal(),
        rehearsal(replace(same(A), op="update")),
        rehearsal(same(A), Step("create", B.urn, TYPE, None, B)),
        rehearsal(same(A), stack_outputs=None),
        rehearsal(same(A), stack_outputs={}),
        rehearsal(same(A), stack_outputs={"port": "80"}),
        rehearsal(same(A), stack_outputs={"port": UNKNOWN}),
        rehearsal(same(A), policies=(BrokenPolicy(A.urn, "pack", "policy", ""),)),
        rehearsal(same(A), protected=frozenset({A.urn})),
        rehearsal(same(A), migrated=frozenset({A.urn})),
    ],
)
def test_a_rehearsal_that_shows_anything_is_not_enough(other):
    assert pure_upgrade.shows_nothing(rehearsal(same(A)), State((A, ROOT)))
    assert not pure_upgrade.shows_nothing(rehearsal(same(A)), State((A,)))
    assert not pure_upgrade.shows_nothing(other, State((A, ROOT)))


@pytest.mark.parametrize(
    ("edits", "ignored", "expected"),
    [
        ({}, [], True),
        ({"token": "deployed", "w": 1, "__defaults": ["w"]}, [], True),
        ({"token": Secret("rotated")}, [], False),
        ({"token": MASK}, [], False),
        ({"port": "80"}, [], False),
        ({"z": 0}, [], False),
        ({}, ["y"], False),
    ],
)
def test_any_edit_to_a_repaired_resource_counts(edits, ignored, expected):
    assert pure_upgrade.is_unedited(A, repaired(), INPUTS | edits, ignored) is expected


@pytest.mark.parametrize(
    "fields",
    [
        {"new": NEW.at("2.0.1")},
        {"old": OLD.at("1.0.1")},
        {"new": OLD},
        {"changed": ("tags",)},
        {"moved": ("region",)},
        {"replaced": True},
        {"same_provider": False},
    ],
)
def test_the_program_must_use_the_expected_release_with_the_stored_config(fields):
    target = Target(PROVIDER, OLD, NEW, PROVIDER.urn)
    expected = ResourceMapping({A.urn: target})
    unbumped = {B.urn: replace(target, new=OLD)}
    assert pure_upgrade.as_expected(ResourceMapping({A.urn: target} | unbumped), expected)
    assert not pure_upgrade.as_expected(ResourceMapping({A.urn: target, B.urn: target}), expected)
    actual = ResourceMapping({A.urn: replace(target, **fields)})
    assert not pure_upgrade.as_expected(actual, expected)


def test_the_unrepaired_preview_is_the_rehearsal_with_the_predicted_steps():
    rebound = [entry.with_fields(provider=PROVIDER.urn) for entry in (A, B)]
    steps = [*map(same, rebound), replace(same(PROVIDER), op="update", changes={("x",): False})]
    steps.append(Step("read", urn("c"), TYPE, None, part("c", {})))
    predicted = {A.urn: pure_upgrade.predicted_step(A, repaired(), "")}
    assert pure_upgrade.before_the_repair(rehearsal(*steps), State((A, B)), predicted) == rehearsal(
        replace(steps[0], old=A, op="replace", changes={("y",): True}),
        replace(steps[1], old=B),
        replace(steps[2], old=None, op="create", changes={}),
        steps[3],
    )
