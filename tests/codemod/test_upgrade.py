"""5.49.1 to 6.17.0 on the real engine and the real plugins, with no edit by hand."""

import json
import os
import shutil
from contextlib import closing
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from assistant.demo.sandbox import DnsSandbox
from assistant.demo.zone import ZONE, ZONE_ID
from tests.support.dns import SECRET
from tests.support.places import SDK_CACHE, real_cloudflare
from tests.support.running import assistant, pulumi, steps

PROGRAMS = Path(__file__).parent / "programs"
CODEMOD = ("codemod", "cloudflare@6.17.0")
NOW = ("--yes", "--skip-preview", "--stack", "dev")


def with_list_of_zones(handler):
    """`getZone` searches by name, which the loopback API does not offer by itself."""

    class Handler(handler):
        def do_GET(self):
            url = urlsplit(self.path)
            if url.path != "/client/v4/zones":
                super().do_GET()
                return
            query = parse_qs(url.query)
            is_found = query["name"] == [ZONE] and query.get("page", ["1"]) == ["1"]
            zones = [{"id": ZONE_ID, "name": ZONE}] * is_found
            pages = {"page": 1, "total_pages": 1, "count": len(zones), "total_count": len(zones)}
            payload = json.dumps({"success": True, "result": zones, "result_info": pages}).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)

    return Handler


@pytest.fixture
def zone(request, tmp_path):
    binaries = {version: real_cloudflare(version) for version in ("5.49.1", "6.17.0")}
    request.getfixturevalue("engine")
    with closing(DnsSandbox(tmp_path, SDK_CACHE)) as sandbox:
        (sandbox.project / "records.py").unlink()
        sandbox.use_plugin(binaries["5.49.1"], "5.49.1")
        sandbox.new_plugin = binaries["6.17.0"]
        answer = sandbox.api.answer

        def knowing_the_apex(method, path, body):
            return answer(method, path, body | {"name": ZONE} if body.get("name") == "@" else body)

        sandbox.api.answer = knowing_the_apex
        server = sandbox.api._server
        server.RequestHandlerClass = with_list_of_zones(server.RequestHandlerClass)
        yield sandbox


def deploy(zone):
    pulumi(zone, "up", *NOW)
    zone.api.forget_unused_data()
    zone.api.requests.clear()
    zone.use_plugin(zone.new_plugin, "6.17.0")
    return outputs(zone)


def outputs(zone):
    return pulumi(zone, "stack", "output", "--json", "--stack", "dev").json


def texts(zone):
    return {file.name: file.read_bytes() for file in zone.project.glob("*.*")}


def finish(zone, before):
    """After the bump: the repair and two deployments, with a refresh between them."""
    repair = assistant(zone, "repair", "--yes", "--stack", "dev", "--format", "json", code=0)
    assert not any("program" in f["causes"] or f["hazards"] for f in repair.findings.values())
    assert steps(zone) == {}
    for command in ("up", "refresh", "up"):
        pulumi(zone, command, *NOW)
        assert outputs(zone) == before
    assert zone.api.writes == []
    assert assistant(zone, *CODEMOD, code=0).stdout.count("Nothing is left to edit") == 1


def test_python(zone):
    shutil.copytree(PROGRAMS / "python", zone.project, dirs_exist_ok=True)
    zone.create_stack("dev")
    zone.set_secret("token", SECRET)
    zone.set_config({"cloudflare:retries": 2})
    zone.use_sdk("5.49.1")
    before, old = deploy(zone), texts(zone)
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


def test_yaml(zone):
    if not os.environ.get("ASSISTANT_TEST_BRIDGE"):
        pytest.skip("needs the YAML host, which scripts/with_bridge.py provides")
    (zone.project / "__main__.py").unlink()
    program = (PROGRAMS / "yaml" / "Main.yaml").read_text()
    (zone.project / "Pulumi.yaml").write_text(f"name: dns\nruntime: yaml\n{program}")
    zone.create_stack("dev")
    before = deploy(zone)
    assert before["url"] == "https://www.example.com/"
    assistant(zone, *CODEMOD, "--yes", code=0)
    file = zone.project / "Pulumi.yaml"
    file.write_text(file.read_text().replace("5.49.1", "6.17.0"))
    finish(zone, before)
