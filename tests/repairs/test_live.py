"""A repair holds what the cloud has, or nothing. Small fake plugins stand in for providers."""

import json

import pytest

from assistant.evidence.edits import without_useless_repair
from assistant.model.evidence import Reading, Unread
from assistant.model.recipe import Recipe
from assistant.model.values import Secret
from assistant.repairs.live import needs_a_read
from assistant.repairs.renamed_inputs import with_renames_confirmed
from assistant.upgrade.live_reads import read_all
from tests.support.building import TYPE, builder, differing, part, preview, step

TEXT, FLAG = {"type": "string"}, {"type": "boolean"}
BLOCKS = {"type": "array", "items": {"$ref": "#/types/kit:index:Block"}}
TYPES = {"kit:index:Block": {"type": "object", "properties": {"host": TEXT, "mode": TEXT}}}
PROPERTIES = {"public": FLAG, "tier": TEXT, "ttl": TEXT, "content": TEXT, "blocks": BLOCKS}


def wanting(**defaults):
    """A plugin that plans these values where the program sets none."""
    return lambda outputs, inputs, marker: differing(outputs, defaults | inputs)


def recipe(*edits, **fields):
    data = {"id": "r", "types": [TYPE], "to": ">=2", "reason": "why", "edits": edits, **fields}
    return Recipe.model_validate(data)


def cloud(**values):
    """Like most providers' Read, it hands back the stored values that the cloud does not report."""
    return lambda entry: Reading(entry.id, entry.outputs | values)


def run(plugin, read, stored=None, outputs=(), **options):
    stored = stored or part()
    built = builder(plugin, properties=PROPERTIES, types=TYPES, live=True, **options)
    trial = built.run(stored)
    if read is None:
        return built.without_guesses(stored, trial)
    built.new_plugin.read = read
    return built.with_live_read(stored, trial, outputs=outputs)


def written(trial):
    assert not any(edit.assumed for edit in (trial.candidate.edits if trial.candidate else ()))
    return trial.candidate and trial.candidate.resource.outputs


@pytest.mark.parametrize(
    ("read", "outputs"),
    [
        pytest.param(cloud(public=False), {"public": False}, id="the cloud agrees"),
        pytest.param(cloud(), {"public": False}, id="the cloud has no such value"),
        pytest.param(cloud(public=True), None, id="the cloud holds true"),
        pytest.param(lambda entry: Reading(error="denied"), None, id="the read fails"),
        pytest.param(lambda entry: Reading(), None, id="it is not found"),
        pytest.param(lambda entry: Reading("other", {"public": False}), None, id="another object"),
        pytest.param(None, None, id="--no-live"),
    ],
)
def test_a_new_field_is_filled_only_as_the_cloud_has_it(read, outputs):
    trial = run(wanting(public=False), read)
    assert written(trial) == outputs
    assert bool(trial.refusal) == (outputs is None)


@pytest.mark.parametrize(
    ("read", "outputs"),
    [
        (cloud(tier="basic"), {"tier": "basic"}),
        pytest.param(cloud(), None, id="the plugin would only hand the guess back"),
        (cloud(tier="gold"), None),
    ],
)
def test_a_recipes_constant_is_a_guess_too(read, outputs):
    filling = recipe({"op": "fill", "path": "tier", "value": "basic"})
    assert written(run(wanting(tier="basic"), read, recipes=[filling])) == outputs


def test_a_new_field_that_forces_a_replacement_is_read():
    def plugin(outputs, inputs, marker):
        return [] if outputs.get("tier") == "basic" else ["tier!"]

    assert written(run(plugin, cloud(tier="basic"))) == {"tier": "basic"}
    assert written(run(plugin, cloud(tier="gold"))) is None


@pytest.mark.parametrize(("live", "outputs"), [("3600", {"ttl": "3600"}), ("60", None)])
def test_a_stored_value_gives_way_only_to_a_live_one_that_ends_the_change(live, outputs):
    trial = run(wanting(ttl="3600"), cloud(ttl=live), part("a", {}, {"ttl": "1h"}))
    assert written(trial) == outputs


