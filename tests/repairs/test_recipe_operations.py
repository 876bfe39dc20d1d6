"""Each operation of a recipe: what it makes, what it refuses, and that secrets stay secret."""

import pytest
from pydantic import ValidationError

from assistant.model.recipe import Recipe
from assistant.model.release import Release
from assistant.model.state import Resource
from assistant.model.values import Secret
from assistant.repairs.edits import apply_edits
from assistant.repairs.recipe_edits import follow, problems_in
from assistant.repairs.reshape import EditError

TYPE = "shop:index:Shelf"
SEALED = Secret(ciphertext="v1:abc")


def recipe(*edits, **keys):
    return Recipe.model_validate(
        {"id": "r", "types": [TYPE], "to": ">=2", "reason": "why", "edits": edits, **keys}
    )


def shelf(properties, **fields):
    return Resource(f"urn:pulumi:s::p::{TYPE}::a", TYPE, properties, properties, fields)


def edited(properties, *edits):
    written = recipe(*edits)
    assert list(problems_in(written)) == []
    after, made = follow(shelf(properties), [written])
    assert after.inputs == after.outputs
    assert apply_edits(shelf(properties), made) == after
    assert follow(after, [written]) == (after, [])
    return after.outputs


@pytest.mark.parametrize(
    ("op", "value", "before", "after"),
    [
        ("seconds", None, "1h1m30s", 3690),
        ("seconds", None, "0s", 0),
        ("seconds", None, "90", 90),
        ("pairs", ["k", "v"], {"b": 1, "a": 2}, [{"k": "a", "v": 2}, {"k": "b", "v": 1}]),
        ("seconds", None, "", None),
        ("seconds", None, Secret("2m"), Secret(120)),
        ("to-json", None, {"b": "*", "a": ["é"], "__defaults": []}, '{"a":["é"],"b":"*"}'),
        ("to-json", None, {"a": Secret("x")}, Secret('{"a":"x"}')),
        ("sort", None, ["b", Secret("a"), "b"], [Secret("a"), "b", "b"]),
        ("sort", "k", [{"a": 1, "k": "z"}, {"k": "y"}], [{"k": "y"}, {"a": 1, "k": "z"}]),
        ("unroll", "k", [{"k": [1, 2], "c": 3}], [{"k": 1, "c": 3}, {"k": 2, "c": 3}]),
        ("unroll", "k", [{"k": [], "c": 3}], [{"k": [], "c": 3}]),
        ("unroll", "k", [{"k": Secret([1])}], [{"k": Secret(1)}]),
        ("unroll", "k", [Secret({"k": [1, 2]})], [Secret({"k": 1}), Secret({"k": 2})]),
        ("spread", ["a", "b"], [{"b": 3, "a": [1]}, {"a": [2]}], [{"a": 1}, {"a": 2}, {"b": 3}]),
        ("spread", ["a", "b"], [{"a": {}, "b": False, "c": ""}], [{"a": {}}]),
        ("spread", ["a"], [{"a": Secret([1, 2])}], [{"a": Secret(1)}, {"a": Secret(2)}]),
        ("spread", ["a"], [Secret({"a": [1]})], [Secret({"a": 1})]),
        ("spread", ["a"], [{"a": SEALED}], [{"a": SEALED}]),
        ("key-by", "k", Secret([{"k": "a", "v": 1}]), Secret({"a": {"v": 1}})),
        ("split", ",", "a, b", ["a", "b"]),
    ],
)
def test_a_reshape_gives(op, value, before, after):
    assert edited({"x": before}, {"op": op, "path": "x", "value": value}) == {"x": after}


@pytest.mark.parametrize(
    ("op", "value", "before"),
    [
        ("seconds", None, "1.5s"),
        ("seconds", None, "canary"),
        ("to-json", None, {"a": SEALED}),
        ("unroll", "k", ["canary"]),
        ("spread", ["a"], [{"a": 1, "unlisted": "canary"}]),
        ("spread", ["a"], [SEALED]),
        ("key-by", "k", [{"k": "canary"}, {"k": "canary"}]),
        ("key-by", "k", [{"k": Secret("canary")}]),
        ("unwrap", None, ["canary", "canary"]),
    ],
)
def test_a_reshape_that_would_lose_something_is_refused(op, value, before):
    with pytest.raises(EditError, match=r"inputs\.x is refused") as refusal:
        follow(shelf({"x": before}), [recipe({"op": op, "path": "x", "value": value})])
    assert "canary" not in str(refusal.value)


APPEND = {"op": "append", "path": "kv", "to": "all", "value": {"type": "kv"}}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"kv": [{"n": 1}]}, {"all": [{"n": 1, "type": "kv"}]}),
        ({"kv": [{}], "all": [{"n": 0}]}, {"all": [{"n": 0}, {"type": "kv"}]}),
        ({"kv": []}, {}),
        ({"kv": Secret([{}]), "all": [1]}, {"all": Secret([1, {"type": "kv"}])}),
        ({"kv": [{}], "all": Secret([1])}, {"all": Secret([1, {"type": "kv"}])}),
        ({"kv": [Secret({})]}, {"all": [Secret({"type": "kv"})]}),
    ],
)
def test_append_joins_lists(before, after):
    assert edited(before, APPEND) == after


@pytest.mark.parametrize(
    "before", [{"kv": [{"type": "own"}]}, {"kv": [{}], "all": "text"}, {"kv": SEALED}]
)
def test_append_overwrites_nothing(before):
    with pytest.raises(EditError):
        follow(shelf(before), [recipe(APPEND)])


def test_append_carries_dependencies():
    stored = shelf({"kv": [{}]}, propertyDependencies={"kv": ["urn:a"], "all": ["urn:b"]})
    after, _ = follow(stored, [recipe(APPEND)])
    assert after.fields["propertyDependencies"] == {"all": ["urn:b", "urn:a"]}


def test_under_repeats_an_edit_and_its_conditions():
    when = [{"path": "kind", "one_of": ["old"]}]
    move = {"op": "move", "path": "a", "to": "b", "when": when, "under": ["one", "many[*]"]}
    old, other = {"kind": "old", "a": 1}, {"kind": "other", "a": 1}
    moved = {"kind": "old", "b": 1}
    assert edited({**old, "one": old, "many": [other, old]}, move) == {
        **old,
        "one": moved,
        "many": [other, moved],
    }


def test_under_cannot_reach_a_reserved_key():
    written = recipe({"op": "clear", "path": "a", "under": ["__meta"]})
    assert "reserved key" in next(problems_in(written))


def test_a_recipe_applies_only_when_its_conditions_hold():
    written = recipe(when=[{"path": "kind", "one_of": ["old"]}])
    releases = Release("shop", "1.0.0"), Release("shop", "2.0.0")
    assert written.applies(shelf({"kind": Secret("old")}), *releases)
    assert not written.applies(shelf({"kind": "other"}), *releases)


@pytest.mark.parametrize(
    "keys",
    [
        {"steps": ["Import it."], "successor": "shop:index:Rack"},
        {"needs_nothing": True, "marker": 0},
        {"imports": [{"type": TYPE, "id": "{id}"}]},
    ],
)
def test_a_recipe_gives_one_answer(keys):
    with pytest.raises(ValidationError):
        recipe(**keys)
