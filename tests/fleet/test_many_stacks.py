"""Many stacks on the real engine: drift, shards, and one repair for all."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing

import pexpect
import pytest
import yaml

from assistant.upgrade.api import list_backups
from tests.support.dns import SECRET, dns_sandbox
from tests.support.fleet import add_stack, lock
from tests.support.running import ASSISTANT, assistant, environment, exported, state_of, steps
from tests.support.s3 import use_s3

JSON = ("--format", "json")


def by_name(ran):
    return {stack["stack"]: stack for stack in ran.json["stacks"]}


def error_kinds(ran):
    stacks = by_name(ran).items()
    return {name: [e["kind"] for e in stack["errors"]] for name, stack in stacks if stack["errors"]}


def test_twenty_stacks_in_one_report_or_three_shards(dns):
    names = [f"s{number:02}" for number in range(20)]
    for name in names:
        records = add_stack(dns, name, "4.99.0" if name == "s03" else "4.15.0")
        if name in ("s07", "s11"):
            records[1]["content"] = "198.51.100.7"
    lock(dns, "s07")

    whole = assistant(dns, "drift", "--all", *JSON, code=1)
    assert list(by_name(whole)) == names
    assert error_kinds(whole) == {"s03": ["plugin"]}
    assert [name for name, stack in by_name(whole).items() if stack["findings"]] == ["s07", "s11"]

    files = [dns.folder / f"shard-{index}.json" for index in (1, 2, 3)]
    for index, file in enumerate(files, 1):
        file.write_text(assistant(dns, "drift", "--all", "--shard", f"{index}/3", *JSON).stdout)
    sizes = [len(json.loads(file.read_text())["stacks"]) for file in files]
    assert sum(sizes) == 20
    assert min(sizes) > 0
    assert assistant(dns, "report", *files, *JSON, code=1).stdout == whole.stdout

    short = assistant(dns, "report", files[0], files[2], *JSON, code=1)
    assert [error["message"] for error in short.json["errors"]] == ["Shard 2 of 3 is missing"]
    assert list(error_kinds(short).values()).count(["shard"]) == sizes[1]


@pytest.fixture
def sandbox(engine, tmp_path):
    with closing(dns_sandbox(tmp_path)) as made:
        yield made


def test_what_cannot_be_listed_stops_no_other_stack(sandbox):
    for name in ("good", "damaged", "scratch"):
        add_stack(sandbox, name)
    (sandbox.folder / "backend/.pulumi/stacks/dns/damaged.json").write_text("{")
    for folder in ("typo", "node_modules/typo", ".tool/typo"):
        (sandbox.project / folder).mkdir(parents=True)
        (sandbox.project / folder / "Pulumi.yaml").write_text("name: [")
    settings = 'format_version = 1\n[fleet]\nexclude = ["dns/scr*"]\n'
    (sandbox.project / "assistant.toml").write_text(settings)

    ran = assistant(sandbox, "drift", "--all", *JSON, code=1)
    complete = {(s["project"], s["stack"]): s["complete"] for s in ran.json["stacks"]}
    complete.pop(("dns", "*"), None)  # Only some CLIs fail the listing.
    assert complete.pop(("dns", "good"))
    assert complete == {("dns", "damaged"): False, ("typo", "*"): False}

    ran = assistant(sandbox, "drift", "-s", "good", "-s", "absent", "-s", "prod-*", *JSON, code=1)
    assert error_kinds(ran)["absent"] == error_kinds(ran)["prod-*"] == ["stack-not-found"]
    assert by_name(ran)["good"]["complete"]


def test_a_saved_recipe_repairs_each_stack_once(dns):
    for name in ("dev", "held"):
        dns.deploy_3_6_0(SECRET, name, count=7)
    dns.use_sdk("4.15.0")
    lock(dns, "held")
    before = {name: exported(dns, name) for name in ("dev", "held")}

    checked = assistant(dns, "check", "--all", "--format", "markdown", code=3)
    assert checked.stdout.startswith("## All stacks\n\n2 stacks: 14 false replacements")
    assert "Pass --yes" in assistant(dns, "repair", "--all", code=1).stderr

    recipe = dns.folder / "recipe.yaml"
    saved = assistant(dns, "repair", "-s", "dev", "--yes", "--save-recipe", recipe, *JSON, code=3)
    assert (len(saved.stack["repair"]["repairs"]), saved.stack["warnings"]) == (7, [])
    assert yaml.safe_load(recipe.read_text())["recipes"]
    assert exported(dns) == before["dev"]

    deploy = ("repair", "--all", "--yes", "--recipes-only", "--recipes", recipe, *JSON)
    first = assistant(dns, *deploy, code=1)
    assert error_kinds(first) == {"held": ["locked"]}
    assert by_name(first)["dev"]["repair"]["status"] == "repaired"
    assert (steps(dns), exported(dns, "held")) == ({}, before["held"])

    repaired = exported(dns)
    again = assistant(dns, *deploy, "-s", "dev", code=0)
    assert (again.stack["repair"]["status"], exported(dns)) == ("nothing-to-do", repaired)
    assert assistant(dns, "drift", "-s", "dev", *JSON, code=0).stack["drift"]["read"] == 7


@pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")
@pytest.mark.parametrize("how", ["SIGTERM", pytest.param("Ctrl-C", marks=pytest.mark.exhaustive)])
def test_an_interrupted_repair_leaves_each_stack_settled(sandbox, moto, how):
    use_s3(sandbox, moto)
    names = ("a", "b", "c")
    for name in names:
        sandbox.deploy_3_6_0(SECRET, name, count=7)
    sandbox.use_sdk("4.15.0")
    before = {name: state_of(sandbox, name).resources for name in names}

    with subprocess.Popen(
        [*ASSISTANT, "repair", "--all", "--yes", "--parallel", "2", *JSON],
        cwd=sandbox.project,
        env=environment(sandbox),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        assert any("Verifying" in line for line in process.stderr)
        if how == "SIGTERM":
            process.terminate()
        else:
            os.killpg(process.pid, signal.SIGINT)
        output, errors = process.communicate(timeout=600)

    assert (process.returncode, "Traceback" in errors) == (1, False)
    stacks = {stack["stack"]: stack for stack in json.loads(output)["stacks"]}
    assert [error["kind"] for error in stacks["c"]["errors"]] == ["interrupted"]
    for name in names:
        backups = list_backups(sandbox.stack(name))
        status = next((backup.status for backup in backups if backup.kind == "repair"), None)
        if state_of(sandbox, name).resources == before[name]:
            assert (stacks[name]["repair"], stacks[name]["complete"]) == (None, False)
        elif stacks[name]["repair"]:
            assert (status, steps(sandbox, name)) == ("verified", {})
        else:
            assert (status, stacks[name]["errors"][0]["state_changed"]) == ("unverified", True)
    if how == "SIGTERM":
        assert any(stack["repair"] for stack in stacks.values())


def test_a_stack_runs_only_in_the_project_that_owns_it(sandbox):
    add_stack(sandbox, "dev")
    twin = sandbox.project / "twin"
    twin.mkdir()
    shutil.copy(sandbox.project / "Pulumi.yaml", twin)
    assert assistant(sandbox, "drift", "--all", *JSON, code=0).stack["drift"]["read"] == 2
    shutil.copy(sandbox.project / "Pulumi.dev.yaml", twin)
    assert "with the same name" in assistant(sandbox, "drift", "--all", code=1).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_a_terminal_is_asked_for_each_stack(sandbox):
    for name in ("a", "b"):
        sandbox.deploy_3_6_0(SECRET, name, count=7)
    sandbox.use_sdk("4.15.0")
    before = exported(sandbox, "a")
    command, *arguments = [*ASSISTANT, "repair", "--all"]
    env = environment(sandbox, TERM="dumb")
    child = pexpect.spawn(command, arguments, cwd=sandbox.project, env=env, timeout=600)
    with closing(child):
        for name, answer in (("a", "n"), ("b", "y")):
            child.expect(f"Back up {name}, then")
            child.sendline(answer)
        child.expect(pexpect.EOF)
    assert (child.exitstatus, exported(sandbox, "a"), steps(sandbox, "b")) == (1, before, {})
