"""Made-up resources of Cloudflare's types, on the recorded answers of the real 6.17.0."""

from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from assistant.model.values import Secret, has_secret, revealed
from scripts.cloudflare_survey import table
from scripts.cloudflare_survey.states import SCOPES, generate
from scripts.cloudflare_survey.survey import imports_that_reach_the_api
from tests.support.cloudflare import NEW, OLD, token


def made_up(bench, name, inputs=None, **sample):
    sample = inputs and {"inputs": inputs, **sample}
    return generate(name, bench.schema_of(OLD).resource(token(name)), bench.plugin(OLD), sample)


def types(answer):
    """The types for which the recipes give this answer."""
    return [name for name in sorted(table.results()) if table.answer(name) == answer]


def assert_a_refresh_finds(bench, entry):
    """A quiet Diff does not show that the new plugin can find the object."""
    paths = bench.reads(NEW, entry)
    if paths:
        parts = paths[0].partition("?")[0].split("/")[1:]
        assert all(parts), paths[0]
        assert {*parts} & {*entry.id.split("/"), *SCOPES.values()}, paths[0]
    else:
        assert bench.plugin(NEW).read(entry).error is None
    assert bench.api.writes == []


@pytest.mark.parametrize("name", types("needs nothing"))
def test_a_type_that_needs_nothing_is_quiet_as_it_is(bench, name):
    stored = made_up(bench, name)
    trial = bench.trial(stored)
    assert (trial.baseline.op, trial.bump.op) == ("same", "same")
    assert (trial.candidate, trial.refusal) == (None, None)
    assert_a_refresh_finds(bench, replace(stored, urn=trial.carried.urn, type=trial.new_type))


@pytest.mark.parametrize("name", types("repaired"))
def test_a_repaired_type_ends_quiet_and_keeps_its_id(bench, name):
    stored = made_up(bench, name)
    trial = bench.trial(stored)
    assert (trial.baseline.op, trial.refusal) == ("same", None)
    # 6.17.0 has no default for `ssl.type`, so that change is real.
    assert trial.outcome.op == ("update" if name == "CustomHostname" else "same")
    unrepaired = replace(stored, urn=trial.carried.urn, type=trial.new_type)
    entry = trial.candidate.resource if trial.candidate else unrepaired
    assert entry.id == stored.id
    assert_a_refresh_finds(bench, entry)


@pytest.mark.parametrize("name", types("guided"))
def test_a_guided_type_is_never_rewritten_and_its_import_ids_reach_the_api(bench, name):
    stored = made_up(bench, name)
    trial = bench.trial(stored)
    assert trial.candidate is None
    assert "never rewritten" in trial.refusal
    reached = imports_that_reach_the_api(bench, stored, trial.recipes)
    assert [successor for successor, did in reached.items() if not did] == []
    assert bench.api.writes == []


@pytest.mark.parametrize(
    "name",
    [
        "AccessApplication",
        "AccessGroup",
        "AccessPolicy",
        "ApiToken",
        "List",
        "LoadBalancer",
        "LoadBalancerMonitor",
        "LoadBalancerPool",
        "PageRule",
        "Record",
        "Ruleset",
        "Tunnel",
        "TunnelConfig",
        "WorkerRoute",
        "WorkerScript",
        "WorkersKv",
        "Zone",
    ],
)
def test_the_main_types_repair_without_a_schema(bench, name):
    """This path also refuses unless the plugin notices a change to each input."""
    trial = bench.trial(made_up(bench, name), with_schema=False)
    assert (trial.refusal, trial.outcome.op) == (None, "same")
    assert trial.bump.op != "same"


@pytest.mark.parametrize(
    "sample",
    yaml.safe_load(Path(__file__).with_name("richer.yaml").read_text()),
    ids=lambda sample: sample["type"],
)
def test_richer_resources_repair(bench, sample):
    trial = bench.trial(made_up(bench, sample["type"], sample["inputs"]))
    assert (trial.baseline.op, trial.refusal, trial.outcome.op) == ("same", None, "same")
    assert trial.bump.op != "same"


