"""A program that deploys another stack must do so on the user's own backend."""

import json
import sys

import pytest

import assistant
from assistant.engine import cli
from tests.support.processes import stopped_while_starting
from tests.support.running import pulumi as run_pulumi

PROGRAM = """
import json, os, pulumi
from pulumi import automation as auto

if log := os.environ.get("SEEN"):
    with open(log, "a") as file:
        print(json.dumps({k: v for k, v in os.environ.items() if k in NAMES}), file=file)
    inner = auto.create_or_select_stack("inner", "nested", lambda: pulumi.export("ran", True))
    if not inner.outputs():
        inner.up()
        open(log + ".deployed", "a").write("once")
options = pulumi.ResourceOptions(version=os.environ["VERSION"])
pulumi.CustomResource("widgets:index:Gadget", "one", {"name": "one"}, options)
"""
NAMES = ("PULUMI_BACKEND_URL", "PULUMI_HOME", "PULUMI_SKIP_CHECKPOINTS", "PULUMI_CONFIG_PASSPHRASE")


@pytest.fixture
def nesting(shop):
    (shop.project / "Pulumi.yaml").write_text("name: shop\nruntime: python\n")
    (shop.project / "__main__.py").write_text(PROGRAM.replace("NAMES", repr(NAMES)))
    run_pulumi(shop, "up", "--yes", "--skip-preview", "--stack", "dev", VERSION="1.0.0")
    shop.env |= {"VERSION": "1.6.0", "SEEN": str(shop.folder / "seen")}
    return shop


def assert_own_environment(shop, previews):
    own = {name: shop.env[name] for name in NAMES if name in shop.env}
    seen = (shop.folder / "seen").read_text().splitlines()
    assert list(map(json.loads, seen)) == [own] * previews
    assert (shop.folder / "seen.deployed").read_text() == "once"


def test_the_program_sees_the_users_environment_in_every_preview(nesting):
    plan = assistant.plan_repair(nesting.stack())
    assert (plan.rehearsed, len(plan.repairs)) == (True, 1)
    assert_own_environment(nesting, previews=2)


def test_where_that_cannot_be_had_there_is_no_rehearsal(nesting):
    nesting.env["PULUMI_IGNORE_AMBIENT_PLUGINS"] = "true"
    plan = assistant.plan_repair(nesting.stack())
    assert (plan.rehearsed, len(plan.repairs)) == (False, 1)
    assert "the program would not get your own environment" in plan.notes[0]
    assert_own_environment(nesting, previews=1)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no sessions")
def test_a_preview_with_no_launcher_is_killed_as_it_starts(shop, monkeypatch):
    (shop.project / "Pulumi.yaml").write_text("name: shop\nruntime: python\n")
    shop.env["PULUMI_IGNORE_AMBIENT_PLUGINS"] = "true"
    with stopped_while_starting(monkeypatch, cli, "preview"):
        assistant.check(shop.stack())
