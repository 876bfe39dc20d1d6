"""What the first release wrote on a real stack is applied, restored and read by this one."""

import subprocess
import sys

import pytest

from tests.support.dns import SECRET
from tests.support.places import ROOT
from tests.support.running import assistant, named, run, state_of, steps

FIRST_RELEASE = "f9607a6"
JSON = ("--stack", "dev", "--format", "json")


@pytest.fixture
def first_release(bumped, tmp_path):
    """Runs its `assistant` on the same stack."""
    source = tmp_path / "first-release"
    source.mkdir()
    archive = subprocess.run(
        ["git", "archive", FIRST_RELEASE], cwd=ROOT, capture_output=True, check=False
    )
    if archive.returncode:
        pytest.skip("this checkout lacks the first release's commit")
    subprocess.run(["tar", "x"], input=archive.stdout, cwd=source, check=True)
    path = f"{source}:{bumped.env['PYTHONPATH']}"
    probe = "import assistant; print(assistant.__file__)"
    assert run(bumped, [sys.executable, "-c", probe], PYTHONPATH=path).stdout.startswith(
        str(source)
    )
    return lambda *arguments, code: assistant(bumped, *arguments, code=code, PYTHONPATH=path)


def test_its_plan_is_applied_and_its_backup_restored(bumped, first_release, tmp_path):
    bumped.set_config({"count": 10, "edits": {"host1": {"value": "198.51.100.7"}}})
    original, plan = state_of(bumped).resources, tmp_path / "plan.json"
    first_release("repair", *JSON, "--save-plan", plan, code=3)
    applied = assistant(bumped, "repair", *JSON, "--yes", "--plan", plan, code=0)
    assert len(applied.stack["repair"]["repairs"]) == 9
    assert sorted(steps(bumped).values()) == ["create", "update"]
    assistant(bumped, "rollback", *JSON, "--yes", code=0)

    first_release("repair", *JSON, "--yes", code=0)
    assert state_of(bumped).resources != original
    assistant(bumped, "rollback", *JSON, "--yes", code=0)
    assert state_of(bumped).resources == original


def test_its_drift_record_keeps_known_drift_known(bumped, first_release, tmp_path):
    assistant(bumped, "repair", *JSON, "--yes", code=0)
    stored, record = named(state_of(bumped)), ("--record", tmp_path / "record.json")
    bumped.api.records[stored["host1"].id]["content"] = "198.51.100.7"
    assert first_release("drift", *JSON, *record, code=3).findings["host1"]["status"] == "new"

    bumped.api.records[stored["host2"].id]["content"] = "198.51.100.8"
    found = assistant(bumped, "drift", *JSON, *record, code=3).findings
    assert {name: f["status"] for name, f in found.items()} == {"host1": "known", "host2": "new"}


@pytest.mark.exhaustive
def test_what_it_stored_under_another_spelling_of_a_service_stack_is_found(
    bumped, first_release, service, tmp_path
):
    service.serve(bumped)
    (bumped.project / "Pulumi.dev.yaml").unlink()
    bumped.deploy_3_6_0(SECRET, count=7)
    original, plan = state_of(bumped).resources, tmp_path / "plan.json"
    full = ("--stack", "ada/dns/dev", "--format", "json")
    first_release("repair", *JSON, "--save-plan", plan, code=3)
    first_release("repair", *JSON, "--yes", "--plan", plan, code=0)

    record = ("--record", tmp_path / "record.json")
    bumped.api.records[named(state_of(bumped))["host0"].id]["content"] = "edited.example.net"
    first_release("drift", *JSON, *record, code=3)
    assert assistant(bumped, "drift", *full, *record, code=3).findings["host0"]["status"] == "known"

    assistant(bumped, "rollback", *full, "--yes", code=0)
    assert state_of(bumped).resources == original
    assert "is stale" in assistant(bumped, "repair", *full, "--yes", "--plan", plan, code=1).stderr
