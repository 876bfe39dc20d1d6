"""The search for a repair, and the guards on it, against small fake plugins."""

import json
from dataclasses import replace

import pytest

from assistant.model.evidence import Answer, Reading
from assistant.model.recipe import Recipe
from assistant.model.release import Release
from assistant.model.values import DELTA, Secret
from tests.support.building import NEW, OLD, TYPE, FakePlugin, builder, differing, part

TEXT, NUMBER, FLAG = {"type": "string"}, {"type": "number"}, {"type": "boolean"}
INNER = {"$ref": "#/types/kit:index:Inner"}
TYPES = {
    "kit:index:Inner": {
        "type": "object",
        "properties": {
            "port": NUMBER,
            "on": FLAG,
            "note": TEXT,
            "child": INNER,
            "policies": {"type": "array", "items": TEXT},
        },
    }
}
INNERS = {"type": "array", "items": INNER}


def edits(trial):
    return [(edit.op, edit.side, edit.path) for edit in trial.candidate.edits]


@pytest.mark.parametrize(
    ("stored", "schema", "repaired"),
    [
        ({"x": [{"port": 1}]}, {"x": INNER}, {"x": {"port": 1}}),
        ({"x": {"port": 1}}, {"x": INNERS}, {"x": [{"port": 1}]}),
        ({"rule": {"port": 1}}, {"rules": INNERS}, {"rules": [{"port": 1}]}),
        ({"boxes": [{"port": 1}]}, {"box": INNER}, {"box": {"port": 1}}),
        ({"x": 80}, {"x": TEXT}, {"x": "80"}),
        (
            {"x": [{"child": [{"port": "80", "on": "true", "policy": "p"}]}]},
            {"x": INNERS},
            {"x": [{"child": {"port": 80, "on": True, "policies": ["p"]}}]},
        ),
        ({"x": Secret([{"port": "80"}])}, {"x": INNER}, {"x": Secret({"port": 80})}),
    ],
)
def test_shapes_are_fitted_at_any_depth(stored, schema, repaired):
    trial = builder(differing, properties=schema, types=TYPES).run(part("a", stored))
    assert (trial.candidate.resource.inputs, trial.candidate.resource.outputs) == (
        repaired,
        repaired,
    )
    assert trial.candidate.complete


@pytest.mark.parametrize(
    ("stored", "schema"),
    [({"x": [{"port": 1}, {"port": 2}]}, INNER), ({"x": "007"}, NUMBER), ({"x": "yes"}, FLAG)],
)
def test_a_lossy_fit_is_not_made(stored, schema):
    trial = builder(lambda *_: "wrong shape", properties={"x": schema}, types=TYPES).run(
        part("a", stored)
    )
    assert trial.candidate is None
    assert "no safe edit ends the error" in trial.refusal


def test_only_the_empties_that_matter_are_dropped():
    def plugin(outputs, inputs, marker):
        rule = outputs["x"][0]
        return [] if "policies" not in rule and "note" in rule else ["x"]

    stored = part(
        "a", {"x": [{"port": 1}]}, {"x": [{"port": 1, "note": "", "on": False, "policies": []}]}
    )
    trial = builder(plugin, properties={"x": INNERS}, types=TYPES).run(stored)
    assert edits(trial) == [("drop-empty", "outputs", "x[0].policies")]


def test_a_value_is_never_dropped_to_get_a_quiet_diff():
    trial = builder(differing, properties={"x": TEXT}).run(part("a", {}, {"x": "live"}))
    assert (trial.candidate, trial.bump.op) == (None, "update")


@pytest.mark.parametrize("properties", [None, {"other": TEXT}])
@pytest.mark.parametrize(
    ("is_quiet", "filled"),
    [
        pytest.param(lambda value: value is False, [False], id="a switch that is off"),
        pytest.param(lambda value: value not in (None, ""), None, id="any region will do"),
    ],
)
def test_a_zero_of_unknown_type_is_filled_only_if_the_plugin_reads_it(properties, is_quiet, filled):
    run = builder(lambda o, i, m: [] if is_quiet(o.get("x")) else ["x"], properties=properties).run
    candidate = run(part("a")).candidate
    assert (candidate and [edit.value for edit in candidate.edits]) == filled


def test_a_difference_that_the_old_plugin_shows_is_never_hidden():
    """Refreshed drift to false: dropping that "empty" would silence the plugin."""
    stored = part("a", {}, {"on": False, "note": ""})
    trial = builder(differing, lambda *_: ["on"], {"on": FLAG, "note": TEXT}).run(stored)
    assert edits(trial) == [("drop-empty", "outputs", "note")]
    assert list(trial.candidate.answer.changes) == [("on",)]


