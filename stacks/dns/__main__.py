"""DNS records on pulumi-cloudflare 3.x to 5.x.

Config: `token` (secret), `count`, `explicitProvider`, and `edits`, such as
`{"host1": {"value": "198.51.100.7"}}`.
"""

import pulumi
import pulumi_cloudflare as cloudflare
from records import ZONE_ID, is_protected, records

config = pulumi.Config()
edits = config.get_object("edits") or {}
provider = cloudflare.Provider("main") if config.get_bool("explicitProvider") else None

for name, record in records(config.get_int("count") or 50, config.require_secret("token")).items():
    arguments = record | edits.get(name, {})
    if "data" in arguments:
        arguments["data"] = cloudflare.RecordDataArgs(**arguments["data"])
    options = pulumi.ResourceOptions(provider=provider, protect=is_protected(name))
    cloudflare.Record(name, zone_id=ZONE_ID, **arguments, opts=options)
