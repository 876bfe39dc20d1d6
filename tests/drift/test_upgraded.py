"""Values that a new release reads and an old one never stored, and lists that a read shortens."""

from dataclasses import replace

import pytest

from assistant.model.evidence import Answer
from assistant.model.schema import PackageSchema
from assistant.model.values import DELTA, META
from tests.support.drifting import causes, read, stored

TEXT = {"type": "string"}
BLOCK = {"type": "object", "properties": {"mode": TEXT, "ttl": TEXT}}
FIELDS = {
    "tier": TEXT,
    "tlsVersion": TEXT,
    "zones": {"type": "array", "items": TEXT},
    "tunes": {"type": "array", "items": BLOCK},
    "pool": BLOCK,
    "tags": {"type": "object", "additionalProperties": TEXT},
    "policies": {"type": "array", "items": TEXT},
    "noDefaultPolicy": {"type": "boolean"},
}
SCHEMA = PackageSchema(
    {"resources": {"cloud:index:Box": {"inputProperties": FIELDS, "properties": FIELDS}}}
).resource("cloud:index:Box")
UNSET = {"replace": {"raw": None}}
USUAL, TUNED = [{"ttl": "768h"}], [{"ttl": "1h"}]


def delta(*unset):
    """As the bridge lists the fields that have no value."""
    return {"obj": {"ps": {"pool": {"plu": {"i": {"obj": {}}}}, **dict.fromkeys(unset, UNSET)}}}


def box(name="one", shows=(), had=(), upgraded=True, **live):
    """Written by a release with the unset fields that it `had`, and read by one with another."""
    outputs = {"tunes": [], "tags": {"a": "1"}, "pool": {"mode": "m"}, DELTA: delta(*had)}
    entry = stored("Box", name, {"pool": {"mode": "m"}}, outputs)
    unset = [key for key in had if key not in live] + ["added"] * upgraded
    return read(entry, shows, SCHEMA, **live, **{DELTA: delta(*unset)})


@pytest.mark.parametrize(
    "live", [{"tier": "basic"}, {"zones": ["a"]}, {"pool": {"mode": "m", "ttl": "1h"}}], ids=str
)
def test_a_new_field_that_the_plugin_would_leave_is_no_drift(live):
    assert causes(box(**live)) == {}


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        (
            replace(box(pool={"mode": "b", "ttl": "1h"}), noticed=frozenset()),
            {"pool.mode": "drift"},
        ),
        (box(tags={"a": "1", "b": "2"}), {"tags.b": "drift"}),
        (box(had=["tier"], shows=["tier"], tier="gold"), {"tier": "drift"}),
        (box(had=["zones"], upgraded=False, zones=["a"]), {"zones": "drift"}),
        (box(upgraded=False, tunes=TUNED), {"tunes": "drift"}),
        (box(had=["zones"], zones=["a"]), {"zones": "unexplained"}),
        (box(tunes=USUAL), {"tunes": "unexplained"}),
        (box(shows=["tier"], tier="gold"), {"tier": "unexplained"}),
        (box(tlsVersion="1.0"), {"tlsVersion": "unexplained"}),
    ],
    ids=[
        "beside a new field",
        "a key of a map",
        "an old field that the plugin would undo",
        "an unset list, with no upgrade",
        "an empty list, with no upgrade",
        "an unset list",
        "an empty list",
        "a new field that the plugin would undo",
        "a new field that guards access",
    ],
)
def test_any_other_value_on_the_only_resource_of_its_type_is_reported(seen, expected):
    assert causes(seen) == {"one": expected}


