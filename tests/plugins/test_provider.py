"""What a running plugin is sent, and how its answers to Read are understood."""

import os
import tempfile
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from assistant.model.evidence import Reading
from assistant.model.redaction import Redactor
from assistant.model.state import Resource
from assistant.model.values import SIGNATURE, Secret
from assistant.plugins.credentials import with_present_credentials
from assistant.plugins.locate import PluginHost
from assistant.plugins.pool import PluginPool
from assistant.plugins.requests import with_changes_ignored
from assistant.system.children import Reaper
from tests.plugins import recording_plugin
from tests.plugins.recording_plugin import LOG_VARIABLE, THING, recorded
from tests.support.quick_python import install_plugin

PREFIX = "urn:pulumi:dev::shop::"
ASSET = {SIGNATURE: "c44067f5952c0a294b673a41bacd8c17", "hash": "0ld", "path": "handler.js"}
ARCHIVE = {SIGNATURE: "0def7320c3a5731c473e5ecbe6d01bc7", "hash": "z1p", "assets": {"a": ASSET}}


def thing(name, /, **inputs):
    return Resource(f"{PREFIX}{THING}::{name}", THING, inputs, inputs, {"id": f"id-{name}"})


@contextmanager
def running(folder, config=None, fallbacks=(), **env):
    install_plugin(folder, "recorder", "1.0.0", recording_plugin)
    host = PluginHost(folder, folder, {**os.environ, LOG_VARIABLE: str(folder / "log"), **env})
    token, config = "pulumi:providers:recorder", {"version": "1.0.0", **(config or {})}
    entry = Resource(f"{PREFIX}{token}::default_1_0_0", token, config, config, {"id": "p"})
    with closing(Reaper()) as reaper, closing(PluginPool(host, Redactor(), reaper)) as pool:
        yield pool.provider(entry.release, entry, fallbacks)


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    with running(tmp_path_factory.mktemp("recorder")) as provider:
        yield provider


def test_an_assets_path_never_reaches_the_plugin_and_its_temporary_folder_is_private(tmp_path):
    stored = thing("function", name="f", code=ARCHIVE, files=[Secret(ASSET)])
    with running(tmp_path) as plugin:
        answer, reading = plugin.ask(stored, stored.inputs), plugin.read(stored)
        calls = recorded(tmp_path / "log")
        (temporary,) = {Path(call["tmp"]) for call in calls}
        assert temporary.parent == Path(tempfile.gettempdir())
    assert not temporary.exists()
    sent = {call["method"]: str(call["request"]) for call in calls}
    for method in ("Check", "Diff", "Read"):
        assert ("0ld" in sent[method], "z1p" in sent[method]) == (True, True)
        assert "handler.js" not in sent[method]
    assert (answer.checked["code"], reading.outputs["code"]) == (ARCHIVE, ARCHIVE)


def test_an_edited_asset_still_shows(plugin):
    stored = thing("function", name="f", tier="basic", code=ASSET)
    assert plugin.ask(stored, stored.inputs).changes == {}
    edited = stored.inputs | {"code": ASSET | {"hash": "n3w"}}
    assert plugin.ask(stored, edited).changes == {("code",): False}


def test_an_unhealthy_object_is_read_from_the_error_that_carries_it(plugin):
    assert plugin.read(thing("unready", replicas=3)).outputs == {"replicas": 0}
    assert plugin.read(thing("unready-without-state")).error == "not ready"


@pytest.mark.parametrize("name", ["unreachable", "warns-without-urn"])
def test_state_that_is_echoed_with_a_warning_is_no_reading(plugin, name):
    reading = plugin.read(thing(name, replicas=3))
    assert (reading.outputs, "the cluster is unreachable" in reading.error) == (None, True)


def test_progress_and_warnings_about_others_leave_a_reading_alone(plugin):
    assert plugin.read(thing("chatty", replicas=3)).outputs == {"replicas": 3}
    assert plugin.read(thing("unreachable-gone")) == Reading()


def test_reads_that_hang_stop_further_reads_but_not_diffs(tmp_path, monkeypatch):
    with running(tmp_path) as plugin:
        monkeypatch.setattr(plugin._connection, "timeout", 0.5)
        errors = [plugin.read(thing("hangs")).error for _ in range(50)]
        monkeypatch.undo()
        assert all("did not answer Read" in error for error in errors)
        assert plugin.ask(thing("a"), {}).error is None
    assert [call["method"] for call in recorded(tmp_path / "log")].count("Read") == 2


def test_a_token_that_only_fails_at_read_is_replaced_by_the_present_one(tmp_path):
    stored, present = {"token": Secret("expired"), "region": "north"}, {"token": "fresh"}
    with running(tmp_path, stored, [present]) as plugin:
        assert plugin.read(thing("a", size=1)).outputs == {"size": 1}
        assert "token has expired" in plugin.read(thing("gone")).error
    configs = [c["request"] for c in recorded(tmp_path / "log") if c["method"] == "Configure"]
    assert [sorted(config.variables.values()) for config in configs] == [
        ["expired", "north"],
        ["fresh", "north"],
    ]


@pytest.mark.parametrize(
    ("stored", "present", "expected"),
    [
        pytest.param({}, {}, {}, id="the token now comes from the environment"),
        pytest.param({}, {"token": "old"}, None, id="the same token"),
        pytest.param({"region": "a"}, {"token": "new", "region": "b"}, None, id="another region"),
        pytest.param({"accountId": Secret("1")}, {"accountId": "2"}, None, id="another account"),
    ],
)
def test_new_credentials_are_only_used_for_the_same_place(stored, present, expected):
    assert with_present_credentials(stored | {"token": Secret("old")}, present) == expected


def test_ignored_paths_get_their_stored_value_unless_the_input_was_renamed():
    stored = thing("a", size=1, tier="basic", color="red", note="n", __defaults=["tier"])
    stored = replace(stored, fields={"ignoreChanges": ["size", "tier", "color", "a.b", "extra"]})
    sent = with_changes_ignored(stored, {"size": 2, "tint": "red", "note": "edited", "extra": 1})
    assert sent == {"size": 1, "tier": "basic", "tint": "red", "note": "edited"}


def test_a_repeated_question_is_sent_once_and_a_repeated_read_each_time(tmp_path):
    stored = thing("one", name="a", size=1)
    with running(tmp_path) as plugin:
        for inputs in ({"name": "a", "size": 1}, {"size": 1, "name": "a"}, {"name": "b"}):
            plugin.ask(stored, inputs)
            plugin.read(stored)
        methods = [call["method"] for call in recorded(tmp_path / "log")]
    assert [methods.count(method) for method in ("Check", "Diff", "Read")] == [2, 2, 3]
