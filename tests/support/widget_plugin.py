"""The test provider. Each release has one fault or one breaking change, listed in `RELEASES`.

It proves the tool's logic on the real engine, and nothing about any real provider.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from pulumi.runtime.proto import provider_pb2

from assistant.demo.plugin_server import ProviderError, diff_response, serve

RELEASES = {
    "1.0.0": "sound",
    "1.1.0": "replaces schema version 1, and an edited size",
    "1.2.0": "sound",
    "1.3.0": "reads only schema version 2",
    "1.4.0": "fails on a port, quoting everything",
    "1.5.0": "churns on one name",
    "1.6.0": "adds enabled, false by default",
    "1.7.0": "adds tier, basic by default",
    "1.8.0": "has the unlisted default mode FAST",
    "1.9.0": "has the unlisted default mode SLOW",
    "1.10.0": "adds enabled, and has the unlisted default mode SLOW",
    "2.0.0": "renames inputs and types",
    "2.1.0": "embeds no schema, and drops color",
    "3.0.0": "has the unlisted default tier premium",
    "4.0.0": "replaces the provider",
    "5.0.0": "reshapes rule and size, and fails on old state",
    "6.0.0": "has Widget in place of Gadget",
    "7.0.0": "has no opinion on diffs",
    "8.0.0": "adds enabled, and hangs in DiffConfig",
    "8.1.0": "adds enabled, and fails in GetSchema",
    "8.2.0": "adds auth, which it computes",
    "8.3.0": "adds enabled, with Widget in place of Gadget",
    "8.4.0": "adds enabled, and fails on old state",
    "9.0.0": "hangs in Diff",
    "9.1.0": "crashes in Diff",
    "9.2.0": "refuses its config",
    "9.3.0": "hangs at the start",
    "9.4.0": "crashes in GetSchema",
    "9.5.0": "crashes at the start",
}
WIDGET, GADGET, GIZMO, THING, SPROCKET = (
    f"widgets:index:{name}" for name in ("Widget", "Gadget", "Gizmo", "Thing", "Sprocket")
)
MODES = ("FAST", "SLOW")
_TEXT, _NUMBER = {"type": "string"}, {"type": "integer"}
_ANY = {"$ref": "pulumi.json#/Any"}
_RULE, _AUTH = ({"$ref": f"#/types/widgets:index:{name}"} for name in ("Rule", "Auth"))
_COMPUTED = ("tier", "region")
"""The cloud chooses these where the program does not."""
_LISTED_DEFAULTS = {"adds enabled": {"enabled": False}, "adds tier": {"tier": "basic"}}
_UNLISTED_DEFAULTS = {
    "mode FAST": {"mode": "FAST"},
    "mode SLOW": {"mode": "SLOW"},
    "tier premium": {"tier": "premium"},
}


class Widgets:
    def __init__(self, version):
        self.version = version
        self.config = {}

    def has(self, fault):
        assert any(fault in text for text in RELEASES.values()), fault
        return fault in RELEASES.get(self.version, "sound")

    def inputs(self):
        inputs = dict.fromkeys(
            ("name", "mode", "color", "password", "tier", "token", "note"), _TEXT
        )
        inputs |= {"size": _ANY, "rule": _RULE, "enabled": {"type": "boolean"}, "auth": _AUTH}
        inputs |= {"source": _ANY, "peer": _ANY, "action": _ANY, "apiKey": _TEXT | {"secret": True}}
        inputs |= {"labels": {"type": "object", "additionalProperties": _TEXT}}
        inputs |= {"zones": {"type": "array", "items": _TEXT}}
        if self.has("renames inputs"):
            del inputs["color"], inputs["zones"]
            return inputs | {"zone": _TEXT, "region": _TEXT, "size": _TEXT}
        if self.has("reshapes"):
            del inputs["rule"]
            return inputs | {"size": _NUMBER, "rules": {"type": "array", "items": _RULE}}
        return inputs | {"size": _NUMBER}

    def aliases(self):
        """By type, the type that it declares as an alias."""
        if self.has("renames inputs"):
            return {WIDGET: None, THING: GIZMO}
        if self.has("in place of Gadget"):
            return {WIDGET: GADGET, SPROCKET: None}
        return dict.fromkeys((WIDGET, GADGET, GIZMO))

    def schema(self):
        if self.has("crashes in GetSchema"):
            os._exit(2)
        if self.has("fails in GetSchema"):
            raise ProviderError("the schema is not at hand")
        if self.has("embeds no schema"):
            return {}
        renaming = self.has("renames inputs")
        outputs = dict.fromkeys(("region", "address", *(() if renaming else ["legacyId"])), _TEXT)
        spec = {"inputProperties": self.inputs(), "properties": self.inputs() | outputs}
        resources = {
            token: spec | ({"aliases": [{"type": alias}]} if alias else {})
            for token, alias in self.aliases().items()
        }
        if renaming:
            resources[WIDGET] = spec | {"requiredInputs": ["region"]}
        types = {
            "Rule": {"port": _NUMBER if self.has("reshapes") else _ANY, "host": _TEXT},
            "Auth": {"user": _TEXT, "password": _TEXT | {"secret": True}},
        }
        types = {
            f"widgets:index:{k}": {"type": "object", "properties": v} for k, v in types.items()
        }
        return {"name": "widgets", "resources": resources, "types": types}

    def configure(self, config):
        self.config = config
        if self.has("refuses its config"):
            raise ProviderError(f"the token {config.get('token')} has expired")

    def replaces_provider(self, old, new):
        # The engine asks too, and gives no sign of who is asking but for its own variables.
        if self.has("hangs in DiffConfig") and "PULUMI_DEBUG_COMMANDS" not in os.environ:
            time.sleep(600)
        keys = ["region", *(["version"] if self.has("replaces the provider") else [])]
        return [key for key in keys if old.get(key) != new.get(key)]

    def check(self, urn, news):
        if self.has("in place of Gadget") and urn.split("::")[2].endswith(GADGET):
            raise ProviderError("unknown resource type")
        if news.get("mode", "FAST") not in MODES:
            raise ProviderError(f"mode must be one of {' '.join(MODES)}")
        if str(news.get("token")).startswith("rejected"):
            raise ProviderError(f"the token {news['token']} is not valid")
        if self.has("drops color"):
            return {key: value for key, value in news.items() if key != "color"}
        listed, unlisted = (
            next((values for fault, values in table.items() if self.has(fault)), {})
            for table in (_LISTED_DEFAULTS, _UNLISTED_DEFAULTS)
        )
        filled = {"__defaults": [name for name in listed if name not in news]} if listed else {}
        return {**listed, **unlisted, **news, **filled}

    def diff(self, urn, olds, news):
        self.check(urn, {})
        if self.has("no opinion"):
            return provider_pb2.DiffResponse()
        marker = int(json.loads(olds.get("__meta", "{}")).get("schema_version", 0))
        self._fail_in_diff(urn, olds, news, marker)
        stored = {"zone": (olds.get("zones") or [None])[0], **olds}
        names = [name for name in self.inputs() if name in news or name not in _COMPUTED]
        if self.has("drops color"):
            names = {*names, *news} - {"color"}
        changed = {name for name in names if _plain(stored.get(name)) != _plain(news.get(name))}
        if self.has("adds auth") and "auth" not in news:
            changed ^= {"auth"}
        kinds = {name: "UPDATE_REPLACE" if name == "name" else "UPDATE" for name in changed}
        if self.has("replaces schema version 1"):
            kinds |= {"size": "UPDATE_REPLACE"} if "size" in changed else {}
            kinds |= {"name": "UPDATE_REPLACE"} if marker < 2 else {}
        if self.has("churns on one name") and news["name"] == "unlucky":
            kinds["name"] = "UPDATE"
        return diff_response(kinds, detailed=False)

    def _fail_in_diff(self, urn, olds, news, marker):
        if self.has("hangs in Diff") and not self.has("DiffConfig"):
            Path(os.environ["WIDGET_PIDS"]).with_name("in-diff").touch()
            time.sleep(600)
        if self.has("crashes in Diff"):
            _panic("out of widgets")
        if self.has("replaces schema version 1") and marker > 2:
            raise ProviderError(f"State version {marker} is greater than schema version 2")
        if self.has("reads only schema version 2") and marker != 2:
            raise ProviderError("this state is too old")
        if self.has("fails on a port") and "port" in news.get("rule", {}):
            raise ProviderError(f"bad rule in {urn}: {olds} with {self.config}")
        self._require_current_shape(olds)

    def _require_current_shape(self, olds):
        if self.has("fails on old state") and isinstance(olds.get("size"), str):
            if olds["name"].startswith("panic"):
                _panic("interface conversion")
            raise ProviderError(f"Expected a Number, got a string, in {json.dumps(olds)}")

    def read(self, urn, id, olds):
        self._require_current_shape(olds)
        live = json.loads(_cloud(id).read_text()) if _cloud(id).exists() else None
        return None if live is None else olds | live

    def write(self, urn, id, news):
        id = id or f"id-{news['name']}"
        _cloud(id).write_text("{}")
        outputs = {key: value for key, value in news.items() if key != "__defaults"}
        marker = 2 if self.has("replaces schema version 1") else 1
        own = {"id": id, "address": f"{news['name']}.example"}
        return {**outputs, **own, "__meta": json.dumps({"schema_version": str(marker)})}

    def delete(self, urn, id, olds):
        self._require_current_shape(olds)
        _cloud(id).unlink()


def _panic(text):
    print(f"panic: {text}", file=sys.stderr, flush=True)
    os._exit(2)


def _plain(value):
    if isinstance(value, dict):
        return value.get("hash", value)
    return str(value) if type(value) is int else value


def _cloud(id):
    """One file for each object, holding where it differs from what was last written."""
    return Path(os.environ["WIDGETS_CLOUD"], id)


if __name__ == "__main__":
    widgets = Widgets(sys.argv[1])
    if log := os.environ.get("WIDGET_SURROUNDINGS"):
        named = (
            k for k in os.environ if k.startswith(("SHOP_", "PULUMI_PROJECT", "PULUMI_RUNTIME"))
        )
        seen = {name: os.environ[name] for name in named} | {"cwd": str(Path.cwd())}
        seen |= {name: Path(seen[name]).read_text() for name in seen if name.endswith("_FILE")}
        with Path(log).open("a") as file:
            print(json.dumps(seen), file=file)
    if widgets.version.startswith("9."):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        with Path(os.environ["WIDGET_PIDS"]).open("a") as file:
            print(os.getpid(), child.pid, file=file)
    if widgets.has("crashes at the start"):
        child.kill()
        os._exit(2)
    if widgets.has("hangs at the start"):
        time.sleep(600)
    serve(widgets)
