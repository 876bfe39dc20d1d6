"""`ZoneSettingsOverride` to `ZoneSetting`s on the engine, with the real 6.17.0 plugin.

The tests run the very commands that the tool prints.
"""

import os
import re
import shlex

import pytest

from assistant.demo.zone import ZONE_ID
from tests.codemod.upgrading import NOW, use_npm
from tests.support import zone_settings
from tests.support.places import real_cloudflare
from tests.support.quick_python import install_plugin
from tests.support.running import assistant, pulumi, steps
from tests.support.wizard import use_pip

RELEASE = "cloudflare@6.17.0"
PYTHON = f"""\
import pulumi
import pulumi_cloudflare as cloudflare

opts = None
cloudflare.ZoneSettingsOverride(
    "site",
    zone_id="{ZONE_ID}",
    settings=cloudflare.ZoneSettingsOverrideSettingsArgs(
        always_use_https="on",
        browser_cache_ttl=0,
        ciphers=["AES128-SHA"],
        min_tls_version="1.2",
        nel={{"enabled": True}},
        ssl="strict",
        universal_ssl="on",
    ),
    opts=opts,
)
"""
HEADER = ("nel={", 'security_header={"max_age": 600, ')
TYPESCRIPT = f"""\
import * as cloudflare from "@pulumi/cloudflare";

const zoneId = "{ZONE_ID}";
new cloudflare.Record("www", {{ zoneId, name: "www", type: "A", value: "192.0.2.1" }});
new cloudflare.ZoneSettingsOverride("site", {{
    zoneId,
    settings: {{ ssl: "strict", universalSsl: "on", nel: {{ enabled: true }} }},
}});
"""
YAML = f"""\
name: dns
runtime: yaml
resources:
  site:
    type: cloudflare:ZoneSettingsOverride
    options:
      version: 5.49.1
    properties:
      zoneId: {ZONE_ID}
      settings:
        alwaysUseHttps: on
        browserCacheTtl: 0
        minTlsVersion: 1.2
        nel: {{enabled: true}}
        ssl: strict
"""


@pytest.fixture
def settings(zone):
    """The API's settings. The old plugin is a stand-in, even where the real one is installed."""
    zone.use_plugin(real_cloudflare("6.17.0"), "6.17.0")
    for file in (zone.home / "plugins" / "resource-cloudflare-v5.49.1").iterdir():
        file.unlink()
    install_plugin(zone.home, "cloudflare", "5.49.1", zone_settings)
    return zone_settings.serve_settings(zone.api)


def deploy(zone, file, text):
    (zone.project / file).write_text(text)
    zone.create_stack("dev")
    pulumi(zone, "up", *NOW, "dev")
    zone.api.requests.clear()


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def commands(texts):
    """The `pulumi` commands and the export of an import file, in the order given."""
    found = re.findall(
        r"`((?:pulumi (?:up[^`]* --target|import|state)|assistant check --import-file) [^`]+)`",
        " ".join(texts),
    )
    return list(map(shlex.split, found))


def follow(zone, printed):
    """Runs the commands. While state has the old entry, `check` must not approve a deployment."""
    assert ["pulumi", "state", "delete"] in [command[:3] for command in printed]
    for program, *arguments in printed:
        if arguments[0] == "state":
            check = assistant(zone, "check", "--fail-on", "none", "--format", "json", code=3)
            assert "harmful-delete" in check.findings["site"]["hazards"]
        if program == "pulumi":
            pulumi(zone, *arguments, "--yes")
        else:
            assistant(zone, *arguments, code=3)


def assert_deploys_as_it_is(zone, settings, *, with_header=False):
    """Nothing is written but the security header, which the plugin cannot import."""
    before = dict(settings)
    assistant(zone, "check", code=0)
    assert steps(zone) == ({"site-security-header": "create"} if with_header else {})
    pulumi(zone, "up", *NOW, "dev")
    assert [path.rpartition("/")[2] for _, path in zone.api.writes] == [
        "security_header"
    ] * with_header
    assert settings == before
    assert settings["ssl"] == "strict"


def test_python_with_a_setting_edited_at_the_same_time(zone, settings):
    zone.use_sdk("5.49.1")
    deploy(zone, "__main__.py", PYTHON)
    edit(zone.project / "__main__.py", '"1.2"', '"1.3"')
    done = assistant(zone, "codemod", RELEASE, "--yes", "--format", "json", code=3).json
    assert done["left"] == []
    zone.use_sdk("6.17.0")
    assistant(zone, "repair", "--yes", code=3)
    follow(zone, commands(done["handovers"][0]["steps"]))

    assert steps(zone) == {"site-min-tls-version": "update"}
    edit(zone.project / "__main__.py", '"1.3"', '"1.2"')
    assert_deploys_as_it_is(zone, settings)
    assistant(zone, "codemod", RELEASE, code=0)


@pytest.mark.exhaustive
def test_the_wizard_with_an_explicit_provider_and_protection(zone, settings):
    use_pip(zone, "5.49.1", "6.17.0")
    options = 'pulumi.ResourceOptions(provider=cloudflare.Provider("main"), protect=True)'
    deploy(zone, "__main__.py", PYTHON.replace("None", options).replace(*HEADER))
    ran = assistant(zone, "upgrade", RELEASE, "--yes", code=3)
    assert "Do not deploy" in ran.stdout
    (remedy,) = assistant(zone, "check", "--format", "json").findings["site"]["remedies"]
    follow(zone, commands(remedy["steps"]))
    assistant(zone, "upgrade", RELEASE, "--yes", code=0)
    assert_deploys_as_it_is(zone, settings, with_header=True)


@pytest.mark.exhaustive
def test_the_wizard_in_typescript_beside_a_record(zone, settings):
    use_npm(zone, "6.17.0", "5.49.1")
    deploy(zone, "index.ts", TYPESCRIPT)
    assistant(zone, "upgrade", RELEASE, "--yes", code=3)
    (remedy,) = assistant(zone, "check", "--format", "json", code=3).findings["site"]["remedies"]
    follow(zone, commands(remedy["steps"]))
    assert_deploys_as_it_is(zone, settings)


@pytest.mark.bridge
@pytest.mark.exhaustive
def test_yaml(zone, settings):
    if not os.environ.get("ASSISTANT_TEST_BRIDGE"):
        pytest.skip("needs the YAML host, which scripts/with_bridge.py provides")
    (zone.home / "plugins" / "resource-cloudflare-v6.17.0" / "pulumi-resource-cloudflare").unlink()
    install_plugin(zone.home, "cloudflare", "6.17.0", zone_settings)
    zone.env[zone_settings.REAL_PLUGIN] = str(real_cloudflare("6.17.0"))
    deploy(zone, "Pulumi.yaml", YAML)
    done = assistant(zone, "codemod", RELEASE, "--yes", "--format", "json", code=3).json
    edit(zone.project / "Pulumi.yaml", "5.49.1", "6.17.0")
    follow(zone, commands(done["handovers"][0]["steps"]))
    assert_deploys_as_it_is(zone, settings)
