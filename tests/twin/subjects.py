"""The upgrades on which previews are compared with a twin's."""

from collections.abc import Callable
from contextlib import closing, contextmanager
from dataclasses import dataclass

from assistant.demo import plugin_server
from assistant.demo.api import LoopbackApi
from assistant.demo.sandbox import Sandbox
from assistant.demo.zone import RECORD, ZONE, ZONE_ID
from tests.support import widget_plugin
from tests.support.bridge import BridgeSandbox
from tests.support.places import real_cloudflare
from tests.support.tunnel import tunnel_to
from tests.twin.programs import Kind
from tests.twin.schema_kinds import LISTS, MAPS


@dataclass(frozen=True)
class Subject:
    package: str
    old: str
    new: str
    kinds: tuple
    sandbox: Callable
    """Gives a context manager, from a folder and the two versions."""
    bridged: bool = False

    def __str__(self):
        return f"{self.package}-{self.old}-{self.new}"


@contextmanager
def _cloudflare(folder, versions):
    sandbox = Sandbox(folder)
    for version in versions:
        sandbox.use_plugin(real_cloudflare(version), version)
    with (
        closing(LoopbackApi(folder)) as api,
        tunnel_to(api.env["CLOUDFLARE_API_HOSTNAME"]) as proxy,
    ):
        sandbox.env |= api.env | {"HTTPS_PROXY": proxy}
        yield sandbox


@contextmanager
def _bridged(folder, versions):
    yield BridgeSandbox(folder)


@contextmanager
def _widgets(folder, versions):
    sandbox = Sandbox(folder)
    (folder / "cloud").mkdir()
    sandbox.env["WIDGETS_CLOUD"] = str(folder / "cloud")
    for version in versions:
        plugin_server.install(sandbox.home, "widgets", version, widget_plugin.__file__)
    yield sandbox


def _record(kind, required, optional=None, link=None):
    common = {"zoneId": [ZONE_ID], "type": [kind], "name": ["www", "app"]}
    return Kind(RECORD, common | required, optional or {}, "hostname", link)


_SRV = {"service": "_sip", "proto": "_tls", "name": ZONE, "target": "sip.example.net", "weight": 5}
_TTL = {"ttl": [1, 120, 300]}
RECORDS = (
    _record("A", {"value": ["192.0.2.1", "192.0.2.2"]}, {"proxied": [True, False]}),
    _record("TXT", {"value": ["one", "two"]}, _TTL | {"allowOverwrite": [False, True]}, "value"),
    _record("CNAME", {"value": ["a.example.net", "b.example.net"]}, _TTL, "value"),
    _record("MX", {"value": ["mx.example.net"]}, _TTL | {"priority": [0, 10, 20]}),
    _record(
        "SRV",
        {
            "name": ["_sip._tls"],
            "data": [_SRV | {"priority": 10, "port": port} for port in (443, 5061)],
        },
        _TTL,
    ),
)
_TEXT_OPTIONS = {"special": [True, False], "minUpper": [0, 2], "overrideSpecial": ["", "-_"]}
RANDOM = (
    Kind(
        "random:index/password:Password",
        {"length": [12, 16]},
        _TEXT_OPTIONS | {"keepers": MAPS},
        "result",
        "keepers.link",
    ),
    Kind(
        "random:index/string:String",
        {"length": [8, 10]},
        _TEXT_OPTIONS | {"keepers": MAPS},
        "result",
        "keepers.link",
    ),
    Kind("random:index/pet:Pet", {"length": [2, 3]}, {"separator": ["-", "_"]}, "id", "prefix"),
    Kind("random:index/shuffle:Shuffle", {"inputs": LISTS}, {"keepers": MAPS}),
)
_START = ["2030-01-01T00:00:00Z", "2031-01-01T00:00:00Z"]
TIME = (
    Kind("time:index/static:Static", {}, {"triggers": MAPS}, "rfc3339", "triggers.link"),
    Kind(
        "time:index/offset:Offset",
        {"offsetDays": [1, 7], "baseRfc3339": _START},
        {"triggers": MAPS, "offsetHours": [0, 2]},
        "rfc3339",
        "triggers.link",
    ),
)
WIDGETS = (
    Kind(
        widget_plugin.WIDGET,
        {"name": ["one", "two"]},
        {"action": [{"allow": {}}, {"block": {}}], "zones": LISTS, "labels": MAPS},
        "address",
        "token",
    ),
)

SUBJECTS = (
    Subject("cloudflare", "3.6.0", "4.15.0", RECORDS, _cloudflare),
    Subject("cloudflare", "3.6.0", "5.49.1", RECORDS, _cloudflare),
    Subject("cloudflare", "4.15.0", "5.49.1", RECORDS, _cloudflare),
    Subject("random", "3.1.0", "3.4.2", RANDOM, _bridged, bridged=True),
    Subject("random", "2.3.0", "3.4.1", RANDOM, _bridged, bridged=True),
    Subject("time", "0.7.2", "0.9.1", TIME, _bridged, bridged=True),
)
"""On real plugins."""
TEST_PROVIDER = Subject("widgets", "1.0.0", "1.1.0", WIDGETS, _widgets)
