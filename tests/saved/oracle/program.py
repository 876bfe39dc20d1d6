"""The Pulumi program of the oracle's stacks. It registers what `spec.json` lists."""

import json
from pathlib import Path

import pulumi

spec = json.loads(Path("spec.json").read_text())
made = {}


def value_of(item):
    if isinstance(item, list):
        return [value_of(inner) for inner in item]
    if not isinstance(item, dict):
        return item
    if "$secret" in item:
        return pulumi.Output.secret(item["$secret"])
    if "$asset" in item:
        return pulumi.StringAsset(item["$asset"])
    if "$address" in item:
        return made[item["$address"]].address
    return {key: value_of(inner) for key, inner in item.items()}


group = pulumi.ComponentResource("shop:index:Group", "group")
for name, entry in spec["resources"].items():
    options = pulumi.ResourceOptions(
        version=spec["version"], parent=group if entry["child"] else None
    )
    inputs = {**value_of(entry["inputs"]), "address": None}
    made[name] = pulumi.CustomResource(entry["type"], name, inputs, options)
for name, value in spec["outputs"].items():
    pulumi.export(name, value)
