"""A default that goes or changes is written out, on a provider with no recipe."""

import pytest

from tests.codemod.shop import TEXT, TS, edit, shelves, stored
from tests.codemod.support import reasons

SITE = TS + 'new shop.Shelf("s", { title: "t"%s });'
FILLED = {"title": "t", "wood": "oak", "__defaults": ["wood"]}


def wood(old, new, state=(), site=SITE % "", **options):
    schemas = shelves(*({"title": TEXT, "wood": TEXT | spec} for spec in (old, new)))
    return edit(schemas, site, state, **options)


def described(value):
    return {"description": f"The wood. Defaults to `{value}`."}


@pytest.mark.parametrize("new", [{}, {"default": "pine"}])
def test_a_declared_default(new):
    assert wood({"default": "oak"}, new)[0] == SITE % ', wood: "oak"'


@pytest.mark.parametrize(
    ("old", "new", "answer"),
    [
        (described("oak"), {}, None),
        ({}, described("pine"), None),
        ({}, {}, {"wood": "pine"}),
        ({}, {}, {"title": "t"}),
    ],
)
def test_a_default_that_state_lists(old, new, answer):
    text, _ = wood(old, new, [stored(FILLED, new_defaults=answer)])
    assert text == SITE % ', wood: "oak"'


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        ({"default": "oak"}, {"default": "oak"}, []),
        ({"const": "oak"}, {"const": "pine"}, []),
        (described("oak"), described("oak"), [stored(FILLED)]),
        (described("oak"), {}, [stored(FILLED, new_defaults={"wood": "oak"})]),
        ({}, {}, [stored(FILLED | {"wood": "s-1a2b3c4"}, new_defaults={})]),
        ({"default": "oak"}, {}, [stored({"title": "t"}, is_old=False)]),
    ],
    ids=["same", "constant", "described alike", "filled alike", "auto-name", "already upgraded"],
)
def test_a_default_that_stays_is_not_written(old, new, state):
    text, result = wood(old, new, state)
    assert (text, result.left) == (SITE % "", [])


def test_a_value_that_the_program_sets_stays():
    site = SITE % ', wood: "ash"'
    assert wood({"default": "oak"}, {}, site=site)[0] == site


def test_arguments_that_cannot_be_seen_are_left():
    site = TS + 'new shop.Shelf("s", load());'
    for state in ([], [stored({"title": "t", "wood": "oak"})]):
        assert "is computed" in reasons(wood({"default": "oak"}, {}, state, site)[1].left)


def test_a_setting_that_leaves_the_provider_is_written_on_the_resource():
    inputs = {"title": TEXT, "store": TEXT}
    schemas = shelves(inputs, inputs, ({"store": TEXT, "key": TEXT}, {"key": TEXT}))
    state = [stored({"title": "t"}, {"store": "north"})]
    assert edit(schemas, SITE % "", state)[0] == SITE % ', store: "north"'
    assert "`store` is now needed" in reasons(edit(schemas, SITE % "")[1].left)
    assert edit(schemas, SITE % "", [stored({"title": "t"})])[1].left == []
    unread = edit(schemas, SITE % "", state, unread_stacks=["prod"])[1]
    assert "a stack that was not read" in reasons(unread.left)


def test_a_resource_whose_code_is_not_found_is_left_only_if_it_needs_an_edit():
    state = [stored(FILLED)]
    assert "`wood`" in wood(described("oak"), {}, state, TS)[1].left[0].advice
    assert wood(described("oak"), described("oak"), state, TS)[1].left == []
    result = wood(described("oak"), {}, [stored(FILLED, is_from_plugin=True)], TS)[1]
    assert (result.left, len(result.warnings)) == ([], 1)


def test_a_config_key_that_the_new_provider_lacks_is_left():
    schemas = shelves({}, {}, ({"store": TEXT, "key": TEXT}, {"key": TEXT}))
    settings = {"Pulumi.dev.yaml": "config:\n  shop:key: a\n  shop:store: b\n  site:store: c\n"}
    assert [note.line for note in edit(schemas, "", settings=settings)[1].left] == [3]
