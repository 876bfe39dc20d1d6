"""What each command runs: counts, since times belong in the benchmark."""

import json
import subprocess
import sys

import psutil
import pytest
from packaging.version import Version

import assistant
from assistant.cli.fleet import Fleet
from assistant.cli.terminal import Terminal
from assistant.model.urn import name_of
from assistant.plugins import connection
from assistant.system import children
from assistant.upgrade.check import checked
from assistant.upgrade.experiments import ExperimentRunner
from assistant.upgrade.options import Options
from tests.support.dns import SECRET
from tests.support.faults import Faults
from tests.support.running import assistant as run_assistant

LATE = """
late = dict(zone_id=ZONE_ID, name="late", type="A", value="192.0.2.9")
record.id.apply(lambda _: cloudflare.Record("late", **late))
"""


def without_a_secret(sandbox, **edits):
    sandbox.set_secret("token", "another-secret")
    sandbox.set_config({"edits": {"token": {"value": SECRET}, **edits}})


def commands_of_check(sandbox, faults, *flags, code=3):
    faults.log.write_text("")
    arguments = ("check", "-s", "dev", "--format", "json", *flags)
    done = run_assistant(sandbox, *arguments, code=code, **faults.at("no fault"))
    lines = faults.log.read_text().replace("--non-interactive ", "").splitlines()
    return [line.split(" --")[0] for line in lines], json.loads(done.stdout)["stacks"][0]


def test_a_check_that_finds_a_repair_runs_the_program_twice(bumped):
    commands, report = commands_of_check(bumped, Faults(bumped))
    assert commands.count("preview") == 2
    assert {tuple(finding["causes"]) for finding in report["findings"]} == {("churn",)}


def test_with_no_bump_a_check_costs_one_preview(bumped):
    run_assistant(bumped, "repair", "-s", "dev", "--yes", code=0)
    commands, report = commands_of_check(bumped, Faults(bumped), code=0)
    assert (commands, report["findings"]) == (["version", *["stack export"] * 2, "preview"], [])


@pytest.mark.parametrize("change", ["token", "host1", "late"])
def test_a_real_change_beside_churn_still_shows(bumped, change):
    if change == "token":
        bumped.set_secret("token", "rotated-secret")
    elif change == "host1":
        without_a_secret(bumped, host1={"value": "198.51.100.7"})
    else:
        without_a_secret(bumped)
        program = bumped.project / "__main__.py"
        text = program.read_text().replace(
            "    cloudflare.Record(", "    record = cloudflare.Record("
        )
        program.write_text(text + LATE)
    findings = assistant.check(bumped.stack()).findings
    assert [name_of(f.urn) for f in findings if "program" in f.causes] == [change]


@pytest.mark.bridge
def test_the_plugins_are_questioned_while_the_program_runs(bumped, monkeypatch):
    if bumped.cli().version < Version("3.131"):
        pytest.skip("this CLI does not show default providers, so their release is not known early")
    answered, ask = bumped.folder / "answered", ExperimentRunner.ask

    def noting(self, state, mapping, urns):
        trials = ask(self, state, mapping, urns)
        if urns:
            answered.touch()
        return trials

    monkeypatch.setattr(ExperimentRunner, "ask", noting)
    program = bumped.project / "__main__.py"
    wait = f"""
import asyncio, os
async def wait():
    for _ in range(3000):
        if os.path.exists({str(answered)!r}):
            return
        await asyncio.sleep(0.1)
    raise TimeoutError
pulumi.export("waited", wait())
"""
    program.write_text(program.read_text() + wait)
    report = assistant.check(bumped.stack())
    assert (report.complete, len(report.findings)) == (True, 9)


def test_a_fleet_starts_plugins_once_for_each_provider_config(bumped, monkeypatch):
    bumped.deploy_3_6_0(SECRET, "peer", count=9)
    bumped.deploy_3_6_0(SECRET, "unlike", count=9, explicit_provider=True)
    for name, value in bumped.env.items():
        monkeypatch.setenv(name, value)
    configured, call = [], connection.Connection.call

    def counting(self, method, request):
        configured.extend([self] * (method == "Configure"))
        return call(self, method, request)

    monkeypatch.setattr(connection.Connection, "call", counting)
    fleet = Fleet(bumped.project, all_stacks=True, parallel=1)
    report = fleet.run(Terminal(), lambda session: checked(session, Options()))
    churn = [sum(f.causes == ("churn",) for f in stack.findings) for stack in report.stacks]
    assert (churn, len(configured)) == ([9, 9, 9], 4)
    assert all(plugin.closed for plugin in configured)


def test_a_process_that_the_cli_leaves_on_its_pipes_is_ended(tmp_path, monkeypatch):
    noted, found = tmp_path / "noted", children.descendants_of
    orphans = []

    def noting(leader):
        family = found(leader)
        orphans.extend(family[1:])
        if orphans:
            noted.touch()
        return family

    monkeypatch.setattr(children, "descendants_of", noting)
    monkeypatch.setattr(children, "_WAITS_FOR_PIPES", 2)
    script = f"""
import os, subprocess, sys, time
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], start_new_session=True)
while not os.path.exists({str(noted)!r}):
    time.sleep(0.05)
sys.exit("its last words")
"""
    with children.start_apart([sys.executable, "-c", script], stderr=subprocess.PIPE) as process:
        assert children.finished(process)[1].strip() == b"its last words"
    gone, alive = psutil.wait_procs(orphans[:1], timeout=5)
    assert gone or alive[0].status() == psutil.STATUS_ZOMBIE
