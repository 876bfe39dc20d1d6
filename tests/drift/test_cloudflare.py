"""The drift job on an API that fails now and then, and its actions run as they are printed."""

import re
import shutil
from collections import Counter
from itertools import count

import pytest

from assistant.drift.check import check_drift, drift_of
from assistant.model.urn import name_of
from assistant.upgrade.retrying import WAIT_VARIABLE
from assistant.upgrade.session import open_session
from tests.support.dns import SECRET
from tests.support.drifting import random_faults
from tests.support.fleet import Receiver
from tests.support.places import ROOT, real_cloudflare
from tests.support.running import assistant, named, pulumi, run, state_of

NOW = ("--yes", "--skip-preview", "--stack", "dev")
JSON = ("--stack", "dev", "--format", "json")


def deploy(dns, version, **config):
    """Gives the records as the API holds them, by resource name."""
    # The provider's own retries would hide the faults from the job.
    dns.env |= {WAIT_VARIABLE: "0.001", "CLOUDFLARE_RETRIES": "0"}
    dns.use_sdk(version)
    dns.create_stack("dev")
    dns.set_config(config)
    dns.set_secret("token", SECRET)
    pulumi(dns, "up", *NOW)
    entries = named(state_of(dns)).items()
    return {name: dns.api.records[e.id] for name, e in entries if e.id in dns.api.records}


def every_kind(dns, version, size=10):
    binary = real_cloudflare(version)
    shutil.rmtree(dns.home / "plugins" / f"resource-cloudflare-v{version}", ignore_errors=True)
    dns.use_plugin(binary, version)
    for name in ("__main__.py", "records.py"):
        shutil.copy(ROOT / "stacks" / "dns-6" / name, dns.project)
    edits = {"apex": {"name": "@"}, "spf": {"name": "@"}}
    return deploy(
        dns, version, count=size, everyKind=True, migrated=version == "6.17.0", edits=edits
    )


def paths(report):
    return {name_of(f.urn): [item.path for item in f.properties] for f in report.findings}


def test_a_passing_404_is_nothing_and_an_outage_is_a_failure(dns):
    records, reads, receiver = deploy(dns, "4.15.0", count=16), count(1), Receiver()
    job = ("drift", *JSON, "--notify", receiver.url)
    try:
        dns.api.fault = lambda path: (
            404 if records["spf"]["id"] in path and next(reads) == 1 else None
        )
        assert (assistant(dns, *job, code=0).findings, next(reads), receiver.take()) == ({}, 3, [])

        reads = count(1)
        dns.api.fault = lambda path: 404 if next(reads) > 2 else None
        outage = assistant(dns, *job, code=1)
        assert (outage.findings, [e["kind"] for e in outage.stack["errors"]]) == (
            {},
            ["suspect-read"],
        )
        assert [message["title"] for message in receiver.take()] == ["The drift check failed"]

        dns.api.fault = lambda path: 429 if records["spf"]["id"] in path else None
        throttled = assistant(dns, *job, code=1)
        assert (throttled.findings, len(throttled.stack["unreached"])) == ({}, 1)
    finally:
        receiver.close()


