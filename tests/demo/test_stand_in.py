"""Holds the stand-in plugin, and the demo's starting state, to what the real plugins did."""

import json
from contextlib import closing

import pytest
from google.protobuf.json_format import MessageToDict

from assistant.demo import zone
from assistant.demo.api import LoopbackApi
from assistant.demo.plugin_server import ProviderError
from assistant.demo.stand_in import StandIn
from assistant.model.values import revealed
from assistant.plugins.wire import from_struct, to_struct
from assistant.saved.reading import read_state
from tests.support.building import without_zeros
from tests.support.dns import SECRET
from tests.support.places import RECORDINGS

ANSWERS = [json.loads(line) for line in (RECORDINGS / "dns/answers.jsonl").read_text().splitlines()]
RECORDED = read_state(RECORDINGS / "dns/3.6.0.state.json")
RESOURCES, LIVE = zone.deployed_by_3_6_0("from3", 50, SECRET)


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with closing(LoopbackApi(tmp_path_factory.mktemp("api"))) as server:
        # The recorded IDs follow the order in which the creates happened to run.
        ids = [RECORDED.by_urn[entry.urn].id for entry in RESOURCES if entry.is_managed]
        server.records = {id: record | {"id": id} for id, record in zip(ids, LIVE, strict=True)}
        yield server


def test_the_starting_state_is_the_recorded_one():
    def essentials(resources):
        return {
            r.urn: (r.inputs, {**r.outputs, "id": None}, r.protected, r.provider)
            for r in resources
            if r.is_managed
        }

    assert essentials(RESOURCES) == essentials(RECORDED.resources)


def diff_outline(response):
    # Beside any edit, 5.49.1 lists each unset field of `data` as added. The stand-in does not.
    kinds = {
        path: entry.get("kind", "ADD") for path, entry in response.get("detailedDiff", {}).items()
    }
    kinds = {
        path: kind
        for path, kind in kinds.items()
        if not (path.startswith("data.") and kind == "ADD")
    }
    return (
        response["changes"],
        kinds,
        set(response.get("replaces", ())),
        response.get("deleteBeforeReplace"),
    )


# The stand-in refuses to read as 3.6.0, which has no setting for the API's host.
COMPARED = [
    answer for answer in ANSWERS if (answer["plugin"], answer["method"]) != ("3.6.0", "Read")
]


@pytest.mark.parametrize(
    "answer", COMPARED, ids=lambda a: f"{a['plugin']} {a['method']} {a['case']}"
)
def test_it_answers_as_the_real_plugin(answer, api, monkeypatch):
    for name, value in api.env.items():
        monkeypatch.setenv(name, value)
    plugin, request = StandIn(answer["plugin"]), revealed(from_struct(to_struct(answer["request"])))

    def ask():
        if answer["method"] == "Check":
            return plugin.check(request["urn"], request["news"])
        if answer["method"] == "Diff":
            return diff_outline(
                MessageToDict(plugin.diff(request["urn"], request["olds"], request["news"]))
            )
        return without_zeros(plugin.read(request["urn"], request["id"], request["properties"]))

    if "error" in answer:
        with pytest.raises(ProviderError) as raised:
            ask()
        assert str(raised.value).removeprefix(f"diffing {request['urn']}: ") in answer["error"]
    elif answer["method"] == "Check":
        assert ask() == answer["response"]["inputs"]
    elif answer["method"] == "Diff":
        assert ask() == diff_outline(answer["response"])
    else:
        assert ask() == without_zeros(answer["response"].get("properties"))
