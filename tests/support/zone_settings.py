"""Zone settings on the loopback API, and the plugins that the tests of their upgrade run.

As 5.49.1, this is a stand-in that adds `ZoneSettingsOverride`. Like the provider's source, it puts
the earlier settings back when that is deleted. As 6.17.0, it passes every call on to the real
plugin, but for the schema: a YAML program needs a whole one, which a slim build of it lacks.
"""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
from pulumi.runtime.proto import provider_pb2 as protocol

from assistant.demo.plugin_server import diff_response, serve
from assistant.demo.zone import ZONE_ID
from assistant.program.spelling import python_name
from tests.support.dns_plugin import NUMBER, TEXT, Five, Six

OVERRIDE = "cloudflare:index/zoneSettingsOverride:ZoneSettingsOverride"
REAL_PLUGIN = "ZONE_SETTINGS_REAL_PLUGIN"
_HEADER = dict.fromkeys(("enabled", "include_subdomains", "nosniff", "preload"), False)
INITIAL = {
    "always_use_https": "off",
    "browser_cache_ttl": 14400,
    "ciphers": [],
    "min_tls_version": "1.0",
    "nel": {"enabled": False},
    "security_header": {"strict_transport_security": _HEADER | {"max_age": 0}},
    "ssl": "flexible",
    "universal_ssl": False,
}
_ROUTE = re.compile(rf"/client/v4/zones/{ZONE_ID}/(?:settings/(\w+)|ssl/universal/settings)")


def serve_settings(api):
    """Adds the settings to a loopback API, and returns them."""
    settings, others = dict(INITIAL), api.answer

    def answer(method, path, body):
        route = _ROUTE.fullmatch(path)
        if route is None:
            return others(method, path, body)
        api.requests.append((method, path))
        name, key = (route[1], "value") if route[1] else ("universal_ssl", "enabled")
        if method == "PATCH":
            settings[name] = body[key]
        return {"id": name, key: settings[name], "editable": True}

    api.answer = answer
    return settings


def _object(**properties):
    return {"type": "object", "properties": properties}


def _resource(**inputs):
    return {"inputProperties": inputs, "properties": inputs}


class FiveWithSettings(Five):
    def schema(self):
        schema, flag = super().schema(), {"type": "boolean"}
        settings = "cloudflare:index/ZoneSettingsOverrideSettings:ZoneSettingsOverrideSettings"
        nel = settings.replace("OverrideSettings", "OverrideSettingsNel")
        schema["resources"][OVERRIDE] = _resource(
            zoneId=TEXT, settings={"$ref": f"#/types/{settings}"}
        )
        schema["types"][nel] = _object(enabled=flag)
        schema["types"][settings] = _object(
            **dict.fromkeys(("alwaysUseHttps", "minTlsVersion", "ssl", "universalSsl"), TEXT),
            browserCacheTtl=NUMBER,
            ciphers={"type": "array", "items": TEXT},
            nel={"$ref": f"#/types/{nel}"},
        )
        return schema

    def check(self, urn, news):
        return news if OVERRIDE in urn else super().check(urn, news)

    def diff(self, urn, olds, news):
        if OVERRIDE not in urn:
            return super().diff(urn, olds, news)
        is_same = self._filled(news["settings"]) == olds["settings"]
        return diff_response({} if is_same else {"settings": "UPDATE"})

    def read(self, urn, id, olds):
        return olds if OVERRIDE in urn else super().read(urn, id, olds)

    def write(self, urn, id, news):
        if OVERRIDE not in urn:
            return super().write(urn, id, news)
        settings = self._filled(news["settings"])
        for name, value in settings.items():
            if name == "securityHeader":
                value = {"strict_transport_security": {python_name(k): value[k] for k in value}}
            self._set(python_name(name), value == "on" if name == "universalSsl" else value)
        return {"id": ZONE_ID, "zoneId": ZONE_ID, "settings": settings}

    def delete(self, urn, id, olds):
        if OVERRIDE not in urn:
            return super().delete(urn, id, olds)
        for name in map(python_name, olds["settings"]):
            self._set(name, INITIAL[name])
        return None

    def _filled(self, settings):
        unset = {"includeSubdomains": False, "nosniff": False, "preload": False}
        filled = {k: unset | v if k == "securityHeader" else v for k, v in settings.items()}
        # The bridge converts a number that a YAML program gives for a text.
        return {k: str(v) if k == "minTlsVersion" else v for k, v in filled.items()}

    def _set(self, name, value):
        if name == "universal_ssl":
            self._request("PATCH", f"zones/{ZONE_ID}/ssl/universal/settings", {"enabled": value})
        else:
            self._request("PATCH", f"zones/{ZONE_ID}/settings/{name}", {"value": value})


class _WithSchema(grpc.GenericRpcHandler):
    def __init__(self, port):
        self._channel = grpc.insecure_channel(f"127.0.0.1:{port}")

    def service(self, details):
        def forward(request, context):
            if details.method.endswith("/GetSchema"):
                return self._schema()
            try:
                answer = self._channel.unary_unary(details.method)(request)
            except grpc.RpcError as error:
                context.abort(error.code(), error.details())
            return answer

        return grpc.unary_unary_rpc_method_handler(forward)

    def _schema(self):
        schema = Six().schema()
        schema["resources"] |= {
            "cloudflare:index/zoneSetting:ZoneSetting": _resource(
                zoneId=TEXT, settingId=TEXT, value={"$ref": "pulumi.json#/Any"}
            ),
            "cloudflare:index/universalSslSetting:UniversalSslSetting": _resource(
                zoneId=TEXT, enabled={"type": "boolean"}
            ),
        }
        return protocol.GetSchemaResponse(schema=json.dumps(schema)).SerializeToString()


def _run_real_plugin():
    parent, command = os.getppid(), [os.environ[REAL_PLUGIN], *sys.argv[2:]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as real:
        server = grpc.server(ThreadPoolExecutor(8), [_WithSchema(real.stdout.readline().strip())])
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        print(port, flush=True)
        try:
            while os.getppid() == parent:
                server.wait_for_termination(0.2)
        finally:
            real.kill()


if __name__ == "__main__":
    if sys.argv[1] == "6.17.0":
        _run_real_plugin()
    else:
        plugin = FiveWithSettings()
        serve(plugin, plugin.functions())
