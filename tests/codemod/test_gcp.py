"""pulumi-gcp 8 to 9, and 9 to 10."""

import pytest

from assistant.repairs.fit import carry
from tests.codemod.releases import catalogue, edit, stored

NINE, TEN = "pulumi-gcp-9", "pulumi-gcp-10"


@pytest.mark.parametrize(
    ("upgrade", "kind", "before", "after"),
    [
        (NINE, "bigtable.TableIamMember", "instance: a", "instanceName: a"),
        (
            NINE,
            "storage.Bucket",
            "retentionPolicy: { retentionPeriod: 60 }",
            'retentionPolicy: { retentionPeriod: "60" }',
        ),
        (NINE, "projects.Service", "service: s", "service: s, disableOnDestroy: true"),
        (NINE, "projects.Service", "disableOnDestroy: false", "disableOnDestroy: false"),
        (NINE, "bigquery.Table", "view: { query }", "view: { query, useLegacySql: true }"),
        (NINE, "bigquery.Table", "tableId: t", "tableId: t"),
        (TEN, "compute.BackendService", "name: n", 'name: n, loadBalancingScheme: "EXTERNAL"'),
        (TEN, "compute.BackendService", "loadBalancingScheme: s", "loadBalancingScheme: s"),
        (TEN, "secretmanager.SecretVersion", "secretDataWoVersion: 2", 'secretDataWoVersion: "2"'),
        (TEN, "bigquery.Dataset", "datasetId: d", "datasetId: d"),
    ],
)
def test_the_code_keeps_its_meaning(upgrade, kind, before, after):
    text, result = edit(upgrade, f'new gcp.{kind}("r", {{ {before} }});')
    assert (text, result.left) == (f'new gcp.{kind}("r", {{ {after} }});', [])


@pytest.mark.parametrize(("held", "added"), [("und:ci", ', default_collation="und:ci"'), ("", "")])
def test_a_dataset_keeps_the_collation_that_state_has(held, added):
    state = [stored("gcp:bigquery/dataset:Dataset", {}, {"defaultCollation": held})]
    text, _ = edit(TEN, 'gcp.bigquery.Dataset("r", dataset_id="d")', state, "a.py")
    assert text == f'gcp.bigquery.Dataset("r", dataset_id="d"{added})'


@pytest.mark.parametrize(("version", "after"), [(0, None), (3, "3")])
def test_a_secret_version_that_was_unset_stays_unset(version, after):
    token = "gcp:secretmanager/secretVersion:SecretVersion"
    resource = stored(token, {"secretDataWoVersion": version}).resource
    carried, _ = carry(resource, catalogue(TEN).change(token).recipes, None)
    assert [side.get("secretDataWoVersion") for side in (carried.inputs, carried.outputs)] == [
        after
    ] * 2
