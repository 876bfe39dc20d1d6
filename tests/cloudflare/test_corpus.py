"""The Cloudflare resources in Pulumi's public test states, on the recorded answers of 6.17.0."""

import json
from dataclasses import replace

import pytest

from assistant.demo.zone import ZONE_ID, api_record
from assistant.model.recipe import Recipes
from assistant.model.release import Release
from assistant.model.state import State
from assistant.model.values import Secret, has_secret
from tests.support.cloudflare import NEW, OLD, recipes, type_name
from tests.support.places import CORPUS, needs_corpus

pytestmark = needs_corpus

WRITTEN_BY = {
    "ruleset_state_v4": Release("cloudflare", "4.15.0"),
    "ruleset_state_v6": NEW,
    "argo_tiered_caching_state_v6_12": NEW,
}
NO_REPAIR = None
CASES = [
    # file, type, the step before the repair, and the values that the repair assumes
    ("access_policyv5--5.49.0", "AccessServiceToken", "same", NO_REPAIR),
    ("access_policyv5--5.49.0", "AccessPolicy", "update", {"sessionDuration": "24h"}),
    ("argo_tiered_caching_state_v6_12", "ArgoTieredCaching", "same", NO_REPAIR),
    (
        "index_workerscript--5.25.0",
        "WorkerScript",
        "replace",
        {"usageModel": "standard", "compatibilityDate": "", "logpush": False},
    ),
    ("index_workerskvnamespace--5.25.0", "WorkersKvNamespace", "same", NO_REPAIR),
    ("index_workerskvnamespace--5.49.0", "WorkersKvNamespace", "same", NO_REPAIR),
    ("listv5--5.49.0", "List", "same", NO_REPAIR),
    ("page_rulev5--5.49.0", "PageRule", "update", {}),
    ("record--5.49.0", "Record", "same", NO_REPAIR),
    ("recordv5--5.49.0", "Record", "same", NO_REPAIR),
    ("ruleset_headers_v5--5.49.0", "Ruleset", "update", {}),
    ("ruleset_state_v4", "Ruleset", "update", {}),
    ("ruleset_state_v5", "Ruleset", "update", {}),
    ("ruleset_state_v6", "Ruleset", "same", NO_REPAIR),
    ("ruleset_v5--5.49.0", "Ruleset", "update", {}),
    ("zero_trust_access_application_v5--5.49.0", "AccessApplication", "update", {}),
    ("zonev5--5.25.0", "Zone", "error", {}),
    ("zonev5--5.49.0", "Zone", "error", {}),
    ("zta_app_state_v5_self_hosted", "AccessApplication", "same", NO_REPAIR),
]


def everything():
    return {
        (stem, type_name(entry.type)): entry
        for file in (CORPUS / "states").glob("pulumi-cloudflare--*")
        for stem in [file.stem.partition("--")[2].removesuffix(".stack")]
        for entry in State.from_export(json.loads(file.read_text())).resources
        if entry.type.startswith("cloudflare:")
    }


def load(file, name):
    return everything()[file, name]


def without(recipe_id):
    kept = [recipe for recipe in recipes() if recipe.id != recipe_id]
    assert len(kept) == len(recipes()) - 1
    return Recipes(format_version=1, recipes=kept)


def test_the_cases_are_the_whole_corpus():
    assert sorted(everything()) == sorted(case[:2] for case in CASES)
    assert len(CASES) == 19


@pytest.mark.parametrize(("file", "name", "before", "assumed"), CASES)
def test_each_resource_ends_quiet(bench, with_schema, file, name, before, assumed):
    stored = load(file, name)
    trial = bench.trial(stored, WRITTEN_BY.get(file, OLD), with_schema=with_schema)
    assert (trial.bump.op, trial.outcome.op, trial.refusal) == (before, "same", None)
    assert not trial.void
    assert (trial.candidate is None) == (assumed is NO_REPAIR)
    if trial.candidate:
        repaired, edits = trial.candidate.resource, trial.candidate.edits
        assert {edit.path: edit.value for edit in edits if edit.assumed} == assumed
        assert (repaired.id, repaired.outputs["id"]) == (stored.id, stored.outputs["id"])
        assert bench.plugin(NEW).diff(repaired, repaired.inputs).error is None
    assert bench.api.writes == []


