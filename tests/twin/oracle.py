"""The oracle: if `assistant repair` exits 0, `pulumi up` succeeds and does only the user's edit.

A generated program is deployed on the old release. Someone may edit an object by hand, and refresh.
Then the program is bumped and edited, the tool runs, and the stack is really deployed.
"""

import json
import logging
import os
import re
import shutil
import tempfile
from contextlib import ExitStack
from functools import cache, cached_property
from pathlib import Path

from typer.testing import CliRunner

from assistant.cli.app import app
from tests.support.aws import moto_server
from tests.support.bridge import BridgeSandbox, terraform_names
from tests.support.running import Ran, environment, pulumi
from tests.support.vault import ROOT_TOKEN, vault_server
from tests.twin.aws_cloud import AwsCloud
from tests.twin.effects import Deployment, Harm, RefusedEditError, changed_places, harms, leaves
from tests.twin.results import Result
from tests.twin.schema_kinds import Schemas
from tests.twin.stories import PROJECT, STACK, draw_story, program_text
from tests.twin.vault_cloud import VaultCloud

# Short-lived Go programs spend much of their time on garbage collection and idle threads.
_CHEAP_GO = {"GOGC": "800", "GOMAXPROCS": "1"}


class Lab(ExitStack):
    """The servers and schemas that one process uses for all its cases."""

    def __init__(self):
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="twin-")))
        self._vault = self.enter_context(vault_server())
        # A passphrase would cost every run of the CLI a key derivation.
        self._vault.call("POST", "sys/mounts/transit", {"type": "transit"})
        self._vault.call("POST", "transit/keys/stacks")
        self._kinds = {}

    @cached_property
    def vault(self):
        return VaultCloud(self._vault)

    @cached_property
    def aws(self):
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        return AwsCloud(self.enter_context(moto_server()))

    def sandbox(self, cloud):
        """It has an empty stack. Only the plugins and the caches of their schemas are shared."""
        first = self._first_sandbox
        sandbox = self._new_sandbox()
        sandbox.env |= cloud.environment(sandbox.folder)
        for name in ("backend", "project"):
            shutil.copytree(first.folder / name, sandbox.folder / name, dirs_exist_ok=True)
        shutil.rmtree(sandbox.home / "plugins")
        for name in ("plugins", "schemas"):
            (sandbox.home / name).symlink_to(first.home / name)
        return sandbox

    @cached_property
    def _first_sandbox(self):
        sandbox = self._new_sandbox()
        (sandbox.home / "schemas").mkdir()
        (sandbox.project / "Pulumi.yaml").write_text(f"name: {PROJECT}\nruntime: yaml\n")
        pulumi(sandbox, "stack", "init", STACK, "--secrets-provider", "hashivault://stacks")
        return sandbox

    def _new_sandbox(self):
        sandbox = BridgeSandbox(Path(tempfile.mkdtemp(dir=self.folder)))
        sandbox.env |= _CHEAP_GO | {
            "VAULT_SERVER_URL": self._vault.url,
            "VAULT_SERVER_TOKEN": ROOT_TOKEN,
            "ASSISTANT_CACHE_DIR": str(self.folder / "cache"),
        }
        return sandbox

    def kinds(self, cloud):
        if cloud not in self._kinds:
            old, new = (self._schema(cloud, version) for version in (cloud.old, cloud.new))
            self._kinds[cloud] = tuple(map(Schemas(old, new, cloud.values).kind, cloud.types))
        return self._kinds[cloud]

    def story(self, cloud, seed):
        return draw_story(self.kinds(cloud), cloud.settings, seed)

    def _schema(self, cloud, version):
        provider = [os.environ["ASSISTANT_TEST_BRIDGE"], f"hashicorp/{cloud.package}", version]
        only = ["--", "--include", ",".join(_includes(cloud))]
        return pulumi(self.sandbox(cloud), "package", "get-schema", *provider, *only).json


