"""The state recipes for pulumi-gcp 9, on the Terraform provider inside it: 6.49.2 to 7.33.0.

The old release writes the state, against an API that gives back what it was sent.
"""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import yaml

from assistant.recipes.loading import load_recipes
from tests.support.bridge import BridgeSandbox, terraform_names
from tests.support.cases import up
from tests.support.running import assistant, named, pulumi, state_of, steps

pytestmark = pytest.mark.bridge

OLD, NEW = "6.49.2", "7.33.0"
SERVICES = ("STORAGE", "BIGTABLE", "GKE_HUB", "REDIS", "CLOUD_RUN_V2")
TYPES = {
    "gcp/9/bucket": "StorageBucket",
    "gcp/9/table-iam": "BigtableTableIamMember",
    "gcp/9/membership": "GkeHubMembership",
    "gcp/9/zones": "RedisCluster",
}
WITH_NEW_DEFAULT = ("archive", "fleet", "cache", "workers")
PROGRAM = """name: shop
runtime: yaml
resources:
  archive:
    type: google:StorageBucket
    properties: {name: archive, location: US, retentionPolicy: {retentionPeriod: 3600}}
  reader:
    type: google:BigtableTableIamMember
    properties: {instance: main, table: orders, role: roles/viewer, member: "user:a@example.com"}
  fleet:
    type: google:GkeHubMembership
    properties: {membershipId: fleet}
  cache:
    type: google:RedisCluster
    properties: {allowFewerZonesDeployment: true, name: cache, shardCount: 3, region: us-east1}
  workers:
    type: google:CloudRunV2WorkerPool
    properties:
      name: workers
      location: us-east1
      template: {containers: [{dependsOns: [proxy], image: worker}]}
"""
CODE_EDITS = {
    "retentionPeriod: 3600": 'retentionPeriod: "3600"',
    "instance: main": "instanceName: main",
    "allowFewerZonesDeployment: true, ": "",
}


class Echo(BaseHTTPRequestHandler):
    """Each service has one object, which is the last that was sent to it."""

    def do_GET(self):
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        service, objects = self.path.split("/")[1], self.server.objects
        if self.command != "GET" and ":getIamPolicy" not in self.path:
            objects[service] = sent.get("policy", sent)
        found = {"id": "made", "name": "made", "projectNumber": "1", **objects.get(service, {})}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(found | {"done": True, "response": found}).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def google(tmp_path):
    sandbox = BridgeSandbox(tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        server.objects = {}
        Thread(target=server.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        sandbox.env |= {
            "GOOGLE_OAUTH_ACCESS_TOKEN": "unused",
            "GOOGLE_PROJECT": "shop-1",
            "GCE_METADATA_HOST": host,
            "ASSISTANT_RELEASES_URL": "none",
            **{f"GOOGLE_{name}_CUSTOM_ENDPOINT": f"http://{host}/{name}/v1/" for name in SERVICES},
        }
        yield sandbox
        server.shutdown()


def for_terraform(file):
    """The shipped recipes, with Terraform's names and versions."""
    recipes = [
        recipe.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        | {"types": [f"google:*:{TYPES[recipe.id]}"], "numbering": "terraform"}
        | {"from": f"=={OLD}", "to": f"=={NEW}"}
        for recipe in load_recipes(["gcp"]).recipes
        if recipe.id in TYPES
    ]
    file.write_text(yaml.safe_dump({"format_version": 1, "recipes": recipes}))
    return file


def test_the_recipes_and_a_live_read_leave_only_real_edits(google, tmp_path):
    program, includes = google.project / "Pulumi.yaml", terraform_names(PROGRAM, "google")
    program.write_text(PROGRAM)
    google.use_provider("google", OLD, includes=includes)
    google.create_stack("dev")
    up(google)
    before = named(state_of(google))

    migrated = PROGRAM
    for edit in CODE_EDITS.items():
        migrated = migrated.replace(*edit)
    program.write_text(migrated.replace('"3600"', '"60"').replace("Name: main", "Name: other"))
    google.use_provider("google", NEW, includes=includes)
    recipes = for_terraform(tmp_path / "recipes.yaml")
    ran = assistant(google, "repair", "-s", "dev", "-y", "--recipes", recipes, "--format", "json")
    assert ran.code == 0, ran.output
    left = {
        (name, found["op"], item["path"], item["cause"])
        for name, found in ran.findings.items()
        for item in found["properties"]
    }
    assert left == {
        ("archive", "update", "retentionPolicy.retentionPeriod", "program"),
        ("reader", "replace", "instanceName", "program"),
    }

    program.write_text(migrated)
    assert steps(google) == {}
    # The provider's own read gives the default of this new argument, which no API holds.
    stored = named(state_of(google))
    assert all(stored[name].outputs["deletionPolicy"] for name in WITH_NEW_DEFAULT)
    pulumi(google, "refresh", "--yes", "--skip-preview", "-s", "dev")
    after = named(state_of(google))
    assert all(after[name].id == entry.id for name, entry in before.items() if entry.is_managed)
