"""The recorded DNS states, put to the recorded answers of the real 6.17.0 without the engine."""

import json

import pytest

from assistant.model.release import Release
from assistant.model.state import State
from assistant.model.urn import name_of
from assistant.repairs.recipe_edits import follow
from tests.support.cloudflare import NEW, OLD, recipes
from tests.support.places import RECORDINGS

V3, V4 = Release("cloudflare", "3.6.0"), Release("cloudflare", "4.15.0")


def records(old):
    file = RECORDINGS / ("dns-6/5.49.1.state.json" if old == OLD else "dns/3.6.0.state.json")
    found = [e for e in State.from_export(json.loads(file.read_text())).resources if e.is_managed]
    if old == V4:
        return [follow(e, [r for r in recipes() if r.applies(e, V3, V4)])[0] for e in found]
    return found


@pytest.mark.parametrize("old", [V3, V4, OLD], ids=str)
def test_fifty_records_end_quiet_and_an_edit_still_shows(bench, with_schema, old):
    trials = {name_of(e.urn): bench.trial(e, old, with_schema=with_schema) for e in records(old)}
    assert len(trials) == 50
    assert sum(trial.bump.op != "same" for trial in trials.values()) >= 36
    assert {name: trial.refusal for name, trial in trials.items() if trial.refusal} == {}
    # 6.x compares names by case, so this one needs its code edit.
    loud = {name: trial.outcome for name, trial in trials.items() if trial.outcome.op != "same"}
    assert loud.keys() == trials.keys() & {"upper"}
    assert all(answer.shows(("name",)) for answer in loud.values())

    token = trials["token"]
    edited = {**token.deployed, "content": "another"}
    assert bench.plugin(NEW).ask(token.candidate.resource, edited).shows(("content",))
