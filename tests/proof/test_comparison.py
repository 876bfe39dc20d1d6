"""What counts as the same value, and as the same path."""

import pytest

from assistant.model.comparison import (
    Likeness,
    compare,
    differences,
    is_rearranged,
    same_but_for_zeros,
)
from assistant.model.paths import format_path, parse_path, surely_overlaps, surely_overlaps_any
from assistant.model.values import REFERENCE_SIGNATURE, SIGNATURE, UNKNOWN, Secret

EQUAL, MASKED, UNDECIDED, DIFFERENT = Likeness
SEALED = Secret(ciphertext="x")


def asset(digest=None, **rest):
    return {SIGNATURE: "asset", "hash": digest, **rest}


def reference(urn="u", id="1", version="1.0.0"):
    return {SIGNATURE: REFERENCE_SIGNATURE, "urn": urn, "id": id, "packageVersion": version}


@pytest.mark.parametrize(
    ("one", "other", "likeness"),
    [
        (None, None, EQUAL),
        ("1", 1.0, EQUAL),
        ("true", True, EQUAL),
        (True, 1, DIFFERENT),
        ("a", "b", DIFFERENT),
        ("null", None, DIFFERENT),
        *((zero, None, DIFFERENT) for zero in ("", 0, False, [], {})),
        ([], {}, DIFFERENT),
        ([], [], EQUAL),
        ({}, {"__defaults": []}, EQUAL),
        ({"a": None}, {}, EQUAL),
        ({"a": 1}, {}, DIFFERENT),
        ({"allow": {}}, {"block": {}}, DIFFERENT),
        ([{"a": 1}], {"a": 1}, EQUAL),
        ([Secret({"a": 1})], {"a": 1}, EQUAL),
        ([{"a": 1}, {"a": 1}], {"a": 1}, DIFFERENT),
        (["a"], "a", DIFFERENT),
        ([1, 2], [1, 2], EQUAL),
        ([1, 2], [2, 1], DIFFERENT),
        ([1], [1, 2], DIFFERENT),
        (Secret("a"), "a", EQUAL),
        (Secret("a"), Secret("b"), DIFFERENT),
        (SEALED, "a", MASKED),
        (SEALED, SEALED, MASKED),
        ("a-[secret]", "a-[secret]", MASKED),
        (SEALED, None, DIFFERENT),
        (UNKNOWN, "a", UNDECIDED),
        (UNKNOWN, None, UNDECIDED),
        ({"a": SEALED, "b": UNKNOWN}, {"a": 1, "b": 1}, UNDECIDED),
        ({"a": 1, "b": UNKNOWN}, {"a": 2, "b": 1}, DIFFERENT),
        (asset("1", text="a"), asset("1", text="<contents elided>"), EQUAL),
        (asset("1"), asset("2"), DIFFERENT),
        (asset(text="a"), asset(text="a"), EQUAL),
        (asset(text="a"), asset("1", text="a"), MASKED),
        (asset("1"), {"hash": "1"}, DIFFERENT),
        (asset("1"), reference(), DIFFERENT),
        (reference(), reference(version="2.0.0"), EQUAL),
        (reference(id=None), reference(id=None, version="2.0.0"), EQUAL),
        (reference(), reference(id="2"), DIFFERENT),
        (reference(), reference(urn="v"), DIFFERENT),
    ],
)
def test_two_values(one, other, likeness):
    assert (compare(one, other), compare(other, one)) == (likeness, likeness)


@pytest.mark.parametrize(
    ("one", "other", "paths"),
    [
        ({"a": 1}, {"a": 1}, []),
        ({"a": SEALED, "b": UNKNOWN}, {"a": 1, "b": 1}, []),
        ({"a": {"b": 1, "c": 1}}, {"a": {"b": 2, "c": 1, "d": 1}}, ["a.b", "a.d"]),
        ({"a": [{"b": 1, "c": 1}]}, {"a": {"b": 2, "c": 1}}, ["a.b"]),
        ({"a": [{"b": 1}, {"b": 2}]}, {"a": [{"b": 1}, {"b": 3}]}, ["a[1].b"]),
        ({"a": [1, 2]}, {"a": [2, 1]}, ["a"]),
        ({"a": [1]}, {"a": [1, 2]}, ["a"]),
        ({"a": [1]}, {"a": "text"}, ["a"]),
        ({"a": {"b": 1}}, {"a": 1}, ["a"]),
        ({"a": Secret({"key": 1})}, {"a": {"key": 2}}, ["a"]),
    ],
)
def test_where_they_differ(one, other, paths):
    for pair in ((one, other), (other, one)):
        assert [format_path(path) for path in differences(*pair)] == paths


@pytest.mark.parametrize(
    ("old", "new", "rearranged"),
    [
        ([1, 2], [1, 3], False),
        ([1, 2], [1, 1], False),
        ([1, 2], [3, 4], False),
        ([1, 2], [2, 3], True),
        ([1, 2], [1], True),
        ([{"a": 1, "s": SEALED}, {"a": 2}], [{"a": 3}, {"a": 1, "s": SEALED}], True),
    ],
)
def test_whether_items_moved(old, new, rearranged):
    assert is_rearranged(old, new) is rearranged


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        *((zero, None, True) for zero in ("", 0, False, [], Secret(""))),
        ({"a": 1, "b": ""}, {"a": 1}, True),
        ([{"a": 1, "b": []}], [{"a": 1}], True),
        ({}, None, False),
        ({"allow": {}}, {"block": {}}, False),
        ([1], [2], False),
        ({"a": 1}, {"a": 0}, False),
        (SEALED, SEALED, False),
    ],
)
def test_zeros_that_stand_for_unset(one, other, same):
    assert (same_but_for_zeros(one, other), same_but_for_zeros(other, one)) == (same, same)


@pytest.mark.parametrize(
    ("one", "other", "overlap"),
    [
        ("", "", True),
        ("", "a", False),
        ("a", "b", False),
        ("a", "a[1].b", True),
        ("a[1].b", "a[1].b", True),
        ("a[0].b", "a[1].b", False),
        ("a[0].b", "a[0].c", False),
        ("a[0].b", "a.b", True),
        ("a[0].b", "a.c", False),
        ("a[1].b", "a.b", False),
    ],
)
def test_two_paths(one, other, overlap):
    one, other = parse_path(one), parse_path(other)
    assert (surely_overlaps(one, other), surely_overlaps_any(other, [("z",), one])) == (
        overlap,
        overlap,
    )


@pytest.mark.parametrize(("value", "text"), [(80, "80"), (1.5, "1.5"), (True, "true")])
def test_a_value_differs_from_its_text_only_if_types_count(value, text):
    old, new = ({"rules": [{"port": port, "name": "web"}]} for port in (value, text))
    assert list(differences(old, new)) == []
    assert list(differences(old, new, typed=True)) == [("rules", 0, "port")]


@pytest.mark.parametrize(("old", "new"), [(1, 1.0), (1.0, 1), ("a", "a"), (None, None)])
def test_equal_values_stay_equal_if_types_count(old, new):
    assert compare(old, new, typed=True) is EQUAL