def test_a_key_inside_a_list_is_filled_and_its_neighbours_stay():
    blocks = [{"host": "a", "mode": "on"}]
    trial = run(
        wanting(blocks=blocks), cloud(blocks=blocks), part("a", {}, {"blocks": [{"host": "a"}]})
    )
    assert [(edit.op, edit.path) for edit in trial.candidate.edits] == [("fill", "blocks[0].mode")]


@pytest.mark.parametrize(("live", "step_left"), [("sent", "same"), ("", "update")])
def test_a_moved_value_that_the_cloud_never_got_keeps_its_step(live, step_left):
    def plugin(outputs, inputs, marker):
        return "old state" if "value" in outputs else differing(outputs, inputs)

    moving = recipe({"op": "move", "path": "value", "to": "content"})
    trial = run(plugin, cloud(content=live), part("a", {"value": "sent"}), recipes=[moving])
    assert (written(trial), trial.candidate.answer.op) == ({"content": live}, step_left)
    assert trial.candidate.resource.inputs == {"content": "sent"}


@pytest.mark.parametrize(
    ("read", "marker"),
    [
        (cloud(), 3),
        pytest.param(lambda entry: Reading(), None, id="the skipped upgrade would change the ID"),
        pytest.param(None, None, id="--no-live"),
    ],
)
def test_a_schema_version_is_raised_only_if_the_object_is_then_found(read, marker):
    def plugin(outputs, inputs, version):
        too_high = f"State version {version} is greater than schema version 3"
        return too_high if version > 3 else [] if version == 3 else ["tier!"]

    trial = run(plugin, read, part("a", {}, {"__meta": json.dumps({"schema_version": "1"})}))
    assert (trial.candidate and trial.candidate.resource.marker) == marker


def test_a_repair_that_only_respells_needs_no_read_and_outlasts_a_failed_one():
    stored = part("a", {"ttl": 60})
    trial = run(differing, lambda entry: Reading(error="denied"), stored)
    assert not needs_a_read(trial.best)
    assert (written(trial), trial.read_problem.kind) == ({"ttl": "60"}, Unread.FAILED)


def test_drift_is_reported_and_never_stored():
    stored = part("a", {"tier": "basic"})
    trial = run(wanting(public=False), cloud(public=False, tier="gold"), stored)
    assert (written(trial), trial.live.drifted) == (
        {"tier": "basic", "public": False},
        (("tier",),),
    )


@pytest.mark.parametrize(("live", "filled"), [("27:30", True), ("99:99", False)])
def test_a_renamed_output_is_filled_only_with_the_value_that_would_be_lost(live, filled):
    stored = part("a", {}, {"serial": "27:30"})
    trial = run(lambda *_: [], cloud(content=live, tier="x"), stored, outputs={"27:30"})
    assert written(trial) == ({"serial": "27:30", "content": "27:30"} if filled else None)


@pytest.mark.parametrize(("path", "outputs"), [("tier", {"tier": "basic"}), ("ttl", None)])
def test_recipes_only_reads_just_the_paths_that_a_recipe_names(path, outputs):
    reading = recipe({"op": "fill", "path": path, "from": [{"live": True}]}, state_only=True)
    trial = run(wanting(tier="basic"), cloud(tier="basic"), recipes=[reading], recipes_only=True)
    assert written(trial) == outputs


@pytest.mark.parametrize(("program", "offered"), [({}, False), ({"tier": "gold"}, True)])
def test_a_repair_that_removes_no_step_is_not_offered(program, offered):
    """Once the program pins the live value, the same repair does remove it."""
    trial = run(wanting(public=False, tier="basic"), cloud(public=False, tier="gold"))
    (shown,) = preview(step("update", part(), program, changed=["public", "tier"])).steps.values()
    assert (without_useless_repair(trial, shown).candidate is not None) is offered


