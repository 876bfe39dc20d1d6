"""When a plugin's answers let a candidate repair through."""

import pytest

from assistant.model.edit import Edit
from assistant.model.evidence import Answer
from assistant.model.paths import parse_path
from assistant.repairs.guards import acceptable, beyond, distance, hides, under_new_names

FAILS = Answer(error="no")


def answer(text):
    """`a b!` updates `a` and replaces on `b`."""
    return Answer({parse_path(word.rstrip("!")): word.endswith("!") for word in text.split()})


@pytest.mark.parametrize(
    ("one", "other", "extra"),
    [
        ("a", "", "a"),
        ("a", "a", ""),
        ("a", "a!", ""),
        ("a!", "a", "a!"),
        ("a!", "a!", ""),
        ("a.b c", "a", "c"),
        ("a[0].b", "a[1].b", "a[0].b"),
    ],
)
def test_beyond(one, other, extra):
    assert beyond(answer(one), answer(other)) == answer(extra).changes


@pytest.mark.parametrize(
    ("candidate", "baseline", "hidden"),
    [("", "", False), ("a", "a", False), ("a", "a b", True), ("r[1].port", "r[0].port", True)],
)
def test_hides(candidate, baseline, hidden):
    assert hides(answer(candidate), answer(baseline)) is hidden


def test_distance_ranks_errors_then_replacements_then_updates():
    assert distance(FAILS, answer("")) == (1, 0, 0)
    assert distance(answer("a! b c"), answer("c")) == (0, 1, 2)


@pytest.mark.parametrize(
    ("candidate", "bump", "baseline", "retyping", "accepted"),
    [
        pytest.param("", "a!", "", False, True, id="quiet"),
        pytest.param("a", "a!", "", False, True, id="milder"),
        pytest.param("a", "a", "", False, False, id="no better"),
        pytest.param("b", "a!", "", False, False, id="another change"),
        pytest.param("a!", "a b", "", False, False, id="worse on one"),
        pytest.param("d", "a d", "d", False, True, id="keeps the drift"),
        pytest.param("d", "a", "d", False, True, id="brings the drift back"),
        pytest.param("d", "d", "d", False, False, id="only drift"),
        pytest.param("", "a d", "d", False, False, id="hides the drift"),
        pytest.param(None, "a", "", False, False, id="fails"),
        pytest.param("a", None, "", False, True, id="an update for an error"),
        pytest.param("a!", None, "", False, False, id="a replacement for an error"),
        pytest.param("a!", None, "a!", False, True, id="the old replacement for an error"),
        pytest.param("a", "", "", True, True, id="an update for a delete"),
        pytest.param("a!", "", "", True, False, id="a replacement for a delete"),
    ],
)
def test_acceptable(candidate, bump, baseline, retyping, accepted):
    answers = (FAILS if text is None else answer(text) for text in (candidate, bump, baseline))
    assert acceptable(*answers, **({"retyping": True} if retyping else {})) is accepted


@pytest.mark.parametrize(
    ("op", "to", "renamed"),
    [("move", "n.m", "n.m.b! ab"), ("copy", "n", "a.b! ab"), ("drop", None, "a.b! ab")],
)
def test_the_baseline_follows_moves_only(op, to, renamed):
    edit = Edit(op=op, side="outputs", path="a", to=to, reason="", source="")
    assert under_new_names(answer("a.b! ab"), [edit]) == answer(renamed)
