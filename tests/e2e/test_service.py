"""Stacks in a service: their names, config, references, environments and policies."""

import json
import os
import sys

import pulumi
import pytest
from packaging.version import Version

import assistant
from assistant.model.urn import name_of
from tests.support.running import assistant as run_assistant
from tests.support.running import files_holding, run
from tests.support.running import pulumi as run_pulumi
from tests.support.service import secret
from tests.support.widget_plugin import GADGET
from tests.support.workshop import Thing, Workshop

STACK = "acme/shop/dev"
CANARY = "esc-s3cret-canary"
PROGRAM = """
import os, pulumi
from pulumi import ResourceOptions as Options

version = os.environ["VERSION"]
config = pulumi.Config()
inputs = {"name": "one", "note": config.get("note"), "color": os.environ.get("SHOP_COLOR")}
inputs |= {"zones": config.get_object("zones"), "token": config.get_secret("token")}
provider = None
if os.environ.get("MAPPED"):
    mapped = Options(version=version, env_var_mappings={"SHOP_SECOND": "SHOP_ACCOUNT"})
    provider = pulumi.ProviderResource("widgets", "second", {}, mapped)
options = Options(version=version, provider=provider)
pulumi.CustomResource("widgets:index:Gadget", "one", inputs, options)
"""


@pytest.fixture
def shop(engine, tmp_path, service):
    return Workshop(tmp_path, service, STACK)


def local_program(shop, stack_file="", project=""):
    """A program on disk, in `app`, deployed on 1.0.0."""
    (shop.project / "Pulumi.yaml").write_text(f"name: shop\nruntime: python\nmain: app\n{project}")
    (shop.project / "app").mkdir()
    (shop.project / "app" / "__main__.py").write_text(PROGRAM)
    with (shop.project / "Pulumi.dev.yaml").open("a") as file:
        file.write(stack_file)
    shop.env["VERSION"] = "1.0.0"
    run_pulumi(shop, "up", "--yes", "--skip-preview", "--stack", STACK)
    for left in (shop.folder / "tmp").glob("esc-*"):
        left.unlink()


def require_cli(shop, version, what):
    if shop.cli().version < Version(version):
        pytest.skip(f"this CLI has no {what}")


def bumped_plan(shop):
    shop.env["VERSION"] = "1.6.0"
    return assistant.plan_repair(shop.stack(STACK))


def test_a_stack_with_an_environment_and_typed_config_is_rehearsed(shop, service):
    service.environments["shop/base"] = {
        "values": {
            "pulumiConfig": {"shop:note": "from ESC", "shop:token": secret(CANARY)},
            "environmentVariables": {"SHOP_COLOR": "red"},
            "files": {"SHOP_KEY_FILE": secret(CANARY)},
        }
    }
    typed = "config:\n  zones: {type: array, items: {type: string}}\n"
    local_program(shop, "environment: [shop/base]\nconfig:\n  shop:zones: [a, b]\n", typed)
    before = {file: file.read_bytes() for file in (*shop.project.glob("Pulumi.*"),)}
    shop.env["VERSION"] = "1.6.0"
    repaired = run_assistant(shop, "repair", "-s", STACK, "--yes", "--format", "json", code=0)
    assert (repaired.stack["repair"]["rehearsed"], repaired.findings) == (True, {})
    assert files_holding(shop.folder, CANARY) == []
    assert {file: file.read_bytes() for file in before} == before
    assert list(json.loads((shop.home / "credentials.json").read_text())["accounts"]) == [
        service.url
    ]

    run_assistant(shop, "rollback", "-s", STACK, "--yes", code=0)
    service.environments["shop/base"]["values"]["environmentVariables"]["SHOP_COLOR"] = "blue"
    plan = bumped_plan(shop)
    assert [(name_of(e.urn), e.required) for e in plan.expectations] == [("one", ("color",))]


def test_a_reference_to_a_stack_in_the_service_is_rehearsed(shop):
    other = pulumi.automation.Stack.create("acme/shop/network", shop.inline.workspace)
    other.up(program=lambda: pulumi.export("token", pulumi.Output.secret(CANARY)))

    def program(version):
        network = pulumi.StackReference(f"{pulumi.get_organization()}/shop/network")
        Thing(GADGET, "one", version, {"token": network.require_output("token")})

    shop.deploy(lambda: program("1.0.0"))
    plan = shop.plan(lambda: program("1.6.0"))
    assert (plan.rehearsed, len(plan.repairs), plan.expectations) == (True, 1, ())
    assert files_holding(shop.folder, CANARY) == []


@pytest.mark.parametrize("mapped", [False, pytest.param(True, marks=pytest.mark.bridge)])
def test_a_plugin_starts_as_the_engine_starts_it(shop, service, mapped):
    if mapped:
        require_cli(shop, "3.220", "envVarMappings")
        shop.env["MAPPED"] = "yes"
    variables = {"SHOP_ACCOUNT": secret("first"), "SHOP_SECOND": "second", "SHOP_LIMIT": 5}
    service.environments["shop/base"] = {"values": {"environmentVariables": variables}}
    later = {"environmentVariables": {"SHOP_LIMIT": True}, "files": {"SHOP_KEY_FILE": "a\nb\n"}}
    service.environments["shop/later"] = {"values": later}
    log = shop.folder / "surroundings"
    shop.env |= {"WIDGET_SURROUNDINGS": str(log), "SHOP_ACCOUNT": "the shell's"}
    own = "{imports: [shop/base, shop/later], values: {environmentVariables: {SHOP_OWN: own}}}"
    local_program(shop, f"environment: {own}\n")
    under_engine = json.loads(log.read_text().splitlines()[-1])
    assert under_engine["SHOP_ACCOUNT"] == ("second" if mapped else "first")

    log.unlink()
    newer = {"PULUMI_PROJECT": "shop"}  # Old CLIs do not set it.
    run_assistant(shop, "drift", "-s", STACK, code=0)
    assert json.loads(log.read_text().splitlines()[0]) == newer | under_engine


