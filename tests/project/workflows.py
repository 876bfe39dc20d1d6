"""Runs the steps of the workflows in deploy/ as GitHub would, with a stand-in for `gh`."""

import json
import os
import re
import sys
from pathlib import Path

import yaml

from tests.support.places import ROOT
from tests.support.running import run

DEPLOY = ROOT / "deploy"
ACTION = yaml.safe_load((DEPLOY / "action/action.yml").read_text())
COMMAND = Path(sys.executable).with_name("assistant")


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
    return read_outputs(outputs)


def use_gh(sandbox, answer=""):
    """Puts a `gh` on PATH that prints `answer`. Returns a function that takes its calls so far."""
    folder = sandbox.folder / "gh"
    folder.mkdir(exist_ok=True)
    (folder / "answer").write_text(answer)
    (folder / "calls").write_text("")
    (folder / "gh").write_text(
        f'#!/bin/sh\ncd "{folder}"; printf "%s\\n" "$*" >> calls; cat answer\n'
    )
    (folder / "gh").chmod(0o755)
    sandbox.env["PATH"] = os.pathsep.join([str(folder), os.environ["PATH"]])
    return lambda: (folder / "calls").read_text().splitlines()


def read_outputs(file):
    return dict(line.split("=", 1) for line in file.read_text().splitlines())


def open_pull_request(sandbox, code):
    """Runs upgrade.yml for the one group that is outdated. Returns the result of `propose`."""
    finding = by_id(job("upgrade.yml", "outdated")["steps"])
    context = {
        "steps.outdated.outputs.result": use_action(sandbox, finding["outdated"], {}, 0)["result"]
    }
    outputs = sandbox.folder / "outputs"
    script(sandbox, finding["groups"], context, 0, GITHUB_OUTPUT=str(outputs))
    (group,) = json.loads(read_outputs(outputs)["groups"])
    proposing = by_id(job("upgrade.yml", "propose")["steps"])
    context = {f"matrix.group.{key}": value for key, value in group.items()}
    result = use_action(sandbox, proposing["propose"], context, code)["result"]
    script(
        sandbox, proposing["open"], {"github.token": "", "steps.propose.outputs.result": result}, 0
    )
    return json.loads(Path(f"{result}.json").read_text())


def deploy(sandbox, stack):
    """Runs deploy.yml: the repair from the committed recipe, then `pulumi up`."""
    steps, context = by_id(job("deploy.yml", "deploy")["steps"]), {"matrix.stack": stack}
    script(sandbox, steps["recipe"], context, 0)
    assert use_action(sandbox, steps["repair"], context, 0)["exit-code"] == "0"
    script(sandbox, steps["up"], context, 0)
