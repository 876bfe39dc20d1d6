"""Two releases of the real pulumi-command, a provider that does not use the Terraform bridge."""

import pytest

from assistant.demo.sandbox import Sandbox
from tests.support.places import PLUGINS
from tests.support.real_parts import note_part
from tests.support.running import assistant, exported, pulumi, steps

OLD, NEW = "0.11.1", "1.0.1"
JSON = ("--stack", "dev", "--format", "json")
PROGRAM = """
import os, pulumi

for name, text in {"kept": "echo kept", "edited": os.environ["COMMAND"]}.items():
    inputs = {"create": text, "triggers": [text], "environment": {"A": pulumi.Output.secret("b")}}
    options = pulumi.ResourceOptions(version=os.environ["VERSION"])
    pulumi.CustomResource("command:local:Command", name, inputs, options)
"""


def test_check_forecast_and_repair(engine, tmp_path):
    sandbox = Sandbox(tmp_path, {"VERSION": OLD, "COMMAND": "echo one"})
    for version in (OLD, NEW):
        binary = PLUGINS / f"resource-command-v{version}" / "pulumi-resource-command"
        if not note_part(f"command {version}", binary.is_file()):
            pytest.skip(f"the real command {version} plugin is not installed")
        sandbox.use_plugin(binary, version)
    (sandbox.project / "Pulumi.yaml").write_text("name: shell\nruntime: python\n")
    (sandbox.project / "__main__.py").write_text(PROGRAM)
    sandbox.create_stack("dev")
    pulumi(sandbox, "up", "--yes", "--skip-preview", "--stack", "dev")
    before = exported(sandbox)

    forecast = assistant(sandbox, "forecast", f"command@{NEW}", *JSON, code=0).stack["forecast"]
    assert {item["verdict"] for item in forecast["resources"]} == {"quiet"}
    sandbox.env |= {"VERSION": NEW, "COMMAND": "echo two"}
    checked = assistant(sandbox, "check", *JSON, code=0)
    assert checked.stack["upgrades"] == [{"provider": "command", "old": OLD, "new": NEW}]
    assert {
        name: (f["op"], f["causes"], f["evidence"]) for name, f in checked.findings.items()
    } == {"edited": ("update", ["program"], "probed")}
    repair = assistant(sandbox, "repair", "--yes", *JSON, code=0).stack["repair"]
    assert (repair["status"], exported(sandbox)) == ("nothing-to-do", before)
    assert steps(sandbox) == {"edited": "update"}
