"""The promises about writing state, under faults, on the real engine.

A test runs on each kind of backend only where the backend decides the result. The states of the
transaction itself are tested in tests/upgrade/test_transaction.py.
"""

import hashlib
import json
import re
import shutil
import sys
import time
from contextlib import ExitStack, closing
from functools import cache, partial

import psutil
import pytest

import assistant as library
from assistant.engine.exports import export
from tests.support.dns import SECRET, dns_sandbox
from tests.support.faults import CHECKPOINT, LOCK, Faults, FileBackend, S3Backend, ServiceBackend
from tests.support.running import assistant, exported, files_holding, pulumi, state_of
from tests.support.s3 import use_s3
from tests.support.service import Service

COLLEAGUE = "real state unprotect --all --yes --stack dev"
KILLS_THE_TOOL_AND_STAYS = """import os, signal, time
signal.signal(signal.SIGINT, signal.SIG_IGN)
signal.signal(signal.SIGTERM, signal.SIG_IGN)
os.kill(int(os.environ["TOOL"]), signal.SIGKILL)
time.sleep(120)
"""


class Scene:
    """A bumped stack with a saved plan, which `reset` brings back byte for byte."""

    def __init__(self, sandbox, backend):
        self.sandbox, self.backend = sandbox, backend
        sandbox.deploy_3_6_0(SECRET, count=8)
        sandbox.use_sdk("4.15.0")
        self.faults = Faults(sandbox)
        self.plan_file = sandbox.folder / "plan.json"
        assistant(sandbox, "repair", "-s", "dev", "--save-plan", self.plan_file, code=3)
        self.export, self.original = exported(sandbox), state_of(sandbox).resources
        self._objects = backend.objects()
        self._records = dict(sandbox.api.records)

    def reset(self):
        for key in self.backend.objects().keys() - self._objects.keys():
            self.backend.remove(key)
        for key, data in self._objects.items():
            self.backend.put(key, data)
        for folder in (self.sandbox.home / "assistant", self.sandbox.folder / "tmp"):
            shutil.rmtree(folder, ignore_errors=True)
        self.sandbox.api.records = dict(self._records)

    def apply(self, code=None, plan=None, **env):
        plan = plan or self.plan_file
        return assistant(
            self.sandbox, "repair", "-s", "dev", "--yes", "--plan", plan, code=code, **env
        )

    def run(self, *arguments, code=None, **env):
        return assistant(self.sandbox, *arguments, "-s", "dev", code=code, **env)

    def untouched(self):
        return exported(self.sandbox) == self.export

    def as_before(self):
        return state_of(self.sandbox).resources == self.original

    def markers(self):
        return {entry.marker for entry in state_of(self.sandbox).resources if entry.is_managed}

    def protected(self):
        return [entry.urn for entry in state_of(self.sandbox).resources if entry.protected]

    def edit_checkpoint(self, change):
        document = json.loads(self.backend.objects()[CHECKPOINT])
        change(document["checkpoint"].get("latest") or document["checkpoint"]["Latest"])
        self.backend.put(CHECKPOINT, json.dumps(document).encode())


@pytest.fixture(scope="module")
def scene_on(request, engine, tmp_path_factory):
    """Gives the scene for a kind of backend, which is prepared on first use."""

    @cache
    def prepared(kind):
        sandbox = exits.enter_context(closing(dns_sandbox(tmp_path_factory.mktemp("faults"))))
        if kind == "s3":
            return Scene(sandbox, S3Backend(*use_s3(sandbox, request.getfixturevalue("moto"))))
        if kind == "service":
            service = exits.enter_context(closing(Service()))
            service.serve(sandbox)
            return Scene(sandbox, ServiceBackend(service))
        return Scene(sandbox, FileBackend(sandbox))

    with ExitStack() as exits:
        yield prepared


@pytest.fixture
def scene(request, scene_on):
    prepared = scene_on(getattr(request, "param", "file"))
    prepared.reset()
    return prepared


def on_backends(*sampled):
    """CI runs the test on the sampled backends, and `make test-exhaustive` on the others."""
    kinds = [
        pytest.param(kind, marks=() if kind in sampled else pytest.mark.exhaustive)
        for kind in ("file", "s3", "service")
    ]
    return pytest.mark.parametrize("scene", kinds, indirect=True)


# Each step of a write, by the command that it runs, and whether the import is done by then.
STEPS = {
    "reading": ("stack export", 1, "before", False),
    "backing-up": ("stack history", 1, "after", False),
    "checking-staleness": ("stack export", 3, "after", False),
    "importing": ("stack import", 1, "after", True),
    "reading-back": ("--show-secrets", 2, "before", True),
    "verifying": ("preview", 1, "before", True),
}