def recipe(**fields):
    return Recipe.model_validate(
        {"id": "r", "types": [TYPE], "to": ">=2", "reason": "why", **fields}
    )


def test_a_recipe_cannot_hide_it_either():
    dropping = recipe(edits=[{"op": "drop", "path": "x", "reason": "retired"}])
    run = builder(differing, lambda *_: ["x"], {"x": TEXT, "y": TEXT}, recipes=[dropping]).run
    trial = run(part("a", {}, {"x": "drifted", "y": ""}))
    assert trial.candidate is None
    assert "hide a difference" in trial.refusal


@pytest.mark.parametrize("properties", [{"content": TEXT, "note": TEXT}, None])
def test_an_input_with_no_place_voids_the_experiment(properties):
    """The plugin ignores `value`, so it would answer "same" about what it never saw."""

    def plugin(outputs, inputs, marker):
        return ["note"] if "note" in outputs else []

    stored = part("a", {"value": "payload"}, {"value": "payload", "note": ""})
    trial = builder(plugin, properties=properties).run(stored)
    assert (trial.candidate, trial.unmapped_inputs, trial.void) == (None, (("value",),), True)


def versioned(marker, **outputs):
    meta = json.dumps({"schema_version": str(marker), "private_state": "a2VwdA=="})
    return part("a", {"x": "1"}, {"x": "1", "__meta": meta, **outputs})


def test_the_marker_becomes_the_one_that_the_plugin_names():
    def plugin(outputs, inputs, marker):
        too_high = f"State version {marker} is greater than schema version 3 for resource"
        return too_high if marker > 3 else [] if marker == 3 else ["x!"]

    trial = builder(plugin, properties={"x": TEXT}).run(versioned(1))
    assert trial.candidate.resource.meta == {"schema_version": "3", "private_state": "a2VwdA=="}


def test_a_marker_is_never_guessed():
    """Any marker above 1 silences this plugin, as with cloudflare 4.15.0."""
    trial = builder(lambda o, i, marker: [] if marker > 1 else ["x!"], properties={"x": TEXT}).run(
        versioned(1)
    )
    assert trial.candidate is None


def test_a_downgrade_is_not_repaired():
    def plugin(outputs, inputs, marker):
        return f"State version {marker} is greater than schema version 1" if marker > 1 else []

    downgrade = replace(builder(plugin, properties={"x": TEXT}), old=Release("kit", "3.0.0"))
    assert "downgrade" in downgrade.run(versioned(2)).refusal


def test_a_stale_delta_is_dropped():
    def plugin(outputs, inputs, marker):
        return "does not apply cleanly" if DELTA in outputs else []

    trial = builder(plugin, properties={"x": TEXT}).run(
        versioned(0, **{DELTA: {"obj": {"ps": {"x": 1}}}})
    )
    assert edits(trial) == [("drop", "outputs", DELTA)]


def test_the_delta_goes_with_any_edit_to_the_outputs():
    stored = versioned(0, y="", **{DELTA: {"obj": {"ps": {"x": 1}}}})
    trial = builder(
        lambda o, i, m: ["y"] if "y" in o else [], properties={"x": TEXT, "y": TEXT}
    ).run(stored)
    assert edits(trial) == [("drop-empty", "outputs", "y"), ("drop", "outputs", DELTA)]


@pytest.mark.parametrize(("after", "offered"), [(["x"], True), (["x!"], False)])
def test_an_error_may_become_an_update_but_not_a_replacement(after, offered):
    run = builder(lambda o, i, m: "bad" if "y" in o else after, properties={"x": TEXT}).run
    trial = run(versioned(0, y=[]))
    assert (trial.candidate is not None) is offered


def test_state_that_the_old_plugin_cannot_read_is_left_alone():
    trial = builder(differing, lambda *_: "too new", {"x": TEXT}).run(part("a", {}, {"x": ""}))
    assert (trial.void, trial.candidate) == (True, None)
    assert "--from" in trial.refusal


def test_recipes_only_adds_nothing_of_its_own():
    stored = part("a", {}, {"x": "", "y": ""})
    only = recipe(edits=[{"op": "drop-empty", "path": "x"}])
    trial = builder(
        differing, properties={"x": TEXT, "y": TEXT}, recipes=[only], recipes_only=True
    ).run(stored)
    assert (edits(trial), trial.candidate.complete) == ([("drop-empty", "outputs", "x")], False)


