"""Stack outputs that turn unknown, change their type, or are secret."""

from dataclasses import replace

import pytest

from assistant.diagnosis.outputs import lost_outputs, output_finding
from assistant.model.state import Resource
from assistant.model.urn import STACK_TYPE
from assistant.model.values import UNKNOWN, Secret
from tests.support.building import MASKED, evidence, part, preview, state, step, urn

CERT = part("cert", {"name": "web"}, {"name": "web", "serial": "3f:a2:9c:01"})
HOST = part("host", {"name": "box"}, {"name": "box", "address": "10.20.30.40"})


def exporting(old, new, host_op="same", planned=None, version="2.0.0"):
    root = Resource(urn("shop-dev", STACK_TYPE), STACK_TYPE, {}, {"out": old})
    shown = preview(
        step("same", root, planned={"out": MASKED}, version=None),
        step("same", CERT, CERT.inputs, version=version),
        step(host_op, HOST, HOST.inputs, planned=planned, version=version),
    )
    shown = replace(shown, stack_outputs={"out": new}, secrets_sought=True)
    return evidence(state(root, CERT, HOST), shown)


@pytest.mark.parametrize("version", ["1.0.0", "2.0.0"])
def test_an_unknown_output_with_no_step_to_resolve_it_is_lost(version):
    found = exporting("3f:a2:9c:01", UNKNOWN, version=version)
    assert lost_outputs(found) == {("out",): (CERT.urn,)}
    finding = output_finding(found)
    assert (finding.causes, finding.hazards) == (("unexplained",), ("output-changed",))
    assert "`pulumi up` would delete it" in finding.properties[0].reason


@pytest.mark.parametrize(
    ("old", "op", "planned", "lost"),
    [
        pytest.param("10.20.30.40", "update", None, False, id="the step's own value"),
        pytest.param("https://10.20.30.40/", "update", None, False, id="built from it"),
        pytest.param("10.20.30.40", "update", {"address": UNKNOWN}, False, id="planned unknown"),
        pytest.param("10.20.30.40", "update", {"ip": UNKNOWN}, False, id="renamed in the step"),
        pytest.param("id-host", "replace", None, False, id="a replaced ID"),
        pytest.param("10.20.30.40", "update", {"id": "id-host"}, True, id="dropped from the plan"),
        pytest.param("3f:a2:9c:01", "update", None, True, id="beside an unrelated step"),
        pytest.param("10.20.30.40/3f:a2:9c:01", "update", None, True, id="built from both"),
        pytest.param("5d41402abc4b2a76", "update", None, True, id="a hash, which may be of either"),
    ],
)
def test_an_unknown_output_beside_a_step_is_traced_by_its_old_value(old, op, planned, lost):
    found = exporting(old, UNKNOWN, op, planned)
    assert (list(lost_outputs(found)), output_finding(found) is not None) == (
        [("out",)] * lost,
        lost,
    )


def test_without_a_bump_a_step_accounts_for_an_unknown_output():
    assert output_finding(exporting("5d41402abc4b2a76", UNKNOWN, "update", version="1.0.0")) is None


def test_a_lost_part_of_an_output_is_named_unless_it_is_inside_a_secret():
    old, new = {"a": "same", "b": ["3f:a2:9c:01"]}, {"a": "same", "b": [UNKNOWN]}
    assert list(lost_outputs(exporting(old, new))) == [("out", "b", 0)]
    assert lost_outputs(exporting(Secret(old), Secret(new))) == {("out",): (CERT.urn,)}


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [("80", 80, True), ([{"a": 1}], {"a": 1}, True), (1, True, True), (80, 80.0, False)],
)
def test_another_type_is_another_output(old, new, changed):
    assert (output_finding(exporting(old, new)) is not None) is changed


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (Secret("old-canary"), Secret("new-canary"), "another value"),
        (Secret({"canary": 1}), Secret({"canary": 2}), "another value"),
        ("old-canary", Secret("new-canary"), "another value"),
        (Secret("old-canary"), Secret(ciphertext="[secret]"), "could not be read"),
        (Secret({"canary": [1]}), Secret({"canary": [1]}), None),
        ("old-canary", Secret("old-canary"), None),
    ],
)
def test_a_secret_output_is_compared_and_never_shown(old, new, reason):
    finding = output_finding(exporting(old, new))
    if reason is None:
        assert finding is None
        return
    assert finding.hazards == ("output-changed",)
    assert reason in finding.properties[0].reason
    assert "canary" not in finding.model_dump_json()


@pytest.mark.parametrize(
    ("host_op", "old", "new", "cause"),
    [
        ("update", "box", "crate", "program"),
        pytest.param("update", "box", "BOX", "unexplained", id="not the edited value"),
        pytest.param("update", "web", "crate", "unexplained", id="not the edited input"),
        ("delete", "10.20.30.40", None, "program"),
        pytest.param("delete", "3f:a2:9c:01", None, "unexplained", id="another resource's"),
    ],
)
def test_under_a_bump_an_output_is_the_users_only_if_it_follows_their_step(
    host_op, old, new, cause
):
    root = Resource(urn("shop-dev", STACK_TYPE), STACK_TYPE, {}, {"out": old})
    shown = preview(
        step("same", root, planned={"out": MASKED}, version=None),
        step("same", CERT, CERT.inputs),
        step(host_op, HOST, {"name": "crate"}),
    )
    shown = replace(shown, stack_outputs={"out": new})
    assert output_finding(evidence(state(root, CERT, HOST), shown)).causes == (cause,)
