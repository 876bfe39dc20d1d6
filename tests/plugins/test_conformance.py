"""Holds the tool's requests to a plugin equal to those of Pulumi's engine, field by field.

The engine previews a bump and a refresh on a plugin that records its requests. Then the tool asks
the same plugin about the same state. A field or a call that a new CLI adds fails the test.
"""

import os
from contextlib import closing
from dataclasses import replace
from fnmatch import fnmatchcase

import pulumi
import pytest
from google.protobuf.json_format import MessageToDict
from google.protobuf.unknown_fields import UnknownFieldSet
from pulumi import automation as auto

from assistant.demo.sandbox import Sandbox
from assistant.model.redaction import Redactor
from assistant.model.values import without_defaults
from assistant.plugins.locate import PluginHost
from assistant.plugins.pool import PluginPool
from assistant.system.children import Reaper
from tests.plugins import recording_plugin
from tests.plugins.recording_plugin import LOG_VARIABLE, THING, recorded
from tests.support.quick_python import install_plugin
from tests.support.running import state_of

pytestmark = [
    pytest.mark.bridge,
    pytest.mark.skipif(
        not os.environ.get("ASSISTANT_TEST_BRIDGE"),
        reason="needs the current CLI, which `make test-bridge` builds",
    ),
]

DIFFERENCES = {
    "Handshake engine_address": "Each caller listens on its own port.",
    "Handshake *_target": "These engine services convert programs and load other packages.",
    "Handshake supports_views": "The tool has no service to which a plugin could report views.",
    "Read resource_status_*": "The same service.",
    "CheckConfig2": "The Python SDK lacks it, and a plugin that has it must keep CheckConfig.",
    "Configure id": "In a preview, a new default provider has no ID. The tool gives the old one's.",
    "Check randomSeed": "The engine's is random. A fixed one makes answers repeatable.",
    "Check autonaming.*": "It names new resources. One in state keeps the name that it has.",
    "Check *.code.assets.*": "State pairs a path with an old hash, so the hash goes alone.",
    "Check *.file.path": "The same.",
    "Check *.note.text": "The same, since preview events do not hold an asset's text.",
    "GetPluginInfo": "The tool asks only a plugin outside the cache, whose version is unknown.",
    "Update": "The tool sends none, even as a preview: a plugin could ignore that flag.",
    "Cancel": "The tool has no call under way when it ends a plugin.",
}


def program(version, size):
    def declare():
        pinned = pulumi.ResourceOptions(version=version)
        config = {"region": "north", "token": pulumi.Output.secret("t0ken"), "retries": 3}
        own = pulumi.ProviderResource("recorder", "own", config, pinned)
        first = pulumi.CustomResource(THING, "first", {}, pinned)
        inputs = {
            "file": pulumi.FileAsset("handler.js"),
            "note": pulumi.StringAsset("hello"),
            "code": pulumi.AssetArchive({"main": pulumi.FileAsset("handler.js")}),
            "login": {"user": "app", "password": pulumi.Output.secret("hunter2")},
            "peer": first,
            "size": size,
            "empty": [],
        }
        options = pulumi.ResourceOptions(provider=own, ignore_changes=["size", "tier"])
        pulumi.CustomResource(THING, "second", inputs, options)

    return declare


def leaves(value, path=()):
    if not (isinstance(value, dict) and value):
        return {".".join(path): value}
    return {k: v for key, item in value.items() for k, v in leaves(item, (*path, key)).items()}


def fields_of(request):
    if isinstance(request, str):
        return {}
    unknown = {f"field {field.field_number}": field.data for field in UnknownFieldSet(request)}
    return leaves(MessageToDict(request, preserving_proto_field_name=True)) | unknown


def taken(log, version):
    """Every request to one version since the last look, by method and URN."""
    found = {}
    for call in recorded(log):
        if call["version"] == version:
            fields = fields_of(call["request"])
            found.setdefault((call["method"], fields.get("urn")), []).append(fields)
    log.write_text("")
    return found


def differences(engine, tool):
    for (method, urn), requests in engine.items():
        if (method, urn) not in tool:
            yield method
            continue
        for theirs in requests:
            ours = tool[method, urn][0]
            keys = (key for key in theirs | ours if theirs.get(key, ...) != ours.get(key, ...))
            yield from (f"{method} {key}" for key in keys)


def test_requests_equal_the_engines_but_for_the_listed_differences(engine, tmp_path, monkeypatch):
    log = tmp_path / "log"
    sandbox = Sandbox(tmp_path, {LOG_VARIABLE: str(log)})
    monkeypatch.chdir(sandbox.project)
    (sandbox.project / "handler.js").write_text("exports.handler = 1")
    for version in ("1.0.0", "2.0.0"):
        install_plugin(sandbox.home, "recorder", version, recording_plugin)
    options = auto.LocalWorkspaceOptions(work_dir=str(sandbox.project), env_vars=sandbox.env)
    stack = auto.create_stack("dev", "shop", program("1.0.0", 1), opts=options)
    config = {"recorder:region": "south", "pulumi:autonaming.pattern": "${name}-x"}
    stack.set_all_config({k: auto.ConfigValue(v) for k, v in config.items()}, path=True)
    stack.up()
    state = state_of(sandbox)
    things = [entry for entry in state.resources if entry.type == THING]
    log.write_text("")

    stack.preview(program=program("2.0.0", 2))
    engine_preview = taken(log, "2.0.0")
    sandbox.cli().output("refresh", "refresh", "--preview-only")
    engine_refresh = taken(log, "1.0.0")

    host = PluginHost(sandbox.project, sandbox.home, os.environ | sandbox.env)
    with closing(Reaper()) as reaper, closing(PluginPool(host, Redactor(), reaper)) as pool:
        for stored in things:
            entry = state.providers[stored.provider]
            new = pool.provider(entry.release.at("2.0.0"), entry)
            new.replaces(entry)
            assert new.ask(stored, without_defaults(stored.inputs)).op == "same"
        tool_preview = taken(log, "2.0.0")
        for stored in things:
            entry = state.providers[stored.provider]
            old = pool.provider(entry.release, entry)
            live = old.read(stored)
            old.diff(replace(stored, outputs=live.outputs, inputs=live.inputs), stored.inputs)
        tool_refresh = taken(log, "1.0.0")

    compared = {method for method, _ in (engine_preview | engine_refresh)}
    assert compared >= {
        "Handshake",
        "CheckConfig",
        "DiffConfig",
        "Configure",
        "Check",
        "Diff",
        "Read",
    }
    found = {*differences(engine_preview, tool_preview), *differences(engine_refresh, tool_refresh)}
    unlisted = sorted(one for one in found if not any(fnmatchcase(one, p) for p in DIFFERENCES))
    outdated = [p for p in DIFFERENCES if not any(fnmatchcase(one, p) for one in found)]
    assert not unlisted + outdated, f"not listed: {unlisted}; listed but not found: {outdated}"
