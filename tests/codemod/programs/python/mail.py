import pulumi_cloudflare as cloudflare

SERVERS = [
    {"value": "mx1.example.net", "priority": 10},
    {"value": "mx2.example.net", "priority": 20, "ttl": 3600},
]


def mail_records(zone_id) -> list[cloudflare.Record]:
    records = []
    for index, server in enumerate(SERVERS):
        records.append(
            cloudflare.Record(f"mx-{index}", zone_id=zone_id, name="mail", type="MX", **server)
        )
    return records
