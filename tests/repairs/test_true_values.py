"""A repair fills in a true value or none, for any provider and with no recipe."""

import pytest

from assistant.model.evidence import Answer
from assistant.model.schema import PackageSchema
from assistant.model.values import Secret
from assistant.recipes.loading import load_recipes
from tests.support.building import TYPE, builder, part

TEXT = {"type": "string"}
RULES = {"type": "array", "items": {"$ref": "#/types/kit:index:Rule"}}
TYPES = {"kit:index:Rule": {"type": "object", "properties": {"host": TEXT, "zone": TEXT}}}


def filled(trial):
    return {e.path: e.value for e in trial.candidate.edits} if trial.candidate else None


@pytest.mark.parametrize(
    ("shape", "zero"),
    [
        (TEXT, ""),
        ({"type": "boolean"}, False),
        ({"type": "integer"}, 0),
        (RULES, []),
        ({"type": "object", "additionalProperties": TEXT}, {}),
    ],
)
@pytest.mark.parametrize("computed", [False, True])
def test_a_zero_is_filled_only_where_it_means_unset(shape, zero, computed):
    def plugin(outputs, inputs, marker):
        return [] if "x" in outputs and (computed or outputs["x"] == zero) else ["x"]

    trial = builder(plugin, properties={"x": shape}, types=TYPES).run(part())
    assert filled(trial) == (None if computed else {"x": zero})


def test_a_computed_member_is_left_out_of_a_fill_of_its_neighbours():
    def plugin(outputs, inputs, marker):
        return [] if outputs["x"][0].get("host") == "" else ["x"]

    trial = builder(plugin, properties={"x": RULES}, types=TYPES).run(part("a", {"x": [{}]}))
    assert filled(trial) == {"x[0].host": ""}


def test_a_plugin_that_fails_on_the_other_value_has_not_shown_that_it_reads_it():
    def plugin(outputs, inputs, marker):
        return {None: ["x"], "": []}.get(outputs.get("x"), "not a time")

    assert filled(builder(plugin, properties={"x": TEXT}).run(part())) is None


def test_a_zero_is_false_where_check_supplies_a_value():
    run = builder(None, properties={"x": TEXT})
    run.new_plugin.ask = lambda entry, _: Answer(
        {} if entry.outputs.get("x") == "" else {("x",): False}, checked={"x": "chosen"}
    )
    assert filled(run.run(part())) is None


@pytest.mark.parametrize(
    ("name", "config", "expected"),
    [
        ("region", {"region": "north"}, {"region": "north"}),
        pytest.param("region", {"region": "south"}, None, id="the plugin wants another"),
        pytest.param("region", {}, None, id="it comes from the environment"),
        pytest.param("region", {"region": Secret("north")}, None, id="a plan holds no secret"),
        pytest.param("tier", {"tier": "north"}, None, id="applying it may be a real change"),
    ],
)
def test_a_value_from_the_providers_config_is_the_true_one_or_none(name, config, expected):
    """Like Terraform's AWS 6, this plugin is as quiet for an empty value as for the right one."""
    run = builder(lambda o, i, m: [] if o.get(name) in ("", "north") else [name], config=config)
    properties = {name: TEXT}
    run.schema = PackageSchema(
        {
            "resources": {TYPE: {"inputProperties": properties, "properties": properties}},
            "provider": {"inputProperties": properties},
        }
    )
    run.recipes = load_recipes([])
    assert filled(run.run(part())) == expected
