"""A test provider, each of whose versions has one kind of upgrade fault. It proves the tool's
logic on the real engine, and nothing about any real provider.

1.0.0  the type Gadget, with one `rule` and `size` as a string
1.1.0  a new field `enabled`, whose default is false
1.2.0  a new field `tier`, whose default is "basic"
2.0.0  `rules` is a list and `size` a number; it fails on old state, or panics if so named
3.0.0  Gadget is gone; Widget declares it as an alias, and Sprocket does not
4.0.0  it asks to replace the provider
5.0.0  it has no opinion on diffs, as some native providers have none
"""

import json
import os
import sys
from pathlib import Path

from pulumi.runtime.proto import provider_pb2

from assistant.demo.plugin_server import ProviderError, diff_response, serve

VERSIONS = ("1.0.0", "1.1.0", "1.2.0", "2.0.0", "3.0.0", "4.0.0", "5.0.0")
GADGET, WIDGET, SPROCKET = (f"widgets:index:{name}" for name in ("Gadget", "Widget", "Sprocket"))
_TEXT = {"type": "string"}
_RULE = {"$ref": "#/types/widgets:index:Rule"}
_ANY = {"$ref": "pulumi.json#/Any"}


class Gadgets:
    def __init__(self, version):
        self.version = version
        self.defaults = {"1.1.0": {"enabled": False}, "1.2.0": {"tier": "basic"}}.get(version, {})

    def schema(self):
        inputs = {"name": _TEXT, "token": _TEXT, "note": _TEXT, "size": _TEXT, "rule": _RULE}
        inputs |= {"enabled": {"type": "boolean"}, "tier": _TEXT, "source": _ANY, "peer": _ANY}
        port = _TEXT
        if self.version == "2.0.0":
            del inputs["rule"]
            port = {"type": "integer"}
            inputs |= {"size": port, "rules": {"type": "array", "items": _RULE}}
        resource = {"inputProperties": inputs, "properties": inputs | {"address": _TEXT}}
        resources = {GADGET: resource}
        if self.version == "3.0.0":
            resources = {WIDGET: resource | {"aliases": [{"type": GADGET}]}, SPROCKET: resource}
        rule = {"type": "object", "properties": {"port": port}}
        return {"name": "widgets", "resources": resources, "types": {"widgets:index:Rule": rule}}

    def configure(self, config):
        pass

    def replaces_provider(self, old, new):
        keys = ["region", *(["version"] if self.version == "4.0.0" else [])]
        return [key for key in keys if old.get(key) != new.get(key)]

    def check(self, urn, news):
        if urn.split("::")[2].split("$")[-1] not in self.schema()["resources"]:
            raise ProviderError("unknown resource type")
        if str(news.get("token")).startswith("rejected"):
            raise ProviderError(f"the token {news['token']} is not valid")
        filled = [name for name in self.defaults if name not in news]
        return {**self.defaults, **news, "__defaults": filled}

    def diff(self, urn, olds, news):
        self.check(urn, {})
        if self.version == "5.0.0":
            return provider_pb2.DiffResponse()
        self._require_current_shape(olds)
        names = self.schema()["resources"].popitem()[1]["inputProperties"]
        changed = [name for name in names if _plain(olds.get(name)) != _plain(news.get(name))]
        kinds = {name: "UPDATE_REPLACE" if name == "name" else "UPDATE" for name in changed}
        return diff_response(kinds, detailed=False)

    def _require_current_shape(self, olds):
        if self.version == "2.0.0" and isinstance(olds.get("size"), str):
            if olds["name"].startswith("panic"):
                print("panic: interface conversion", file=sys.stderr, flush=True)
                os._exit(2)
            raise ProviderError(f"Expected a Number, got a string, in {json.dumps(olds)}")

    def read(self, urn, id, olds):
        self._require_current_shape(olds)
        live = json.loads(_cloud(id).read_text()) if _cloud(id).exists() else None
        return None if live is None else olds | live

    def write(self, urn, id, news):
        id = id or f"id-{news['name']}"
        _cloud(id).write_text("{}")
        outputs = {key: value for key, value in news.items() if key != "__defaults"}
        return {**outputs, "id": id, "address": f"{news['name']}.example"}

    def delete(self, urn, id, olds):
        self._require_current_shape(olds)
        _cloud(id).unlink()


def _plain(value):
    return value.get("hash", value) if isinstance(value, dict) else value


def _cloud(id):
    """One file for each object, holding where it differs from what was last written."""
    return Path(os.environ["WIDGETS_CLOUD"], id)


if __name__ == "__main__":
    serve(Gadgets(sys.argv[1]))
