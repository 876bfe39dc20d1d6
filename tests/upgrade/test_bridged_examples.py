"""Real Terraform providers, through the real bridge, on the real engine."""

import pytest

from assistant.model.values import Secret, opened
from tests.support import cases
from tests.support.bridge import BridgeSandbox
from tests.support.running import assistant, exported, files_holding, named, pulumi, state_of, steps

pytestmark = pytest.mark.bridge

JSON = ("--stack", "dev", "--format", "json")


def remedies(finding):
    return [(remedy["kind"], remedy["version"]) for remedy in finding["remedies"]]


def test_redis_replacement_is_real_but_needless(tmp_path, moto):
    sandbox = cases.redis(tmp_path, moto)
    sandbox.set_config({"engineVersion": "6.2"})
    before = exported(sandbox)

    repair = assistant(sandbox, "repair", "--yes", *JSON, code=3)
    group = repair.findings["sessions"]
    assert (group["op"], group["causes"]) == ("replace", ["program"])
    assert "needless-replace" in group["hazards"]
    assert remedies(group) == [("change-version", "5.22.0")]
    assert exported(sandbox) == before

    sandbox.use_provider("aws", "5.22.0")
    # The group is in state alone, so a read would rightly say that the update cannot work.
    fixed = assistant(sandbox, "check", *JSON, "--no-live", code=0).findings["sessions"]
    assert (fixed["op"], fixed["causes"], fixed["hazards"]) == ("update", ["program"], [])
    assert fixed["notes"] == [
        "For this edit, aws 4.40.0 would replace it, aws 5.22.0 would update it."
    ]


def test_ssm_rename_lacks_its_replacement(tmp_path, moto):
    sandbox = cases.ssm(tmp_path, moto)
    sandbox.set_config({"documentName": "patch-b"})

    found = assistant(sandbox, "check", *JSON, code=3).findings
    document = found["doc"]
    assert (document["op"], document["causes"]) == ("update", ["program"])
    assert document["hazards"] == ["missing-replace"]
    assert document["dependents"] == [found["pointer"]["urn"]]
    assert remedies(document) == [("change-version", "3.29.0"), ("replace-on-changes", None)]
    assert (found["pointer"]["causes"], found["pointer"]["roots"]) == (
        ["cascade"],
        [document["urn"]],
    )

    sandbox.use_provider("aws", "3.29.0")
    fixed = assistant(sandbox, "check", *JSON, code=0).findings["doc"]
    assert (fixed["op"], fixed["causes"], fixed["hazards"]) == ("replace", ["program"], [])


def test_passwords_churn_and_stay_secret(tmp_path):
    sandbox = cases.passwords(tmp_path)
    before = named(state_of(sandbox))
    sandbox.use_provider("random", "3.4.3")
    assert assistant(sandbox, "check", *JSON, code=0).findings == {}

    sandbox.use_provider("random", "3.4.2")
    check = assistant(sandbox, "check", *JSON, code=3)
    assert {name: f["causes"] for name, f in check.findings.items()} == {
        name: ["churn"] for name in ("api", "db", "suffix")
    }
    assert remedies(check.findings["db"]) == [("change-version", "3.4.3"), ("repair", None)]
    assert "churn again under 3.4.3" in check.findings["db"]["remedies"][1]["summary"]

    repair = assistant(sandbox, "repair", "--yes", *JSON, code=0)
    edits = [edit for item in repair.stack["repair"]["repairs"] for edit in item["edits"]]
    assert {(e["path"], e["value"], e["source"]) for e in edits if e["op"] == "fill"} == {
        ("overrideSpecial", "", "empties"),
        ("numeric", True, "live"),
    }
    assert not any(edit["assumed"] for edit in edits)
    assert steps(sandbox) == {}
    pulumi(sandbox, "refresh", "--yes", "--skip-preview", "--stack", "dev")
    cases.up(sandbox)
    after = named(state_of(sandbox))
    for name in ("api", "db"):
        password = before[name].outputs["result"]
        assert isinstance(password, Secret)
        assert after[name].outputs["result"] == password
        assert opened(password) not in check.output + repair.output
        assert files_holding(tmp_path, opened(password)) == []

    sandbox.use_provider("random", "3.4.3")
    assert steps(sandbox).keys() >= {"api", "db", "suffix"}


def test_a_string_outlives_an_upgrader_that_loses_an_input(tmp_path):
    sandbox = BridgeSandbox(tmp_path)
    program = sandbox.project / "Pulumi.yaml"
    resource = '{type: "random:String", properties: {length: 8, minUpper: 2}}'
    program.write_text(f"name: found\nruntime: yaml\nresources:\n  text: {resource}\n")
    sandbox.use_provider("random", "2.3.0")
    sandbox.create_stack("dev")
    cases.up(sandbox)
    sandbox.use_provider("random", "3.4.1")
    assert steps(sandbox) == {"text": "replace"}

    assistant(sandbox, "repair", "--yes", "--stack", "dev", code=0)
    assert steps(sandbox) == {}
    program.write_text(program.read_text().replace("minUpper: 2", "minUpper: 3"))
    assert steps(sandbox) == {"text": "replace"}
