"""The states of a write to state, against a fake CLI and a verification that a test decides."""

import errno
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest

import assistant
from assistant.demo import zone
from assistant.engine.cli import Cli
from assistant.model.errors import VerificationError
from assistant.model.state import State
from assistant.model.values import Secret
from assistant.saved.reading import read_state
from assistant.upgrade import transaction
from assistant.upgrade.session import open_session
from tests.support.fake_cli import FAILED, FakeCli

SAMPLE_PLAN = Path(__file__).parents[1] / "samples/plan.json"
ORIGINAL = State(tuple(zone.deployed_by_3_6_0("dev", 7, "canary")[0]), {"version": 3})


class Scene(FakeCli):
    def __init__(self, folder):
        super().__init__(folder, ORIGINAL)
        self.folder = folder
        self.while_verifying = lambda: None

    def plan(self, **changes):
        with open_session(self.stack) as session:
            own = {"identity": session.identity, "state_digest": session.export.digest}
        return assistant.load_plan(SAMPLE_PLAN).model_copy(update=own | changes).sealed()

    def apply(self, plan=None, consent=True):
        return assistant.apply_repair(self.stack, plan or self.planned, confirm=lambda _: consent)

    def roll_back(self):
        return assistant.rollback(self.stack, confirm=lambda _: True)

    def colleague(self):
        """Someone runs `pulumi state unprotect --all`."""
        self.write(
            ORIGINAL.with_resources(e.with_fields(protect=False) for e in self.state.resources)
        )

    def verify(self, session, plan, state, backup):
        self.while_verifying()
        return plan.as_report()

    def statuses(self):
        return [(backup.kind, backup.status) for backup in assistant.list_backups(self.stack)]


def summary(state):
    """Whether it is repaired, and whether it holds the colleague's write."""
    (marker,) = {entry.marker for entry in state.resources if entry.is_managed}
    theirs = not any(entry.protected for entry in state.resources)
    return ("repaired" if marker == 2 else "old") + (", theirs" if theirs else "")


def fail():
    raise VerificationError("It failed")


def refused(action, kind=assistant.AssistantError):
    with pytest.raises(kind) as raised:
        action()
    return str(raised.value)


@pytest.fixture
def scene(tmp_path, monkeypatch):
    scene = Scene(tmp_path)
    monkeypatch.setattr(Cli, "run", lambda cli, *args, **options: scene.run(*args, **options))
    monkeypatch.setattr(transaction, "verify", scene.verify)
    scene.planned = scene.plan()
    return scene


def test_a_repair_and_its_rollback(scene):
    assert scene.apply().changed
    assert (summary(scene.state), scene.statuses()) == ("repaired", [("repair", "verified")])
    scene.roll_back()
    assert scene.state.resources == ORIGINAL.resources
    assert scene.statuses() == [("rollback", "verified"), ("repair", "restored")]


@pytest.mark.parametrize("command", ["export", "history"], ids=["after the plan", "at the backup"])
def test_a_colleagues_write_before_the_import_is_kept(scene, command):
    scene.at(command, before=scene.colleague)
    said = refused(scene.apply, assistant.StaleStateError)
    assert "The plan is stale" in said
    assert "State was not changed" in said
    assert summary(scene.state) == "old, theirs"


@pytest.mark.parametrize("write", ["repair", "restore", "rollback"])
def test_an_import_in_the_instant_before_ours_is_saved_and_reported(scene, write):
    if write == "rollback":
        scene.apply()
    elif write == "restore":
        scene.while_verifying = fail
    scene.at("import", 2 if write == "restore" else 1, before=scene.colleague)
    said = refused(scene.roll_back if write == "rollback" else scene.apply)
    (kept,) = scene.folder.rglob("*.overwritten.json")
    assert "Another update ended during the import" in said
    assert f"State was changed. Its state is in {kept}" in said
    assert ("The backup was restored" in said) == (write == "restore")
    assert summary(read_state(kept)) == ("old, theirs" if write == "repair" else "repaired, theirs")
    assert "canary" not in kept.read_text()


def test_an_update_during_a_rollback_is_found_in_the_history(scene):
    scene.apply()
    scene.at("import", before=lambda: scene.history.append({"kind": "update", "startTime": "1"}))
    assert "Its state is in the backend's history" in refused(scene.roll_back)


def test_a_write_just_after_the_import_is_kept(scene):
    scene.at("import", after=scene.colleague)
    assert "neither the old one nor the intended one" in refused(scene.apply)
    assert summary(scene.state) == "repaired, theirs"


