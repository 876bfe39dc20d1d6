"""The benchmark's AWS stack. It needs no SDK, so only the tool asks for the provider's schema."""

import json
import os

import pulumi
from pulumi.runtime import settings
from pulumi.runtime.proto import resource_pb2

version = os.environ["AWS_RELEASE"]
remote = {"remote": {"url": "registry.opentofu.org/hashicorp/aws", "version": version}}
request = resource_pb2.RegisterPackageRequest(
    name="terraform-provider",
    version=os.environ["BRIDGE_RELEASE"],
    parameterization={"name": "aws", "version": version, "value": json.dumps(remote).encode()},
)
package = settings.get_monitor().RegisterPackage(request).ref


async def reference() -> str:
    return package


for number in range(50):
    pulumi.CustomResource(
        "aws:index/cloudwatchLogGroup:CloudwatchLogGroup",
        f"logs{number}",
        {"name": f"logs{number}", "retentionInDays": 7},
        package_ref=reference(),
    )