def test_a_difference_in_one_item_is_not_shown_by_one_in_another():
    class Plugin(FakePlugin):
        def ask(self, resource, inputs):
            return Answer(
                {("x", 1, "port"): False, **({("y",): False} if "y" in resource.outputs else {})}
            )

    run = replace(
        builder(differing, properties={"x": INNERS, "y": TEXT}, types=TYPES),
        new_plugin=Plugin(None),
    )
    run.old_plugin.ask = lambda *_: Answer({("x", 0, "port"): False})
    assert "hide a difference" in run.run(part("a", {}, {"y": ""})).refusal


def test_a_plugin_with_no_schema_that_hangs_on_a_probe_voids_the_experiment():
    run = builder(differing)
    ask, hung = run.new_plugin.ask, Answer(error="no answer", unanswered=True)
    run.new_plugin.ask = lambda entry, inputs: ask(entry, inputs) if inputs["x"] == "1" else hung
    trial = run.run(part("a", {"x": "1"}, {"x": "1", "y": ""}))
    assert (trial.void, trial.candidate) == (True, None)


def test_an_empty_block_with_no_place_voids_the_experiment():
    trial = builder(differing, properties={"x": INNER}, types=TYPES).run(
        part("a", {"x": {"allow": {}}})
    )
    assert trial.unmapped_inputs == (("x", "allow"),)


@pytest.mark.parametrize(
    ("stored_form", "unsettable"),
    [
        pytest.param(str.lower, (), id="lower case"),
        pytest.param("#{}".format, (("x",),), id="a digest"),
    ],
)
def test_a_stored_value_can_be_pinned_only_if_the_old_release_takes_it(stored_form, unsettable):
    def old(outputs, inputs, marker):
        return [] if stored_form(inputs["x"]) == outputs["x"] else ["x"]

    trial = builder(differing, old, {"x": TEXT}).run(
        part("a", {"x": "Key"}, {"x": stored_form("Key")})
    )
    assert trial.unsettable == unsettable


@pytest.mark.parametrize(("side", "inputs"), [({}, {}), ({"in": "both"}, {"x": {}})])
def test_a_fill_reaches_the_inputs_only_where_the_recipe_says_so(side, inputs):
    filling = recipe(edits=[{"op": "fill", "path": "x", "value": {}, **side}])
    trial = builder(differing, properties={"x": INNER}, types=TYPES, recipes=[filling]).run(part())
    assert (trial.carried.inputs, trial.carried.outputs) == (inputs, {"x": {}})


SECRET_TEXT = {"type": "string", "secret": True}


def read_live(live, stored=None, properties=None, bumped=True, **fields):
    """The new plugin wants every value that the cloud has."""

    def plugin(outputs, inputs, marker):
        return [name for name in live if (name in outputs) != bumped]

    types = {"kit:index:Inner": {"type": "object", "properties": {"password": SECRET_TEXT}}}
    run = builder(plugin, lambda *_: [], properties, types, live=True)
    run.new_plugin.read = lambda entry: Reading(entry.id, entry.outputs | live)
    run, entry = replace(run, old=OLD if bumped else NEW), part("a", {}, stored or {}, **fields)
    return run.with_live_read(entry, run.run(entry))


@pytest.mark.parametrize(
    ("live", "properties", "fields", "filled"),
    [
        ({"x": "canary"}, {"x": TEXT}, {}, True),
        ({"x": "canary"}, {"x": SECRET_TEXT}, {}, False),
        ({"x": {"password": "canary"}}, {"x": INNER}, {}, False),
        ({"x": "canary"}, {"x": TEXT}, {"additionalSecretOutputs": ["x"]}, False),
        ({"x": "canary", "y": "db://me:canary"}, {"x": SECRET_TEXT, "y": TEXT}, {}, False),
        ({"x": "canary"}, None, {}, False),
    ],
)
def test_a_live_secret_is_never_filled_in(live, properties, fields, filled):
    candidate = read_live(live, properties=properties, **fields).candidate
    assert ("canary" in repr(candidate and candidate.edits)) is filled


def test_a_live_secret_that_state_lacks_is_drift_with_no_value():
    trial = read_live({"x": "canary"}, properties={"x": SECRET_TEXT}, bumped=False)
    assert (trial.live.drifted, trial.live.outputs) == ((("x",),), {"x": Secret("canary")})
