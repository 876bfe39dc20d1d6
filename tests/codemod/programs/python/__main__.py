"""A zone on Cloudflare 5, as the codemod finds it."""

import pulumi
import pulumi_cloudflare as cloudflare
from mail import mail_records
from website import Website

config = pulumi.Config()
zone = cloudflare.get_zone_output(name="example.com")

site = Website("site", zone.id, "192.0.2.10")
mail = mail_records(zone.id)

api = cloudflare.Record(
    "api",
    zone_id=zone.id,
    name="api.example.com",  # The full name.
    type="A",
    value="192.0.2.20",
    ttl=300,
    allow_overwrite=True,
)

for alias in ("docs", "blog"):
    cloudflare.Record(
        f"alias-{alias}", zone_id=zone.id, name=alias, type="CNAME", value=site.www.hostname
    )

cloudflare.Record(
    "token", zone_id=zone.id, name="_verify", type="TXT", value=config.require_secret("token")
)
cloudflare.Record(
    "sip",
    zone_id=zone.id,
    name="_sip._tls",
    type="SRV",
    data=cloudflare.RecordDataArgs(
        service="_sip",
        proto="_tls",
        name="example.com",
        priority=10,
        weight=5,
        port=443,
        target="sip.example.com",
    ),
)
cloudflare.Record(
    "caa",
    zone_id=zone.id,
    name="example.com",
    type="CAA",
    data={"flags": "0", "tag": "issue", "value": "letsencrypt.org"},
)

pulumi.export("api", api.hostname)
pulumi.export("address", api.value)
pulumi.export("site", [site.apex.hostname, site.www.hostname])
pulumi.export("mail", [record.hostname for record in mail])
pulumi.export("zone", zone.name)
