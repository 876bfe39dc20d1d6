"""State files for the widgets test provider, and a Pulumi home that has its releases."""

import json

from assistant.demo.sandbox import Sandbox
from assistant.model.state import Resource, State
from assistant.model.urn import name_of
from tests.support import widget_plugin
from tests.support.quick_python import install_plugin
from tests.support.widget_plugin import WIDGET

PREFIX = "urn:pulumi:prod::shopfront::"


def widget(name, token=WIDGET, *, line=7, outputs=None, fields=None, **inputs):
    inputs = {"name": name, **inputs}
    stored = {"id": f"id-{name}", "region": "north", "legacyId": "old", "tier": "basic"}
    stored |= {"__meta": '{"schema_version":"1"}', **inputs, **(outputs or {})}
    own = {"custom": True, "id": stored["id"], "sourcePosition": f"project:///infra/app.py#{line}"}
    return Resource(f"{PREFIX}{token}::{name}", token, inputs, stored, own | (fields or {}))


class WidgetSandbox(Sandbox):
    def __init__(self, folder):
        super().__init__(folder)
        self.env |= {"WIDGET_PIDS": str(folder / "pids"), "ASSISTANT_RELEASES_URL": "none"}

    def install(self, *versions):
        for version in versions:
            install_plugin(self.home, "widgets", version, widget_plugin)

    def state_file(self, *resources, version="1.0.0", **config):
        config |= {"version": version} if version else {}
        token = "pulumi:providers:widgets"
        fields = {"custom": True, "id": "provider-id"}
        provider = Resource(f"{PREFIX}{token}::default_1_0_0", token, config, config, fields)
        users = (entry.with_fields(provider=provider.reference) for entry in resources)
        file = self.folder / "state.json"
        file.write_text(json.dumps(State((provider, *users), {"version": 3}).to_export()))
        return file


def verdicts(report):
    return {name_of(item.urn): item.verdict for item in report.stacks[0].forecast.resources}
