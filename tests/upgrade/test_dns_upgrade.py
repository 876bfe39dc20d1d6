"""The main job on the real engine."""

import pytest

from assistant.model.values import Secret
from tests.support.dns import SECRET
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
EDITS = {"host1": {"value": "198.51.100.7"}, "host2": {"name": "renamed"}}
JSON = ("--stack", "dev", "--format", "json")


@pytest.mark.parametrize(
    ("version", "op", "code", "provider"),
    [
        ("4.15.0", "replace", 3, "default"),
        pytest.param("5.49.1", "error", 1, "explicit", marks=pytest.mark.bridge),
        pytest.param("4.15.0", "replace", 3, "explicit", marks=pytest.mark.exhaustive),
        pytest.param("5.49.1", "error", 1, "default", marks=pytest.mark.exhaustive),
    ],
)
def test_fifty_false_steps_become_none(dns, version, op, code, provider):
    dns.deploy_3_6_0(SECRET, explicit_provider=provider == "explicit")
    dns.use_sdk(version)
    before = named(state_of(dns))

    check = assistant(dns, "check", *JSON, code=code)
    assert len(check.findings) == 50
    assert {(f["op"], *f["causes"]) for f in check.findings.values()} == {(op, "churn")}
    assert {p["evidence"] for f in check.findings.values() for p in f["properties"]} == {"probed"}
    assert check.stack["complete"] is (op == "replace")
    assert sum("protected" in f["hazards"] for f in check.findings.values()) == (
        5 if code == 3 else 0
    )

    repair = assistant(dns, "repair", "--yes", *JSON, code=0)
    assert len(repair.stack["repair"]["repairs"]) == 50
    assert steps(dns) == {}
    after = named(state_of(dns))
    for name in check.findings:
        assert (after[name].id, after[name].protected) == (before[name].id, before[name].protected)
    assert after["token"].outputs["value"] == Secret(SECRET)
    assert dns.api.writes == []
    assert SECRET not in check.output + repair.output
    assert files_holding(dns.folder, SECRET) == []

    pulumi(dns, "refresh", "--yes", "--skip-preview", "--stack", "dev")
    assert named(state_of(dns)).keys() == after.keys()
    assert len(dns.api.requests) >= 50
    assert dns.api.writes == []
    assert steps(dns) == {}

    unchanged = exported(dns)
    again = assistant(dns, "repair", "--yes", *JSON, code=0)
    assert again.stack["repair"]["status"] == "nothing-to-do"
    assert exported(dns) == unchanged


@pytest.mark.parametrize(
    "version",
    [
        pytest.param("4.15.0", marks=pytest.mark.smoke),
        pytest.param("5.49.1", marks=pytest.mark.exhaustive),
    ],
)
def test_three_real_edits_remain_and_deploy(dns, version):
    dns.deploy_3_6_0(SECRET)
    dns.use_sdk(version)
    dns.set_config({"edits": EDITS})
    dns.set_secret("token", ROTATED)

    check = assistant(dns, "check", *JSON)
    edited = {
        name: [p["path"] for p in finding["properties"] if p["cause"] == "program"]
        for name, finding in check.findings.items()
        if "program" in finding["causes"]
    }
    assert edited == {"host1": ["value"], "host2": ["name"], "token": ["value"]}
    assert {cause for f in check.findings.values() for cause in f["causes"]} == {"churn", "program"}

    repair = assistant(dns, "repair", "--yes", *JSON, code=0)
    remaining = {"host1": "update", "host2": "replace", "token": "update"}
    assert steps(dns) == remaining
    assert {name: (f["op"], f["causes"]) for name, f in repair.findings.items()} == {
        name: (op, ["program"]) for name, op in remaining.items()
    }
    assert dns.api.writes == []
    for secret in (SECRET, ROTATED):
        assert secret not in check.output + repair.output
        assert files_holding(dns.folder, secret) == []

    pulumi(dns, "up", "--yes", "--skip-preview", "--stack", "dev")
    assert len(dns.api.writes) == 4
    assert {"198.51.100.7", ROTATED} <= {record["content"] for record in dns.api.records.values()}
    assert steps(dns) == {}
    pulumi(dns, "state", "unprotect", "--all", "--yes", "--stack", "dev")
    pulumi(dns, "destroy", "--yes", "--skip-preview", "--stack", "dev")
    assert dns.api.records == {}


@pytest.mark.smoke
def test_nothing_is_written_without_consent_and_rollback_undoes(dns):
    dns.deploy_3_6_0(SECRET, count=9)
    dns.use_sdk("4.15.0")
    dns.create_stack("selected")
    before, original = exported(dns), state_of(dns)
    own_files = {file: file.read_bytes() for file in dns.project.glob("Pulumi.*")}

    declined = assistant(dns, "repair", "--stack", "dev", code=1)
    assert "outputs.__meta schema version: 1 → 2" in declined.stdout
    assert "State was not changed. Pass --yes" in declined.stderr
    plan = dns.folder / "plan.json"
    assistant(dns, "repair", "--stack", "dev", "--yes", "--save-plan", plan, code=3)
    assert exported(dns) == before

    written = assistant(dns, "repair", "--stack", "dev", "--yes", "--plan", plan, code=0)
    assert ("Not safe" in declined.stdout, "Not safe" in written.stdout) == (True, False)
    repaired = exported(dns)
    assert repaired != before
    assistant(dns, "rollback", "--stack", "dev", code=1)
    assert exported(dns) == repaired

    restored = assistant(dns, "rollback", "--yes", *JSON, code=0)
    assert [backup["status"] for backup in restored.json["backups"]] == ["verified", "restored"]
    assert state_of(dns).resources == original.resources
    assert {file: file.read_bytes() for file in dns.project.glob("Pulumi.*")} == own_files
    assert pulumi(dns, "stack", "--show-name").stdout.strip() == "selected"
    assert list((dns.folder / "tmp").glob("assistant-*")) == []
