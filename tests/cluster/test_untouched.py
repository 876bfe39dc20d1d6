"""The real plugin on a real cluster that nobody has edited."""

import json
import socket
from dataclasses import replace
from pathlib import Path

import pytest

from assistant.model.urn import package_of
from assistant.saved.reading import read_state
from tests.cluster.edits import RESOURCES, forms_of_the_secrets, write_without_editing
from tests.support.cluster import NEW, OLD, control_plane
from tests.support.places import CORPUS, needs_corpus
from tests.support.running import assistant, exported

JSON = ("--stack", "dev", "--format", "json")


@pytest.fixture(scope="module", autouse=True)
def _busy(deployed):
    write_without_editing(deployed.cluster)


def test_there_is_no_drift(deployed, audited):
    stack = assistant(deployed, "drift", *JSON, code=0).stack
    assert (stack["findings"], stack["drift"]["read"]) == ([], RESOURCES)
    rules = {noise["rule"] for noise in stack["drift"]["noise"]}
    assert rules >= {"bookkeeping", "controller", "attached", "ignore-changes"}
    assert audited()["reads"]
    assert audited()["dry runs"] == []


def test_the_forecast_changes_and_removes_nothing(deployed, audited):
    ran = assistant(deployed, "forecast", f"kubernetes@{NEW}", *JSON, code=0)
    forecast = ran.stack["forecast"]
    assert [item["verdict"] for item in forecast["resources"]] == ["quiet"] * RESOURCES
    assert (forecast["basis"], forecast["removals"], forecast["code_edits"]) == ("plugins", [], [])
    assert audited()["reads"]
    assert audited()["dry runs"] == []


def test_check_and_repair_show_only_the_programs_edits(deployed, audited):
    before = exported(deployed)
    deployed.use(NEW)
    deployed.set_config({"image": "shop:2", "mode": "test"})
    try:
        checked = assistant(deployed, "check", "--live", *JSON)
        repaired = assistant(deployed, "repair", "--yes", *JSON)
    finally:
        deployed.use(OLD)
    assert checked.stack["upgrades"] == [{"provider": "kubernetes", "old": OLD, "new": NEW}]
    assert {name: (f["op"], *f["causes"]) for name, f in checked.findings.items()} == {
        "settings": ("replace", "program"),
        "web": ("update", "program"),
        "worker": ("update", "program"),
        "scaled": ("update", "program"),
        "unready": ("update", "program"),
    }
    assert (repaired.stack["repair"]["status"], exported(deployed)) == ("nothing-to-do", before)
    assert not [form for form in forms_of_the_secrets() if form in checked.output + repaired.output]
    assert audited()["dry runs"]


@pytest.mark.parametrize(
    "setting", [None, "PULUMI_K8S_SKIP_UPDATE_UNREACHABLE", "PULUMI_K8S_DELETE_UNREACHABLE"]
)
def test_an_unreachable_cluster_is_not_read(deployed, setting):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        kubeconfig = deployed.cluster.kubeconfig("assistant", closed.getsockname()[1])
        env = {"KUBECONFIG": kubeconfig, **({setting: "true"} if setting else {})}
        ran = assistant(deployed, "drift", *JSON, code=1, **env)
    assert (ran.stack["findings"], len(ran.stack["unreached"])) == ([], RESOURCES)
    assert "DELETE_UNREACHABLE" not in ran.output
    assert "state delete" not in ran.output


def test_an_expired_token_is_not_read(deployed):
    ran = assistant(deployed, "drift", *JSON, code=1, KUBECONFIG=deployed.cluster.kubeconfig("x"))
    assert (ran.stack["findings"], len(ran.stack["unreached"])) == ([], RESOURCES)
    assert "provide credentials" in ran.output


def test_another_cluster_with_the_same_names_is_not_trusted(deployed, tmp_path):
    with control_plane(tmp_path) as other:
        other.call("POST", "/api/v1/namespaces", {"metadata": {"name": "shop"}})
        ran = assistant(deployed, "drift", *JSON, code=1, KUBECONFIG=other.kubeconfig("assistant"))
    assert ran.stack["findings"] == []
    assert [error["kind"] for error in ran.stack["errors"]] == ["suspect-read"]


@needs_corpus
@pytest.mark.parametrize("name", ["1.0.4.state", "3.0.0.stack"])
def test_this_build_accepts_the_state_of_older_releases(deployed, audited, tmp_path, name):
    """Only one release can be built, so it answers for the old one too."""
    state = read_state(CORPUS / "states" / f"pulumi-eks--extra-sg--{name}.json")
    own = [entry for entry in state.resources if package_of(entry.type) == "kubernetes"]
    # A saved state's cluster is not contacted, so the plugin must answer without one.
    kubeconfig = json.loads(Path(deployed.cluster.kubeconfig("assistant")).read_text())
    del kubeconfig["users"]
    config = {"version": OLD, "kubeconfig": json.dumps(kubeconfig)}
    own = [replace(e, inputs=config, outputs=config) if e.is_provider else e for e in own]
    file = tmp_path / "state.json"
    file.write_text(json.dumps(state.with_resources(own).to_export()))
    flags = ("--state", file, "--format", "json")
    forecast = assistant(deployed, "forecast", f"kubernetes@{NEW}", *flags, code=0).stack[
        "forecast"
    ]
    assert {item["verdict"] for item in forecast["resources"]} == {"quiet"}
    assert (forecast["basis"], forecast["removals"]) == ("plugins", [])


def test_the_audit_log_does_show_a_write(cluster, deployed):
    cluster.call("POST", "/api/v1/namespaces", {"metadata": {"name": "a"}}, user="assistant")
    assert [write.split()[0] for write in cluster.requests_of_the_tool()["writes"]] == ["create"]
