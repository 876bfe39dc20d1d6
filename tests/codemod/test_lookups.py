"""The functions that the codemod adds, run by the real engine on the real 6.17.0 SDK."""

import shutil
from contextlib import closing

import pytest

from assistant.demo.sandbox import DnsSandbox
from assistant.demo.zone import ZONE_ID
from tests.codemod.upgrading import NOW, PROGRAMS, outputs, use_npm
from tests.support.dns import use_real_or_stand_in
from tests.support.node import TYPE_CHECK
from tests.support.places import SDK_CACHE
from tests.support.running import assistant, pulumi

TUNNELS = f"/client/v4/accounts/{ZONE_ID}/cfd_tunnel"
TUNNEL = {"id": "t1", "name": "t", "account_tag": ZONE_ID, "config_src": "local"}
ANSWERS = {TUNNELS: TUNNEL, f"{TUNNELS}/t1": TUNNEL, f"{TUNNELS}/t1/token": "the-token"}


@pytest.fixture
def zone(engine, tmp_path, monkeypatch):
    with closing(DnsSandbox(tmp_path, SDK_CACHE)) as sandbox:
        for file in sandbox.project.glob("*.py"):
            file.unlink()
        for version in ("5.49.1", "6.17.0"):
            use_real_or_stand_in(sandbox, version)
        dns = sandbox.api.answer
        monkeypatch.setattr(
            sandbox.api, "answer", lambda *request: ANSWERS.get(request[1]) or dns(*request)
        )
        yield sandbox


@pytest.mark.parametrize("file", ["__main__.py", "index.ts"])
def test_they_give_the_old_values_through_the_resources_own_provider(zone, file):
    shutil.copy(PROGRAMS / "lookups" / file, zone.project)
    if file.endswith(".ts"):
        use_npm(zone, "6.17.0")
    else:
        zone.use_sdk("6.17.0")
    zone.create_stack("dev")
    zone.set_config({"zone": ZONE_ID})
    assistant(zone, "codemod", "cloudflare@6.17.0", "--from", "5.49.1", "--yes", code=0)

    hosts = ["www.example.com", "example.com", "api.example.com"]
    pulumi(zone, "preview", "--stack", "dev", **TYPE_CHECK)
    for command in ("up", "refresh", "up"):
        pulumi(zone, command, *NOW, "dev")
        assert outputs(zone) == {"hosts": hosts, "token": "[secret]"}
    shown = pulumi(zone, "stack", "output", "token", "--show-secrets", "--stack", "dev")
    assert shown.stdout.strip() == "the-token"
    assert zone.api.tokens == {"1" * 40}
