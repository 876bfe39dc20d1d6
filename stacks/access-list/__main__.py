"""Access list entries on the test provider in provider.py. Config: `version`, `comment`."""

import pulumi

config = pulumi.Config()
options = pulumi.ResourceOptions(version=config.get("version") or "1.11.1")

for name, inputs in {
    "office": {"cidrBlock": "203.0.113.0/24", "comment": config.get("comment") or "office"},
    "gateway": {"ipAddress": "198.51.100.4"},
}.items():
    pulumi.CustomResource(
        "testatlas:index:AccessList", name, {"projectId": "p1", **inputs}, options
    )
