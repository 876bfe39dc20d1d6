"""What is missing or broken gives one clear message and exit 1, with state untouched."""

import shutil
import sys

import pytest

from tests.support.dns import SECRET
from tests.support.places import ROOT
from tests.support.running import assistant, exported, run, steps


def without_plugin(version):
    def remove(sandbox):
        shutil.rmtree(sandbox.home / "plugins" / f"resource-cloudflare-v{version}")

    return remove


def throwing(sandbox):
    (sandbox.project / "__main__.py").write_text("raise ValueError('no zone is set')\n")


CASES = {
    "cli": ({"PATH": "/nowhere"}, "The `pulumi` command is not on PATH"),
    "stack": ({"PULUMI_STACK": "absent"}, "There is no stack named 'absent'"),
    "passphrase": ({"PULUMI_CONFIG_PASSPHRASE": None}, "No passphrase is set"),
    "wrong passphrase": ({"PULUMI_CONFIG_PASSPHRASE": "wrong"}, "The passphrase is wrong"),
    "credentials": ({"CLOUDFLARE_API_TOKEN": None}, "could not be configured"),
    "old plugin": (without_plugin("3.6.0"), "The plugin cloudflare 3.6.0 is not installed"),
    "new plugin": (without_plugin("4.15.0"), "The plugin cloudflare 4.15.0 is not installed"),
    "program": (throwing, "__main__.py:1: ValueError: no zone is set"),
}


@pytest.mark.parametrize("missing", CASES)
def test_one_clear_message(dns, missing):
    dns.deploy_3_6_0(SECRET, count=7)
    dns.use_sdk("4.15.0")
    before = exported(dns)
    cause, message = CASES[missing]
    env = {"PULUMI_STACK": "dev", **({} if callable(cause) else cause)}
    if callable(cause):
        cause(dns)

    check = assistant(dns, "check", "--format", "json", code=1, **env)
    (error,) = check.stack["errors"]
    assert message in error["message"]
    assert error["advice"]
    assert check.stack["complete"] is False

    repair = assistant(dns, "repair", "--yes", code=1, **env)
    (line,) = [line for line in repair.output.splitlines() if line.startswith("error:")]
    assert message in line
    assert "State was not changed." in line
    assert exported(dns) == before


def test_a_program_that_fails_still_gets_a_report_from_state(bumped):
    throwing(bumped)
    check = assistant(bumped, "check", "-s", "dev", "--format", "json", code=1)
    assert [error["kind"] for error in check.stack["errors"]] == ["program"]
    assert [(f["op"], f["causes"]) for f in check.findings.values()] == [("replace", ["churn"])] * 9


def test_the_example_script_repairs_a_stack(bumped):
    script = [sys.executable, ROOT / "examples" / "pipeline.py", ".", "dev"]
    before = exported(bumped)
    assert "outputs.__meta schema version: 1 → 2" in run(bumped, script, code=3).stdout
    assert exported(bumped) == before
    assert "Repaired and verified 9" in run(bumped, [*script, "--yes"], code=0).stdout
    assert steps(bumped) == {}


def test_the_demo_says_when_it_uses_the_stand_in(bumped):
    ran = assistant(bumped, "demo", code=0, PULUMI_HOME=str(bumped.folder / "no-plugins"))
    assert "Plugins: a stand-in" in ran.stdout
    assert "48 only because of the upgrade, 2 changed by you" in ran.stdout
    assert "2 resources would change: 2 changed by you. 48 unchanged." in ran.stdout
    assert "saw 0 writes" in ran.stdout