@pytest.mark.parametrize("runs", [4, pytest.param(50, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("version", ["5.49.1", "6.17.0"])
def test_random_faults_neither_make_a_finding_nor_lose_one(dns, version, runs):
    records = (
        every_kind(dns, version, 35) if version == "6.17.0" else deploy(dns, version, count=50)
    )
    records["mail"]["ttl"] = records["spf"]["ttl"] = 120
    for name in ("host1", "host2"):
        del dns.api.records[records[name]["id"]]
    true = {"mail": ["ttl"], "spf": ["ttl"], "host1": [], "host2": []}
    faults, complete = Counter(), 0
    with open_session(dns.stack()) as session:
        for seed in range(runs):
            fault = random_faults(seed, faults)
            # By name, since IDs differ between deployments.
            dns.api.fault = lambda path, fault=fault: fault(
                next((name for name, record in records.items() if record["id"] in path), path)
            )
            report = drift_of(session, {})
            assert all(true.get(n) == p for n, p in paths(report).items()), seed
            assert report.failing or paths(report) == true, seed
            complete += not report.failing
    print(f"{complete} of {runs} runs were complete. Reads by status: {dict(faults)}")
    assert faults.keys() == {None, 404, 429, 500, 0}
    assert complete >= runs * 0.9


def test_each_action_as_printed_quiets_its_finding(dns):
    (dns.project / "__main__.py").write_text(
        "import pulumi_cloudflare as cloudflare\n"
        "from records import ZONE_ID\n"
        + "".join(
            f'cloudflare.Record("{name}", zone_id=ZONE_ID, name="n{number}", type="TXT",\n'
            f'    value="a", ttl=300,  # {name}\n)\n'
            for number, name in enumerate(["it's $HOME", "kept", "left", "lost", "dropped", "same"])
        )
    )
    records, program = deploy(dns, "5.49.1", count=0), dns.project / "__main__.py"
    odd = records["it's $HOME"]
    odd["ttl"] = records["kept"]["ttl"] = records["left"]["ttl"] = 120
    for name in ("lost", "dropped"):
        del dns.api.records[records[name]["id"]]
    text = assistant(dns, "drift", "--stack", "dev", code=3).stdout
    assert f"ID {records['kept']['id']}" in text

    def action(name, kind):
        entry = re.search(rf"^  \w+ {re.escape(name)} \(.*?(?=^  \w|\Z)", text, re.M | re.S)[0]
        block = re.search(rf"→ {kind}:.*\n((?:      .*\n)*)", entry)[1]
        return [line.strip() for line in block.splitlines()]

    def paste(command):
        run(dns, ["sh", "-c", command], code=0, PULUMI_SKIP_CONFIRMATIONS="true")

    for name in ("it's $HOME", "lost"):
        paste(*action(name, "revert"))
    assert list(paths(check_drift(dns.stack()))) == ["dropped", "kept", "left"]
    assert (dns.api.records[odd["id"]]["ttl"], len(dns.api.records)) == (300, 5)

    value, refresh = action("kept", "adopt")
    source = program.read_text().replace("ttl=300,  # kept", value)
    program.write_text(re.sub(r'cloudflare.Record\("dropped.*\n.*\n\)\n', "", source))
    paste(refresh)
    paste(*action("dropped", "adopt"))
    (dns.project / "assistant.toml").write_text("\n".join(action("left", "ignore")))
    quiet = assistant(dns, "drift", *JSON, code=0)
    assert (quiet.findings, len(quiet.stack["drift"]["ignored"])) == ({}, 1)
    pulumi(dns, "preview", "--expect-no-changes", "--stack", "dev")


@pytest.mark.parametrize("version", ["5.49.1", "6.17.0"])
def test_every_kind_of_record_is_quiet_until_it_is_changed(dns, version):
    records = every_kind(dns, version)
    changes = {
        "apex": ({"name": "old.example.com"}, "name"),
        "host0": ({"name": "host0.old.example.com"}, "name"),
        "host1": ({"name": "web.example.com"}, "name"),
        "host2": ({"proxied": False}, "proxied"),
        "host3": ({"comment": "By hand"}, "comment"),
        "mail": ({"priority": 20}, "priority"),
        "spf": ({"ttl": 120}, "ttl"),
        "ptr": ({"content": "other.example.net"}, "content"),
        "noted": ({"tags": ["a:b", "c:d"]}, "tags"),
        "sip": ({"data": records["sip"]["data"] | {"port": 5061}}, "data.port"),
        "caa": ({"data": records["caa"]["data"] | {"value": "ca.example"}}, "data.value"),
        "ds": ({"data": records["ds"]["data"] | {"digest": "0a1b"}}, "data.digest"),
    }
    for _ in ("after up", "after a refresh"):
        untouched = check_drift(dns.stack())
        assert (paths(untouched), untouched.stacks[0].drift.read) == ({}, 25)
        kept = {record["id"]: dict(record) for record in records.values()}
        for name, (change, _) in changes.items():
            dns.api.records[records[name]["id"]] = records[name] | change
        del dns.api.records[records["ns"]["id"]]
        expected = {name: [path] for name, (_, path) in changes.items()}
        assert paths(check_drift(dns.stack())) == expected | {"ns": []}
        dns.api.records |= kept
        pulumi(dns, "refresh", *NOW)
