"""Terraform's AWS 5.100.0 to 6.7.0, through the real bridge, on moto."""

import pytest
import yaml

from assistant.model.urn import name_of
from tests.support import aws
from tests.support.cases import up
from tests.support.places import ROOT
from tests.support.running import assistant, named, pulumi, state_of, steps

pytestmark = pytest.mark.bridge

DEV = ("--stack", "dev")
JSON = (*DEV, "--format", "json")
EDITS = {
    "{name: web, retentionInDays: 7}": "{name: web, retentionInDays: 14}",
    "{name: /web/colour,": "{region: us-west-2, name: /web/colour,",
    "site: europe": "site: ireland",
}
MOVED = ("region: eu-west-1", "region: eu-west-2")
GLOBAL = {"role", "role-inline", "policy", "role-attached", "profile", "user", "group"}


@pytest.fixture
def empty_moto(moto):
    aws.reset(moto)
    return moto


def managed(sandbox):
    return {name: entry for name, entry in named(state_of(sandbox)).items() if entry.is_managed}


def preview_of(sandbox):
    """Each step with its changed properties, as Pulumi itself gives them."""
    plan = pulumi(sandbox, "preview", "--json", *DEV).json
    return {
        name_of(step["urn"]): (
            step["op"],
            sorted(step.get("diffReasons") or step.get("detailedDiff") or ()),
        )
        for step in plan["steps"]
        if step["op"] != "same" and "::default" not in step["urn"]
    }


def upgrade_the_estate(sandbox):
    """Repair it beside three edits. Returns the edited program, and its preview after that."""
    up(sandbox)  # moto gets the tags of two types wrong when it creates them.
    assert steps(sandbox) == {}
    assistant(sandbox, "codemod", f"aws@{aws.NEW}", "--yes", code=0)
    sandbox.use(aws.NEW)
    unedited = sandbox.program.read_text()
    for edit in EDITS.items():
        sandbox.edit(*edit)
    edited = sandbox.program.read_text()

    repair = assistant(sandbox, "repair", *JSON, "--yes", code=0)
    shown = preview_of(sandbox)
    assert all("program" in repair.findings[name]["causes"] for name in shown.keys() - {"europe"})

    sandbox.program.write_text(unedited)
    assert steps(sandbox) == {}
    stored = managed(sandbox)
    assert len({entry.type for entry in stored.values()}) >= 40
    regions = {name: entry.outputs.get("region") for name, entry in stored.items()}
    assert regions == {
        name: None if name in GLOBAL else "eu-west-1" if name.startswith("eu-") else "us-east-1"
        for name in stored
    }

    # 6.7.0 leaves each resource in the region that state has, so only the provider changes.
    sandbox.edit(*MOVED)
    assert preview_of(sandbox) == {"europe": ("update", ["region"])}
    check = assistant(sandbox, "check", *JSON, code=3)
    assert check.findings["europe"]["hazards"] == ["target-changed"]

    sandbox.program.write_text(unedited)
    pulumi(sandbox, "refresh", "--yes", "--skip-preview", *DEV)
    assert {n: e.outputs.get("region") for n, e in managed(sandbox).items()} == regions
    return edited, shown


def test_the_estate_upgrades_and_each_edit_still_shows(tmp_path, empty_moto):
    _, shown = upgrade_the_estate(aws.deployed(tmp_path, empty_moto))
    assert [shown[name][0] for name in ("logs", "setting", "eu-bus")] == [
        "update",
        "replace",
        "update",
    ]


@pytest.mark.exhaustive
def test_the_upgraded_estate_previews_like_its_twin(tmp_path, empty_moto):
    sandbox = aws.deployed(tmp_path, empty_moto)
    edited, shown = upgrade_the_estate(sandbox)
    up(sandbox)
    pulumi(sandbox, "destroy", "--yes", "--skip-preview", *DEV)
    assert managed(sandbox) == {}

    up(sandbox)  # The twin, which the new release deploys.
    up(sandbox)
    sandbox.program.write_text(edited)
    assert preview_of(sandbox) == shown


def test_no_region_is_filled_under_a_provider_that_moves(tmp_path, empty_moto):
    program = small_program(("logs", "europe", "eu-logs"), "{}")
    sandbox = aws.deployed(tmp_path, empty_moto, program)
    sandbox.use(aws.NEW)
    sandbox.edit(*MOVED)
    ran = assistant(sandbox, "repair", *JSON, "--yes")
    moved = ran.findings["europe"]
    assert (moved["causes"], moved["hazards"]) == (["program"], ["target-changed"])
    regions = {name: entry.outputs.get("region") for name, entry in managed(sandbox).items()}
    assert regions == {"logs": "us-east-1", "eu-logs": None}


# 6 no longer takes "1" for true, and a flow log's group must now be named by its ARN.
STUBBORN = """
failing: {type: aws:LaunchTemplate, properties: {name: failing, ebsOptimized: "1"}}
respelt: {type: aws:LaunchTemplate, properties: {name: respelt, ebsOptimized: "0"}}
flows:
  type: aws:FlowLog
  properties:
    vpcId: ${network.id}
    trafficType: ALL
    iamRoleArn: ${role.arn}
    logGroupName: ${logs.name}
later: {type: aws:SsmParameter, properties: {name: later, type: String, value: "${failing.id}"}}
"""


def small_program(names, more=""):
    program = yaml.safe_load((ROOT / "stacks" / "aws" / "Pulumi.yaml").read_text())
    resources = {name: program["resources"][name] for name in names} | yaml.safe_load(more)
    return yaml.safe_dump(program | {"resources": resources, "outputs": {}}, sort_keys=False)


@pytest.mark.exhaustive
def test_three_that_cannot_be_repaired_do_not_hold_back_the_rest(tmp_path, empty_moto):
    program = small_program(("network", "role", "logs", "alerts"), STUBBORN)
    sandbox = aws.deployed(tmp_path, empty_moto, program)
    before = managed(sandbox)
    sandbox.use(aws.NEW)
    sandbox.edit("ebsOptimized: '0'", "ebsOptimized: 'false'")
    sandbox.edit("logGroupName: ${logs.name}", "logDestination: ${logs.arn}")

    ran = assistant(sandbox, "repair", *JSON, "--yes", code=1)
    summary = ran.stack["repair"]
    assert {name_of(item["urn"]) for item in summary["refusals"]} == {"failing", "respelt", "flows"}
    assert {name_of(r["urn"]) for r in summary["repairs"]} == {"network", "logs", "alerts", "later"}
    assert "`pulumi up` is not safe yet" in ran.stack["errors"][0]["message"]

    pulumi(sandbox, "refresh", "--yes", "--skip-preview", *DEV)
    assert {n: e.id for n, e in managed(sandbox).items()} == {n: e.id for n, e in before.items()}
