"""A test provider whose releases each have one fault or one breaking change.

1.0.0 and 1.2.0 are sound. 1.1.0 replaces state of schema version 1, and on an edit of `size`.
1.3.0 reads only schema version 2. 1.4.0 fails, quoting everything, where `rule.port` is set.
1.5.0 churns on one exact name. 2.0.0 changes the schema, and 2.1.0 embeds none. 3.0.0 has a new
default. 4.0.0 replaces the provider. The 9.x releases hang, crash or refuse their config.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from assistant.demo.plugin_server import ProviderError, diff_response, serve

WIDGET, GADGET, GIZMO, THING = (
    f"widgets:index:{name}" for name in ("Widget", "Gadget", "Gizmo", "Thing")
)
MODES = ("FAST", "SLOW")
TEXT = {"type": "string"}


class Widgets:
    def __init__(self, version):
        self.version = version
        self.config = {}

    def schema(self):
        if self.version == "9.4.0":
            os._exit(2)
        inputs = dict.fromkeys(("name", "mode", "color", "password", "tier"), TEXT)
        inputs |= {"size": {"type": "integer"}, "rule": {"$ref": "#/types/widgets:index:Rule"}}
        inputs |= {"labels": {"type": "object", "additionalProperties": TEXT}}
        inputs |= {"zones": {"type": "array", "items": TEXT}}
        outputs, types, required = {"region": TEXT, "legacyId": TEXT}, (WIDGET, GADGET, GIZMO), []
        if self.version == "2.0.0":
            del inputs["color"], inputs["zones"], outputs["legacyId"]
            inputs |= {"zone": TEXT, "region": TEXT, "size": TEXT}
            types, required = (WIDGET, THING), ["region"]
        spec = {"inputProperties": inputs, "properties": inputs | outputs}
        resources = {token: {**spec, "requiredInputs": required} for token in types}
        if THING in resources:
            resources[THING] = {**spec, "aliases": [{"type": GIZMO}]}
        rule = {"type": "object", "properties": {"port": {"type": "integer"}, "host": TEXT}}
        document = {"resources": resources, "types": {"widgets:index:Rule": rule}}
        return {} if self.version == "2.1.0" else document

    def configure(self, config):
        self.config = config
        if self.version == "9.2.0":
            raise ProviderError(f"the token {config.get('token')} has expired")

    def replaces_provider(self, old, new):
        return ["version"] if self.version == "4.0.0" else []

    def check(self, urn, news):
        if news.get("mode", "FAST") not in MODES:
            raise ProviderError(f"mode must be one of {' '.join(MODES)}")
        if self.version == "2.1.0":
            return {key: value for key, value in news.items() if key != "color"}
        return {"tier": "premium", **news} if self.version == "3.0.0" else news

    def diff(self, urn, olds, news):
        marker = int(json.loads(olds["__meta"])["schema_version"])
        if self.version == "9.0.0":
            time.sleep(600)
        if self.version == "9.1.0":
            print("panic: out of widgets", file=sys.stderr, flush=True)
            os._exit(2)
        if self.version == "1.1.0" and marker > 2:
            raise ProviderError(f"State version {marker} is greater than schema version 2")
        if self.version == "1.3.0" and marker != 2:
            raise ProviderError("this state is too old")
        if self.version == "1.4.0" and "port" in news.get("rule", {}):
            raise ProviderError(f"bad rule in {urn}: {olds} with {self.config}")
        stored = {"zone": (olds.get("zones") or [None])[0], **olds}
        changed = {key for key in news if str(news[key]) != str(stored.get(key))}
        kinds = dict.fromkeys(changed, "UPDATE")
        if self.version == "1.1.0":
            kinds |= {"size": "UPDATE_REPLACE"} if "size" in changed else {}
            kinds |= {"name": "UPDATE_REPLACE"} if marker < 2 else {}
        if self.version == "1.5.0" and news["name"] == "unlucky":
            kinds["name"] = "UPDATE"
        return diff_response(kinds)


if __name__ == "__main__":
    version = sys.argv[1]
    if version.startswith("9."):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        with Path(os.environ["WIDGET_PIDS"]).open("a") as file:
            print(os.getpid(), child.pid, file=file)
    if version == "9.3.0":
        time.sleep(600)
    serve(Widgets(version))