def test_the_timeouts_that_6_would_unset_on_a_tunnel_are_not_hidden(bench):
    config = {"originRequest": {"connectTimeout": "1m"}, "ingressRules": [{"service": "http://a"}]}
    trial = bench.trial(made_up(bench, "TunnelConfig", {"config": config}))
    assert trial.deployed["config"]["originRequest"] == {"connectTimeout": 60}
    assert trial.carried.outputs["config"]["originRequest"]["keepAliveTimeout"] == 90
    assert trial.outcome.shows(("config",))


def test_access_rules_keep_every_selector(bench):
    repaired = bench.trial(made_up(bench, "AccessGroup")).candidate.resource
    github = {"name": "acme", "identityProviderId": "idp"}
    assert repaired.outputs["includes"] == [
        {"email": {"email": "ann@example.com"}},
        {"email": {"email": "bob@example.com"}},
        {"githubOrganization": {**github, "team": "dev"}},
        {"githubOrganization": {**github, "team": "ops"}},
        {"ip": {"ip": "192.0.2.0/24"}},
    ]
    assert repaired.outputs["excludes"] == [{"geo": {"countryCode": "AQ"}}]
    assert repaired.outputs["requires"] == [{"everyone": {}}]


def test_drift_in_access_rules_still_shows(bench):
    stored = made_up(bench, "AccessPolicy", {"decision": "allow", "includes": [{"ips": ["::/0"]}]})
    (rule,) = stored.outputs["includes"]
    drifted = replace(stored, outputs={**stored.outputs, "includes": [{**rule, "everyone": True}]})
    trial = bench.trial(drifted)
    assert {"everyone": {}} in trial.carried.outputs["includes"]
    assert trial.outcome.shows(("includes",))


def test_a_policy_of_one_application_is_never_rewritten(bench):
    inputs = {"decision": "allow", "applicationId": "app", "precedence": 1}
    trial = bench.trial(made_up(bench, "AccessPolicy", inputs | {"includes": [{"everyone": True}]}))
    assert trial.candidate is None
    assert "never rewritten" in trial.refusal


@pytest.mark.parametrize(
    ("name", "inputs", "new_name"),
    [
        ("Tunnel", {"secret": Secret("canary")}, "tunnelSecret"),
        (
            "WorkersScript",
            {"secretTextBindings": [{"name": "K", "text": Secret("canary")}]},
            "bindings",
        ),
    ],
)
def test_a_secret_moves_as_a_secret(bench, name, inputs, new_name):
    candidate = bench.trial(made_up(bench, name, inputs)).candidate
    for side in (candidate.resource.inputs, candidate.resource.outputs):
        assert has_secret(side[new_name])
        assert "canary" in repr(revealed(side[new_name]))
        assert "canary" not in repr((side, candidate.edits))


def test_a_new_default_that_would_disable_a_page_rule_is_not_hidden(bench):
    trial = bench.trial(made_up(bench, "PageRule", {"actions": {"cacheLevel": "bypass"}}))
    assert "status" not in trial.deployed
    assert trial.outcome.shows(("status",))


def test_an_input_that_6_lacks_is_refused(bench, with_schema):
    stored = made_up(bench, "WorkersScript", {"dispatchNamespace": "tenants"})
    trial = bench.trial(stored, with_schema=with_schema)
    assert trial.candidate is None
    assert "`dispatchNamespace`" in trial.refusal


def test_a_quiet_database_is_repaired_so_that_a_refresh_finds_it(bench):
    stored = made_up(bench, "D1Database")
    trial = bench.trial(stored)
    assert trial.bump.op == "same"
    assert bench.reads(NEW, stored) == []
    assert bench.reads(NEW, trial.candidate.resource) == [
        f"/client/v4/accounts/{SCOPES['accountId']}/d1/database/{stored.id}"
    ]
