"""The zone's records as 5.x takes them, by resource name, and the edits that 6.x needs."""

from typing import Any

ZONE = "example.com"
ZONE_ID = "023e105f4ecef8ad9ca31a8372d0c353"

_DATA: dict[str, dict[str, Any]] = {
    "CERT": {"algorithm": 8, "certificate": "TUlJ", "key_tag": 1, "type": 1},
    "DNSKEY": {"algorithm": 13, "flags": "257", "protocol": 3, "public_key": "bWRz"},
    "DS": {"algorithm": 13, "digest": "1f98", "digest_type": 2, "key_tag": 2371},
    "HTTPS": {"priority": 1, "target": ".", "value": 'alpn="h2"'},
    "LOC": {
        "lat_degrees": 37,
        "lat_direction": "N",
        "lat_minutes": 46,
        "lat_seconds": 0,
        "long_degrees": 122,
        "long_direction": "W",
        "long_minutes": 23,
        "long_seconds": 35.5,
        "altitude": 0,
        "precision_horz": 0,
        "precision_vert": 0,
        "size": 100,
    },
    "NAPTR": {
        "flags": "S",
        "order": 10,
        "regex": "",
        "preference": 0,
        "replacement": ZONE,
        "service": "SIP",
    },
    "SMIMEA": {"certificate": "0a1b", "matching_type": 1, "selector": 0, "usage": 3},
    "SSHFP": {"algorithm": 4, "fingerprint": "0a1b", "type": 2},
    "SVCB": {"priority": 1, "target": "svc.example.net", "value": 'port="8443"'},
    "TLSA": {"certificate": "0a1b", "matching_type": 1, "selector": 0, "usage": 3},
    "URI": {"target": "https://example.net", "weight": 1},
}
OTHER_KINDS: dict[str, dict[str, Any]] = {
    **{
        kind.lower(): {"name": kind.lower(), "type": kind, "data": data}
        | ({"priority": 10} if kind == "URI" else {})
        for kind, data in _DATA.items()
    },
    "ns": {"name": "sub", "type": "NS", "value": "ns.example.net"},
    "ptr": {"name": "ptr", "type": "PTR", "content": "host.example.net"},
    "upper": {"name": "Legacy", "type": "A", "content": "192.0.2.201"},
    "noted": {
        "name": "noted",
        "type": "A",
        "value": "192.0.2.202",
        "comment": "Hi",
        "tags": ["a:b"],
    },
}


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


def for_version_6(record: dict[str, Any]) -> dict[str, Any]:
    record = {"ttl": 1, **record, "name": record["name"].lower()}
    if "value" in record:
        record["content"] = record.pop("value")
    data = record.get("data")
    if record["type"] == "SRV":
        record["priority"] = data["priority"]
        record["data"] = {key: data[key] for key in ("port", "priority", "target", "weight")}
    elif record["type"] in ("CAA", "DNSKEY"):
        record["data"] = {**data, "flags": int(data["flags"])}
    return record


def _host(index: int) -> dict[str, Any]:
    kind, value = [
        ("CNAME", f"origin{index}.example.net"),
        ("A", f"192.0.2.{index % 250 + 1}"),
        ("AAAA", f"2001:db8::{index + 1:x}"),
    ][index % 3]
    return {"name": f"host{index}", "type": kind, "value": value, "proxied": index % 2 == 0}
