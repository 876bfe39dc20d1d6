"""Types that a release lacks, and the commands that take their entries out of state."""

import json
import shlex

from assistant.fleet.render import render
from assistant.forecast.forecasting import forecast
from assistant.model.urn import name_of
from assistant.saved.reading import read_state
from tests.support.running import pulumi, state_of
from tests.support.widget_plugin import GADGET, GIZMO
from tests.support.widgets import widget


def removals(report):
    return report.stacks[0].forecast.removals


def test_the_commands_work_in_their_order_on_the_real_cli(engine, widgets):
    widgets.install("2.0.0")
    base = widget("it's $base", GADGET, fields={"protect": True})
    top = widget("top", GADGET, fields={"dependencies": [base.urn]})
    file = widgets.state_file(base, top, widget("stays"), widget("renamed", GIZMO))
    (widgets.project / "Pulumi.yaml").write_text("name: shopfront\nruntime: python\n")
    widgets.create_stack("prod", read_state(file).resources)

    report = forecast(widgets.stack("prod"), "widgets@2.0.0")
    assert [name_of(one.urn) for one in removals(report)] == ["top", "it's $base"]
    assert len(state_of(widgets, "prod").resources) == 5
    for removal in removals(report):
        assert removal.command in render(report, "text")
        pulumi(widgets, *shlex.split(removal.command)[1:], "--yes")
    left = [name_of(entry.urn) for entry in state_of(widgets, "prod").resources]
    assert left == ["default_1_0_0", "stays", "renamed"]


def test_a_resource_that_stays_and_needs_one_is_named(widgets):
    widgets.install("2.0.0", "1.2.0")
    base = widget("base", GADGET)
    file = widgets.state_file(base, widget("user", fields={"dependencies": [base.urn]}))
    report = forecast(file, "widgets@2.0.0")
    assert [name_of(urn) for urn in removals(report)[0].needed_by] == ["user"]
    assert "to no longer depend on it" in render(report, "text")
    assert removals(forecast(file, "widgets@1.2.0")) == ()


def test_an_entry_stays_while_its_successor_is_imported_from_it(widgets):
    widgets.install("2.0.0")
    file, own = widgets.state_file(widget("a", GADGET)), widgets.folder / "own.json"
    recipe = {"id": "a", "types": [GADGET], "to": ">=2", "reason": "gone", "steps": ["Do this."]}

    def steps(**more):
        own.write_text(json.dumps({"format_version": 1, "recipes": [recipe | more]}))
        return [one.steps for one in removals(forecast(file, "widgets@2.0.0", recipes=own))]

    assert steps() == [("Do this.",)]
    assert steps(imports=[{"type": GIZMO, "id": "{id}"}]) == []


def test_a_type_that_the_old_schema_lacks_too_stays_in_state(widgets):
    widgets.install("2.0.0")
    custom = widget("certificate", "widgets:cert-manager.io/v1:Certificate")
    report = forecast(widgets.state_file(custom, widget("dropped", GADGET)), "widgets@2.0.0")
    assert [name_of(one.urn) for one in removals(report)] == ["dropped"]
    assert "`widgets:cert-manager.io:Certificate` is gone" not in render(report, "text")

    without_old_plugin = widgets.state_file(custom, version="0.9.0")
    assert removals(forecast(without_old_plugin, "widgets@2.0.0")) == ()
