"""The real plugin's answers about the deployed shop, recorded by `make test-cluster`."""

import json
import os
from functools import cache
from types import SimpleNamespace

from assistant.drift.check import built_in_guards
from assistant.drift.field_managers import managers_of
from assistant.drift.observation import Observation
from assistant.drift.observing import Reader
from assistant.drift.reading import StackReading
from assistant.model.recipe import Recipes
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.saved.reading import read_state
from assistant.upgrade.options import silent
from assistant.upgrade.session import open_session
from tests.support import drifting
from tests.support.cluster import OLD
from tests.support.places import RECORDINGS
from tests.support.recording import RecordedPlugin, Recording

FOLDER = RECORDINGS / "cluster"
RELEASE = Release("kubernetes", OLD)
_TEXT, _ANY = {"type": "string"}, {}
SCHEMA = PackageSchema(
    {
        "resources": {
            "kubernetes:helm.sh/v4:Chart": {},
            "kubernetes:helm.sh/v3:Release": {"inputProperties": {"chart": _TEXT, "values": _ANY}},
        }
    }
)
"""Helm's two types. An object with field managers is judged without a schema."""


@cache
def recorded_state():
    return read_state(FOLDER / "state.json")


def drift(phase, state, recording, start=None):
    """The drift report from the answers of one phase: `untouched` or `edited`."""
    plugin = RecordedPlugin(recording, SimpleNamespace(requests=[], records=phase), start)
    reader = Reader(plugin, RELEASE, SCHEMA, Recipes(), managers_of(state.resources))
    entries = [(entry, reader) for entry in state.resources if entry.is_managed]
    results = StackReading(entries, 0, silent, built_in_guards()).results.values()
    assert [result for result in results if not isinstance(result, Observation)] == []
    return drifting.stack(*results, state=state)


def replayed(phase):
    return drift(phase, recorded_state(), Recording(FOLDER / f"{phase}.jsonl"))


def record(sandbox, phase):
    """With ASSISTANT_TEST_RECORD set, replaces the recorded state and this phase's answers."""
    if not os.environ.get("ASSISTANT_TEST_RECORD"):
        return
    file = FOLDER / f"{phase}.jsonl"
    FOLDER.mkdir(exist_ok=True)
    file.unlink(missing_ok=True)
    with open_session(sandbox.stack()) as session:
        resources = session.state.to_export()["deployment"]["resources"]
        for entry in resources:
            # These name folders of the machine that recorded them.
            entry.pop("sourcePosition", None)
            entry.pop("stackTrace", None)
        export = {"version": 3, "deployment": {"resources": resources}}
        (FOLDER / "state.json").write_text(json.dumps(export, separators=(",", ":")) + "\n")
        (provider,) = session.state.providers.values()
        plugin = session.pool.provider(RELEASE, provider, exact=True)
        recording = Recording(file)
        drift(phase, read_state(FOLDER / "state.json"), recording, lambda: plugin)
        recording.save()
