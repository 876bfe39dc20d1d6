"""What programs and stored files rely on. Add to tests/samples, and change nothing there."""

import json
import subprocess
import sys

import pytest

import assistant
from assistant.demo import zone
from assistant.drift.record_file import load_record
from assistant.files.settings import load_settings
from assistant.fleet.merging import merge_files
from assistant.forecast.bundle import Bundle
from assistant.model.state import State
from assistant.recipes.loading import load_recipes
from assistant.repairs.rewrite import rewrite
from assistant.saved.reading import read_state
from assistant.upgrade.backups import BackupStore
from tests.support.places import RECORDINGS, ROOT
from tests.support.surface import surface

SAMPLES = ROOT / "tests" / "samples"
NEVER_DOCUMENTED_AND_GONE = {"field PropertyFinding.former_marks"}


def test_names_arguments_fields_and_flags():
    """Each release adds a file with what is new in it."""
    pinned = [
        line for file in SAMPLES.glob("surface*.txt") for line in file.read_text().splitlines()
    ]
    assert sorted(surface()) == sorted({*pinned} - NEVER_DOCUMENTED_AND_GONE)


@pytest.mark.parametrize(
    ("log", "flags", "code"),
    [
        ("3.6.0-to-3.6.0", [], 0),
        ("3.6.0-to-4.15.0", ["--fail-on", "drift,program"], 0),
        ("3.6.0-to-5.49.1", ["--fail-on", "none"], 1),
        ("absent", [], 1),
        ("3.6.0-to-4.15.0", ["--fail-on", "chrun"], 2),
        ("3.6.0-to-4.15.0", ["--live"], 2),
        ("3.6.0-to-4.15.0", [], 3),
        ("3.6.0-to-4.15.0", ["--fail-on", "protected"], 3),
    ],
)
def test_exit_codes_with_no_pulumi_installed(log, flags, code):
    events = RECORDINGS / "dns" / f"{log}.events.jsonl"
    command = [sys.executable, "-m", "assistant", "check", "--events", events, "--format", "json"]
    done = subprocess.run([*command, *flags], env={"PATH": ""}, capture_output=True, check=False)
    assert done.returncode == code
    if code != 2:
        assert json.loads(done.stdout)["stacks"][0]["complete"] is (code != 1)


def test_help_imports_nothing_heavy():
    code = "import sys, assistant.cli.app; print({'pulumi', 'pydantic', 'grpc'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def holds(whole, part):
    """Whether everything that was stored is still there. New fields may stand beside it."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("plan.json", assistant.load_plan),
        ("report.json", lambda file: merge_files([file])),
        ("drift-record.json", load_record),
        ("bundle/bundle.json", lambda file: Bundle.model_validate_json(file.read_text())),
    ],
)
def test_a_stored_file_opens_whole(name, load):
    assert holds(
        load(SAMPLES / name).model_dump(mode="json"), json.loads((SAMPLES / name).read_text())
    )


def test_the_stored_plan_still_applies():
    plan = assistant.load_plan(SAMPLES / "plan.json")
    assert plan.checksum == plan.content_digest()
    repaired = rewrite(
        State(tuple(zone.deployed_by_3_6_0("dev", 7, "x")[0])), plan.repairs, plan.rebinds
    )
    assert [entry.marker for entry in repaired.resources if entry.is_managed] == [2] * 7
    assert [entry.release.version for entry in repaired.providers.values()] == ["4.15.0"]


def test_the_stored_backup_is_found_and_whole():
    store = BackupStore(SAMPLES / "backups", assistant.load_plan(SAMPLES / "plan.json").identity)
    (backup,) = store.all()
    assert (backup.status, len(store.plan_of(backup).repairs)) == ("verified", 7)
    assert len(read_state(store.export_file(backup)).resources) == 9


def test_the_stored_recipe_and_settings():
    (recipe,) = load_recipes([], [SAMPLES / "recipe.yaml"]).recipes
    assert (recipe.marker, [edit.op for edit in recipe.edits]) == (2, ["clear", "unwrap"])
    settings = load_settings(SAMPLES)
    assert (settings.fleet.parallel, str(settings.ignore[0].expires)) == (8, "2030-01-31")
