"""The example's DNS records, both as the API holds them and as 3.6.0 wrote them to state."""

import hashlib
import json
import runpy
from pathlib import Path
from typing import Any, Final

from assistant.model.state import Resource
from assistant.model.values import DEFAULTS, META, Properties, Secret, revealed

RECORD: Final = "cloudflare:index/record:Record"
TIMESTAMP: Final = "2020-11-30T11:41:03.598548Z"
_TIMEOUTS: Final = {"create": 30_000_000_000, "update": 30_000_000_000}
_HERE = Path(__file__).parent
# A wheel carries the example inside the package. A checkout has it under stacks/.
PROGRAM: Final = _HERE / "dns" if (_HERE / "dns").is_dir() else _HERE.parents[1] / "stacks" / "dns"
_EXAMPLE: Final = runpy.run_path(str(PROGRAM / "records.py"))
ZONE: Final[str] = _EXAMPLE["ZONE"]
ZONE_ID: Final[str] = _EXAMPLE["ZONE_ID"]


def meta(version: int) -> str:
    """The `__meta` output of a record with this schema version."""
    private = {"e2bfb730-ecaa-11e6-8f88-34363bc7c4c0": _TIMEOUTS, "schema_version": str(version)}
    return json.dumps(private, separators=(",", ":"))


def api_record(record_id: str, body: dict[str, Any]) -> dict[str, Any]:
    """A record as the API returns it, given what a client sent."""
    name, data = body["name"].lower(), body.get("data") or None
    record = {
        "id": record_id,
        "zone_id": ZONE_ID,
        "zone_name": ZONE,
        "name": name if name.endswith(ZONE) else f"{name}.{ZONE}",
        "type": body["type"],
        "content": body.get("content"),
        "ttl": body.get("ttl") or 1,
        "proxied": bool(body.get("proxied")),
        "proxiable": body["type"] in ("A", "AAAA", "CNAME"),
        "created_on": TIMESTAMP,
        "modified_on": TIMESTAMP,
        "meta": {
            "auto_added": False,
            "managed_by_apps": False,
            "managed_by_argo_tunnel": False,
            "source": "primary",
        },
    }
    record |= {key: body[key] for key in ("priority", "comment", "tags") if body.get(key)}
    if data and body["type"] == "SRV":
        content = f"{data['weight']} {data['port']} {data['target']}"
        record |= {"data": data, "content": content, "priority": data["priority"]}
    elif data and body["type"] == "CAA":
        content = f'{data["flags"]} {data["tag"]} "{data["value"]}"'
        record |= {"data": {**data, "flags": int(data["flags"])}, "content": content}
    elif data:
        record["data"] = data
    return record


def outputs_of(record: dict[str, Any], name: str, version: int) -> Properties:
    """The outputs that a plugin with this schema version stores for a record from the API."""
    data = record.get("data") or {}
    return {
        META: meta(version),
        "allowOverwrite": False,
        "createdOn": record["created_on"],
        "data": {key: str(item) if key == "flags" else item for key, item in data.items()},
        "hostname": record["name"],
        "id": record["id"],
        "metadata": {key: str(item).lower() for key, item in record["meta"].items()},
        "modifiedOn": record["modified_on"],
        "name": name,
        **({"priority": record["priority"]} if "priority" in record else {}),
        "proxiable": record["proxiable"],
        "proxied": record["proxied"],
        "ttl": record["ttl"],
        "type": record["type"],
        "value": record["content"],
        "zoneId": record["zone_id"],
    }


def deployed_by_3_6_0(
    stack: str, count: int, token: str, *, explicit_provider: bool = False
) -> tuple[list[Resource], list[dict[str, Any]]]:
    """The resources in state and the records in the API after a deployment by 3.6.0.

    They are written here because 3.6.0 has no setting that points it at a local API.
    """
    prefix = f"urn:pulumi:{stack}::dns::"
    root = Resource(f"{prefix}pulumi:pulumi:Stack::dns-{stack}", "pulumi:pulumi:Stack")
    config = {"version": "3.6.0"}
    if explicit_provider:
        limits = {"maxBackoff": "30", "minBackoff": "1", "retries": "3", "rps": "1000"}
        config |= {"apiClientLogging": "false", **limits}
    provider = Resource(
        f"{prefix}pulumi:providers:cloudflare::{'main' if explicit_provider else 'default_3_6_0'}",
        "pulumi:providers:cloudflare",
        config,
        config,
        {"custom": True, "id": "d110b7fe-494c-4617-8ed5-47f800aecf07"},
    )
    provider = provider.with_fields(parent=root.urn) if explicit_provider else provider
    resources, live = [root.with_fields(custom=False), provider], []
    for index, (name, given) in enumerate(_EXAMPLE["records"](count, Secret(token)).items()):
        record_id = hashlib.md5(str(index).encode(), usedforsecurity=False).hexdigest()
        live.append(api_record(record_id, {**given, "content": revealed(given.get("value"))}))
        inputs = {DEFAULTS: ["allowOverwrite"], "allowOverwrite": False, "zoneId": ZONE_ID, **given}
        if "data" in given:
            inputs["data"] = [{DEFAULTS: [], **given["data"]}]
        outputs = outputs_of(live[-1], given["name"], 1)
        outputs["value"] = given.get("value", outputs["value"])
        fields = {
            "custom": True,
            "id": record_id,
            "parent": root.urn,
            "provider": provider.reference,
            "propertyDependencies": {key: [] for key in (*given, "zoneId")},
            **({"protect": True} if _EXAMPLE["is_protected"](name) else {}),
        }
        resources.append(Resource(f"{prefix}{RECORD}::{name}", RECORD, inputs, outputs, fields))
    return resources, live
