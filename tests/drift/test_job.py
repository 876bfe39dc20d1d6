"""The drift job on the real engine, with Cloudflare's API and the receiver on loopback."""

from contextlib import closing

import pytest

from assistant.drift.check import check_drift
from assistant.model.urn import name_of
from tests.support.dns import SECRET
from tests.support.fleet import Receiver, add_stack
from tests.support.running import assistant, exported, files_holding, named, pulumi, state_of
from tests.support.s3 import use_s3

ROTATED = "verify=r0tated-canary"


@pytest.fixture
def receiver():
    with closing(Receiver()) as server:
        yield server


@pytest.mark.parametrize(
    ("backend", "version"),
    [pytest.param("file", "4.15.0", marks=pytest.mark.exhaustive), ("s3", "5.49.1")],
)
def test_only_new_drift_is_announced(dns, backend, version, receiver, request):
    if backend == "s3":
        use_s3(dns, request.getfixturevalue("moto"))
    dns.env["ASSISTANT_DRIFT_WAIT"] = "0"
    dns.use_sdk(version)
    dns.create_stack("dev")
    dns.set_config({"count": 9})
    dns.set_secret("token", SECRET)
    pulumi(dns, "up", "--yes", "--skip-preview", "--stack", "dev")
    ids = {name: entry.id for name, entry in named(state_of(dns)).items()}
    before, writes = exported(dns), list(dns.api.writes)
    record = dns.folder / "record.json"

    def drift(code):
        flags = ("--record", record, "--notify", "env:HOOK", "--format", "json")
        return assistant(dns, "drift", "-s", "dev", *flags, code=code, HOOK=receiver.url)

    # Code that is not deployed, and a bump that is not, are no drift.
    dns.set_config({"edits": {"host2": {"name": "renamed"}}})
    dns.use_sdk("3.6.0")
    untouched = drift(0)
    assert (untouched.findings, untouched.stack["drift"]["read"]) == ({}, 9)
    assert receiver.take() == []

    edited = dns.api.records[ids["host1"]]
    edited |= {"content": "198.51.100.7", "modified_on": "2024-05-05T05:05:05Z"}
    del dns.api.records[ids["spf"]]
    first = drift(3)
    assert {name: (f["op"], f["causes"], f["status"]) for name, f in first.findings.items()} == {
        "host1": ("update", ["drift"], "new"),
        "spf": ("delete", ["drift"], "new"),
    }
    changes = {(p["before"], p["after"]) for p in first.findings["host1"]["properties"]}
    assert changes == {('"192.0.2.2"', '"198.51.100.7"')}
    assert "modifiedOn" in {noise["path"] for noise in first.stack["drift"]["noise"]}
    (message,) = receiver.take()
    assert message["title"] == "Drift found: 2 new findings"
    assert "edited host1" in message["message"]
    assert "deleted spf" in message["message"]

    assert {f["status"] for f in drift(3).findings.values()} == {"known"}
    assert receiver.take() == []

    edited["content"] = "192.0.2.2"
    dns.api.records[ids["token"]]["content"] = ROTATED
    last = drift(3)
    assert [name_of(urn) for urn in last.stack["drift"]["resolved"]] == ["host1"]
    changes = {(p["after"], p["fingerprint"]) for p in last.findings["token"]["properties"]}
    assert changes == {("[secret]", "")}
    (message,) = receiver.take()
    for secret in (SECRET, ROTATED):
        assert secret not in last.output + str(message)
        assert files_holding(dns.folder, secret) == []
    assert (exported(dns), dns.api.writes) == (before, writes)


def test_a_read_that_cannot_be_trusted_is_no_drift(dns, capfd):
    dns.env["ASSISTANT_DRIFT_WAIT"] = "0"
    records = add_stack(dns, "dev")
    assert check_drift(dns.stack()).exit_code() == 0

    for record in records:
        del dns.api.records[record["id"]]
    (gone,) = check_drift(dns.stack()).stacks
    assert ([e.kind for e in gone.errors], gone.findings) == (["suspect-read"], ())
    assert len(gone.unreached) == 2

    # 4.15.0 cannot read what 3.6.0 wrote, and would ask for records in no zone.
    dns.deploy_3_6_0(SECRET, "old", count=7)
    dns.api.requests.clear()
    report = check_drift(dns.stack("old"), from_version="cloudflare@4.15.0")
    assert (report.exit_code(), report.findings, dns.api.requests) == (1, (), [])
    assert len(report.stacks[0].unreached) == 7
    assert capfd.readouterr().out == ""
