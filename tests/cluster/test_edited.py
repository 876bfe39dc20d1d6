"""The real plugin on a real cluster after hand edits."""

import pytest

from assistant.model.report import Report
from assistant.model.urn import name_of
from tests.cluster import replay
from tests.cluster.edits import (
    FOUND,
    edit_by_hand,
    forms_of_the_secrets,
    found_in,
    write_without_editing,
)
from tests.support.cluster import NEW, OLD
from tests.support.running import assistant, exported, files_holding, run

JSON = ("--stack", "dev", "--format", "json")


@pytest.fixture(scope="module", autouse=True)
def _edited(deployed):
    write_without_editing(deployed.cluster)
    replay.record(deployed, "untouched")
    edit_by_hand(deployed.cluster)
    replay.record(deployed, "edited")


def leaks(text):
    return [form for form in forms_of_the_secrets() if form in text]


def test_drift_finds_each_edit_and_shows_no_secret(deployed, audited):
    before = exported(deployed)
    ran = assistant(deployed, "drift", *JSON, "--record", "record.json", code=3)
    (stack,) = Report.model_validate_json(ran.stdout).stacks
    assert found_in(stack) == FOUND
    assert {finding.causes for finding in stack.findings} == {("drift",)}
    assert "state delete" not in ran.output
    assert leaks(ran.output) == []
    assert [
        f for form in forms_of_the_secrets() for f in files_holding(deployed.folder, form)
    ] == []
    assert (audited()["dry runs"], exported(deployed)) == ([], before)


def test_check_finds_the_edits_to_what_the_program_sets(deployed, audited):
    deployed.use(NEW)
    try:
        ran = assistant(deployed, "check", "--live", *JSON, code=1)
    finally:
        deployed.use(OLD)
    causes = {name: finding["causes"] for name, finding in ran.findings.items()}
    # The server refuses the retry of its failed rollout, as another manager now has the image.
    assert "conflict" in ran.findings["unready"]["error"]
    assert set(causes.pop("unready")) == {"drift", "pre-existing", "unexplained"}
    reached = {"database", "settings", "web", "nightly", "shared"}
    reached -= set(map(name_of, ran.stack["unreached"]))
    assert reached <= causes.keys() <= FOUND.keys() - {"robot", "applied"}
    assert all(found == ["drift"] for found in causes.values())
    assert leaks(ran.output) == []


def test_the_printed_commands_revert_and_adopt(deployed):
    """This test comes last, since it changes the cluster and the state."""
    findings = assistant(deployed, "drift", *JSON, code=3).findings
    settled = {"doomed": "revert", "settings": "revert", "recreated": "adopt"}
    for name, kind in settled.items():
        (remedy,) = (remedy for remedy in findings[name]["remedies"] if remedy["kind"] == kind)
        command = ["sh", "-c", f"{remedy['commands'][0]} --yes --skip-preview"]
        run(deployed, command, code=0, KUBECONFIG=deployed.cluster.kubeconfig("deployer"))
    left = assistant(deployed, "drift", *JSON, code=3).findings
    assert left.keys() == FOUND.keys() - settled.keys()