def test_an_environment_that_cannot_be_opened_stops_the_read(shop, service):
    service.environments["shop/base"] = {"values": {"environmentVariables": {"SHOP_ACCOUNT": "a"}}}
    local_program(shop, "environment: [shop/base]\n")
    shop.env["WIDGET_SURROUNDINGS"] = str(shop.folder / "surroundings")
    service.environments.clear()
    assert (
        "ESC environment cannot be opened"
        in run_assistant(shop, "drift", "-s", STACK, code=1).stdout
    )

    computed = "{values: {environmentVariables: {SHOP_ACCOUNT: {fn::toJSON: a}}}}"
    (shop.project / "Pulumi.dev.yaml").write_text(f"environment: {computed}\n")
    assert "computes SHOP_ACCOUNT" in run_assistant(shop, "drift", "-s", STACK, code=1).stdout
    assert not (shop.folder / "surroundings").exists()


@pytest.mark.parametrize("kind", ["config", "managedEnvironment"])
@pytest.mark.bridge
def test_config_that_the_service_holds_is_what_is_previewed(shop, service, kind):
    require_cli(shop, "3.174" if kind == "config" else "3.277", "config in the service")
    definition = {"values": {"pulumiConfig": {"shop:note": "held"}}}
    service.environments["shop/dev"] = definition
    if kind == "config":
        service.stacks[STACK].extra = {"config": {"environment": "shop/dev"}}
        local_program(shop, "config:\n  shop:note: left over\n")
    else:
        service.stacks[STACK].extra = {"managedEnvironment": "shop/dev"}
        local_program(shop, f"environment: {json.dumps(definition)}\n")
    plan = bumped_plan(shop)
    assert (plan.rehearsed, len(plan.repairs), plan.expectations) == (True, 1, ())


def test_a_stack_is_one_stack_however_it_is_spelt(engine, tmp_path, service):
    shop = Workshop(tmp_path, service)
    local = ("dev", "ada/dev", "ada/shop/dev")
    shop.deploy(lambda: Thing(GADGET, "one", "1.0.0"))
    pulumi.automation.Stack.create(STACK, shop.inline.workspace)
    assert shop.repair(lambda: Thing(GADGET, "one", "1.6.0")).changed
    run_pulumi(shop, "login", service.url)
    shop.env["PULUMI_BACKEND_URL"] = ""
    assert [len(assistant.list_backups(shop.stack(name))) for name in (*local, STACK)] == [
        1,
        1,
        1,
        0,
    ]

    shop.drift("one", note="by hand")
    record = ("--record", tmp_path / "record.json", "--format", "json")
    runs = (run_assistant(shop, "drift", "-s", name, *record, code=3) for name in local)
    assert [ran.findings["one"]["status"] for ran in runs] == ["new", "known", "known"]


POLICY = """
from pulumi_policy import EnforcementLevel, PolicyPack, ResourceValidationPolicy

def no_red(args, report):
    if args.props.get("color") == "red":
        report("Gadgets must not be red")

policy = ResourceValidationPolicy("no-red", "Colours", no_red)
PolicyPack("house", [policy], EnforcementLevel.MANDATORY)
"""


def test_a_policy_violation_is_no_broken_preview(shop, service):
    local_program(shop)
    pack = shop.home / "policies" / "acme" / "pulumi-analyzer-house-v1"
    pack.mkdir(parents=True)
    (pack / "PulumiPolicy.yaml").write_text("runtime: python\nversion: 1.0.0\n")
    (pack / "__main__.py").write_text(POLICY)
    # Its pin of protobuf is older than the Pulumi SDK's here, so it is not among the dependencies.
    install = ["install", "--quiet", "--no-deps", "--target", pack, "pulumi-policy==1.21.0"]
    run(shop, [sys.executable, "-m", "pip", *install], code=0)
    service.policies = [{"name": "house", "version": 1, "versionTag": "1"}]
    shop.env |= {"VERSION": "1.6.0", "SHOP_COLOR": "red"}
    shop.env["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # noqa: PTH120

    repaired = run_assistant(shop, "repair", "-s", STACK, "--yes", code=3)
    assert "Repaired and verified 1" in repaired.stdout
    assert "no-red of the pack house is violated" in repaired.stdout.replace("`", "")
    checked = run_assistant(shop, "check", "-s", STACK, "--format", "json", code=3).stack
    assert (checked["complete"], checked["errors"]) == (True, [])
    (violation,) = checked["policy_violations"]
    assert (name_of(violation["urn"]), violation["policy"]) == ("one", "no-red")
    assert "Gadgets must not be red" in violation["message"]


def test_bytes_that_are_no_text_do_not_stop_a_preview(shop):
    local_program(shop)
    with (shop.project / "app" / "__main__.py").open("a") as file:
        file.write("os.write(2, b'\\xff\\xfe' * 100_000 + b'\\n')\n")
    assert "no changes" in run_assistant(shop, "check", "-s", STACK, code=0).stdout
