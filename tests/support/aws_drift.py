"""Changes made behind the stack in stacks/aws, each with the finding that it must give."""

import json
from functools import cache, partial

import boto3

from tests.support import aws as example
from tests.support.places import ROOT

# More resources that show up inside another.
_ATTACHMENTS = """\
  acl-in:
    type: aws:NetworkAclRule
    properties:
      {networkAclId: "${acl.id}", ruleNumber: 100, ruleAction: allow, protocol: tcp,
       cidrBlock: 10.0.0.0/8, fromPort: 443, toPort: 443}
  db: {type: aws:SecurityGroup, properties: {name: db, vpcId: "${network.id}"}}
  db-from-web:
    type: aws:VpcSecurityGroupIngressRule
    properties:
      {securityGroupId: "${db.id}", referencedSecurityGroupId: "${web.id}", ipProtocol: tcp,
       fromPort: 5432, toPort: 5432}
  db-out:
    type: aws:VpcSecurityGroupEgressRule
    properties: {securityGroupId: "${db.id}", cidrIpv4: 10.0.0.0/8, ipProtocol: "-1"}
  dhcp-link:
    type: aws:VpcDhcpOptionsAssociation
    properties: {vpcId: "${network.id}", dhcpOptionsId: "${dhcp.id}"}
  site: {type: aws:S3Bucket, properties: {bucket: estate-site}}
  site-versions:
    type: aws:S3BucketVersioning
    properties: {bucket: "${site.id}", versioningConfiguration: {status: Enabled}}
  site-policy:
    type: aws:S3BucketPolicy
    properties:
      bucket: ${site.id}
      policy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Principal": "*",
        "Action": "s3:DeleteBucketPolicy", "Resource": "arn:aws:s3:::estate-site"}]}'
"""


# The arguments that `change_by_hand` makes drift, by resource name. A deletion has none.
CHANGED = {
    "network": ["tags"],
    "gateway": ["tags"],
    "subnet-a": ["mapPublicIpOnLaunch"],
    "routes": ["routes"],
    "acl": ["ingresses"],
    "web": ["ingresses"],
    "address": [],
    "template": ["instanceType", "tagSpecifications"],
    "role": ["inlinePolicies", "maxSessionDuration"],
    "role-inline": ["policy"],
    "policy": ["policy"],
    "profile": ["role"],
    "user": ["tags"],
    "group": [],
    "assets": ["versioning"],
    "assets-private": ["blockPublicPolicy"],
    "assets-owner": ["rule"],
    "assets-encrypted": ["rules"],
    "eu-backups": ["policy"],
    "alerts": ["displayName"],
    "eu-alerts": ["tags"],
    "alarm": [],
    "dashboard": ["dashboardBody"],
    "logs": ["retentionInDays"],
    "stream": [],
    "eu-logs": ["retentionInDays"],
    "nightly": ["isEnabled", "state"],
    "nightly-alert": ["input"],
    "setting": ["value"],
    "credentials": ["description"],
    "images": ["imageTagMutability"],
    "eu-images": ["imageScanningConfiguration"],
    "eu-images-expire": [],
    "databases": ["description"],
    "eu-network": ["enableDnsHostnames"],
    "eu-orders": ["deletionProtectionEnabled"],
    "eu-sender": [],
}


def program(version):
    text = (ROOT / "stacks" / "aws" / "Pulumi.yaml").read_text()
    text = text.replace("\noutputs:\n", f"\n{_ATTACHMENTS}outputs:\n")
    return text.replace("{vpc: true}", "{domain: vpc}") if version == example.NEW else text


def _policy(action, **more):
    statement = {"Action": action, "Effect": "Allow", **(more or {"Resource": "*"})}
    return json.dumps({"Version": "2012-10-17", "Statement": [statement]})


@cache
def client(moto, service, region="us-east-1"):
    keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
    return boto3.client(service, region, endpoint_url=moto, **keys)


