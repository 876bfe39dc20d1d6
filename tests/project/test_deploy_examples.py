"""Lints the files in deploy/, and runs their commands as their schedulers would."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from tests.support.dns import SECRET, dns_sandbox
from tests.support.fleet import Receiver, add_stack
from tests.support.places import ROOT
from tests.support.running import assistant, run, steps

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="the examples are for Linux"),
]

DEPLOY = ROOT / "deploy"
ACTION = yaml.safe_load((DEPLOY / "action/action.yml").read_text())
COMMAND = Path(sys.executable).with_name("assistant")


def tool(name):
    return shutil.which(name) or pytest.skip(f"needs {name}; see scripts/with_linters.py")


def by_id(steps):
    return {step["id"]: step for step in steps if "id" in step}


def job(workflow, name):
    return yaml.safe_load((DEPLOY / "workflows" / workflow).read_text())["jobs"][name]


def filled(text, context):
    return re.sub(r"\$\{\{ (.+?) \}\}", lambda match: str(context[match[1]]), text)


def script(sandbox, step, context, code, **env):
    env |= {name: filled(value, context) for name, value in step.get("env", {}).items()}
    return run(sandbox, ["bash", "-eo", "pipefail", "-c", step["run"]], code, **env)


def use_action(sandbox, step, context, code):
    """Returns the action's outputs. Its installation is not run, since that needs the network."""
    inputs = {name: spec.get("default") for name, spec in ACTION["inputs"].items()} | step["with"]
    inner = {f"inputs.{name}": filled(value, context) for name, value in inputs.items()}
    outputs = sandbox.folder / "outputs"
    outputs.write_text("")
    script(
        sandbox,
        by_id(ACTION["runs"]["steps"])["run"],
        {**inner, "steps.install.outputs.assistant": COMMAND},
        code,
        RUNNER_TEMP=str(sandbox.folder),
        GITHUB_OUTPUT=str(outputs),
        GITHUB_STEP_SUMMARY=str(sandbox.folder / "summary.md"),
        **{name: filled(value, context) for name, value in step.get("env", {}).items()},
    )
    return dict(line.split("=", 1) for line in outputs.read_text().splitlines())


def test_the_workflows_pass_actionlint(tmp_path):
    # Laid out as in a user's repository, so that the action's inputs and outputs are checked too.
    shutil.copytree(DEPLOY / "workflows", tmp_path / ".github/workflows")
    shutil.copytree(DEPLOY / "action", tmp_path / ".assistant/deploy/action")
    shutil.copytree(ROOT / ".github/workflows", tmp_path / ".github/workflows", dirs_exist_ok=True)
    (tmp_path / ".git").mkdir()
    subprocess.run([tool("actionlint")], cwd=tmp_path, check=True)


def test_the_scripts_pass_shellcheck():
    scripts = [step["run"] for step in ACTION["runs"]["steps"] if "run" in step]
    for text in (*scripts, cron_container()["command"][-1]):
        subprocess.run([tool("shellcheck"), "-s", "bash", "-"], input=text, text=True, check=True)


def cron_job():
    document = next(yaml.safe_load_all((DEPLOY / "kubernetes/cronjob.yaml").read_text()))
    return document["spec"]["jobTemplate"]["spec"]


def cron_container():
    return cron_job()["template"]["spec"]["containers"][0]


@pytest.fixture
def sandbox(engine, tmp_path):
    with closing(dns_sandbox(tmp_path)) as made:
        made.env["PATH"] = os.pathsep.join([str(COMMAND.parent), os.environ["PATH"]])
        yield made


def test_the_pull_request_check_and_the_deploy(sandbox):
    sandbox.deploy_3_6_0(SECRET, "prod", count=7)
    sandbox.use_sdk("4.15.0")

    checking = by_id(job("pull-request.yml", "check")["steps"])
    result = use_action(sandbox, checking["check"], {}, 3)["result"]
    assert "7 only because of the upgrade" in Path(f"{result}.md").read_text()
    assert "<!doctype html>" in Path(f"{result}.html").read_text()

    assistant(sandbox, "repair", "--all", "--save-recipe", "upgrade-recipe.yaml", code=3)
    deploying, context = by_id(job("deploy.yml", "deploy")["steps"]), {"matrix.stack": "prod"}
    assert use_action(sandbox, deploying["repair"], context, 0)["exit-code"] == "0"
    assert list((sandbox.project / ".assistant-backups").rglob("*.state.json"))
    script(sandbox, deploying["up"], context, 0)
    assert (steps(sandbox, "prod"), sandbox.api.writes) == ({}, [])


def test_each_scheduler_announces_the_drift(sandbox):
    add_stack(sandbox, "prod")[0]["content"] = "edited.example.net"
    with closing(Receiver()) as receiver:

        def titles():
            return [message["title"] for message in receiver.take()]

        shards = job("nightly-drift.yml", "shard")
        (sandbox.project / "results").mkdir()
        for shard in shards["strategy"]["matrix"]["shard"]:
            outputs = use_action(
                sandbox, by_id(shards["steps"])["drift"], {"matrix.shard": shard}, 0
            )
            shutil.copy(f"{outputs['result']}.json", sandbox.project / "results")
        merge = by_id(job("nightly-drift.yml", "merge")["steps"])["report"]
        for code in (3, 0):
            use_action(sandbox, merge, {"secrets.DRIFT_NOTIFY": receiver.url}, code)
        assert titles() == ["Drift found: 1 new finding"]

        container = cron_container()
        env = {item["name"]: item["value"] for item in container["env"]}
        env |= {"RECORDS": str(sandbox.folder / "records"), "DRIFT_NOTIFY": receiver.url}
        *shell, command = container["command"]
        without_login = command.partition("; ")[2]  # As for a self-managed backend.
        assert int(env["SHARDS"]) == cron_job()["completions"]
        for index in range(cron_job()["completions"]):
            run(sandbox, [*shell, without_login], 0, JOB_COMPLETION_INDEX=str(index), **env)
        assert titles() == ["Drift found: 1 new finding"]

        (sandbox.folder / "infra").symlink_to(sandbox.project)
        (sandbox.folder / "drift.env").write_text(f"export DRIFT_NOTIFY={receiver.url}\n")
        line = (DEPLOY / "crontab").read_text().splitlines()[-1].split(maxsplit=5)[-1]
        run(sandbox, ["sh", "-c", line], 3, HOME=str(sandbox.folder))
        assert titles() == ["Drift found: 1 new finding"]
        assert "edited.example.net" in (sandbox.folder / "drift.html").read_text()

    default = (DEPLOY / "kubernetes/Dockerfile").read_text().rpartition("\nCMD ")[2]
    run(sandbox, json.loads(default), 3)