def test_a_failed_verification_does_not_restore_over_a_colleague(scene):
    scene.while_verifying = lambda: scene.colleague() or fail()
    said = refused(scene.apply)
    assert "The backup was not restored" in said
    assert "State was changed" in said
    assert summary(scene.state) == "repaired, theirs"


def test_a_write_during_the_verification_is_reported_and_kept(scene):
    scene.while_verifying = scene.colleague
    said = refused(scene.apply)
    assert "Someone else updated the stack while the repair was being verified" in said
    assert "State was changed" in said
    assert summary(scene.state) == "repaired, theirs"


@pytest.mark.parametrize(
    ("nth", "words", "state"),
    [
        (1, "could not read the history: no. State was not changed.", "old"),
        (2, "whether it overwrote another update is unchecked", "repaired"),
    ],
)
def test_a_history_that_cannot_be_read_is_not_taken_for_a_clean_one(scene, nth, words, state):
    scene.at("history", nth, before=lambda: FAILED)
    assert words in refused(scene.apply)
    assert summary(scene.state) == state


def test_a_history_that_cannot_be_read_does_not_stop_a_restore(scene):
    scene.while_verifying = fail
    scene.at("history", 3, before=lambda: FAILED)
    assert "was restored. Whether the restore overwrote" in refused(scene.apply)
    assert scene.state.resources == ORIGINAL.resources


def test_a_failed_import_changes_nothing(scene):
    scene.at("import", before=lambda: FAILED)
    assert "could not import the state: no. State was not changed." in refused(scene.apply)
    assert scene.plan().state_digest == scene.planned.state_digest


def test_an_import_that_fails_after_writing_is_verified(scene):
    scene.at("import", after=lambda: FAILED)
    assert scene.apply().backup.status == "verified"
    assert summary(scene.state) == "repaired"


def test_a_write_that_reads_back_different_is_undone(scene):
    """A secret is the one thing that the outline of an encrypted export cannot show."""

    def with_other_secrets(entry):
        outputs = {k: Secret("x") if isinstance(v, Secret) else v for k, v in entry.outputs.items()}
        return replace(entry, outputs=outputs)

    write = scene.write

    def write_wrongly_once(state):
        scene.write = write
        write(state.with_resources(map(with_other_secrets, state.resources)))

    scene.write = write_wrongly_once
    assert "differs from the one written" in refused(scene.apply)
    assert scene.state.resources == ORIGINAL.resources


def test_a_full_disk_stops_the_repair_before_the_write(scene, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    said = refused(scene.apply, assistant.BackupError)
    assert "No space left on device. State was not changed" in said
    assert (scene.plan().state_digest, scene.statuses()) == (scene.planned.state_digest, [])


@pytest.mark.parametrize("answer", [False, None, "no"])
def test_only_true_is_consent(scene, answer):
    refused(lambda: scene.apply(consent=answer), assistant.DeclinedError)
    assert scene.plan().state_digest == scene.planned.state_digest


def test_a_foreign_edited_or_newer_plan_is_refused_by_name(scene):
    plan, file = scene.planned, scene.folder / "plan.json"
    other = plan.identity.model_copy(update={"stack": "prod"})
    texts = {
        "is for another stack: dns/prod": scene.plan(identity=other).model_dump_json(),
        "was edited after it was made": plan.model_dump_json().replace('"value":2', '"value":99'),
        "has format_version 2": json.dumps({**plan.model_dump(mode="json"), "format_version": 2}),
    }
    for message, text in texts.items():
        file.write_text(text)
        assert message in refused(lambda: scene.apply(assistant.load_plan(file)))
    assert scene.plan().state_digest == plan.state_digest


def test_a_damaged_backup_is_not_restored(scene):
    Path(scene.apply().backup.path).write_text(json.dumps(State().to_export()))
    assert "missing, damaged or edited" in refused(scene.roll_back)
    assert summary(scene.state) == "repaired"


@pytest.mark.parametrize("seconds", ["soon", "0", "inf"])
def test_a_deadline_that_is_no_number_of_seconds_is_refused_before_the_write(scene, seconds):
    scene.stack.workspace.env_vars["ASSISTANT_VERIFY_TIMEOUT"] = seconds
    assert "must be a number of seconds" in refused(scene.apply, assistant.InputError)
    assert (summary(scene.state), scene.statuses()) == ("old", [])