def signalled(scene, step, signal):
    command, nth, when, _ = STEPS[step]
    return scene.apply(**scene.faults.at(command, nth, **{when: f"kill -{signal} $PPID"}))


def signals_at_steps():
    """CI sends one of the two signals at each step."""
    for index, step in enumerate(STEPS):
        sampled, other = ("INT", "TERM") if index % 2 else ("TERM", "INT")
        yield step, sampled
        yield pytest.param(step, other, marks=pytest.mark.exhaustive)


@pytest.mark.parametrize(("step", "signal"), list(signals_at_steps()))
def test_an_interruption_leaves_the_old_state(scene, step, signal):
    ran = signalled(scene, step, signal)
    assert ran.code == 1
    assert "Interrupted. State was not changed." in ran.stderr
    assert scene.as_before()


def test_a_ctrl_c_reaches_no_command_of_a_write(scene):
    """It goes to the terminal's whole process group, and would end a guard in mid-call."""
    groups = scene.sandbox.folder / "groups"
    note = f"ps -o pgid= -p $$ -p $PPID >> {groups}"
    scene.apply(code=0, **scene.faults.at("stack ", nth="every", before=note))
    ran = scene.faults.log.read_text()
    assert all(f"stack {command}" in ran for command in ("export", "history", "import"))
    # Each command has a group of its own, and the tool has one more.
    noted = groups.read_text().split()
    assert len(set(noted)) == len(noted) // 2 + 1


@pytest.mark.parametrize(
    "step",
    [
        pytest.param(step, marks=pytest.mark.exhaustive)
        if step in ("reading", "backing-up")
        else step
        for step in STEPS
    ],
)
def test_a_kill_leaves_the_old_state_or_a_repair_that_the_next_run_knows_of(scene, step):
    assert signalled(scene, step, "KILL").code == -9
    if not STEPS[step][3]:
        assert scene.untouched()
        assert library.plan_repair(scene.sandbox.stack()).repairs
        return
    assert "interrupted before it was verified" in scene.run("repair", code=1).stderr
    if step == "reading-back":
        scene.run("rollback", "--yes", code=0)
        assert scene.as_before()
    else:
        assert "Repaired and verified 8" in scene.run("repair", "--yes", code=0).stdout
        assert scene.markers() == {2}


@pytest.mark.parametrize("moment", ["between commands", "during a preview"])
def test_a_kill_while_planning_leaves_no_process_and_no_scratch_copy(scene, moment, request):
    fault = scene.faults.at("preview", after="kill -KILL $PPID")
    if moment == "during a preview":
        fault = scene.faults.at("preview", before="export TOOL=$PPID")
        program = scene.sandbox.project / "__main__.py"
        request.addfinalizer(partial(program.write_text, program.read_text()))
        program.write_text(KILLS_THE_TOOL_AND_STAYS)
    assert scene.run("repair", "--yes", **fault).code == -9
    home = str(scene.sandbox.home)

    def is_left_over(process):
        try:
            return process.environ().get("PULUMI_HOME") == home
        except psutil.Error:
            return False

    _, alive = psutil.wait_procs(list(filter(is_left_over, psutil.process_iter())), timeout=60)
    assert [process.cmdline() for process in alive if process.status() != "zombie"] == []
    for _ in range(600):
        if not list((scene.sandbox.folder / "tmp").glob("assistant-*")):
            break
        time.sleep(0.1)
    assert list((scene.sandbox.folder / "tmp").glob("assistant-*")) == []
    assert scene.untouched()


@on_backends("file")
def test_an_update_in_the_instant_before_the_import_is_reported(scene):
    refresh = "real refresh --yes --skip-preview --stack dev --target '**Stack::**'"
    ran = scene.apply(code=1, **scene.faults.at("stack import", before=refresh))
    assert "Another update ended during the import" in ran.stderr
    assert "State was changed" in ran.stderr


@on_backends("file", "s3")
def test_an_import_in_the_instant_before_ours_is_reported_and_can_be_had_back(scene):
    ran = scene.apply(code=1, **scene.faults.at("stack import", before=COLLEAGUE))
    assert "Another update ended during the import" in ran.stderr
    assert "State was changed" in ran.stderr
    if isinstance(scene.backend, ServiceBackend):
        assert "pulumi stack export --version" in ran.stderr
        return
    (kept,) = scene.sandbox.home.rglob("*.overwritten.json")
    assert str(kept) in ran.stderr
    assert SECRET not in kept.read_text()
    pulumi(scene.sandbox, "stack", "import", "--file", kept, "--stack", "dev")
    assert (scene.protected(), scene.markers()) == ([], {1})


