"""Forecasts against the real preview after the bump, and bundles of the DNS case."""

import re
import shutil
from contextlib import closing

import pytest

from assistant.forecast.forecasting import forecast
from assistant.model.errors import InputError
from assistant.model.urn import name_of
from assistant.model.values import META, revealed, walk
from tests.support import cases
from tests.support.dns import SECRET, dns_sandbox
from tests.support.forecasts import assert_agrees, forecast_of, ops
from tests.support.places import ROOT, real_cloudflare
from tests.support.running import assistant, exported, pulumi, state_of, steps


@pytest.mark.parametrize(("version", "op"), [("4.15.0", "replace"), ("5.49.1", "error")])
def test_dns(dns, version, op):
    dns.deploy_3_6_0(SECRET, count=7)
    program = dns.project / "__main__.py"
    source = program.read_text()
    program.write_text("raise SystemExit('a forecast must not run the program')")
    ahead = forecast_of(dns, f"cloudflare@{version}")
    assert [(item["verdict"], item["op"]) for item in ahead.values()] == [("repairable", op)] * 7

    program.write_text(source)
    dns.use_sdk(version)
    assert_agrees(dns, ahead)
    assert dns.api.requests == []


def test_dns_6(engine, tmp_path):
    binary = real_cloudflare("6.17.0")
    with closing(dns_sandbox(tmp_path, real=True)) as zone:
        zone.use_plugin(binary, "6.17.0")
        for name in ("__main__.py", "records.py"):
            shutil.copy(ROOT / "stacks" / "dns-6" / name, zone.project)
        zone.create_stack("dev")
        zone.set_config({"count": 8})
        zone.set_secret("token", SECRET)
        zone.use_sdk("5.49.1")
        cases.up(zone)
        ahead = forecast_of(zone, "cloudflare@6.17.0")
        assert re.fullmatch(r"__main__\.py:\d+", ahead["sip"]["source"])
        assert "code-edit" in {item["verdict"] for item in ahead.values()}

        # Its default provider holds 5.x's own defaults, which 6.x rejects.
        file = zone.folder / "export.json"
        file.write_text(exported(zone))
        saved = assistant(zone, "forecast", "cloudflare@6.17.0", "--state", file, code=3)
        assert "has no provider config `apiClientLogging`" in saved.stdout

        zone.use_sdk("6.17.0")
        assert "__main__.py" in pulumi(zone, "preview", "--stack", "dev", code=None).output
        zone.set_config({"migrated": True})
        assert_agrees(zone, ahead)
        assistant(zone, "repair", "--yes", "--stack", "dev", code=0)
        assert steps(zone) == {}
        assert {item["op_after_repair"] or item["op"] for item in ahead.values()} == {"same"}


def test_access_list(engine, tmp_path):
    sandbox = cases.access_list(tmp_path)
    ahead = forecast_of(sandbox, "testatlas@1.12.0")
    assert ops(ahead)["office"] == "replace"
    sandbox.set_config({"version": "1.12.0"})
    assert_agrees(sandbox, ahead)


def test_the_library_takes_a_stack_and_the_command_many(bumped):
    report = forecast(bumped.stack(), "cloudflare@4.15.0")
    assert len(report.stacks[0].forecast.having("repairable")) == 9
    with pytest.raises(InputError, match="Its providers are: cloudflare"):
        forecast(bumped.stack(), "aws@6.0.0")

    bumped.create_stack("empty")
    ran = assistant(bumped, "forecast", "cloudflare@4.15.0", "--all", "--format", "json", code=3)
    assert {s["stack"]: len(s["findings"]) for s in ran.json["stacks"]} == {"dev": 9, "empty": 0}


@pytest.mark.parametrize(("version", "op"), [("4.15.0", "replace"), ("5.49.1", "error")])
def test_a_bundle_reproduces_and_holds_nothing_of_the_zone(dns, version, op):
    dns.deploy_3_6_0(SECRET, count=9, explicit_provider=True)
    dns.use_sdk(version)
    out = dns.folder / "bundle"
    ran = assistant(dns, "bundle", "--stack", "dev", "--out", out, code=0)
    assert sorted(file.name for file in out.iterdir()) == ["bundle.json", "issue.md", "state.json"]
    text = "".join(file.read_text() for file in out.iterdir())

    records = [entry for entry in state_of(dns).resources if entry.is_managed]
    originals = {SECRET, "example", dns.env["CLOUDFLARE_API_TOKEN"], "::dev", "::dns"}
    for entry in records:
        values = walk(revealed({**entry.outputs, META: None}))
        originals |= {entry.id, f"::{name_of(entry.urn)}"}
        originals |= {value for value in values if isinstance(value, str) and len(value) > 5}
    assert len(originals) > 30
    assert [value for value in originals if value in text + ran.stdout] == []

    arguments = ("forecast", f"cloudflare@{version}", "--state", out / "state.json")
    again = assistant(dns, *arguments, "--format", "json", code=3)
    assert [(f["op"], f["causes"]) for f in again.findings.values()] == [(op, ["churn"])]
    assert dns.api.requests == []