def change_by_hand(moto, ids):
    """`ids` are by resource name."""
    aws = partial(client, moto)
    ec2, iam, s3, eu = aws("ec2"), aws("iam"), aws("s3"), "eu-west-1"
    tag = [{"Key": "owner", "Value": "ada"}]
    ec2.create_tags(Resources=[ids["network"]], Tags=[{"Key": "Name", "Value": "renamed"}])
    ec2.create_tags(Resources=[ids["gateway"]], Tags=tag)
    ec2.modify_subnet_attribute(SubnetId=ids["subnet-a"], MapPublicIpOnLaunch={"Value": True})
    ec2.create_route(
        RouteTableId=ids["routes"], DestinationCidrBlock="192.0.2.0/24", GatewayId=ids["gateway"]
    )
    ec2.create_network_acl_entry(
        NetworkAclId=ids["acl"],
        RuleNumber=10,
        Protocol="-1",
        RuleAction="allow",
        Egress=False,
        CidrBlock="0.0.0.0/0",
    )
    ec2.authorize_security_group_ingress(
        GroupId=ids["web"], IpProtocol="tcp", FromPort=22, ToPort=22, CidrIp="0.0.0.0/0"
    )
    ec2.release_address(AllocationId=ids["address"])
    ec2.create_launch_template_version(
        LaunchTemplateId=ids["template"], LaunchTemplateData={"InstanceType": "t3.large"}
    )
    iam.put_role_policy(RoleName="web", PolicyName="admin", PolicyDocument=_policy("iam:*"))
    iam.put_role_policy(RoleName="web", PolicyName="list", PolicyDocument=_policy("s3:*"))
    iam.update_role(RoleName="web", MaxSessionDuration=7200)
    iam.create_policy_version(
        PolicyArn=ids["policy"], PolicyDocument=_policy("ec2:*"), SetAsDefault=True
    )
    iam.remove_role_from_instance_profile(InstanceProfileName="web", RoleName="web")
    iam.tag_user(UserName="deployer", Tags=tag)
    iam.delete_group(GroupName="deployers")
    s3.put_bucket_versioning(Bucket="estate-assets", VersioningConfiguration={"Status": "Enabled"})
    s3.put_public_access_block(
        Bucket="estate-assets",
        PublicAccessBlockConfiguration={"BlockPublicAcls": True, "BlockPublicPolicy": False},
    )
    s3.put_bucket_ownership_controls(
        Bucket="estate-assets", OwnershipControls={"Rules": [{"ObjectOwnership": "ObjectWriter"}]}
    )
    by_default = {"ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "aws:kms"}}
    s3.put_bucket_encryption(
        Bucket="estate-assets", ServerSideEncryptionConfiguration={"Rules": [by_default]}
    )
    public = _policy("s3:*", Principal="*", Resource="arn:aws:s3:::estate-backups")
    aws("s3", eu).put_bucket_policy(Bucket="estate-backups", Policy=public)
    aws("sns").set_topic_attributes(
        TopicArn=ids["alerts"], AttributeName="DisplayName", AttributeValue="By hand"
    )
    aws("sns", eu).untag_resource(ResourceArn=ids["eu-alerts"], TagKeys=["use"])
    aws("cloudwatch").delete_alarms(AlarmNames=["busy"])
    widget = {"type": "text", "properties": {"markdown": "Hi"}}
    aws("cloudwatch").put_dashboard(
        DashboardName="main", DashboardBody=json.dumps({"widgets": [widget]})
    )
    aws("logs").put_retention_policy(logGroupName="web", retentionInDays=1)
    aws("logs").delete_log_stream(logGroupName="web", logStreamName="main")
    aws("logs", eu).put_retention_policy(logGroupName="orders", retentionInDays=30)
    aws("events").disable_rule(Name="nightly")
    aws("events").put_targets(
        Rule="nightly", Targets=[{"Id": "alert", "Arn": ids["alerts"], "Input": "{}"}]
    )
    aws("ssm").put_parameter(Name="/web/colour", Value="red-canary", Type="String", Overwrite=True)
    aws("secretsmanager").update_secret(SecretId=ids["credentials"], Description="By hand")
    aws("ecr").put_image_tag_mutability(repositoryName="web", imageTagMutability="IMMUTABLE")
    aws("ecr", eu).put_image_scanning_configuration(
        repositoryName="orders", imageScanningConfiguration={"scanOnPush": True}
    )
    aws("ecr", eu).delete_lifecycle_policy(repositoryName="orders")
    aws("rds").modify_db_subnet_group(
        DBSubnetGroupName="main",
        DBSubnetGroupDescription="By hand",
        SubnetIds=[ids["subnet-a"], ids["subnet-b"]],
    )
    aws("ec2", eu).modify_vpc_attribute(VpcId=ids["eu-network"], EnableDnsHostnames={"Value": True})
    aws("dynamodb", eu).update_table(TableName="orders", DeletionProtectionEnabled=True)
    aws("ses", eu).delete_identity(Identity="orders@example.com")
