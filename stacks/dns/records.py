"""The zone's records, by resource name."""

from typing import Any

ZONE = "example.com"
ZONE_ID = "023e105f4ecef8ad9ca31a8372d0c353"


def records(count: int, token: Any) -> dict[str, dict[str, Any]]:
    srv = {"service": "_sip", "proto": "_tls", "name": ZONE, "target": "sip.example.net"}
    others: dict[str, dict[str, Any]] = {
        "apex": {"name": ZONE, "type": "A", "value": "192.0.2.200", "proxied": True},
        "mail": {
            "name": ZONE,
            "type": "MX",
            "value": "mx.example.net",
            "priority": 10,
            "ttl": 3600,
        },
        "spf": {"name": ZONE, "type": "TXT", "value": "v=spf1 -all", "ttl": 300},
        "token": {"name": "_verify", "type": "TXT", "value": token},
        "sip": {
            "name": "_sip._tls",
            "type": "SRV",
            "data": {**srv, "priority": 10, "weight": 5, "port": 443},
        },
        "caa": {
            "name": ZONE,
            "type": "CAA",
            "data": {"flags": "0", "tag": "issue", "value": "letsencrypt.org"},
        },
    }
    return {f"host{index}": _host(index) for index in range(count - len(others))} | others


def is_protected(name: str) -> bool:
    return name.startswith("host") and name.endswith("0")


def _host(index: int) -> dict[str, Any]:
    kind, value = [
        ("CNAME", f"origin{index}.example.net"),
        ("A", f"192.0.2.{index % 250 + 1}"),
        ("AAAA", f"2001:db8::{index + 1:x}"),
    ][index % 3]
    return {"name": f"host{index}", "type": kind, "value": value, "proxied": index % 2 == 0}
