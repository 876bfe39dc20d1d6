"""What the drafts find of AWS 6's renames on the real plugins, with their recipes switched off."""

import base64
import os
from contextlib import closing

import pytest
import yaml

from assistant.model.paths import format_path
from assistant.model.redaction import Redactor
from assistant.model.release import Parameterization, Release
from assistant.model.state import Resource
from assistant.plugins.locate import PluginHost
from assistant.plugins.pool import PluginPool
from assistant.recipes.loading import load_recipes
from assistant.repairs.builder import RepairBuilder
from assistant.repairs.drafts import drafts_for
from assistant.system.children import Reaper
from tests.support import aws
from tests.support.bridge import BRIDGE_VERSION, BridgeSandbox, parameter_value
from tests.support.drafting import plain_renames

pytestmark = pytest.mark.bridge

# Each is a type, its inputs, and further outputs. The last five have an input that is no rename.
WRITTEN = """
- [Instance, &cpu {ami: ami-1, instanceType: c5.large, cpuCoreCount: 2, cpuThreadsPerCore: 1},
   &options {cpuOptions: {coreCount: 2, threadsPerCore: 1, amdSevSnp: ""},
             getPasswordData: false, sourceDestCheck: true, userDataReplaceOnChange: false}]
- [SpotInstanceRequest, *cpu, {<<: *options, spotType: persistent, waitForFulfillment: false,
                               instanceInterruptionBehavior: terminate}]
- [BatchComputeEnvironment, {computeEnvironmentName: jobs, type: UNMANAGED}, {state: ENABLED}]
- [BatchComputeEnvironment, {computeEnvironmentNamePrefix: jobs, type: UNMANAGED}, {state: ENABLED}]
- [DxGatewayAssociation, {dxGatewayId: dx-1, vpnGatewayId: vgw-1},
   {__meta: '{"schema_version":"1"}'}]
- [EksAddon, {clusterName: main, addonName: vpc-cni, resolveConflicts: OVERWRITE}, {}]
- [FlowLog, {vpcId: vpc-1, trafficType: ALL, logGroupName: flows},
   {logDestinationType: cloud-watch-logs, maxAggregationInterval: 600}]
- [SsmAssociation, {name: patch, instanceId: i-1}, {applyOnlyAtCronInterval: false}]
- [ApiGatewayDeployment, {restApiId: a1, stageName: live, stageDescription: live}, {}]
- [Eip, {vpc: true}, {domain: vpc}]
- [NetworkmanagerCoreNetwork, {globalNetworkId: g-1, basePolicyRegion: us-east-1}, {}]
"""
CONFIG = {"region": "us-east-1", "accessKey": "test", "secretKey": "test"}
PROVIDER = Resource("urn:pulumi:dev::p::pulumi:providers:aws::main", "pulumi:providers:aws", CONFIG)


def written():
    for name, inputs, outputs in yaml.safe_load(WRITTEN):
        member = name[0].lower() + name[1:]
        token = f"aws:index/{member}:{name}"
        # The bridge keeps Terraform's own ID under this name. Without it, a diff plans a create.
        outputs = outputs | {f"{member}Id": "an-id", f"aws{name}Id": "an-id"}
        fields = {"custom": True, "id": "an-id", "provider": PROVIDER.reference}
        yield Resource(f"urn:pulumi:dev::p::{token}::r", token, inputs, inputs | outputs, fields)


def release(version):
    types = "".join(f"type: aws:{entry.type.rpartition(':')[2]}\n" for entry in written())
    value = base64.b64encode(parameter_value("aws", version, includes=aws.terraform_names(types)))
    base = Parameterization("terraform-provider", BRIDGE_VERSION, value.decode())
    return Release("aws", version, base)


@pytest.fixture
def pool(tmp_path, moto):
    sandbox = BridgeSandbox(tmp_path)
    env = os.environ | sandbox.env | aws.environment(tmp_path, moto)
    host = PluginHost(sandbox.project, sandbox.home, {k: v for k, v in env.items() if v})
    with closing(Reaper()) as reaper, closing(PluginPool(host, Redactor(), reaper)) as started:
        yield started


def test_the_drafts_find_most_renames_and_none_is_wrong(pool):
    old, new, shipped = release(aws.OLD), release(aws.NEW), load_recipes(["aws"])
    region = tuple(recipe for recipe in shipped.recipes if recipe.state_only)
    plugins = (pool.provider(one, PROVIDER) for one in (old, new))
    data = shipped.model_copy(update={"recipes": region})
    builder = RepairBuilder(old, new, *plugins, pool.schema(new), data, config=CONFIG)
    renames, drafted = set(), set()
    for stored in written():
        own = [r for r in shipped.recipes if r.covers(stored.type, old, new)]
        schemas = (pool.schema(one).resource(stored.type) for one in (old, new))
        for path, places in plain_renames(own, *schemas).items():
            renames |= {(stored.type, format_path(path), to) for to in places}
        trial = builder.run(stored)
        assert trial.baseline.error is None
        for draft in drafts_for(builder, pool.schema(old), stored, trial):
            drafted |= {(stored.type, edit.path, edit.to) for edit in draft.edits}
    assert drafted <= renames
    assert (len(drafted), len(renames)) == (6, 8), sorted(drafted)
