"""Forecast, bisect, bundle and the wizard on real Terraform providers, through the real bridge."""

import pytest

from assistant.model.values import opened
from tests.support import cases
from tests.support.forecasts import assert_agrees, forecast_of, ops
from tests.support.running import assistant, files_holding, named, state_of, steps
from tests.support.wizard import wizard

pytestmark = pytest.mark.bridge

JSON = ("--stack", "dev", "--format", "json")
CHURNING = dict.fromkeys(("api", "db", "suffix"), "update")


def bisected(sandbox, *arguments):
    result = assistant(sandbox, "bisect", *arguments, *JSON, code=3).json
    probes = {probe["version"]: probe["status"] for probe in result["probes"]}
    return probes, [(item["kind"], item["version"]) for item in result["recommendations"]]


def test_passwords(tmp_path):
    sandbox = cases.passwords(tmp_path)
    probes, advice = bisected(sandbox, "random", "--versions", "3.4.1,3.4.2,3.4.3,3.9.0")
    assert probes == {"3.4.1": "good", "3.4.2": "bad", "3.4.3": "good", "3.9.0": "good"}
    assert advice == [("safe-version", "3.4.3")]

    for version, expected in (("3.4.3", {}), ("3.4.2", CHURNING)):
        ahead = forecast_of(sandbox, f"random@{version}")
        assert ops(ahead) == expected
        sandbox.use_provider("random", version)
        assert_agrees(sandbox, ahead)

    out = tmp_path / "bundle"
    assistant(sandbox, "bundle", "--stack", "dev", "--out", out, code=0)
    for name in CHURNING:
        assert files_holding(out, opened(named(state_of(sandbox))[name].outputs["result"])) == []
    arguments = ("forecast", "random@3.4.2", "--state", out / "state.json", "--format", "json")
    assert [f["op"] for f in assistant(sandbox, *arguments).findings.values()] == ["update"] * 2


def test_the_wizard_on_a_yaml_program(tmp_path):
    sandbox = cases.passwords(tmp_path)
    with wizard(sandbox, "random@3.4.2") as talk:
        talk.answer("Make this bump now?", "y")
        talk.answer("then write this repair", "y")
        assert "Repaired and verified 3 resources" in talk.end(0)
    assert [file.name for file in sandbox.project.glob("sdks/*/*")] == ["random-3.4.2.yaml"]
    assert steps(sandbox) == {}


@pytest.mark.exhaustive
def test_redis(tmp_path, moto):
    sandbox = cases.redis(tmp_path, moto)
    edit = ("--set", "engineVersion=6.2")
    probes, advice = bisected(sandbox, "aws", "--versions", "4.40.0,5.22.0", *edit)
    assert (probes, advice) == ({"4.40.0": "bad", "5.22.0": "good"}, [("safe-version", "5.22.0")])

    ahead = forecast_of(sandbox, "aws@5.22.0")
    sandbox.use_provider("aws", "5.22.0")
    assert_agrees(sandbox, ahead)


def test_ssm(tmp_path, moto):
    sandbox = cases.ssm(tmp_path, moto)
    edit = ("--resource", "doc", "--set", "name=patch-b", "--expect", "replace")
    probes, _ = bisected(sandbox, "aws", "--versions", "3.28.0,3.29.0", *edit)
    assert probes == {"3.28.0": "bad", "3.29.0": "good"}

    ahead = forecast_of(sandbox, "aws@3.29.0")
    assert ahead.keys() == {"doc", "pointer"}
    sandbox.use_provider("aws", "3.29.0")
    assert_agrees(sandbox, ahead)
