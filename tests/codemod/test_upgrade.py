"""5.49.1 to 6.17.0 with no edit by hand: the real engine and SDKs, and any real plugin."""

import os
import shutil

import pytest

from tests.codemod.upgrading import NOW, PROGRAMS, deploy, outputs
from tests.support.dns import SECRET
from tests.support.dns_plugin import GET_ZONE
from tests.support.running import assistant, pulumi, steps

CODEMOD = ("codemod", "cloudflare@6.17.0")


def texts(zone):
    return {file.name: file.read_bytes() for file in zone.project.glob("*.*")}


def finish(zone, before):
    """After the bump: the repair and two deployments, with a refresh between them."""
    repair = assistant(zone, "repair", "--yes", "--stack", "dev", "--format", "json", code=0)
    assert not any("program" in f["causes"] or f["hazards"] for f in repair.findings.values())
    assert steps(zone) == {}
    for command in ("up", "refresh", "up"):
        pulumi(zone, command, *NOW, "dev")
        assert outputs(zone) == before
    assert zone.api.writes == []
    assert assistant(zone, *CODEMOD, code=0).stdout.count("Nothing is left to edit") == 1


def test_python(zone):
    shutil.copytree(PROGRAMS / "python", zone.project, dirs_exist_ok=True)
    zone.create_stack("dev")
    zone.set_secret("token", SECRET)
    zone.set_config({"cloudflare:retries": 2})
    zone.use_sdk("5.49.1")
    before, old = deploy(zone)["dev"], texts(zone)
    assert before["site"] == ["example.com", "www.example.com"]

    shown = assistant(zone, *CODEMOD, "--dry-run", code=3)
    assert "+api = cloudflare.DnsRecord(" in shown.stdout
    assert "--yes" in assistant(zone, *CODEMOD, code=1).stderr
    assert texts(zone) == old
    done = assistant(zone, *CODEMOD, "--yes", "--format", "json", code=0)
    assert done.json["files"] == ["Pulumi.dev.yaml", "__main__.py", "mail.py", "website.py"]
    assert SECRET not in shown.output + done.output + str(texts(zone))

    zone.use_sdk("6.17.0")
    finish(zone, before)


@pytest.mark.bridge
def test_yaml(zone):
    if not os.environ.get("ASSISTANT_TEST_BRIDGE"):
        pytest.skip("needs the YAML host, which scripts/with_bridge.py provides")
    program = (PROGRAMS / "yaml" / "Main.yaml").read_text()
    (zone.project / "Pulumi.yaml").write_text(f"name: dns\nruntime: yaml\n{program}")
    zone.create_stack("dev")
    before = deploy(zone)["dev"]
    if GET_ZONE not in pulumi(zone, "package", "get-schema", "cloudflare@6.17.0", code=None).stdout:
        pytest.skip("YAML needs the schema of getZone: such a 6.17.0 plugin is not installed")
    assert before["url"] == "https://www.example.com/"
    assistant(zone, *CODEMOD, "--yes", code=0)
    file = zone.project / "Pulumi.yaml"
    file.write_text(file.read_text().replace("5.49.1", "6.17.0"))
    finish(zone, before)
