"""No Cloudflare 6 repair hides an edit or drift, on the recorded answers of the real 6.17.0."""

from dataclasses import replace

import pytest

from assistant.model.paths import leaves, look_up, update_at
from assistant.model.values import opened, without_defaults
from assistant.repairs.questions import another, unseen_inputs
from scripts.cloudflare_survey import table
from tests.cloudflare.test_types import made_up
from tests.support.cloudflare import NEW

REPAIRED = sorted(name for name, row in table.results().items() if row.get("edits"))


@pytest.mark.parametrize("name", REPAIRED)
def test_an_edit_to_any_input_shows_on_repaired_state(bench, name):
    trial = bench.trial(made_up(bench, name))
    repaired = trial.candidate
    unseen = unseen_inputs(bench.plugin(NEW), repaired.resource, trial.deployed, repaired.answer)
    assert list(unseen) == []


@pytest.mark.parametrize("name", REPAIRED)
def test_drift_that_the_old_plugin_shows_is_never_repaired_away(bench, name):
    stored = made_up(bench, name)
    drifted = {
        path: bench.trial(replace(stored, outputs=update_at(stored.outputs, path, another)))
        for path, value in leaves(without_defaults(stored.inputs))
        if isinstance(opened(value), str | int) and look_up(stored.outputs, path) == value
    }
    shown = {path: trial for path, trial in drifted.items() if trial.baseline.changes}
    assert shown
    assert [p for p, trial in shown.items() if trial.candidate and trial.outcome.op == "same"] == []
