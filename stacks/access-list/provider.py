"""A TEST PROVIDER. It acts as mongodbatlas's access list is reported to, and calls no API.

From 1.12.0 it plans like the Plugin Framework: once anything differs, the computed fields that
the program leaves out become unknown, and those force a replacement.

`python provider.py install` puts both versions into Pulumi's plugin folder.
"""

import os
import sys
from pathlib import Path
from typing import Any

from assistant.demo.plugin_server import diff_response, install, serve

VERSIONS = ("1.11.1", "1.12.0")
COMPUTED = ("awsSecurityGroup", "cidrBlock", "comment", "ipAddress")
Properties = dict[str, Any]


class AccessList:
    def __init__(self, version: str) -> None:
        self.version = version

    def schema(self) -> Properties:
        properties: Properties = {name: {"type": "string"} for name in ("projectId", *COMPUTED)}
        properties["timeouts"] = {"type": "object", "additionalProperties": {"type": "string"}}
        resource = {"inputProperties": properties, "properties": properties}
        return {"name": "testatlas", "resources": {"testatlas:index:AccessList": resource}}

    def configure(self, config: Properties) -> None:
        pass

    def replaces_provider(self, old: Properties, new: Properties) -> list[str]:
        return []

    def check(self, urn: str, news: Properties) -> Properties:
        return news

    def diff(self, urn: str, olds: Properties, news: Properties) -> Any:
        changed = [name for name in news if news[name] != olds.get(name)]
        if self.version != VERSIONS[0] and (changed or olds.get("timeouts") is not None):
            changed += [name for name in COMPUTED if name not in news]
        return diff_response(dict.fromkeys(changed, "UPDATE_REPLACE"), detailed=False)

    def read(self, urn: str, id: str, olds: Properties) -> Properties:
        return olds

    def write(self, urn: str, id: str | None, news: Properties) -> Properties:
        entry = news.get("cidrBlock") or f"{news['ipAddress']}/32"
        timeouts = {} if self.version == VERSIONS[0] else None
        outputs = {**dict.fromkeys(COMPUTED, ""), "cidrBlock": entry, "timeouts": timeouts}
        return {**outputs, **news, "id": f"{news['projectId']}-{entry}"}

    def delete(self, urn: str, id: str, olds: Properties) -> None:
        pass


if __name__ == "__main__":
    if sys.argv[1] == "install":
        home = Path(os.environ.get("PULUMI_HOME") or Path.home() / ".pulumi")
        for version in VERSIONS:
            install(home, "testatlas", version, str(Path(__file__).resolve()))
    else:
        serve(AccessList(sys.argv[1]))