def _includes(cloud):
    """Every case names the same types, so that the tool can use the schemas that it has cached."""
    types = (f"type: {cloud.package}:{hints.type}" for hints in cloud.types)
    return terraform_names("\n".join(types), cloud.package)


class _Stack:
    """A story's stack, on an empty server."""

    def __init__(self, lab, cloud, story, version):
        self._cloud, self._story = cloud, story
        self.sandbox = lab.sandbox(cloud)
        cloud.clear()
        self.write(version, edited=False)

    def write(self, version, *, edited):
        cloud = self._cloud
        self.sandbox.use_provider(cloud.package, version, includes=_includes(cloud))
        how = {"edited": edited, "bumped": version == cloud.new}
        text = program_text(self._story, cloud.package, cloud.connection, **how)
        self.text = text.replace("<server>", cloud.url.removeprefix("http://"))
        (self.sandbox.project / "Pulumi.yaml").write_text(self.text)

    def look(self):
        outputs = self._pulumi("stack", "output", "--json", "--show-secrets").json
        return leaves(self._cloud.snapshot(), outputs)

    def update(self, command="up"):
        """The steps that create or delete an object, and the error if it fails."""
        log = self.sandbox.folder / f"{command}.jsonl"
        flags = ("--yes", "--skip-preview", "--event-log", log)
        env = {"PULUMI_DEBUG_COMMANDS": "true", "PULUMI_SKIP_CHECKPOINTS": "true"}
        ran = self._pulumi(command, *flags, code=None, **env)
        lines = log.read_text().splitlines() if log.exists() else []
        events = list(map(json.loads, lines))
        done = (e["resourcePreEvent"]["metadata"] for e in events if "resourcePreEvent" in e)
        steps = {
            _key(step["urn"]): step["op"]
            for step in done
            if step["op"] in ("create", "delete", "replace")
            and not step["type"].startswith("pulumi:")
        }
        said = (e["diagnosticEvent"] for e in events if "diagnosticEvent" in e)
        errors = (e["message"] for e in said if e["severity"] == "error")
        error = " ".join(next(errors, ran.output).split()) if ran.code else ""
        return steps, error

    def deploy(self, before):
        steps, error = self.update()
        return Deployment(before, self.look(), steps, error)

    def _pulumi(self, *arguments, **options):
        return pulumi(self.sandbox, *arguments, "--stack", STACK, **options)


def _key(urn):
    return urn.rpartition("::")[2].removesuffix("-renamed")


def run_tool(sandbox, *arguments):
    """The `assistant` command, in this process, which saves importing it for each case."""
    arguments = [*arguments, "--cwd", str(sandbox.project), "--stack", STACK, "--format", "json"]
    env = dict.fromkeys(sandbox.env) | environment(sandbox, GRPC_ENABLE_FORK_SUPPORT="0")
    del env["TMPDIR"]
    done = CliRunner().invoke(app, arguments, env=env)
    if done.exception and not isinstance(done.exception, SystemExit):
        raise done.exception
    return Ran(done.exit_code, done.stdout, done.stderr)


