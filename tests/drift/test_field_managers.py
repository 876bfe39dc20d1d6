"""Kubernetes objects: which writes are edits. tests/cluster has these on a real server."""

from dataclasses import replace

import pytest

from assistant.drift.field_managers import with_edits_only
from assistant.drift.observation import Observation
from assistant.model.evidence import Answer
from assistant.model.state import Resource
from assistant.model.values import Secret
from tests.support.drifting import drift, stack

OWN, CONTROLLER, SIBLING = "pulumi-kubernetes-1", "kube-controller-manager", "pulumi-kubernetes-2"
DECLARED = {"size": 1}


def record(manager, fields):
    return {"manager": manager, "fieldsV1": {"f:spec": fields}}


def outputs(spec, *records):
    own = record(OWN, {"f:size": {}})
    metadata = {"uid": "1", "generation": 1, "managedFields": [own, *records]}
    return {"metadata": metadata, "spec": spec, "__fieldManager": OWN}


def observed(live, stored=None, shows=(), kind="Claim"):
    token = f"kubernetes:core/v1:{kind}"
    entry = Resource(
        f"urn:pulumi:prod::shop::{token}::it",
        token,
        {"spec": DECLARED},
        stored or outputs(DECLARED),
        {"id": "it", "provider": "default"},
    )
    answer = Answer({("spec", key): False for key in shows})
    seen = Observation(entry, Answer(), replace(entry, outputs=live), answer)
    return with_edits_only(seen, {OWN, SIBLING})


def paths(seen):
    return sorted(drift(seen).get("it", ()))


@pytest.mark.parametrize(
    ("managers", "noise"),
    [
        ([CONTROLLER], ["controller"]),
        ([SIBLING], ["attached"]),
        ([], ["new-default"]),
        (["kubectl-edit"], []),
        (["pulumi-kubernetes-of-another-stack"], []),
        ([OWN], []),
        ([CONTROLLER, "kubectl-edit"], []),
    ],
)
def test_a_new_field_is_judged_by_its_managers(managers, noise):
    records = [record(manager, {"f:volume": {}}) for manager in managers]
    seen = observed(outputs(DECLARED | {"volume": 0}, *records))
    assert [rule for path, rule in seen.writes.noise.items() if path[0] == "spec"] == noise
    assert paths(seen) == ([] if noise else ["spec.volume"])


def test_a_controller_that_changes_what_the_program_sets_is_drift():
    live = outputs({"size": 2}, record(CONTROLLER, {"f:size": {}}))
    assert paths(observed(live, shows=["size"])) == ["spec.size"]


def test_a_field_without_a_manager_is_drift_once_somebody_else_has_written():
    live = outputs(DECLARED | {"volume": "a"}, record("ops-tool", {"f:other": {}}))
    assert paths(observed(live)) == ["spec.volume"]
    live["metadata"]["managedFields"] = []
    assert paths(observed(live)) == ["spec.volume"]


def test_an_edit_beside_a_controllers_key_in_a_new_map_shows_alone():
    records = [
        record(CONTROLLER, {"f:notes": {".": {}, "f:revision": {}}}),
        record("kubectl-edit", {"f:notes": {"f:owner": {}}}),
    ]
    live = outputs(DECLARED | {"notes": {"revision": "1", "owner": "ada"}}, *records)
    assert drift(observed(live)) == {"it": {"spec.notes": '{"owner": "ada"}'}}


@pytest.mark.parametrize(("manager", "found"), [(CONTROLLER, []), ("kubectl", ["spec.ports"])])
def test_each_new_list_item_is_judged_by_its_own_manager(manager, found):
    records = [
        record(CONTROLLER, {"f:ports": {'k:{"port":80}': {}}}),
        record(manager, {"f:ports": {'k:{"port":22}': {}}}),
    ]
    live = outputs(DECLARED | {"ports": [{"port": 80}, {"port": 22}]}, *records)
    assert paths(observed(live)) == found


@pytest.mark.parametrize(("manager", "found"), [(CONTROLLER, []), (OWN, ["spec.guards"])])
def test_a_value_that_vanished_is_judged_by_its_former_manager(manager, found):
    fields = record(manager, {"f:guards": {'v:"a"': {}}})
    stored = outputs(DECLARED | {"guards": ["a"]}, fields)
    assert paths(observed(outputs(DECLARED), stored)) == found


def test_a_patch_answers_only_for_the_fields_that_it_sets():
    live = outputs({"size": 2, "volume": "a"}, record("kubectl", {"f:size": {}, "f:volume": {}}))
    assert paths(observed(live, shows=["size"], kind="ClaimPatch")) == ["spec.size"]


def test_noise_inside_a_secret_does_not_give_its_keys_away():
    fields = record(CONTROLLER, {"f:hidden-key": {}})
    seen = observed(
        outputs(Secret(DECLARED | {"hidden-key": 1}), fields), outputs(Secret(DECLARED))
    )
    assert paths(seen) == []
    assert seen.writes.noise[("spec",)] == "controller"
    assert "hidden-key" not in str(seen.writes.noise)


def test_a_second_edit_to_a_secret_is_new_again():
    def fingerprint(generation):
        live = outputs(Secret({"size": generation}), record("kubectl", {"f:size": {}}))
        live["metadata"]["generation"] = generation
        (finding,) = stack(observed(live, outputs(Secret(DECLARED)), ["size"])).findings
        return finding.properties[0].fingerprint

    assert fingerprint(2) == fingerprint(2) != fingerprint(3)


def test_a_managers_name_stays_text():
    live = outputs({"size": 2}, record("`@all`", {"f:size": {}}))
    (finding,) = stack(observed(live, shows=["size"])).findings
    assert finding.notes == ("The changed fields are now managed by ??all?.",)
