"""Stand-ins for pulumi-cloudflare 5.49.1 and 6.17.0: DNS records, a tunnel and their lookups.

With them the engine runs a program before and after the codemod, on the real SDKs, where a real
plugin is absent. They prove nothing about the provider.
"""

import json
import sys

from assistant.demo.plugin_server import ProviderError, diff_response, serve
from assistant.demo.stand_in import StandIn
from assistant.demo.zone import RECORD, ZONE, ZONE_ID, meta
from assistant.model.values import META

DNS_RECORD = "cloudflare:index/dnsRecord:DnsRecord"
GET_ZONE = "cloudflare:index/getZone:getZone"
GET_TOKEN = "cloudflare:index/getZeroTrustTunnelCloudflaredToken:getZeroTrustTunnelCloudflaredToken"
TUNNEL = "cloudflare:index/zeroTrustTunnelCloudflared:ZeroTrustTunnelCloudflared"
MARKER = 500
SETTINGS = {"flattenCname": False, "ipv4Only": False, "ipv6Only": False}
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


def _object(**properties):
    return {"type": "object", "properties": properties}


def _with_get_zone(schema, version, **arguments):
    found = _object(id=TEXT, name=TEXT, zoneId=TEXT) | {"required": ["id", "name", "zoneId"]}
    function = {"inputs": _object(zoneId=TEXT, **arguments), "outputs": found}
    modules = {"moduleFormat": "(.*)(?:/[^/]*)"}
    return schema | {"version": version, "meta": modules, "functions": {GET_ZONE: function}}


class _WithZones(StandIn):
    def __init__(self):
        super().__init__("5.49.1")

    def _zone(self, name, zone_id):
        if zone_id:
            found = self._request("GET", f"zones/{zone_id}")
        else:
            found = next(iter(self._request("GET", f"zones?name={name}")), None)
        if not found:
            raise ProviderError("no zone was found")
        return found | {"zoneId": found["id"]}


class Five(_WithZones):
    def functions(self):
        return {GET_ZONE: lambda given: self._zone(given.get("name"), given.get("zoneId"))}

    def schema(self):
        return _with_get_zone(super().schema(), self.version, name=TEXT)

    def write(self, urn, id, news):
        return super().write(urn, id, news) | {"allowOverwrite": news["allowOverwrite"]}


class Six(_WithZones):
    def __init__(self):
        super().__init__()
        self.version = "6.17.0"

    def schema(self):
        data = "cloudflare:index/DnsRecordData:DnsRecordData"
        by = "cloudflare:index/getZoneFilter:getZoneFilter"
        inputs = dict.fromkeys(("content", "name", "type", "zoneId"), TEXT) | {
            "data": {"$ref": f"#/types/{data}"},
            "priority": NUMBER,
            "proxied": {"type": "boolean"},
            "ttl": NUMBER,
        }
        record = {
            "inputProperties": inputs,
            "requiredInputs": ["name", "ttl", "type"],
            "properties": inputs,
            "aliases": [{"type": RECORD}],
        }
        fields = dict.fromkeys(("tag", "target", "value"), TEXT)
        fields |= dict.fromkeys(("port", "priority", "weight"), NUMBER)
        types = {
            data: _object(flags={"$ref": "pulumi.json#/Any"}, **fields),
            by: _object(match=TEXT, name=TEXT),
        }
        settings = dict.fromkeys(("accountId", "name", "tunnelSecret"), TEXT)
        tunnel = {
            "inputProperties": settings,
            "properties": settings,
            "aliases": [{"type": "cloudflare:index/tunnel:Tunnel"}],
        }
        resources = {DNS_RECORD: record, TUNNEL: tunnel}
        schema = {"name": "cloudflare", "resources": resources, "types": types}
        return _with_get_zone(schema, self.version, filter={"$ref": f"#/types/{by}"})

    def functions(self):
        def get_zone(given):
            return self._zone(given.get("filter", {}).get("name"), given.get("zoneId"))

        def get_token(given):
            path = f"accounts/{given['accountId']}/cfd_tunnel/{given['tunnelId']}/token"
            return {"token": self._request("GET", path)}

        return {GET_ZONE: get_zone, GET_TOKEN: get_token}

    def check(self, urn, news):
        if TUNNEL not in urn and "ttl" not in news:
            raise ProviderError("Missing required property 'ttl'")
        return news

    def diff(self, urn, olds, news):
        if TUNNEL in urn:
            return diff_response({key: "UPDATE" for key in news if news[key] != olds.get(key)})
        state = self._upgraded(f"diffing {urn}", olds)
        compared = {"data", "priority", "ttl", "type", "zoneId"} | ({"content"} & news.keys())
        changed = {key for key in compared if state.get(key) != news.get(key)}
        if _full(state["name"]) != _full(news["name"]):
            changed.add("name")
        if bool(state.get("proxied")) != bool(news.get("proxied")):
            changed.add("proxied")
        if news["type"] == "CNAME" and not state.get("settings"):
            changed.add("settings")
        return diff_response(dict.fromkeys(sorted(changed), "UPDATE"))

    def _upgraded(self, doing, olds):
        marker = int(json.loads(olds[META])["schema_version"]) if META in olds else MARKER
        if marker > MARKER:
            problem = f"cannot be downgraded from resource schema version {marker} to {MARKER}"
            raise ProviderError(f"{doing}: the state {problem}")
        if marker in (0, MARKER):
            return olds
        if marker != 3 or olds.get("data"):
            problem = "Unable to Read Previously Saved State for UpgradeResourceState"
            raise ProviderError(f"{doing}: {problem}")
        return {**olds, "settings": None}

    def read(self, urn, id, olds):
        """A refresh stores the full name, where a create keeps the program's."""
        if TUNNEL in urn:
            return olds
        outputs = super().read(urn, id, olds)
        return outputs and {**outputs, "name": _full(outputs["name"])}

    def write(self, urn, id, news):
        if TUNNEL in urn:
            made = self._request("POST", f"accounts/{news['accountId']}/cfd_tunnel", news)
            return {**news, "id": made["id"]}
        return super().write(urn, id, {**news, "value": news.get("content")})

    def _outputs(self, record, name):
        kept = ("content", "data", "id", "priority", "proxied", "ttl", "type")
        outputs = {key: record[key] for key in kept if key in record}
        settings = {"settings": SETTINGS} if record["type"] == "CNAME" else {}
        return {**outputs, **settings, META: meta(MARKER), "name": name, "zoneId": ZONE_ID}


def _full(name):
    return ZONE if name in ("@", ZONE) else f"{name.removesuffix(f'.{ZONE}')}.{ZONE}"


if __name__ == "__main__":
    plugin = {"5.49.1": Five, "6.17.0": Six}[sys.argv[1]]()
    serve(plugin, plugin.functions())
