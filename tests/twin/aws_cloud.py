"""Terraform's AWS provider on moto, as a subject of the oracle."""

import json
from typing import ClassVar

from moto.moto_api._internal.models import moto_api_backend

from tests.support.aws import NEW, OLD, environment
from tests.support.aws_drift import client
from tests.twin.schema_kinds import Hints

_REGION = "us-east-1"
_SERVICES = ("ecr", "events", "iam", "logs", "secretsmanager", "sns", "ssm", "sts")
_NAME = {"name": ["<name>", "<name>-b"]}
_VALUES = {
    # These name other objects, or conflict with `name`.
    ".*Arn|arn|.*Prefix|(kms.*|key)Id|policy|permissionsBoundary|tagsAll": None,
    "path": ["/", "/team/"],
}
_TOPIC = f"arn:aws:sns:{_REGION}:123456789012:<name>"
_BY_HAND = [{"Key": "owner", "Value": "by-hand"}]


def _policy(action, **more):
    statement = {"Action": action, "Effect": "Allow", **(more or {"Resource": "*"})}
    return json.dumps({"Version": "2012-10-17", "Statement": [statement]})


def _call(service, operation, **arguments):
    return (service, operation, arguments)


_SERVICE_NAMES = ("ec2.amazonaws.com", "lambda.amazonaws.com")
_ROLE = Hints(
    "IamRole",
    {
        "name": ["<name>"],
        "assumeRolePolicy": [
            _policy("sts:AssumeRole", Principal={"Service": name}) for name in _SERVICE_NAMES
        ],
    },
    {"maxSessionDuration": [3600, 7200], "inlinePolicies|managedPolicyArns": None},
    link="tags.link",
    hand_edits=(
        _call("iam", "update_role", RoleName="<name>", MaxSessionDuration=10800),
        _call("iam", "tag_role", RoleName="<name>", Tags=_BY_HAND),
    ),
)
_TYPES = (
    _ROLE,
    Hints(
        "IamRolePolicy",
        _NAME | {"policy": [_policy("s3:GetObject"), _policy("s3:ListBucket")]},
        parent=("role", _ROLE, "name"),
        hand_edits=(_call("iam", "delete_role_policy", RoleName="<parent>", PolicyName="<name>"),),
    ),
    Hints(
        "SnsTopic",
        _NAME,
        {
            ".*Rate|.*Policy|fifo.*|contentBased.*|tracingConfig|signatureVersion": None,
        },
        link="displayName",
        hand_edits=(
            _call("sns", "tag_resource", ResourceArn=_TOPIC, Tags=_BY_HAND),
            _call("sns", "delete_topic", TopicArn=_TOPIC),
        ),
    ),
    Hints(
        "CloudwatchLogGroup",
        _NAME,
        {"retentionInDays": [0, 7, 30], "logGroupClass": None},
        link="tags.link",
        hand_edits=(
            _call("logs", "put_retention_policy", logGroupName="<name>", retentionInDays=1),
        ),
    ),
    Hints(
        "SsmParameter",
        _NAME | {"type": ["String", "SecureString"], "value": ["one", "two"]},
        {"allowedPattern|dataType|insecureValue|tier|valueWo.*|overwrite": None},
        link="value",
        hand_edits=(_call("ssm", "put_parameter", Name="<name>", Value="by hand", Overwrite=True),),
    ),
    Hints(
        "SecretsmanagerSecret",
        _NAME | {"recoveryWindowInDays": [0]},
        {"replicas": None},
        link="description",
        hand_edits=(
            _call("secretsmanager", "update_secret", SecretId="<name>", Description="by hand"),
        ),
    ),
    Hints(
        "EcrRepository",
        _NAME,
        {"imageTagMutability": ["MUTABLE", "IMMUTABLE"], "encryption.*|timeouts": None},
        link="tags.link",
        hand_edits=(
            _call(
                "ecr",
                "put_image_tag_mutability",
                repositoryName="<name>",
                imageTagMutability="IMMUTABLE",
            ),
        ),
    ),
    Hints(
        "CloudwatchEventRule",
        _NAME | {"scheduleExpression": ["rate(1 day)", "rate(2 days)"]},
        {"state": ["ENABLED", "DISABLED"], "event.*|isEnabled": None},
        link="description",
        hand_edits=(_call("events", "disable_rule", Name="<name>"),),
    ),
)
# moto sets these again on every write.
_CLOCKS_AND_COUNTERS = {"LastModifiedDate", "LastChangedDate", "Version", "ResponseMetadata"}


class AwsCloud:
    package, old, new = "aws", OLD, NEW
    types, values = _TYPES, _VALUES
    settings: ClassVar = {
        "maxRetries": [1, 3],
        "defaultTags": [[{"tags": {"team": team}}] for team in ("platform", "shop")],
    }

    def __init__(self, moto):
        self.url = moto
        self.connection = {
            "region": _REGION,
            "accessKey": "test",
            "secretKey": "test",
            "skipMetadataApiCheck": "true",
            "endpoints": [dict.fromkeys(_SERVICES, moto)],
        }

    def environment(self, folder):
        return environment(folder, self.url)

    def edit_by_hand(self, service, operation, arguments):
        return getattr(client(self.url, service), operation)(**arguments)

    def clear(self):
        moto_api_backend.reset()

    def snapshot(self):
        """Every object of the types in use, by service and name."""
        return {path: _plain(data) for path, data in self._objects()}

    def _objects(self):
        ecr, events, iam, logs, secrets, sns, ssm = (
            client(self.url, service)
            for service in ("ecr", "events", "iam", "logs", "secretsmanager", "sns", "ssm")
        )
        for role in iam.list_roles()["Roles"]:
            named = {"RoleName": role["RoleName"]}
            yield f"role/{role['RoleName']}", iam.get_role(**named)["Role"]
            for name in iam.list_role_policies(**named)["PolicyNames"]:
                policy = iam.get_role_policy(PolicyName=name, **named)
                yield f"role/{role['RoleName']}/{name}", policy
        for topic in sns.list_topics()["Topics"]:
            tags = sns.list_tags_for_resource(ResourceArn=topic["TopicArn"])
            yield topic["TopicArn"], sns.get_topic_attributes(**topic) | tags
        for group in logs.describe_log_groups()["logGroups"]:
            name = group["logGroupName"]
            yield f"logs/{name}", group | logs.list_tags_log_group(logGroupName=name)
        for parameter in ssm.describe_parameters()["Parameters"]:
            name = parameter["Name"]
            value = ssm.get_parameter(Name=name, WithDecryption=True)["Parameter"]
            tags = ssm.list_tags_for_resource(ResourceType="Parameter", ResourceId=name)
            yield f"parameter/{name}", parameter | value | tags
        for secret in secrets.list_secrets()["SecretList"]:
            yield f"secret/{secret['Name']}", secret
        for repository in ecr.describe_repositories()["repositories"]:
            tags = ecr.list_tags_for_resource(resourceArn=repository["repositoryArn"])
            yield f"images/{repository['repositoryName']}", repository | tags
        for rule in events.list_rules()["Rules"]:
            yield (
                f"rule/{rule['Name']}",
                rule | events.list_tags_for_resource(ResourceARN=rule["Arn"]),
            )


def _plain(value):
    """Without clocks and counters, and with tags as a map."""
    if isinstance(value, dict):
        return {k: _plain(v) for k, v in value.items() if k not in _CLOCKS_AND_COUNTERS}
    if isinstance(value, list) and all(isinstance(i, dict) and "Key" in i for i in value):
        return {tag["Key"]: tag["Value"] for tag in value}
    return value
