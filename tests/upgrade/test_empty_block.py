"""google 4.84 to 5.7 turns `automatic: true` into the empty block `auto: {}`."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from tests.support import cases
from tests.support.bridge import BridgeSandbox
from tests.support.places import RECORDINGS
from tests.support.running import assistant, steps

pytestmark = pytest.mark.bridge

CASE = RECORDINGS / "cases" / "empty-block-recipe"
PROGRAM = """name: ca
runtime: yaml
resources:
  mailer:
    type: google:SecretManagerSecret
    properties: {secretId: mailer, replication: %s}
"""


class SecretManager(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200)
        self.end_headers()
        secret = {"name": "projects/1/secrets/mailer", "replication": {"automatic": {}}}
        self.wfile.write(json.dumps(secret).encode())

    do_POST = do_GET


@pytest.fixture
def google(tmp_path):
    sandbox = BridgeSandbox(tmp_path)
    with HTTPServer(("127.0.0.1", 0), SecretManager) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        sandbox.env |= {
            "GOOGLE_OAUTH_ACCESS_TOKEN": "unused",
            "GOOGLE_PROJECT": "shop-1",
            "GOOGLE_SECRET_MANAGER_CUSTOM_ENDPOINT": f"http://127.0.0.1:{server.server_port}/v1/",
            "GCE_METADATA_HOST": f"127.0.0.1:{server.server_port}",
            "ASSISTANT_RELEASES_URL": "none",
        }
        yield sandbox
        server.shutdown()


def test_a_recipe_that_fills_an_empty_block_ends_the_replacement(google):
    def run_on(version, replication):
        google.use_provider("google", version, includes=["google_secret_manager_secret"])
        (google.project / "Pulumi.yaml").write_text(PROGRAM % replication)

    run_on("4.84.0", "{automatic: true}")
    google.create_stack("dev")
    cases.up(google)
    run_on("5.7.0", "{auto: {}}")
    assert steps(google) == {"mailer": "replace"}

    for recipe in ("recipe-that-works.yaml", "recipe.yaml"):
        assistant(google, "repair", "-s", "dev", "--yes", "--recipes", CASE / recipe, code=0)
        # The plugin computes `effectiveLabels`, so that value comes from a live read.
        assert steps(google) == {}
        assistant(google, "rollback", "-s", "dev", "--yes", code=0)

    run_on("5.7.0", "{userManaged: {replicas: [{location: us-east1}]}}")
    assistant(google, "repair", "-s", "dev", "--yes", "--recipes", CASE / "recipe.yaml")
    assert steps(google) == {"mailer": "replace"}


def test_forecast_reads_an_export_whose_raw_state_delta_is_encrypted(google):
    arguments = ("--state", CASE / "state.json", "--recipes", CASE / "recipe-that-works.yaml")
    ran = assistant(google, "forecast", "google@5.7.0", *arguments, "--format", "json", code=3)
    assert {item["path"]: item["cause"] for item in ran.findings["mailer"]["properties"]} == {
        "replication": "churn",
        "terraformLabels": "churn",
        "effectiveAnnotations": "unexplained",
        "effectiveLabels": "unexplained",
    }
