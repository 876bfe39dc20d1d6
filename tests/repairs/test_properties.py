"""What must hold for any state."""

import json
from dataclasses import replace

from hypothesis import assume, given
from hypothesis import strategies as st

from assistant.model.comparison import Likeness, compare
from assistant.model.edit import Repair
from assistant.model.paths import format_path, parse_path
from assistant.model.redaction import Redactor
from assistant.model.urn import Urn
from assistant.model.values import (
    REFERENCE_SIGNATURE,
    SIGNATURE,
    Secret,
    decode,
    encode,
    has_secret,
    revealed,
)
from assistant.plugins.wire import from_struct, to_struct
from assistant.repairs.integrity import integrity_problems
from assistant.repairs.rewrite import rewrite
from tests.support.building import TYPE, builder, differing, part, state, urn, without_zeros

scalars = st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.text(max_size=8)
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.text(max_size=4), inner, max_size=3)
        | inner.map(Secret)
    ),
    max_leaves=10,
)


@given(st.lists(st.text() | st.integers(0, 10**8), max_size=5).map(tuple))
def test_paths_round_trip(path):
    assert parse_path(format_path(path)) == path


tokens = st.from_regex(r"[a-z]{1,4}:[a-z/]{1,6}:[A-Z][a-z]{0,4}", fullmatch=True)


@given(st.lists(tokens, min_size=1, max_size=3).map(tuple), st.text())
def test_urns_round_trip(types, name):
    original = Urn("dev", "shop", types, name)
    assert Urn.parse(str(original)) == original


@given(values)
def test_values_round_trip_through_exports_and_the_wire(value):
    assert decode(json.loads(json.dumps(encode(value)))) == value
    assert from_struct(to_struct({"x": value})) == {"x": value}
    assert compare(value, value) is Likeness.EQUAL


@given(st.text(min_size=4).filter(lambda text: text not in "[secret]"), st.text())
def test_a_known_secret_never_survives_redaction(secret, around):
    assume(not set(secret) & set("[]"))
    redactor = Redactor(state(part("a", {"x": Secret(secret)})))
    assert secret not in redactor.text(f"{around}{secret}{around}")
    assert redactor.value({"copied": [secret]}).endswith('["[secret]"]}')


# The old release holds `rule` as one object and every scalar as text, and stores "" for unset.
RULE = {"type": "object", "properties": {"port": {"type": "number"}, "note": {"type": "string"}}}
SCHEMA = {
    "rules": {"type": "array", "items": {"$ref": "#/types/kit:index:Rule"}},
    "size": {"type": "number"},
    "label": {"type": "string"},
    "on": {"type": "boolean"},
}
configs = st.fixed_dictionaries(
    {"port": st.integers(0, 3), "size": st.integers(0, 3)},
    optional={"label": st.sampled_from(["", "a", "b"]), "on": st.booleans()},
)


def old_inputs(config):
    rest = {key: config[key] for key in ("label", "on") if key in config}
    return {"rule": {"port": str(config["port"])}, "size": str(config["size"]), **rest}


def new_inputs(config):
    rest = {key: config[key] for key in ("label", "on") if key in config}
    return {"rules": [{"port": config["port"]}], "size": config["size"], **rest}


def old_plugin(outputs, inputs, marker):
    return differing(without_zeros(outputs) or {}, without_zeros(inputs) or {})


def upgraded(deployed, cloud, secret):
    outputs = {"label": "", **old_inputs(cloud)}
    outputs["rule"] |= {"note": ""}
    inputs = old_inputs(deployed)
    if secret:
        inputs["rule"], outputs["rule"] = Secret(inputs["rule"]), Secret(outputs["rule"])
    run = builder(differing, old_plugin, SCHEMA, {"kit:index:Rule": RULE})
    stored = part("a", inputs, outputs, protect=True)
    return run, stored, run.run(stored)


@given(configs, configs, st.booleans())
def test_a_repair_never_hides_an_edit(deployed, program, secret):
    run, stored, trial = upgraded(deployed, deployed, secret)
    repaired = trial.candidate.resource
    shown = {path[0] for path in run.new_plugin.ask(repaired, new_inputs(program)).changes}
    assert shown == set(differing(new_inputs(deployed), new_inputs(program)))
    assert (repaired.fields, has_secret(repaired.outputs["rules"])) == (stored.fields, secret)


@given(configs, configs, st.booleans())
def test_a_repair_never_hides_drift(deployed, cloud, secret):
    run, stored, trial = upgraded(deployed, cloud, secret)
    final = trial.candidate.resource if trial.candidate else stored
    shown = {path[0] for path in run.new_plugin.ask(final, new_inputs(deployed)).changes}
    real = old_plugin(new_inputs(cloud), new_inputs(deployed), 0)
    assert shown >= set(real)
    kept = revealed(final.outputs)
    assert all(
        kept[key] == value for key, value in cloud.items() if key in ("label", "on") and value
    )


@given(configs, st.booleans())
def test_a_repair_is_idempotent(config, secret):
    run, _, trial = upgraded(config, config, secret)
    again = run.run(trial.candidate.resource)
    assert (again.candidate, again.refusal, again.bump.op) == (None, None, "same")


@st.composite
def families(draw):
    """Resources with parents, dependencies and references, and a choice of which to rename."""
    resources = []
    for index in range(draw(st.integers(1, 8))):
        parent, needed = (draw(st.sampled_from([None, *resources])) for _ in range(2))
        entry = part(f"r{index}", {"text": urn("r0")})
        if parent:
            types = (*Urn.parse(parent.urn).types, TYPE)
            entry = replace(entry, urn=str(replace(Urn.parse(entry.urn), types=types)))
            entry = entry.with_fields(parent=parent.urn)
        if needed:
            reference = Secret([{SIGNATURE: REFERENCE_SIGNATURE, "urn": needed.urn}])
            entry = replace(entry, inputs={**entry.inputs, "peer": reference}).with_fields(
                dependencies=[needed.urn],
                propertyDependencies={"peer": [needed.urn]},
                deletedWith=needed.urn,
                replaceWith=[needed.urn],
            )
        resources.append(entry)
    return resources, draw(st.sets(st.sampled_from([entry.urn for entry in resources])))


@given(families())
def test_renames_keep_integrity_and_leave_the_rest_equal(family):
    resources, chosen = family
    before = state(*resources)
    after = rewrite(
        before, [Repair(urn=u, type=TYPE, new_type="kit:index:Piece") for u in chosen], []
    )

    assert list(integrity_problems(after)) == []
    moved = {old.urn: new.urn for old, new in zip(before.resources, after.resources, strict=True)}
    for old, new in zip(before.resources[1:], after.resources[1:], strict=True):
        assert (new.type == TYPE) is (old.urn not in chosen)
        assert (new.id, new.inputs["text"]) == (old.id, urn("r0"))
        if old.parent:
            assert Urn.parse(new.urn).types[:-1] == Urn.parse(new.parent).types
        if "peer" in old.inputs:
            assert new.inputs["peer"].value[0]["urn"] == moved[old.dependencies()[0]]
        if all(moved[u] == u for u in (old.urn, *old.dependencies())):
            assert new == old
