"""`drift` on the recorded answers of the real plugin and a real cluster."""

from functools import cache

from assistant.model.urn import name_of
from tests.cluster.edits import CHART_CHILD, FOUND, RESOURCES, forms_of_the_secrets, found_in
from tests.cluster.replay import replayed
from tests.support.real_parts import note


@cache
def report(phase):
    note("Replayed", "pulumi-kubernetes on a Kubernetes API server")
    return replayed(phase)


def finding(name):
    return next(found for found in report("edited").findings if name_of(found.urn) == name)


def remedy(name, kind):
    return next((remedy for remedy in finding(name).remedies if remedy.kind == kind), None)


def test_there_is_no_drift_while_only_controllers_write():
    assert (report("untouched").findings, report("untouched").drift.read) == ((), RESOURCES)


def test_each_hand_edit_is_found():
    assert found_in(report("edited")) == FOUND
    assert {found.causes for found in report("edited").findings} == {("drift",)}


def test_secrets_are_masked_and_the_values_beside_them_are_not():
    text = report("edited").model_dump_json()
    assert [form for form in forms_of_the_secrets() if form in text] == []
    (banner,) = finding("released").properties
    assert (banner.before, banner.after) == ('"sale"', '"closed"')


def test_a_second_field_manager_is_named_with_the_way_past_its_conflict():
    assert finding("settings").notes == ("The changed fields are now managed by ops-tool.",)
    assert "pulumi.com/patchForce" in remedy("settings", "revert").summary


def test_no_remedy_asks_for_what_cannot_be_done():
    assert remedy("reader", "revert").commands == ()
    assert remedy("recreated", "revert") is None
    assert remedy("recreated", "adopt").snippet == ""
    assert "Chart declares this resource" in remedy(CHART_CHILD, "adopt").summary
    assert remedy("settings", "adopt").snippet == 'data={"mode": "debug"},'
