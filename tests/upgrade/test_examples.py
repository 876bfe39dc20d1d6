"""The cases that need no bridge. The access list runs on a test provider."""

import shutil

from assistant.model.values import Secret, opened
from tests.support import cases
from tests.support.running import assistant, exported, files_holding, named, state_of, steps

JSON = ("--stack", "dev", "--format", "json")


def test_access_list_culprit_is_apart_from_the_fields_that_replace(engine, tmp_path):
    sandbox = cases.access_list(tmp_path)
    sandbox.set_config({"version": "1.12.0"})

    office = assistant(sandbox, "check", *JSON, code=3).findings["office"]
    assert (office["op"], office["causes"], office["culprits"]) == (
        "replace",
        ["churn"],
        ["timeouts"],
    )
    assert [p["path"] for p in office["properties"] if p["replaces"]] == [
        "awsSecurityGroup",
        "ipAddress",
    ]
    assert "Going back to testatlas 1.11.1" in office["remedies"][0]["summary"]

    sandbox.set_config({"comment": "a real edit"})
    assistant(sandbox, "repair", "--yes", *JSON)
    assert steps(sandbox) == {"office": "replace"}
    sandbox.set_config({"comment": "office"})
    assert steps(sandbox) == {}


def test_dynamic_provider_is_synced_only_where_it_moved(engine, tmp_path):
    sandbox = cases.python_example(tmp_path / "first", "dynamic")
    cases.up(sandbox)
    # Another checkout of the same code, with one more comment line.
    moved = tmp_path / "elsewhere"
    shutil.copytree(sandbox.project, moved)
    program = moved / "__main__.py"
    original = program.read_text()
    before = exported(sandbox)

    program.write_text(original.replace("hello", "goodbye"))
    changed = assistant(sandbox, "repair", "-C", moved, "--yes", "--sync-dynamic", *JSON, code=0)
    assert [f["causes"] for f in changed.findings.values()] == [["program"], ["program"]]

    program.write_text(original.replace("class Greetings", "# A comment.\nclass Greetings"))
    unasked = assistant(sandbox, "repair", "-C", moved, "--yes", *JSON, code=3)
    (item,) = unasked.findings["alpha"]["properties"]
    assert (item["path"], item["cause"]) == ("__provider", "churn")
    assert item["reason"].startswith("only the serialized provider changed")
    assert exported(sandbox) == before

    synced = assistant(sandbox, "repair", "-C", moved, "--yes", "--sync-dynamic", *JSON, code=0)
    assert (synced.findings, synced.stack["quiet"]) == ({}, 2)
    blob = named(state_of(sandbox))["alpha"].inputs["__provider"]
    assert isinstance(blob, Secret)
    assert files_holding(tmp_path, opened(blob)) == []
