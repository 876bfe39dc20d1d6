"""The oracle's own judgement, on made-up answers of a server."""

import pytest

from tests.twin.effects import Deployment, RefusedEditError, harms, leaves
from tests.twin.programs import Case, Kind, Node
from tests.twin.stories import Story

ROLE = Kind("test:index:Role", {})
OTHER = Node("r1", ROLE, {})
UNEDITED = Story(Case((Node("r0", ROLE, {}), OTHER), (Node("r0", ROLE, {}), OTHER)))
EDITED = Story(
    Case((Node("r0", ROLE, {"maxTtl": 1}), OTHER), (Node("r0", ROLE, {"maxTtl": 2}), OTHER))
)
BEFORE = {"max_ttl": 1, "user": "ada", "id": "first"}


def deployment(r0=None, r1=None, outputs=None, start=BEFORE, **more):
    """The arguments are what changes."""
    before = leaves({"role/r0": start, "role/r1": start}, {"r0-id": start["id"]})
    objects = {"role/r0": start | (r0 or {}), "role/r1": start | (r1 or {})}
    after = leaves(objects, {"r0-id": start["id"]} if outputs is None else outputs)
    return Deployment(before, after, **more)


def kinds(story, real, twin=None, by_hand=()):
    return [harm.kind for harm in harms(story, real, by_hand, lambda: twin)]


def test_the_stated_edit_needs_no_twin():
    assert kinds(EDITED, deployment({"max_ttl": 2})) == []


@pytest.mark.parametrize(
    ("real", "kind"),
    [
        (deployment({"user": ""}), "server changed"),
        (deployment(outputs={"r0-id": "second"}), "output changed"),
        (deployment(outputs={"r0-id": None}), "output lost"),
        (deployment(steps={"r0": "replace"}), "wrong step"),
        (deployment(error="refused"), "up failed"),
    ],
)
def test_with_no_edit_any_difference_is_harm_whatever_a_twin_does(real, kind):
    assert set(kinds(UNEDITED, real, twin=real)) == {kind}


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        (None, [], set()),
        (None, {}, set()),
        (None, ["a"], {"output changed"}),
        ([], None, {"output lost"}),
        (["a"], [], {"output changed"}),
    ],
)
def test_a_null_output_may_become_empty_and_nothing_else(old, new, found):
    real = Deployment(leaves({}, {"r0-list": old}), leaves({}, {"r0-list": new}))
    assert set(kinds(UNEDITED, real)) == found


def test_a_lost_output_is_harm_even_where_the_edit_replaces_its_resource():
    replaced = {"r0": {"max_ttl": 2, "id": "second"}, "steps": {"r0": "replace"}}
    twin = deployment(**replaced, outputs={"r0-id": "third"}, start=BEFORE | {"id": "twin's"})
    assert kinds(EDITED, deployment(**replaced, outputs={"r0-id": "second"}), twin) == []
    assert set(kinds(EDITED, deployment(**replaced, outputs={}), twin)) == {"output lost"}


def test_a_side_effect_is_the_users_only_if_the_twin_has_the_same_one():
    real = deployment({"max_ttl": 2, "user": ""})
    assert kinds(EDITED, real, twin=real) == []
    assert kinds(EDITED, real, deployment({"max_ttl": 2})) == ["server changed"]
    assert kinds(EDITED, real, deployment({"max_ttl": 2, "user": "grace"})) == ["server changed"]


def test_a_twin_excuses_nothing_on_a_resource_that_the_edit_does_not_reach():
    real = deployment({"max_ttl": 2}, r1={"max_ttl": 2})
    assert kinds(EDITED, real, twin=real) == ["server changed"]


def test_a_twin_does_not_excuse_reverting_a_hand_edit():
    real = deployment({"max_ttl": 2, "user": ""})
    assert kinds(EDITED, real, real, by_hand=[("role/r0", "user")]) == ["hand edit reverted"]


def test_an_edit_that_takes_effect_only_on_the_twin_is_lost():
    assert kinds(EDITED, deployment(), deployment({"max_ttl": 2})) == ["edit lost"]
    assert kinds(EDITED, deployment(), deployment()) == []


def test_a_failure_is_harm_unless_the_twin_fails_too():
    failed = deployment(error="refused")
    assert kinds(EDITED, failed, deployment({"max_ttl": 2})) == ["up failed"]
    with pytest.raises(RefusedEditError):
        kinds(EDITED, failed, failed)
