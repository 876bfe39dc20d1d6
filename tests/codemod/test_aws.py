"""pulumi-aws 6 to 7, and Terraform's AWS 5 to 6."""

import pytest

from assistant.repairs.fit import carry
from tests.codemod.releases import catalogue, edit, stored
from tests.codemod.support import reasons

AWS, TERRAFORM = "pulumi-aws-7", "terraform-aws-6"
EIP = "aws:ec2/eip:Eip"


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        ("ec2.Eip", "{ vpc: true, instance: id }", '{ domain: "vpc", instance: id }'),
        ("ec2.Eip", "{ vpc: false, instance: id }", "{ instance: id }"),
        (
            "ec2.Instance",
            "{ cpuCoreCount: n, cpuThreadsPerCore: 1 }",
            "{ cpuOptions: { coreCount: n, threadsPerCore: 1 } }",
        ),
        (
            "eks.Addon",
            '{ resolveConflicts: "OVERWRITE" }',
            '{ resolveConflictsOnUpdate: "OVERWRITE", resolveConflictsOnCreate: "OVERWRITE" }',
        ),
        (
            "eks.Addon",
            '{ resolveConflicts: "PRESERVE" }',
            '{ resolveConflictsOnUpdate: "PRESERVE" }',
        ),
        (
            "guardduty.OrganizationConfiguration",
            "{ autoEnable: false }",
            '{ autoEnableOrganizationMembers: "NONE" }',
        ),
        (
            "networkmanager.CoreNetwork",
            '{ basePolicyRegion: "eu-west-1" }',
            '{ basePolicyRegions: ["eu-west-1"] }',
        ),
    ],
)
def test_an_input_goes_where_the_new_release_has_it(kind, before, after):
    text, result = edit(AWS, f'new aws.{kind}("r", {before});')
    assert (text, result.left) == (f'new aws.{kind}("r", {after});', [])


def test_terraforms_types_get_the_same_edit():
    program = "resources:\n  address: {type: aws:Eip, properties: {%s}}\n"
    assert edit(TERRAFORM, program % "vpc: true", path="Pulumi.yaml")[0] == program % "domain: vpc"


@pytest.mark.parametrize("inputs", [{}, {"vpc": False}, {"vpc": True}])
def test_a_computed_flag_is_never_moved_into_a_text_input(inputs):
    text, result = edit(AWS, 'new aws.ec2.Eip("r", { vpc: flag() });', [stored(EIP, inputs)])
    assert "{ vpc: flag() }" in text
    assert "`Eip`" in reasons(result.left)


@pytest.mark.parametrize(
    ("inputs", "outputs", "domain"),
    [({"vpc": True}, {"domain": "vpc"}, "vpc"), ({}, {"vpc": False, "domain": "standard"}, None)],
)
def test_state_is_carried_as_the_code_is(inputs, outputs, domain):
    recipes = catalogue(AWS).change(EIP).recipes
    carried, _ = carry(stored(EIP, inputs, outputs).resource, recipes, None)
    assert (carried.inputs.get("domain"), "vpc" in carried.inputs) == (domain, False)
    assert carried.outputs == {"domain": outputs["domain"]}


def test_only_a_deployment_that_makes_a_stage_is_left():
    line = 'new aws.apigateway.Deployment("r", { restApi: api%s });'
    assert edit(AWS, line % "")[1].left == []
    (note,) = edit(AWS, line % ', stageName: "live"')[1].left
    assert "`Stage`" in note.advice