def test_a_verifying_preview_that_hangs_is_ended_and_the_backup_restored(scene):
    hang = scene.faults.at("preview", before="sleep 600")
    ran = scene.apply(code=1, ASSISTANT_VERIFY_TIMEOUT="1", **hang)
    assert "seems to hang. The backup was restored. State was not changed." in ran.stderr
    assert scene.as_before()


@on_backends("file")
def test_a_rollback_never_erases_a_later_deployment(scene):
    scene.apply(code=0)
    pulumi(scene.sandbox, "up", "--yes", "--skip-preview", "--stack", "dev")
    deployed = exported(scene.sandbox)
    ran = scene.run("rollback", "--yes", code=1)
    assert "updated after the repair" in ran.stderr
    assert exported(scene.sandbox) == deployed


@on_backends("file", "s3", "service")
def test_a_failed_verification_restores_the_backup(scene):
    edit = """real config set edits '{"host1": {"name": "other"}}' --stack dev"""
    config = scene.sandbox.project / "Pulumi.dev.yaml"
    saved = config.read_bytes()
    try:
        ran = scene.apply(code=1, **scene.faults.at("stack import", after=edit))
    finally:
        config.write_bytes(saved)
    assert "Verification failed on host1" in ran.stderr
    assert "The backup was restored. State was not changed." in ran.stderr
    assert scene.as_before()


@on_backends("file", "s3")
def test_a_held_lock_stops_the_write(scene):
    lock = {"pid": 1, "username": "colleague", "hostname": "h", "timestamp": "2026-01-01T00:00:00Z"}
    scene.backend.put(LOCK, json.dumps(lock).encode())
    assert "holds the stack's lock. State was not changed." in scene.apply(code=1).stderr
    assert scene.untouched()


@on_backends("file")
def test_pending_operations_are_never_erased(scene):
    def add_pending(latest):
        latest["pending_operations"] = [{"resource": latest["resources"][-1], "type": "updating"}]

    scene.edit_checkpoint(add_pending)
    stack = scene.sandbox.stack()
    with pytest.raises(library.PendingOperationsError):
        library.plan_repair(stack)
    with pytest.raises(library.PendingOperationsError):
        library.apply_repair(stack, replanned(scene), confirm=lambda plan: True)
    assert state_of(scene.sandbox).pending_operations == 1


def replanned(scene):
    """The saved plan, as if it had been made from the state as it is now."""
    update = {"state_digest": export(scene.sandbox.cli()).digest}
    return library.load_plan(scene.plan_file).model_copy(update=update).sealed()


@on_backends("file")
def test_a_cli_that_would_drop_fields_is_refused(scene):
    def from_the_future(latest):
        latest["manifest"] = {"time": latest["manifest"]["time"], "version": "v3.999.0"}
        latest["manifest"]["magic"] = hashlib.sha256(b"v3.999.0").hexdigest()
        latest["resources"][-1]["fieldOfTheFuture"] = True

    scene.edit_checkpoint(from_the_future)
    with pytest.raises(library.CliError, match=r"v3\.999\.0 wrote .* drops? the fields"):
        library.apply_repair(scene.sandbox.stack(), replanned(scene), confirm=lambda plan: True)
    assert b"fieldOfTheFuture" in scene.backend.objects()[CHECKPOINT]


def test_of_two_repairs_at_once_only_one_writes(scene):
    second = f"{sys.executable} -m assistant repair -s dev --yes --plan {scene.plan_file}"
    output = scene.sandbox.folder / "second.txt"
    scene.apply(
        code=0, **scene.faults.at("stack import", before=f"{second} </dev/null >{output} 2>&1")
    )
    refusal = r"Another repair or rollback of (ada/)?dev is running\. State was not changed\."
    assert re.search(refusal, output.read_text())
    assert "The plan is stale" in scene.apply(code=1).stderr


@on_backends("file")
def test_a_backup_is_encrypted_and_restores_without_this_tool(scene):
    ran = scene.run("repair", "--yes", "--format", "json", code=0, **scene.faults.at("no fault"))
    backup = ran.stack["repair"]["backup"]
    assert "stack import" in scene.faults.log.read_text()
    assert files_holding(scene.sandbox.folder, SECRET) == []
    assert not any(SECRET.encode() in data for data in scene.backend.objects().values())

    pulumi(scene.sandbox, "stack", "import", "--file", backup, "--stack", "dev")
    assert scene.as_before()
