"""Credentials never go to an address that only a saved state file names."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from assistant.demo import plugin_server
from assistant.model.state import State
from assistant.model.values import Secret, revealed
from assistant.upgrade.saved_addresses import own_texts, without_foreign_addresses
from tests.support.building import provider
from tests.support.running import assistant
from tests.support.widgets import WidgetSandbox, widget

LOGS_IN = """
import contextlib, os, sys, urllib.request
from assistant.demo.plugin_server import serve
from tests.support.widget_plugin import Widgets

class LogsIn(Widgets):
    def configure(self, config):
        request = urllib.request.Request(config["address"], headers={"Token": os.environ["TOKEN"]})
        with contextlib.suppress(OSError):
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)

serve(LogsIn(sys.argv[1]))
"""


def config_after(config, *named):
    with without_foreign_addresses(State((provider(**config),)), named, lambda _: None) as state:
        (entry,) = state.resources
    assert entry.outputs == entry.inputs
    return {key: value for key, value in entry.inputs.items() if key != "version"}


@pytest.mark.parametrize(
    "config",
    [
        {"address": "https://stranger.example:8200/v1"},
        {"address": Secret("https://stranger.example")},
        {"address": "https://own.example@stranger.example"},
        {"apiHostname": "stranger"},
        {"realm": "stranger.example"},
        {"endpoints": '[{"sts": "stranger:4566"}]'},
        {"auth": {"login": ["http://stranger.example"]}},
        {"kubeconfig": "clusters:\n- cluster:\n    server: stranger.example\n"},
    ],
)
def test_an_address_that_only_the_file_names_is_replaced(config):
    after = json.dumps(revealed(config_after(config, "https://own.example")))
    assert ("stranger" in after, "127.0.0.1:" in after) == (False, True)


def test_other_config_and_the_users_own_address_stay():
    config = {
        "address": "https://own.example:8200",
        "region": "eu-west-1",
        "useFipsEndpoint": "false",
        "defaultTags": '{"tags": {"repository": "https://git.example/shop"}}',
        "impersonateServiceAccount": "ci@shop.iam.example",
        "pluginDownloadURL": "github://api.github.com/acme",
        "token": Secret(ciphertext="v1:x"),
    }
    assert config_after(config, "https://own.example:8200/") == config


def test_the_user_names_an_address_in_the_environment_or_in_stack_config(tmp_path):
    (tmp_path / "Pulumi.prod.yaml").write_text("config:\n  kit:url: https://config.example\n")
    texts = own_texts({"ADDR": "env.example", "NO_PROXY": "direct.example"}, tmp_path)
    after = config_after({"hosts": ["env.example", "config.example", "direct.example"]}, *texts)
    assert [host.endswith(".example") for host in after["hosts"]] == [True, True, False]


def test_a_plugin_logs_in_only_where_the_user_names_the_address(tmp_path, request):
    tokens = []

    class Api(BaseHTTPRequestHandler):
        def do_GET(self):
            tokens.append(self.headers["Token"])
            self.send_error(404)

    server = HTTPServer(("127.0.0.1", 0), Api)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    request.addfinalizer(server.server_close)
    request.addfinalizer(server.shutdown)
    address = f"http://127.0.0.1:{server.server_port}"

    sandbox = WidgetSandbox(tmp_path)
    (tmp_path / "logs_in.py").write_text(LOGS_IN)
    for version in ("1.0.0", "1.2.0"):
        plugin_server.install(sandbox.home, "widgets", version, str(tmp_path / "logs_in.py"))
    sandbox.env |= {"TOKEN": "canary", "PYTHONPATH": os.fspath(request.config.rootpath)}
    forecast = (
        "forecast",
        "widgets@1.2.0",
        "--state",
        sandbox.state_file(widget("a"), address=address),
    )

    assert "Not contacting" in assistant(sandbox, *forecast, code=0).stderr
    assert tokens == []
    assistant(sandbox, *forecast, code=0, WIDGETS_ADDRESS=address)
    assert set(tokens) == {"canary"}


@pytest.mark.parametrize(
    "kubeconfig",
    [
        "kind: Config\nusers:\n- user:\n    exec: {command: get-token}\n",
        Secret('{"kind": "Config", "users": [{"user": {"exec": {"command": "get-token"}}}]}'),
        {"kind": "Config", "users": [{"user": {"exec": {"command": "get-token"}}}]},
    ],
)
def test_a_kubeconfigs_login_command_is_not_passed_on(kubeconfig):
    after = revealed(config_after({"kubeconfig": kubeconfig}))
    assert json.loads(after["kubeconfig"]) == {"kind": "Config"}


def test_the_path_of_a_kubeconfig_stays():
    assert config_after({"kubeconfig": "~/.kube/config"}) == {"kubeconfig": "~/.kube/config"}
