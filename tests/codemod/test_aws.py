"""pulumi-aws 6 to 7, and Terraform's AWS 5 to 6."""

import pytest

from assistant.codemod.edits.plan import plan_edits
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


def settings(text, path="Pulumi.dev.yaml"):
    result = plan_edits({}, catalogue(AWS), settings={path: f"config:\n{text}"})
    after = result.texts.get(path, f"config:\n{text}")
    assert plan_edits({}, catalogue(AWS), settings={path: after}).texts == {}
    return after.removeprefix("config:\n"), reasons(result.left)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "  aws:assumeRole:\n    roleArn: a # Ours.\n\n    tags:\n      b: c\n  aws:region: r\n",
            "  aws:assumeRoles:\n    - roleArn: a # Ours.\n\n      tags:\n        b: c\n"
            "  aws:region: r\n",
        ),
        ("  aws:assumeRole: {roleArn: a}\n", "  aws:assumeRoles: [{roleArn: a}]\n"),
        ("  aws:assumeRoles: '[{}]'\n", "  aws:assumeRoles: '[{}]'\n"),
        ("  aws:endpoints:\n    - s3: x\n", "  aws:endpoints:\n    - s3: x\n"),
    ],
)
def test_the_role_in_config_becomes_a_list(before, after):
    assert settings(before) == (after, "")


def test_the_projects_file_has_the_role_under_value():
    after, _ = settings("  aws:assumeRole:\n    value: {roleArn: a}\n", "Pulumi.yaml")
    assert after == "  aws:assumeRoles:\n    value: [{roleArn: a}]\n"


@pytest.mark.parametrize(
    "text",
    [
        '  aws:assumeRole: \'{"roleArn": "a"}\'\n',
        "  aws:assumeRole:\n    secure: v1:abc\n",
        "  aws:assumeRole: {roleArn: a}\n  aws:assumeRoles: [{roleArn: b}]\n",
        "  aws:endpoints:\n    - opsworks: x\n",
        '  aws:endpoints: \'[{"iotevents": "x"}]\'\n',
    ],
)
def test_config_that_cannot_be_carried_is_named(text):
    after, left = settings(text)
    assert after == text
    assert "the config key `aws:" in left


def test_a_provider_takes_its_role_in_a_list():
    text, _ = edit(AWS, 'aws.Provider("p", assume_role={"role_arn": arn})', path="a.py")
    assert text == 'aws.Provider("p", assume_roles=[{"role_arn": arn}])'


def test_a_bucket_has_one_logging_and_its_rules_as_text():
    body = 'new aws.s3.Bucket("r", { %s, website: { routingRules: %s } });'
    text, _ = edit(AWS, body % ("loggings: [{ targetBucket }]", "[{ Redirect: {} }]"))
    assert text == body % ("logging: { targetBucket }", """'[{"Redirect":{}}]'""")


def test_a_cluster_keeps_its_old_defaults():
    cluster = stored(
        "aws:redshift/cluster:Cluster", {}, {"encrypted": False, "publiclyAccessible": True}
    )
    text, _ = edit(AWS, 'new aws.redshift.Cluster("r", { nodeType: t });', [cluster])
    assert '{ nodeType: t, encrypted: "false", publiclyAccessible: true }' in text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("aws.iam.ManagedPolicies.ReadOnlyAccess", "aws.iam.ManagedPolicy.ReadOnlyAccess"),
        ("f(aws.s3.PublicReadAcl, aws.USEast1Region)", 'f("public-read", "us-east-1")'),
        ("let arns: aws.ARN[]", "let arns: string[]"),
        (
            'import { ARN, s3 } from "@pulumi/aws"; let arn: Input<ARN>',
            'import { s3 } from "@pulumi/aws"; let arn: Input<string>',
        ),
        ('import { ARN } from "@pulumi/aws";\nlet arn: ARN', "let arn: string"),
        ("const own = { PrivateAcl: 1 }; own.PrivateAcl", None),
        ("aws.s3.CannedAcl.Private", None),
    ],
)
def test_a_constant_keeps_its_value(before, after):
    text, result = edit(AWS, before)
    assert (text, result.left) == (after or before, [])


@pytest.mark.parametrize(
    "body",
    [
        "aws.iam.ManagedPolicies.AWSLambdaFullAccess",
        "aws.iam.ManagedPolicy.AWSLambdaFullAccess",
        "const { PrivateAcl } = aws.s3",
        "let conditions: aws.iam.Conditions",
    ],
)
def test_a_constant_with_no_edit_is_named(body):
    text, result = edit(AWS, body)
    assert (text, len(result.left)) == (body, 1)


def test_a_constant_moves_with_the_input_that_holds_it():
    text, _ = edit(
        AWS,
        'new aws.networkmanager.CoreNetwork("r", { basePolicyRegion: `${aws.USEast1Region}` });',
    )
    assert '{ basePolicyRegions: [`${"us-east-1"}`] }' in text


def test_an_untraced_read_is_left():
    body = 'const r = new aws.ec2.Instance("r", {}); pick(r).cpuCoreCount; pick(r).cpuOptions;'
    assert reasons(edit(AWS, body)[1].left).count("cannot be followed") == 1


@pytest.mark.parametrize(
    ("upgrade", "body", "count"),
    [
        (AWS, 'new aws.ec2.Eip("r", { tags }).tags', 1),
        (AWS, 'new aws.ec2.Eip("r", { tags }).tagsAll; pick().tags; args.tags', 0),
        (AWS, "aws.efs.getFileSystem({}).tags", 0),
        (TERRAFORM, 'new aws.Eip("r", { tags }).tags', 0),
    ],
)
def test_a_read_of_tags_stays_with_a_warning(upgrade, body, count):
    text, result = edit(upgrade, body)
    assert (text, result.left, result.edited) == (body, [], [])
    assert ["tagsAll" in note.reason for note in result.warnings] == [True] * count


def test_a_deployment_that_makes_no_stage_is_edited():
    site = 'new aws.apigateway.Deployment("r", { restApi%s });'
    assert edit(AWS, site % ', stageName: ""')[0] == site % ""
    for name in ('"prod"', "name"):
        assert "`stageName` is gone" in reasons(edit(AWS, site % f", stageName: {name}")[1].left)
