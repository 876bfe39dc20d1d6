"""The benchmark's Pulumi program: many resources, a secret, a component and an `apply()`.

Of the provider's SDK it has only `pulumi-plugin.json`, which names the release. The config's
`count` gives the size.
"""

import base64
import json
import os
from pathlib import Path

import pulumi
from pulumi.runtime import settings
from pulumi.runtime.proto import resource_pb2

PROVIDER = os.environ["PROVIDER"]
PLUGIN = json.loads(Path("sdks", PROVIDER, f"pulumi_{PROVIDER}", "pulumi-plugin.json").read_text())
config = pulumi.Config()
count, token = config.require_int("count"), config.require_secret("token")
group = pulumi.ComponentResource("bench:index:Group", "group")


def register_bridged_package(generated: dict[str, str]) -> str:
    request = resource_pb2.RegisterPackageRequest(
        name=PLUGIN["name"],
        version=PLUGIN["version"],
        parameterization=generated | {"value": base64.b64decode(generated["value"])},
    )
    return settings.get_monitor().RegisterPackage(request).ref


generated = PLUGIN.get("parameterization")
package = register_bridged_package(generated) if generated else None


async def package_reference() -> str | None:
    return package


def resource(kind: str, name: str, inputs: dict, *, protect: bool = False) -> pulumi.Resource:
    token = f"{PROVIDER}:index/{kind[0].lower()}{kind[1:]}:{kind}"
    options = pulumi.ResourceOptions(parent=group, protect=protect)
    if package:
        return pulumi.CustomResource(token, name, inputs, options, package_ref=package_reference())
    options.version = PLUGIN["version"]
    return pulumi.CustomResource(token, name, inputs, options)


if PROVIDER == "vault":
    mount = resource("Mount", "pki", {"path": pulumi.get_stack(), "type": "pki"})
    data = token.apply(lambda text: json.dumps({"token": text}))
    resource("GenericSecret", "token", {"path": f"secret/{pulumi.get_stack()}", "dataJson": data})
    for number in range(count - 2):
        role = {"backend": mount.id, "name": f"role{number}", "keyUsages": ["DigitalSignature"]}
        last = resource("PkiSecretBackendRole", f"role{number}", role)
elif PROVIDER == "aws":
    value = token.apply(str.strip)
    name = f"/{pulumi.get_stack()}/token"
    resource("SsmParameter", "token", {"name": name, "type": "SecureString", "value": value})
    for number in range(count - 1):
        logs = {"name": f"{pulumi.get_stack()}-{number}", "retentionInDays": 7}
        last = resource("CloudwatchLogGroup", f"logs{number}", logs)
else:
    from records import ZONE_ID, is_protected, records

    for name, record in records(count, token.apply(str.strip)).items():
        last = resource("Record", name, {**record, "zoneId": ZONE_ID}, protect=is_protected(name))

pulumi.export("last", last.id.apply(str.upper))
