"""An edit that the upgrade demands is not the user's own: its step may well be false."""

import pytest

from assistant.diagnosis.diagnose import diagnose
from assistant.model.evidence import Answer
from tests.support.building import evidence, part, preview, state, step, trial

STORED = {"copyMode": {"automatic": True}, "size": 1}
PROGRAM = {"copyMode": {"auto": {"on": True}}, "size": 2}


def rejected(error):
    return {"bump": Answer(error=error, rejected_inputs=True)}


@pytest.mark.parametrize(
    ("found", "causes"),
    [
        pytest.param({}, ("program", "program"), id="the new plugin takes the old inputs"),
        pytest.param(
            {"unmapped_inputs": (("copyMode", "automatic"),)},
            ("unexplained", "program"),
            id="a nested input is gone",
        ),
        pytest.param(
            rejected('"copy_mode.0.auto" must be specified'),
            ("unexplained", "program"),
            id="the old value is rejected",
        ),
        pytest.param(
            rejected("invalid configuration"),
            ("unexplained", "unexplained"),
            id="the rejection names no input",
        ),
    ],
)
def test_which_edits_are_the_users(found, causes):
    stored = part("a", STORED)
    shown = preview(step("replace", stored, PROGRAM, changed=list(STORED), keys=["copyMode"]))
    (finding,) = diagnose(evidence(state(stored), shown, {"a": trial(stored, **found)}))
    assert {item.path: item.cause for item in finding.properties} == {
        "copyMode.auto": causes[0],
        "copyMode.automatic": causes[0],
        "size": causes[1],
    }
