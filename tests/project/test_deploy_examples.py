"""Lints the files in deploy/, and runs their commands as their schedulers would."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from assistant.demo.sandbox import Sandbox
from tests.project.workflows import (
    ACTION,
    COMMAND,
    DEPLOY,
    by_id,
    deploy,
    job,
    script,
    use_action,
    use_gh,
)
from tests.support.dns import SECRET, dns_sandbox
from tests.support.fleet import Receiver, add_stack
from tests.support.places import ROOT
from tests.support.running import assistant, run, steps

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="the examples are for Linux"),
]


def tool(name):
    return shutil.which(name) or pytest.skip(
        f"needs {name}; scripts/with_linters.py installs the linters"
    )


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
    deploy(sandbox, "prod")
    assert list((sandbox.project / ".assistant-backups").rglob("*.state.json"))
    assert (steps(sandbox, "prod"), sandbox.api.writes) == ({}, [])


MARK = "<!-- assistant: Upgrade check -->"
BOT = {"login": "github-actions[bot]"}
OTHERS = [
    {"id": 2, "user": {"login": "someone"}, "body": f"{MARK} pasted"},
    {"id": 3, "user": BOT, "body": "The preview that pulumi/actions posted"},
]


@pytest.mark.parametrize(
    ("pages", "call"),
    [
        ([[]], "POST repos/o/r/issues/7/comments"),
        ([OTHERS], "POST repos/o/r/issues/7/comments"),
        (
            [[{"id": 1, "user": BOT, "body": f"{MARK}\nold"}], OTHERS],
            "PATCH repos/o/r/issues/comments/1",
        ),
    ],
)
def test_the_comment_replaces_only_its_own(tmp_path, pages, call):
    tool("jq")
    sandbox, result = Sandbox(tmp_path), tmp_path / "result"
    calls = use_gh(sandbox, "".join(map(json.dumps, pages)))
    result.with_suffix(".md").write_text("## New\n")
    step = by_id(job("pull-request.yml", "check")["steps"])["comment"]
    context = {"github.token": "", "github.event.pull_request.number": 7}
    context["steps.check.outputs.result"] = result
    script(sandbox, step, context, 0, GITHUB_REPOSITORY="o/r", GITHUB_WORKFLOW="Upgrade check")
    assert calls()[1:] == [f"api --method {call} --field body=@{result}.comment --silent"]
    assert result.with_suffix(".comment").read_text() == f"{MARK}\n## New\n"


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
