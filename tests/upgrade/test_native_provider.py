"""Two releases of the real pulumi-kubernetes, which does not use the Terraform bridge.

It renders to a folder, so it needs no cluster.
"""

import pytest

from assistant.demo.sandbox import Sandbox
from tests.support.places import PLUGINS
from tests.support.real_parts import note_part
from tests.support.running import assistant, exported, pulumi, steps
from tests.support.tunnel import refusing_proxy

OLD, NEW = "4.24.1", "4.25.0"
JSON = ("--stack", "dev", "--format", "json")
KUBECONFIG = """
apiVersion: v1
kind: Config
current-context: closed
clusters: [{name: closed, cluster: {server: "%s"}}]
contexts: [{name: closed, context: {cluster: closed}}]
"""
PROGRAM = """
import os, pulumi

options = pulumi.ResourceOptions(version=os.environ["VERSION"])
for name, text in {"kept": "kept", "edited": os.environ["TEXT"]}.items():
    inputs = {
        "apiVersion": "v1",
        "kind": "ServiceAccount",
        "metadata": {"name": name, "labels": {"text": text}},
    }
    pulumi.CustomResource("kubernetes:core/v1:ServiceAccount", name, inputs, options)
"""


def test_check_forecast_and_repair(engine, tmp_path):
    kubeconfig, rendered = tmp_path / "kubeconfig", tmp_path / "rendered"
    sandbox = Sandbox(tmp_path, {"VERSION": OLD, "TEXT": "one", "KUBECONFIG": str(kubeconfig)})
    for version in (OLD, NEW):
        binary = PLUGINS / f"resource-kubernetes-v{version}" / "pulumi-resource-kubernetes"
        if not note_part(f"kubernetes {version}", binary.is_file()):
            pytest.skip(f"the real kubernetes {version} plugin is not installed")
        sandbox.use_plugin(binary, version)
    kubeconfig.write_text(KUBECONFIG % refusing_proxy())
    (sandbox.project / "Pulumi.yaml").write_text("name: cluster\nruntime: python\n")
    (sandbox.project / "__main__.py").write_text(PROGRAM)
    sandbox.create_stack("dev")
    sandbox.set_config({"kubernetes:renderYamlToDirectory": str(rendered)})
    pulumi(sandbox, "up", "--yes", "--skip-preview", "--stack", "dev")
    before, files = exported(sandbox), {f: f.read_text() for f in rendered.rglob("*.yaml")}
    assert len(files) == 2

    forecast = assistant(sandbox, "forecast", f"kubernetes@{NEW}", *JSON, code=0).stack["forecast"]
    assert {item["verdict"] for item in forecast["resources"]} == {"quiet"}
    sandbox.env |= {"VERSION": NEW, "TEXT": "two"}
    checked = assistant(sandbox, "check", *JSON, code=0)
    assert checked.stack["upgrades"] == [{"provider": "kubernetes", "old": OLD, "new": NEW}]
    assert {
        name: (f["op"], f["causes"], f["evidence"]) for name, f in checked.findings.items()
    } == {"edited": ("update", ["program"], "probed")}
    repair = assistant(sandbox, "repair", "--yes", *JSON, code=0).stack["repair"]
    assert (repair["status"], exported(sandbox)) == ("nothing-to-do", before)
    assert steps(sandbox) == {"edited": "update"}
    assert {f: f.read_text() for f in rendered.rglob("*.yaml")} == files
