"""Reads that neither state nor the program settles."""

import pulumi
import pulumi_cloudflare as cloudflare

zone = pulumi.Config().require("zone")
options = pulumi.ResourceOptions(provider=cloudflare.Provider("own", api_token="1" * 40))

records = [
    cloudflare.Record(f"r{n}", zone_id=zone, name=name, type="A", value="192.0.2.1", opts=options)
    for n, name in enumerate(["www", "@", "api.example.com"])
]
tunnel = cloudflare.Tunnel("t", account_id=zone, name="t", secret="c2VjcmV0", opts=options)

pulumi.export("hosts", [record.hostname for record in records])
pulumi.export("token", tunnel.tunnel_token)
