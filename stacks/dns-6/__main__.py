"""Deploy on 5.49.1, bump to 6.17.0, then `pulumi config set migrated true` for the code edits.

Config: `token` (secret), `migrated`, `count`, `everyKind`, `zoneId`, `explicitProvider`, and
`edits`, such as `{"host1": {"content": "198.51.100.7"}}`.
"""

import pulumi
import pulumi_cloudflare as cloudflare
from records import OTHER_KINDS, ZONE_ID, for_version_6, records

config = pulumi.Config()
edits = config.get_object("edits") or {}
zone_id = config.get("zoneId") or ZONE_ID
declared = records(config.get_int("count") or 50, config.require_secret("token"))
if config.get_bool("everyKind"):
    declared |= OTHER_KINDS
provider = cloudflare.Provider("main") if config.get_bool("explicitProvider") else None
options = pulumi.ResourceOptions(provider=provider)

for name, record in declared.items():
    if config.get_bool("migrated"):
        arguments = for_version_6(record) | edits.get(name, {})
        cloudflare.DnsRecord(name, zone_id=zone_id, **arguments, opts=options)
    else:
        cloudflare.Record(name, zone_id=zone_id, **record, opts=options)
