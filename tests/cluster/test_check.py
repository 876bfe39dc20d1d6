"""Faults of `check` that the real cluster showed, on plugins that act as it did."""

import pytest

from assistant.diagnosis.diagnose import diagnose
from assistant.model.evidence import Reading
from assistant.plugins.connection import CallError
from assistant.plugins.responses import failed_reading
from tests.support.building import builder, error, evidence, part, preview, state, step, trial

OPEN = {"type": "object"}


def read_back(live, **stored):
    """A resource that the program edits, after a read. The plugin compares only `spec.size`."""

    def plugin(outputs, inputs, marker):
        return ["spec"] * (outputs["spec"]["size"] != inputs["spec"]["size"])

    outputs = {"metadata": {"resourceVersion": "1"}, "spec": {"size": 1}, **stored}
    entry = part("a", {"spec": {"size": 1}}, outputs)
    run = builder(plugin, properties={"metadata": OPEN, "spec": OPEN}, live=True)
    run.new_plugin.read = lambda read: Reading(read.id, read.outputs | live)
    return run.with_live_read(entry, run.run(entry), edited=True)


def test_a_controllers_writes_are_neither_drift_nor_stored():
    written = {"metadata": {"resourceVersion": "2", "annotations": {"revision": "1"}}}
    found = read_back(written, apiVersion="v1")
    assert (found.live.drifted, found.live.recorded, found.candidate) == ((), (), None)
    edited = read_back(written | {"spec": {"size": 2}}, apiVersion="v1")
    assert edited.live.drifted == (("spec", "size"),)
    assert read_back(written).live.drifted == (("metadata", "resourceVersion"),)


@pytest.mark.parametrize(("size", "cause"), [(1, "unexplained"), (2, "program")])
def test_a_refused_update_is_the_programs_only_if_it_was_edited(size, cause):
    stored = part("a", {"size": 1})
    shown = preview(step("update", stored, {"size": size}), error("conflict", stored.urn))
    (finding,) = diagnose(evidence(state(stored), shown, {"a": trial(stored)}))
    assert (finding.op, finding.causes) == ("error", (cause,))


def test_a_failed_read_gives_its_cause_and_no_advice_to_drop_the_resource():
    text = 'No cluster. If it is gone, you can remove it from Pulumi state with DROP set to "true"'
    reading = failed_reading(CallError(text), part(), ["connection refused"])
    assert reading.error == "No cluster. connection refused"
    other = "Denied. You may not delete objects from this bucket."
    assert failed_reading(CallError(other), part()).error == other
