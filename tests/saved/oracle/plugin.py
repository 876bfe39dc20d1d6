"""A provider whose resources misbehave on request, each as its `quirk` input says.

It makes the real CLI print every kind of change. It proves nothing about any real provider.
"""

import json
import os
import sys

from pulumi.runtime.proto import provider_pb2 as protocol

from assistant.demo.plugin_server import ProviderError, serve
from assistant.model.paths import format_path

OLD, NEW = "1.0.0", "2.0.0"
DETAILED, PLAIN, NATIVE = (
    "kit:index/detailed:Detailed",  # Names each changed path, and lists its defaults.
    "kit:index/plain:Plain",  # Names only top-level properties.
    "kit:core/v1:Native",  # Names each path, and lists no defaults.
)


class Kit:
    def __init__(self, version):
        self.version = version
        self.is_new = version == NEW

    def schema(self):
        return {"name": "kit"}

    def configure(self, config):
        pass

    def replaces_provider(self, old, new):
        return []

    def check(self, urn, news):
        quirk, defaults = news.get("quirk"), {"tier": "basic"}
        if self.is_new and quirk == "changed-default":
            defaults = {"tier": "premium"}
        if self.is_new and quirk == "new-default":
            defaults["enabled"] = True
        if self.is_new and quirk == "new-block":
            defaults["options"] = {}
        if self.is_new and quirk == "dropped-default":
            defaults = {}
        if self.is_new and quirk == "rejects-input":
            raise ProviderError(f"expected label to be one of [a b], got {news['label']}")
        listed = {} if NATIVE in urn else {"__defaults": sorted(defaults.keys() - news.keys())}
        return {**defaults, **news, **listed}

    def diff(self, urn, olds, news):
        quirk = news.get("quirk")
        if self.is_new and quirk == "fails-on-state":
            raise ProviderError('objectEncoder failed on property "stored_size": Expected a Number')
        olds = {k: v for k, v in olds.items() if k not in ("id", "address", "storedSize")}
        if not self.is_new:
            olds.pop("network", None)
        kinds = dict(_differences(olds, {k: v for k, v in news.items() if k != "__defaults"}, ()))
        if self.is_new and quirk in ("churn", "churn-replace"):
            kinds.setdefault(("label",), "UPDATE")
        if self.is_new and quirk == "churn-empty":
            kinds.setdefault(("comment",), "UPDATE")
        forcing = {"zone", "network", *(["label"] if quirk == "churn-replace" else [])}
        replaces = sorted({path[0] for path in kinds} & forcing)
        details = {
            format_path(path): protocol.PropertyDiff(
                kind=protocol.PropertyDiff.Kind.Value(kind + "_REPLACE" * (path[0] in forcing))
            )
            for path, kind in kinds.items()
        }
        return protocol.DiffResponse(
            changes=protocol.DiffResponse.DIFF_SOME if kinds else protocol.DiffResponse.DIFF_NONE,
            diffs=sorted({path[0] for path in kinds}),
            replaces=replaces,
            deleteBeforeReplace=quirk == "delete-first",
            detailedDiff=None if PLAIN in urn else details,
            hasDetailedDiff=PLAIN not in urn,
        )

    def read(self, urn, id, olds):
        quirk = olds.get("quirk")
        if quirk == "vanishes":
            return None
        return olds | {"label": "edited by hand"} if quirk == "drifts" else olds

    def write(self, urn, id, news):
        outputs = {key: value for key, value in news.items() if key != "__defaults"}
        own = {
            "stores-output": {"network": "bridge"},
            "respells": {"label": str(news.get("label")).upper()},
            "stores-another": {"label": "the cloud's own words"},
            "fails-on-state": {"storedSize": ""},
        }.get(news.get("quirk"), {})
        return {**outputs, **own, "id": id or f"id-{os.urandom(4).hex()}", "address": "a.example"}

    def delete(self, urn, id, olds):
        pass


def _differences(old, new, path):
    if isinstance(old, dict) and isinstance(new, dict) and "hash" not in old:
        for key in old.keys() | new.keys():
            yield from _differences(old.get(key), new.get(key), (*path, key))
    elif isinstance(old, list) and isinstance(new, list):
        for index in range(max(len(old), len(new))):
            pair = (side[index] if index < len(side) else None for side in (old, new))
            yield from _differences(*pair, (*path, index))
    elif json.dumps(old, sort_keys=True) != json.dumps(new, sort_keys=True):
        yield path, "ADD" if old is None else "DELETE" if new is None else "UPDATE"


if __name__ == "__main__":
    serve(Kit(sys.argv[1]))
