"""DNS records from 3.6.0 and 5.49.1 to 6.17.0, on the real engine and the real 6.17.0."""

import shutil
from contextlib import closing

import pytest

from assistant.model.state import Resource
from assistant.model.values import Secret
from tests.support.cloudflare import token
from tests.support.dns import SECRET, dns_sandbox
from tests.support.places import ROOT, real_cloudflare
from tests.support.running import (
    assistant,
    exported,
    files_holding,
    named,
    pulumi,
    state_of,
    steps,
)

ROTATED = "verify=r0tated-canary"
JSON = ("--stack", "dev", "--format", "json")
NOW = ("--yes", "--skip-preview", "--stack", "dev")


@pytest.fixture
def zone(engine, tmp_path):
    binary = real_cloudflare("6.17.0")
    with closing(dns_sandbox(tmp_path)) as sandbox:
        sandbox.use_plugin(binary, "6.17.0")
        for name in ("__main__.py", "records.py"):
            shutil.copy(ROOT / "stacks" / "dns-6" / name, sandbox.project)
        yield sandbox


def deploy(zone, version, count=50, *, explicit=False):
    """Then bump to 6.17.0. Gives the number of records."""
    if version == "3.6.0":
        zone.deploy_3_6_0(SECRET, count=count, explicit_provider=explicit)
    else:
        real_cloudflare(version)  # The stand-in cannot deploy these records.
        zone.create_stack("dev")
        zone.set_config({"count": count, "everyKind": count == 50, "explicitProvider": explicit})
        zone.set_secret("token", SECRET)
        zone.use_sdk(version)
        pulumi(zone, "up", *NOW)
    zone.api.forget_unused_data()
    zone.api.requests.clear()
    zone.use_sdk("6.17.0")
    return len(zone.api.records)


def records_in(zone):
    return {n: e for n, e in named(state_of(zone)).items() if e.type.startswith("cloudflare:")}


@pytest.mark.parametrize("version", ["5.49.1", "3.6.0"])
def test_one_repair_leaves_no_false_step_and_a_whole_stack(zone, version):
    count = deploy(zone, version)
    zone.set_config({"migrated": True})
    before = records_in(zone)
    assert len(before) == count >= 50

    repair = assistant(zone, "repair", "--yes", *JSON, code=0)
    assert {done["op_before"] for done in repair.stack["repair"]["repairs"]} >= {"error"}
    assert steps(zone) == {}
    after = records_in(zone)
    assert {n: e.id for n, e in after.items()} == {n: e.id for n, e in before.items()}
    assert after["token"].outputs["content"] == Secret(SECRET)
    assert zone.api.writes == []

    pulumi(zone, "refresh", *NOW)
    refreshed = records_in(zone)
    assert refreshed.keys() == before.keys()
    assert refreshed["token"].outputs["content"] == Secret(SECRET)
    assert len(zone.api.requests) >= count
    assert steps(zone) == {}
    pulumi(zone, "up", *NOW)
    assert zone.api.writes == []
    assert SECRET not in repair.output
    assert files_holding(zone.folder, SECRET) == []

    pulumi(zone, "destroy", *NOW)
    assert zone.api.records == {}


@pytest.mark.parametrize(("version", "explicit"), [("5.49.1", True), ("3.6.0", False)])
def test_real_edits_remain_and_deploy(zone, version, explicit):
    deploy(zone, version, count=10, explicit=explicit)
    edits = {"host1": {"content": "198.51.100.7"}, "host2": {"name": "renamed"}}
    zone.set_config({"migrated": True, "edits": edits})
    zone.set_secret("token", ROTATED)

    repair = assistant(zone, "repair", "--yes", *JSON, code=0)
    remaining = dict.fromkeys(("host1", "host2", "token"), "update")
    assert steps(zone) == remaining
    causes = {name: f["causes"] for name, f in repair.findings.items() if name != "main"}
    assert causes == {name: ["program"] for name in remaining}
    assert zone.api.writes == []

    pulumi(zone, "up", *NOW)
    assert len(zone.api.writes) == 3
    assert {"198.51.100.7", ROTATED} <= {record["content"] for record in zone.api.records.values()}
    assert steps(zone) == {}
    for secret in (SECRET, ROTATED):
        assert secret not in repair.output
        assert files_holding(zone.folder, secret) == []


def test_the_bump_alone_fails_the_program_and_check_says_what_lies_ahead(zone):
    deploy(zone, "5.49.1", count=10)
    before = exported(zone)

    check = assistant(zone, "check", *JSON, code=1)
    assert check.stack["complete"] is False
    assert [error["kind"] for error in check.stack["errors"]] == ["program"]
    assert "unexpected keyword argument 'value'" in check.stack["errors"][0]["message"]
    assert {"host0", "host1", "token", "sip", "caa"} <= check.findings.keys()
    assert (check.findings["host1"]["op"], check.findings["sip"]["op"]) == ("update", "error")
    advice = [s for r in check.findings["host1"]["remedies"] for s in r.get("steps") or ()]
    assert "Replace `Record` with `DnsRecord`." in advice
    assert SECRET not in check.output

    assistant(zone, "repair", "--yes", *JSON, code=1)
    assert exported(zone) == before


QUIET_PROGRAM = """
import pulumi_cloudflare as cloudflare

cloudflare.D1Database("db", account_id="account", name="db")
cloudflare.ZeroTrustTunnelCloudflaredRoute(
    "route", account_id="account", network="10.0.0.0/8", tunnel_id="tunnel"
)
"""


def test_state_that_previews_as_unchanged_but_cannot_be_refreshed(zone):
    real_cloudflare("5.49.1")  # The stand-in has only DNS records.
    prefix = "urn:pulumi:dev::dns::"
    root = Resource(f"{prefix}pulumi:pulumi:Stack::dns-dev", "pulumi:pulumi:Stack")
    kind, config = "pulumi:providers:cloudflare", {"version": "5.49.1"}
    provider = Resource(
        f"{prefix}{kind}::default_5_49_1", kind, config, config, {"custom": True, "id": "1"}
    )

    def entry(type_name, name, entry_id, /, **inputs):
        fields = {
            "custom": True,
            "id": entry_id,
            "parent": root.urn,
            "provider": provider.reference,
        }
        inputs["accountId"] = "account"
        urn = f"{prefix}{token(type_name)}::{name}"
        return Resource(urn, token(type_name), inputs, {**inputs, "id": entry_id}, fields)

    database = entry("D1Database", "db", "db-id", name="db")
    route = entry("TunnelRoute", "route", "10.0.0.0/8", network="10.0.0.0/8", tunnelId="tunnel")
    zone.create_stack("dev", [root, provider, database, route])
    (zone.project / "__main__.py").write_text(QUIET_PROGRAM)
    zone.use_sdk("6.17.0")
    assert steps(zone) == {}

    warnings = " ".join(assistant(zone, "check", *JSON).stack["warnings"])
    assert "(db), but 6.x finds the object by an output" in warnings
    assert "(route), but its successor has the route's own ID" in warnings

    assistant(zone, "repair", "--yes", *JSON, code=0)
    after = records_in(zone)
    assert after["db"].outputs["uuid"] == "db-id"
    assert after["route"] == route
