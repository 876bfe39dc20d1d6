"""A stand-in for the Record resource of pulumi-cloudflare 3.6.0, 4.15.0 and 5.49.1.

It is for machines without the real plugins, and proves nothing about them. A test compares
its answers with recordings of the real plugins.
"""

import json
import os
import ssl
import sys
from http.client import HTTPSConnection
from typing import Any, Final

from pulumi.runtime.proto import provider_pb2 as protocol

from assistant.demo.plugin_server import ProviderError, diff_response, serve
from assistant.demo.zone import RECORD, outputs_of
from assistant.model.values import DEFAULTS, META, Properties, revealed

_SCHEMA_VERSIONS: Final = {"3.6.0": 1, "4.15.0": 2, "5.49.1": 3}
_REPLACING: Final = ("name", "type", "zoneId")
_INPUTS: Final = {
    **dict.fromkeys(("name", "type", "value", "zoneId"), "string"),
    **dict.fromkeys(("allowOverwrite", "proxied"), "boolean"),
    **dict.fromkeys(("priority", "ttl"), "integer"),
}
_DATA: Final = {
    **dict.fromkeys(("flags", "name", "proto", "service", "tag", "target", "value"), "string"),
    **dict.fromkeys(("port", "priority", "weight"), "integer"),
}


class StandIn:
    def __init__(self, version: str) -> None:
        self.version = version
        self._schema_version = _SCHEMA_VERSIONS[version]
        self._token = ""

    def schema(self) -> dict[str, Any]:
        def specs(kinds: dict[str, str]) -> dict[str, Any]:
            return {name: {"type": kind} for name, kind in kinds.items()}

        data = "cloudflare:index/RecordData:RecordData"
        inputs = {**specs(_INPUTS), "data": {"$ref": f"#/types/{data}"}}
        outputs = inputs | specs({"hostname": "string", "proxiable": "boolean"})
        return {
            "name": "cloudflare",
            "resources": {RECORD: {"inputProperties": inputs, "properties": outputs}},
            "types": {data: {"type": "object", "properties": specs(_DATA)}},
        }

    def configure(self, config: Properties) -> None:
        self._token = revealed(config.get("apiToken")) or os.environ.get("CLOUDFLARE_API_TOKEN", "")
        if not self._token:
            raise ProviderError("credentials are not set correctly")

    def replaces_provider(self, old: Properties, new: Properties) -> list[str]:
        return []

    def check(self, urn: str, news: Properties) -> Properties:
        checked = {DEFAULTS: [], **news}
        if "allowOverwrite" not in news:
            checked |= {DEFAULTS: ["allowOverwrite"], "allowOverwrite": False}
        if data := news.get("data"):
            data = {DEFAULTS: [], **(data[0] if isinstance(data, list) else data)}
            checked["data"] = [data] if self._schema_version == 1 else data
        return checked

    def diff(self, urn: str, olds: Properties, news: Properties) -> protocol.DiffResponse:
        state = self._upgraded(f"diffing {urn}", olds)
        kinds = {}
        for name in _INPUTS.keys() & news.keys():
            if news[name] != state.get(name):
                added = state.get(name) is None and bool(state)
                kinds[name] = (
                    "UPDATE_REPLACE" if name in _REPLACING else "ADD" if added else "UPDATE"
                )
        if state.get("proxied") and "proxied" not in news:
            kinds["proxied"] = "DELETE"
        kinds |= self._data_changes(urn, state, news.get("data"))
        return diff_response(kinds, delete_first=self._schema_version == 3)

    def _data_changes(self, urn: str, state: Properties, wanted: Any) -> dict[str, str]:
        stored = state.get("data")
        if isinstance(wanted, list) and self._schema_version == 3:
            raise ProviderError(f"diffing {urn}: recoverCtyValue failed: Cannot reconcile slice")
        if isinstance(wanted, list) and self._schema_version == 2 and stored:
            return {f"data.{key}": "DELETE" for key in stored}
        wanted = wanted[0] if isinstance(wanted, list) else wanted
        if not wanted:
            return {"data": "DELETE"} if stored is not None and self._schema_version == 3 else {}
        changed = (
            key for key in wanted.keys() - {DEFAULTS} if wanted[key] != (stored or {}).get(key)
        )
        return {f"data.{key}": "UPDATE" for key in changed}

    def _upgraded(self, doing: str, olds: Properties) -> Properties:
        """Upgrade stored outputs to this release's schema version, with the real plugins' bugs."""
        own = self._schema_version
        stored = int(json.loads(olds[META])["schema_version"]) if META in olds else own
        if own == 2 and stored < 2:
            return {}
        if own == 3 and stored > 3:
            raise ProviderError(
                f"{doing}: State version {stored} is greater than schema version 3 for resource "
                "cloudflare_record. Please upgrade the provider to work with this resource."
            )
        if own == 3 and stored == 1:
            raise ProviderError(
                f"{doing}: 1 error occurred:\n\t* [data[0]] missing expected {{\n\n"
            )
        return {**olds, "value": None} if own == 3 and stored == 2 else olds

    def read(self, urn: str, id: str, olds: Properties) -> Properties | None:
        state = self._upgraded(f"refreshing {urn}", olds)
        record = self._call("GET", state.get("zoneId", ""), id)
        return self._outputs(record, state["name"]) if record else None

    def write(self, urn: str, id: str | None, news: Properties) -> Properties:
        data = {key: item for key, item in (news.get("data") or {}).items() if key != DEFAULTS}
        body = {**news, "content": news.get("value"), "data": data}
        record = self._call("PUT" if id else "POST", news["zoneId"], id, body)
        if record is None:
            raise ProviderError("the record does not exist")
        return self._outputs(record, news["name"])

    def delete(self, urn: str, id: str, olds: Properties) -> None:
        if (
            self._call("DELETE", self._upgraded(f"deleting {urn}", olds).get("zoneId", ""), id)
            is None
        ):
            raise ProviderError("the record does not exist")

    def _outputs(self, record: dict[str, Any], name: str) -> Properties:
        outputs = outputs_of(record, name, self._schema_version)
        if outputs["data"] and self._schema_version == 3:
            outputs["content"] = outputs["value"]
        return {**outputs, "data": outputs["data"] or None}

    def _call(self, method: str, zone: str, id: str | None, body: object = None) -> Any:
        return self._request(method, f"zones/{zone}/dns_records" + (f"/{id}" if id else ""), body)

    def _request(self, method: str, path: str, body: object = None) -> Any:
        host = os.environ.get("CLOUDFLARE_API_HOSTNAME", "")
        if self._schema_version == 1 or not host.startswith("127.0.0.1:"):
            raise ProviderError("the stand-in calls only a loopback API, and 3.6.0 calls none")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(os.environ["SSL_CERT_FILE"])
        connection = HTTPSConnection(host, context=context, timeout=30)
        try:
            text = json.dumps(body) if body else None
            headers = {"Authorization": f"Bearer {self._token}"}
            connection.request(method, f"/client/v4/{path}", text, headers)
            response = connection.getresponse()
            if response.status not in (200, 404):
                raise ProviderError(f"the API answered {response.status}")
            return json.load(response)["result"]
        except OSError as error:
            raise ProviderError(f"the API cannot be reached: {error.strerror}") from None
        finally:
            connection.close()


if __name__ == "__main__":
    serve(StandIn(sys.argv[1]))
