"""Made-up resources of Cloudflare's types, on the real 5.49.1 and 6.17.0 plugins."""

from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from assistant.model.values import Secret, has_secret, revealed
from scripts.cloudflare_survey import table
from scripts.cloudflare_survey.states import generate
from scripts.cloudflare_survey.survey import survey
from tests.support.cloudflare import NEW, OLD, token


def made_up(bench, name, inputs=None, **sample):
    sample = inputs and {"inputs": inputs, **sample}
    return generate(name, bench.schema_of(OLD).resource(token(name)), bench.plugin(OLD), sample)


@pytest.mark.parametrize("name", sorted(table.results()))
def test_the_survey_is_current(bench, name):
    row, recorded = survey(bench, name), table.results()[name]
    assert row == recorded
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
    assert trial.baseline.shows(("includes",))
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
    assert bench.reads(NEW, trial.candidate.resource) == bench.reads(OLD, stored) != []
