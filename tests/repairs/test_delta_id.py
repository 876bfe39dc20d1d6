"""An `id` that state keeps under another name survives the loss of the delta."""

import pytest

from assistant.model.values import DELTA
from tests.support.building import builder, part

TEXT = {"type": "string"}


def repaired_outputs(outputs, properties):
    stored = part("a", {}, {**outputs, DELTA: {"obj": {"renamed": {"partId": "id"}}}})
    run = builder(lambda o, i, m: "stale" if DELTA in o else [], properties=properties).run
    first, second = run(stored).candidate, run(stored).candidate
    assert first.edits == second.edits
    return first.resource.outputs


def test_it_gets_its_name_back():
    assert repaired_outputs({"partId": "p-1"}, {"x": TEXT}) == {"id": "p-1"}


@pytest.mark.parametrize(
    ("outputs", "properties"),
    [({"partId": "p-1"}, {"partId": TEXT}), ({"partId": "p-1", "id": "other"}, {"x": TEXT})],
    ids=["the new schema keeps the name", "state has an id"],
)
def test_otherwise_it_stays(outputs, properties):
    assert repaired_outputs(outputs, properties) == outputs