def run_story(lab, cloud, story, *, check_again=False, deploy_refused=False, tool=run_tool):
    stack = _Stack(lab, cloud, story, cloud.old)
    result = Result("invalid", covered=story.features, details={"deployed program": stack.text})
    if error := stack.update()[1]:
        return result.ending("invalid", f"the old release cannot deploy it: {error}")
    deployed = leaves(cloud.snapshot()) if story.hand_edits else None
    for _, call in story.hand_edits:
        cloud.edit_by_hand(*call)
    edited_by_hand = changed_places(deployed, leaves(cloud.snapshot())) if deployed else []
    if story.refreshed and (error := stack.update("refresh")[1]):
        return result.ending("invalid", f"the old release cannot refresh it: {error}")

    # This comes before the tool runs, so that whatever the tool changes counts too.
    before = stack.look()
    stack.write(cloud.new, edited=True)
    repair = tool(stack.sandbox, "repair", "--yes")
    repairs = (repair.stack.get("repair") or {}).get("repairs", ())
    result.repaired = len(repairs)
    result.details |= {
        "bumped program": stack.text,
        "hand edits": story.hand_edits,
        "refreshed": story.refreshed,
        "repaired": [_key(item["urn"]) for item in repairs],
        "findings": _described(repair),
    }
    second = tool(stack.sandbox, "check") if check_again else None
    result.covered += ["second run"] * check_again

    found = None
    if repair.code == 0 or deploy_refused:
        twin = cache(lambda: _twin(lab, cloud, story, result))
        try:
            found = harms(story, stack.deploy(before), edited_by_hand, twin)
        except RefusedEditError as error:
            if repair.code == 0:
                return result.ending("invalid", f"the edit fails on the twin too: {error}")
            found = [Harm("up failed", after=str(error))]
        result.details["difference"] = "\n".join(map(str, found or ()))
    if repair.code == 0 and found:
        return result.ending("harm", *(harm.kind for harm in found))
    if second and (differences := _second_run_differences(repair, second)):
        result.details["second run"] = _described(second)
        return result.ending("unsteady", *differences)
    if repair.code == 0:
        return result.ending("safe")
    outcome = "" if found is None else ", rightly" if found else ", needlessly"
    return result.ending(f"exit {repair.code}{outcome}", *_reasons(repair, story))


def _twin(lab, cloud, story, result):
    """What the edit does with no upgrade. The old release is asked only if the new one refuses."""
    result.covered.append("twin")
    for version in (cloud.new, cloud.old):
        stack = _Stack(lab, cloud, story, version)
        if not stack.update()[1]:
            break
    before = stack.look()
    stack.write(version, edited=True)
    return stack.deploy(before)


def _second_run_differences(repair, check):
    if repair.code != check.code:
        return [f"repair exits {repair.code}, and check then exits {check.code}"]
    first, then = _causes(repair), _causes(check)
    return [
        f"repair says {first.get(name, 'nothing')}, and check then says {then.get(name, 'nothing')}"
        for name in sorted(first.keys() | then.keys())
        if first.get(name) != then.get(name)
    ]


def _causes(ran):
    return {_key(f["urn"]): "+".join(sorted(f["causes"])) for f in ran.stack["findings"]}


def _reasons(ran, story):
    """Why the tool did not exit 0, with what had happened to each resource."""
    edited = {node.key for node in story.case.after if node not in story.case.before}
    by_hand = dict(story.hand_edits)
    reasons = [f"error: {re.sub(r'r[0-9]+', '…', e['message'])[:120]}" for e in ran.stack["errors"]]
    for finding in ran.stack["findings"]:
        key, kind = _key(finding["urn"]), finding["type"].rpartition(":")[2]
        past = "hand-edited" if key in by_hand else "edited" if key in edited else "untouched"
        words = {*finding["causes"], *finding["hazards"]} - {"program", "cascade"}
        reasons += [f"{word} on {past} {kind}" for word in sorted(words)]
    return reasons


def _described(ran):
    lines = [f"exit {ran.code}", *(error["message"] for error in ran.stack["errors"])]
    for finding in ran.stack["findings"]:
        words = " ".join([*finding["causes"], *finding["hazards"]])
        why = " ".join([finding.get("reason") or "", *finding.get("hazard_reasons", {}).values()])
        lines.append(f"{_key(finding['urn'])} {finding['op']}: {words} {why}")
        lines += [
            f"  {p['path']}: {p['cause']}, {p.get('before')} -> {p.get('after')} [{p.get('rule')}]"
            for p in finding["properties"]
        ]
    refusals = (ran.stack.get("repair") or {}).get("refusals", ())
    return "\n".join([*lines, *(f"{_key(r['urn'])} not repaired: {r['reason']}" for r in refusals)])