@pytest.mark.parametrize(
    ("failures", "reads", "repaired"), [(0, 1, True), (3, 4, True), (99, 7, False)]
)
def test_a_failed_read_is_repeated_a_bounded_number_of_times(failures, reads, repaired):
    calls = []

    def flaky(entry):
        calls.append(entry)
        return Reading(error="503") if len(calls) <= failures else cloud()(entry)

    (trial,) = read_all({"a": lambda: run(wanting(public=False), flaky)}, 0, print).values()
    assert (len(calls), trial.candidate is not None) == (reads, repaired)


@pytest.mark.parametrize(
    ("name", "new_name", "deployed", "live", "followed"),
    [
        ("enableCache", "cacheEnable", True, True, True),
        ("ttl", "tokenTtl", "60", "60", True),
        pytest.param("cache", "cacheDisabled", True, False, False, id="an inverted flag"),
        pytest.param("group", "groupId", "ops", "g-17", False, id="a name that became an ID"),
        pytest.param("ttl", "tokenTtl", "60", None, False, id="the cloud does not say"),
    ],
)
def test_an_input_follows_a_new_name_only_if_the_cloud_has_its_value_there(
    name, new_name, deployed, live, followed
):
    shape = FLAG if isinstance(deployed, bool) else TEXT
    built = builder(lambda o, i, m: differing(o, i, computed=[name]), properties={new_name: shape})
    built.old_schema = lambda: builder(None, properties={name: shape}).schema
    built.new_plugin.read = cloud(**{new_name: live})
    stored = part("a", {name: deployed})
    trial = with_renames_confirmed(built, stored, built.run(stored))
    assert (trial.candidate and trial.candidate.resource.inputs) == (
        {new_name: deployed} if followed else None
    )


@pytest.mark.parametrize(
    ("stored", "live", "drifted"),
    [
        pytest.param({"blocks": []}, {"blocks": [{"mode": "on"}]}, (), id="the server's defaults"),
        ({"blocks": [{"mode": "off"}]}, {"blocks": [{"mode": "on"}]}, (("blocks", 0, "mode"),)),
        ({"ttl": ""}, {"ttl": "60"}, (("ttl",),)),
    ],
)
def test_a_setting_that_an_update_may_send_again_is_drift_though_the_plugin_ignores_it(
    stored, live, drifted
):
    assert run(lambda *_: [], cloud(**live), part("a", {}, stored)).live.drifted == drifted


@pytest.mark.parametrize(
    ("edited", "live", "outputs", "drifted"),
    [
        (True, "gold", {"tier": "gold"}, ()),
        pytest.param(False, "gold", None, (), id="nothing updates it"),
        pytest.param(True, "", None, (), id="a zero is what the update would send"),
        pytest.param(True, Secret("gold"), None, (("tier",),), id="a plan cannot hold it"),
    ],
)
def test_a_setting_that_state_lacks_is_stored_before_an_update_can_reset_it(
    edited, live, outputs, drifted
):
    built, stored = builder(lambda *_: [], properties=PROPERTIES, types=TYPES), part()
    built.new_plugin.read = cloud(tier=live)
    trial = built.with_live_read(stored, built.run(stored), edited=edited)
    assert (written(trial), trial.live.drifted) == (outputs, drifted)


@pytest.mark.parametrize(("live", "drifted"), [("www.example.com", ()), ("ftp", (("content",),))])
def test_another_spelling_that_the_plugin_takes_for_the_programs_value_is_no_drift(live, drifted):
    def plugin(outputs, inputs, marker):
        return [] if outputs["content"].startswith(inputs["content"]) else ["content"]

    assert run(plugin, cloud(content=live), part("a", {"content": "www"})).live.drifted == drifted


@pytest.mark.parametrize(("host", "repaired"), [("", True), (Secret("admin"), False)])
def test_a_fill_does_not_hide_a_real_change_to_a_secret_beside_it(host, repaired):
    def plugin(outputs, inputs, marker):
        (block,) = outputs.get("blocks", [{}])
        return ["blocks"] if block.get("mode") != "on" or block.get("host") else []

    read = cloud(blocks=[{"mode": "on", "host": host}])
    assert bool(written(run(plugin, read, part("a", {}, {"blocks": [{}]})))) is repaired
