"""What the recipes for pulumi-gcp 9 and 10 make of written state. No plugin judges it here."""

import pytest
import yaml

from assistant.model.release import Release
from assistant.recipes.loading import load_recipes
from assistant.repairs.fit import carry
from assistant.repairs.reshape import EditError
from tests.support.building import part

RECIPES = load_recipes(["gcp"])
RELEASES = {8: Release("gcp", "8.41.1"), 9: Release("gcp", "9.0.0"), 10: Release("gcp", "10.0.0")}
# The new major, a type, and its properties before and after.
CASES = yaml.safe_load("""
- [9, bigtable.TableIamMember, {instance: a, table: t}, {instanceName: a, table: t}]
- [9, storage.Bucket, {retentionPolicy: {retentionPeriod: 60, isLocked: true}},
                      {retentionPolicy: {retentionPeriod: "60", isLocked: true}}]
- [9, cloudrunv2.WorkerPool, {template: {containers: [{image: a, dependsOns: [b]}]}},
                             {template: {containers: [{image: a}]}}]
- [9, gkehub.Membership, {membershipId: a, description: b}, {membershipId: a}]
- [9, colab.RuntimeTemplate, {softwareConfig: {envs: [a], postStartupScriptConfig: {a: b}}},
                             {softwareConfig: {envs: [a]}}]
- [9, redis.Cluster, {shardCount: 3, allowFewerZonesDeployment: true}, {shardCount: 3}]
- [9, compute.Subnetwork, {name: a, enableFlowLogs: false}, {name: a}]
- [9, compute.Subnetwork, {enableFlowLogs: true}, {enableFlowLogs: true}]
- [10, secretmanager.SecretVersion, {secretDataWoVersion: 2}, {secretDataWoVersion: "2"}]
- [10, secretmanager.SecretVersion, {secretDataWo: a, secretDataWoVersion: 0},
                                    {secretDataWo: a, secretDataWoVersion: "0"}]
- [10, bigquery.DataTransferConfig, {sensitiveParams: {secretAccessKeyWoVersion: 1}},
                                    {sensitiveParams: {secretAccessKeyWoVersion: "1"}}]
- - 10
  - cloudrunv2.WorkerPool
  - customAudiences: [a]
    template: {containers: [{startupProbe: {httpGet: {httpHeaders: {name: a}}}}]}
  - template: {containers: [{startupProbe: {httpGet: {httpHeaders: [{name: a}]}}}]}
- [10, chronicle.ReferenceList, {scopeInfos: [{scope: a}]}, {scopeInfo: {scope: a}}]
""")


def carried(major, kind, properties):
    module, name = kind.split(".")
    stored = part("a", properties, token=f"gcp:{module}/{name[0].lower()}{name[1:]}:{name}")
    return carry(stored, RECIPES.matching(stored, RELEASES[major - 1], RELEASES[major]), None)


@pytest.mark.parametrize(("major", "kind", "before", "after"), CASES)
def test_old_state_takes_the_new_shape_and_new_state_is_left_alone(major, kind, before, after):
    resource, _ = carried(major, kind, before)
    assert (resource.inputs, resource.outputs) == (after, after)
    assert carried(major, kind, after)[1] == []


def test_every_recipe_that_edits_state_has_a_case():
    used = {edit.source for case in CASES for edit in carried(*case[:3])[1]}
    assert used == {r.id for r in RECIPES.recipes if r.edits and r.id.startswith("gcp/")}


def test_a_worker_pool_keeps_the_input_that_later_releases_have_again():
    pool = part("a", token="gcp:cloudrunv2/workerPool:WorkerPool")
    assert RECIPES.matching(pool, RELEASES[8], Release("gcp", "9.37.1")) == ()


def test_a_second_scope_is_not_dropped():
    with pytest.raises(EditError):
        carried(10, "chronicle.ReferenceList", {"scopeInfos": [{"scope": "a"}, {"scope": "b"}]})
