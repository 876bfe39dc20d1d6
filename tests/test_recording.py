"""A replay gives what the real plugin gave, and nothing else."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from assistant.model.evidence import Answer, Reading
from assistant.model.values import Secret
from tests.support.recording import RecordedPlugin, Recording
from tests.support.widgets import widget

ENTRY = widget("one", password=Secret("old"))
INPUTS = {"name": "two", "password": Secret("new")}
ANSWER = Answer({("name",): True, ("zones", 0): False}, checked=INPUTS | {"size": 1})
READING = Reading("id-one", {"password": Secret("live")})


def empty_api():
    return SimpleNamespace(requests=[], records={})


@pytest.fixture
def file(tmp_path):
    api, recording = empty_api(), Recording(tmp_path / "widgets.jsonl")

    def read(resource):
        api.requests.append(("GET", "/one"))
        return READING

    real = SimpleNamespace(ask=lambda resource, inputs: ANSWER, read=read)
    plugin = RecordedPlugin(recording, api, lambda: real)
    plugin.ask(ENTRY, INPUTS)
    plugin.read(ENTRY)
    assert api.requests == [("GET", "/one")]
    recording.save()
    return recording.file


def test_answers_and_api_calls_are_replayed(file):
    api = empty_api()
    plugin = RecordedPlugin(Recording(file), api)
    answer = plugin.ask(ENTRY, INPUTS)
    assert (answer, answer.checked, plugin.read(ENTRY)) == (ANSWER, ANSWER.checked, READING)
    assert api.requests == [("GET", "/one")]


@pytest.mark.parametrize(
    ("method", "entry", "inputs"),
    [
        ("diff", ENTRY, INPUTS),
        ("ask", ENTRY, INPUTS | {"password": Secret("another")}),
        ("ask", ENTRY, INPUTS | {"password": "new"}),
        ("ask", replace(ENTRY, outputs=ENTRY.outputs | {"tier": "premium"}), INPUTS),
        ("ask", ENTRY.with_fields(ignoreChanges=["name"]), INPUTS),
    ],
)
def test_any_other_request_fails(file, method, entry, inputs):
    plugin = RecordedPlugin(Recording(file), empty_api())
    with pytest.raises(pytest.fail.Exception, match="make record"):
        getattr(plugin, method)(entry, inputs)


def test_a_read_of_another_cloud_fails(file):
    api = empty_api()
    api.records["id-one"] = {"edited": True}
    with pytest.raises(pytest.fail.Exception, match="make record"):
        RecordedPlugin(Recording(file), api).read(ENTRY)


def test_saving_drops_the_answers_that_no_test_used(file):
    recording = Recording(file)
    RecordedPlugin(recording, empty_api()).read(ENTRY)
    recording.save()
    assert len(file.read_text().splitlines()) == 1