def valued_record():
    record = load("record--5.49.0", "Record")
    inputs = {key: value for key, value in record.inputs.items() if key != "content"}
    payload = Secret("192.0.2.1")
    outputs = {**record.outputs, "content": None, "value": payload}
    return replace(record, inputs={**inputs, "value": payload}, outputs=outputs)


def test_trap_a_payload_with_no_place_voids_the_experiment(bench, with_schema):
    others = without("cloudflare/6/record-shape")
    trial = bench.trial(valued_record(), with_schema=with_schema, recipes=others)
    assert (trial.unmapped_inputs, trial.candidate, trial.void) == ((("value",),), None, True)


def test_trap_a_record_keeps_its_payload_its_secret_and_its_zeros(bench, with_schema):
    repaired = bench.trial(valued_record(), with_schema=with_schema).candidate.resource
    assert repaired.inputs["content"] == repaired.outputs["content"] == Secret("192.0.2.1")
    assert repaired.outputs["proxied"] is False
    edited = {**repaired.inputs, "content": "192.0.2.2"}
    assert bench.plugin(NEW).ask(repaired, edited).shows(("content",))


def test_trap_a_live_read_leaves_the_secret_secret(bench, monkeypatch):
    record = valued_record()
    here = {"zoneId": ZONE_ID}
    record = replace(record, inputs=record.inputs | here, outputs=record.outputs | here)
    body = {"name": record.outputs["name"], "type": "A", "content": "192.0.2.1", "ttl": 3600}
    # The recording of a read depends on what the API holds, so no later test may find this.
    monkeypatch.setitem(bench.api.records, record.id, api_record(record.id, body))
    start = len(bench.api.requests)
    candidate = bench.trial(record, live=True).candidate
    assert len(bench.api.requests) > start
    assert has_secret(candidate.resource.outputs["content"])
    assert "192.0.2.1" not in repr((candidate.edits, candidate.resource.outputs))


def test_trap_a_selector_with_no_place_voids_the_experiment(bench, with_schema):
    policy = load("access_policyv5--5.49.0", "AccessPolicy")
    others = without("cloudflare/6/access-rules")
    trial = bench.trial(policy, with_schema=with_schema, recipes=others)
    assert (trial.candidate, trial.void) == (None, True)


def test_trap_the_plugin_sees_a_repaired_selector(bench, with_schema):
    policy = load("access_policyv5--5.49.0", "AccessPolicy")
    trial = bench.trial(policy, with_schema=with_schema)
    repaired, (token_id,) = trial.candidate.resource, policy.inputs["includes"][0]["serviceTokens"]
    assert repaired.outputs["includes"] == [{"serviceToken": {"tokenId": token_id}}]
    edited = {**trial.deployed, "includes": [{"serviceToken": {"tokenId": "another"}}]}
    assert bench.plugin(NEW).ask(repaired, edited).shows(("includes",))


def test_trap_a_zone_keeps_its_name_its_account_and_its_zeros(bench, with_schema):
    zone = load("zonev5--5.49.0", "Zone")
    outputs = bench.trial(zone, with_schema=with_schema).candidate.resource.outputs
    assert outputs["name"] == zone.outputs["zone"]
    assert outputs["account"] == {"id": zone.outputs["accountId"]}
    assert outputs["paused"] is False


def test_trap_a_list_keeps_its_items(bench, with_schema):
    stored = load("listv5--5.49.0", "List")
    trial = bench.trial(stored, with_schema=with_schema)
    redirects = [item["value"]["redirects"][0] for item in stored.outputs["items"]]
    assert [item["redirect"] for item in trial.carried.outputs["items"]] == redirects
    assert bench.plugin(NEW).ask(trial.carried, trial.deployed).op == "same"


def test_trap_a_ruleset_keeps_its_empty_description(bench, with_schema):
    trial = bench.trial(load("ruleset_v5--5.49.0", "Ruleset"), with_schema=with_schema)
    outputs = trial.candidate.resource.outputs
    assert outputs["description"] == outputs["rules"][0]["description"] == ""


def test_a_changed_header_is_not_taken_for_a_changed_order(bench):
    stored = load("ruleset_headers_v5--5.49.0", "Ruleset")
    outputs = json.loads(json.dumps(stored.outputs).replace('"hello"', '"drifted"'))
    trial = bench.trial(replace(stored, outputs=outputs))
    assert trial.baseline.shows(("rules",))
    assert trial.outcome.shows(("rules",))