@pytest.mark.parametrize(
    ("key", "shows", "values", "expected"),
    [
        ("tunes", [], [USUAL, USUAL], {}),
        ("tunes", [], [USUAL, USUAL, TUNED], {"2": "unexplained"}),
        ("tunes", [], [USUAL, TUNED], {"0": "unexplained", "1": "unexplained"}),
        ("tunes", [], [TUNED, TUNED, []], {"0": "drift", "1": "drift"}),
        ("tunes", ["tunes"], [TUNED, TUNED], {"0": "drift", "1": "drift"}),
        ("tier", ["tier"], ["basic", "basic"], {}),
        ("tier", ["tier"], ["basic", "basic", "gold"], {"2": "unexplained"}),
        ("tier", [], ["a", "b", "c"], {}),
        ("tier", [], ["a", "", ""], {}),
        ("tier", [], ["basic", "basic", "gold"], {"2": "unexplained"}),
        ("tier", [], [0, 86400], {"1": "unexplained"}),
        ("tlsVersion", [], ["1.2", "1.2"], {}),
        ("tlsVersion", [], ["1.0", "1.0", "1.2"], dict.fromkeys("012", "unexplained")),
    ],
)
def test_a_default_is_what_the_types_other_resources_have(key, shows, values, expected):
    found = causes(*(box(str(n), shows, **{key: value}) for n, value in enumerate(values)))
    assert {name: paths[key] for name, paths in found.items()} == expected


def test_a_guarded_field_that_the_old_release_had_is_reported_on_every_resource():
    assert list(causes(*(box(n, had=["tlsVersion"], tlsVersion="1.0") for n in "ab"))) == ["a", "b"]


@pytest.mark.parametrize(("is_bridged", "expected"), [(True, []), (False, ["one"])])
def test_nulls_tell_the_fields_of_a_release_only_where_the_bridge_wrote_them(is_bridged, expected):
    entry = stored("Box", "one", {}, {"tier": None, **({META: "{}"} if is_bridged else {})})
    assert list(causes(read(entry, (), SCHEMA, zones=["a"]))) == expected


@pytest.mark.parametrize(
    ("live", "replaces", "expected"),
    [
        ({"policies": ["web", "policy"]}, True, {}),
        ({"policies": ["default", "policy"]}, True, {"policies": "unexplained"}),
        ({"policies": ["default", "web"]}, True, {"policies": "unexplained"}),
        ({"policies": ["policy"]}, True, {"policies": "unexplained"}),
        ({"policies": ["web", "policy", "root"]}, True, {"policies": "drift"}),
        ({"policies": ["web", "policy"]}, False, {"policies": "drift"}),
        (
            {"policies": ["web", "policy"], "noDefaultPolicy": True},
            True,
            {"policies": "unexplained"},
        ),
    ],
    ids=["implicit", "another", "the noun", "two", "gained", "editable", "switched off"],
)
def test_an_item_that_a_read_leaves_out_is_no_drift(live, replaces, expected):
    token = stored("Box", "one", {"policies": ["default", "web", "policy"]})
    seen = replace(read(token, (), SCHEMA, **live), live_diff=Answer({("policies",): replaces}))
    assert causes(seen).get("one", {}) == expected


@pytest.mark.parametrize(
    ("key", "value", "cause"), [("policies", ["root"], "unexplained"), ("tier", "gold", "drift")]
)
def test_a_list_that_cannot_be_edited_may_always_have_had_its_items(key, value, cause):
    seen = read(stored("Box", "one", {}), (), SCHEMA, **{key: value})
    assert causes(replace(seen, live_diff=Answer({(key,): True}))) == {"one": {key: cause}}


@pytest.mark.parametrize(("shows", "cause"), [(["tier"], "drift"), ([], "unexplained")])
def test_empty_text_in_state_is_no_new_field_after_a_repair_removed_the_delta(shows, cause):
    seen = read(stored("Box", "one", {}, {"tier": ""}), shows, SCHEMA, tier="a", **{DELTA: delta()})
    assert causes(seen) == {"one": {"tier": cause}}


def test_a_resource_with_other_arguments_does_not_contradict_a_default():
    other = box("other", tier=0)
    other = replace(other, stored=replace(other.stored, inputs={"zones": ["a"]}))
    assert causes(box(tier=256), other) == {}
