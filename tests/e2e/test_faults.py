"""The promises about writing state, under faults, on the real engine on each kind of backend."""

import errno
import hashlib
import json
import os
import re
import shutil
import sys
import time
from contextlib import closing
from functools import partial

import psutil
import pytest

import assistant as library
from assistant.engine.state import export
from assistant.model.state import State
from tests.support.dns import SECRET, dns_sandbox
from tests.support.faults import CHECKPOINT, LOCK, Faults, FileBackend, S3Backend, ServiceBackend
from tests.support.running import assistant, exported, files_holding, pulumi, state_of
from tests.support.s3 import use_s3
from tests.support.service import Service

COLLEAGUE = "real state unprotect --all --yes --stack dev"
DEPLOY = "real up --yes --skip-preview --stack dev"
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


@pytest.fixture(scope="module", params=["file", "s3", "service"])
def prepared(request, engine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with closing(dns_sandbox(folder)) as sandbox, closing(Service()) as service:
        backend = FileBackend(sandbox)
        if request.param == "s3":
            backend = S3Backend(*use_s3(sandbox, request.getfixturevalue("moto")))
        if request.param == "service":
            service.serve(sandbox)
            backend = ServiceBackend(service)
        yield Scene(sandbox, backend)


@pytest.fixture
def scene(prepared):
    prepared.reset()
    return prepared


on_files = pytest.mark.parametrize("prepared", ["file"], indirect=True)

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


@pytest.mark.parametrize(
    ("prepared", "signal"),
    [("file", "INT"), ("file", "TERM"), ("s3", "TERM"), ("service", "INT")],
    indirect=["prepared"],
)
@pytest.mark.parametrize("step", STEPS)
def test_an_interruption_leaves_the_old_state(scene, step, signal):
    ran = signalled(scene, step, signal)
    assert ran.code == 1
    assert "Interrupted. State was not changed." in ran.stderr
    assert scene.as_before()


@on_files
def test_a_ctrl_c_reaches_no_command_of_a_write(scene):
    """It goes to the terminal's whole process group, and would end a guard in mid-call."""
    groups = scene.sandbox.folder / "groups"
    note = f"ps -o pgid= -p $$ -p $PPID >> {groups}"
    for command in ("stack export", "stack history", "stack import"):
        groups.write_text("")
        scene.apply(code=0, **scene.faults.at(command, before=note))
        assert len(set(groups.read_text().split())) == 2
        scene.reset()


@pytest.mark.parametrize("step", STEPS)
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


@on_files
@pytest.mark.parametrize("moment", ["between commands", "during a preview"])
def test_a_kill_while_planning_leaves_no_process_and_no_scratch_copy(scene, moment, request):
    fault = scene.faults.at("preview", 2, after="kill -KILL $PPID")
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


@pytest.mark.parametrize("moment", ["after the plan", "after the backup"])
def test_a_colleagues_write_before_the_import_is_kept(scene, moment):
    command = "stack export" if moment == "after the plan" else "stack history"
    ran = scene.apply(code=1, **scene.faults.at(command, before=COLLEAGUE))
    assert "The plan is stale" in ran.stderr
    assert "State was not changed" in ran.stderr
    assert (scene.protected(), scene.markers()) == ([], {1})


def test_an_update_in_the_instant_before_the_import_is_reported(scene):
    refresh = "real refresh --yes --skip-preview --stack dev --target '**Stack::**'"
    ran = scene.apply(code=1, **scene.faults.at("stack import", before=refresh))
    assert "Another update ended during the import" in ran.stderr
    assert "State was changed" in ran.stderr


def test_a_rollback_never_erases_a_later_deployment(scene):
    scene.apply(code=0)
    pulumi(scene.sandbox, "up", "--yes", "--skip-preview", "--stack", "dev")
    deployed = exported(scene.sandbox)
    ran = scene.run("rollback", "--yes", code=1)
    assert "updated after the repair" in ran.stderr
    assert exported(scene.sandbox) == deployed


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


def test_a_failed_verification_does_not_restore_over_a_colleague(scene):
    ran = scene.apply(code=1, **scene.faults.at("preview", before=f"{DEPLOY}; {COLLEAGUE}; exit 1"))
    assert "The backup was not restored" in ran.stderr
    assert "State was changed" in ran.stderr
    assert (scene.protected(), scene.markers()) == ([], {2})


@on_files
def test_a_deployment_during_the_verification_is_reported_and_kept(scene):
    ran = scene.apply(code=1, **scene.faults.at("preview", after=COLLEAGUE))
    assert "Someone else updated the stack while the repair was being verified" in ran.stderr
    assert "State was changed" in ran.stderr
    assert (scene.protected(), scene.markers()) == ([], {2})


@on_files
def test_a_history_that_cannot_be_read_after_the_import_is_not_taken_for_a_clean_one(scene):
    ran = scene.apply(code=1, **scene.faults.at("stack history", 2, "echo error: no >&2; exit 1"))
    assert "whether it overwrote another update is unchecked" in ran.stderr
    assert scene.markers() == {2}


def test_a_failed_import_changes_nothing(scene):
    ran = scene.apply(
        code=1, **scene.faults.at("stack import", before="echo error: no >&2; exit 1")
    )
    assert "could not import the state: no. State was not changed." in ran.stderr
    assert scene.untouched()


def test_an_import_that_fails_after_writing_is_verified(scene):
    scene.apply(code=0, **scene.faults.at("stack import", after="exit 1"))
    assert scene.markers() == {2}


def test_a_held_lock_stops_the_write(scene):
    lock = {"pid": 1, "username": "colleague", "hostname": "h", "timestamp": "2026-01-01T00:00:00Z"}
    scene.backend.put(LOCK, json.dumps(lock).encode())
    assert "holds the stack's lock. State was not changed." in scene.apply(code=1).stderr
    assert scene.untouched()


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


def test_a_full_disk_stops_the_repair_before_the_write(scene, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    stack, plan = scene.sandbox.stack(), library.load_plan(scene.plan_file)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(
        library.BackupError, match=r"No space left on device\. State was not changed"
    ):
        library.apply_repair(stack, plan, confirm=lambda plan: True)
    assert scene.untouched()
    assert library.list_backups(stack) == []


@on_files
@pytest.mark.parametrize("answer", [False, None, "no"])
def test_only_true_is_consent(scene, answer):
    with pytest.raises(library.DeclinedError):
        library.apply_repair(
            scene.sandbox.stack(), library.load_plan(scene.plan_file), confirm=lambda _: answer
        )
    assert scene.untouched()


@on_files
def test_a_foreign_edited_or_newer_plan_is_refused_by_name(scene):
    plan = library.load_plan(scene.plan_file)
    other = plan.identity.model_copy(update={"stack": "prod"})
    texts = {
        "is for another stack: dns/prod": plan.model_copy(update={"identity": other})
        .sealed()
        .model_dump_json(),
        "was edited after it was made": plan.model_dump_json().replace('"value":2', '"value":99'),
        "has format_version 2": json.dumps({**plan.model_dump(mode="json"), "format_version": 2}),
    }
    for message, text in texts.items():
        file = scene.sandbox.folder / "other-plan.json"
        file.write_text(text)
        assert message in scene.apply(code=1, plan=file).stderr
    assert scene.untouched()


def test_a_backup_is_encrypted_and_restores_without_this_tool(scene):
    ran = scene.run("repair", "--yes", "--format", "json", code=0, **scene.faults.at("no fault"))
    backup = ran.stack["repair"]["backup"]
    assert "stack import" in scene.faults.log.read_text()
    assert files_holding(scene.sandbox.folder, SECRET) == []
    assert not any(SECRET.encode() in data for data in scene.backend.objects().values())

    pulumi(scene.sandbox, "stack", "import", "--file", backup, "--stack", "dev")
    assert scene.as_before()


@on_files
def test_a_write_that_reads_back_different_is_undone(scene):
    """A secret is the one thing that the outline of an encrypted export cannot show."""
    swap = f'sed s/canary/other/g | {shutil.which("pulumi")} "$@"; exit $?'
    ran = scene.apply(code=1, **scene.faults.at("stack import", before=swap))
    assert "differs from the one written" in ran.stderr
    assert scene.as_before()


@on_files
def test_a_damaged_backup_is_not_restored(scene):
    scene.apply(code=0)
    (backup,) = library.list_backups(scene.sandbox.stack())
    with open(backup.path, "w") as file:
        json.dump(State().to_export(), file)
    assert "missing, damaged or edited" in scene.run("rollback", "--yes", code=1).stderr
    assert scene.markers() == {2}
