"""Every type of 5.49.1 has one answer in data, and the docs say what the data does."""

import re

import pytest

from assistant.model.recipe import Condition, KnownIssue, Recipe, RecipeEdit, Reimport, Source
from assistant.repairs.recipe_edits import OPERATIONS
from scripts.cloudflare_survey import table
from tests.support.cloudflare import NEW, OLD, corpus_schema, successor, token, type_name
from tests.support.places import ROOT

NAMES = sorted(table.results())


def test_every_type_has_an_answer():
    assert len(NAMES) == 170
    assert [name for name in NAMES if table.answer(name) is None] == []
    assert table.answer("NoSuchType") is None


def test_the_survey_has_the_types_of_the_schema():
    assert sorted(map(type_name, corpus_schema(OLD).tokens)) == NAMES


def test_no_type_has_two_answers():
    for name in NAMES:
        always = [recipe for recipe in table.covering(name) if not recipe.when]
        assert sum(recipe.successor is not None for recipe in always) <= 1, name
        if any(recipe.steps or recipe.needs_nothing for recipe in always):
            assert len(table.covering(name)) == 1, name


def test_the_answers_agree_with_the_survey():
    for name, row in table.results().items():
        kind = table.answer(name)
        assert (kind == "guided") == (row["after"] == "guided"), name
        if kind == "needs nothing":
            assert (row["before"], row["edits"]) == ("same", 0), name
        if kind == "guided":
            assert all(row["imports"].values()), name
        else:
            assert row["after"] == "same" or row["reason"], name
            assert row["refresh"] not in ("fails", "other URL"), name


def test_recipes_name_only_types_and_properties_that_exist():
    old, new = corpus_schema(OLD), corpus_schema(NEW)
    for name in NAMES:
        if table.answer(name) != "guided":
            assert new.resource(successor(token(name))), name
        for item in (item for recipe in table.covering(name) for item in recipe.imports):
            assert new.resource(item.type), name
            stored = {
                "id",
                *["key"] * bool(item.each),
                *old.resource(token(name)).outputs.properties,
            }
            assert set(re.findall(r"\{(\w+)\}", item.id)) <= stored, name


def test_the_table_is_current():
    assert table.PAGE.read_text() == table.page(), "run python -m scripts.cloudflare_survey --table"


@pytest.mark.parametrize("model", [Recipe, RecipeEdit, Source, Condition, Reimport, KnownIssue])
def test_the_guide_has_every_key_and_operation(model):
    guide = (ROOT / "docs" / "recipes.md").read_text()
    keys = [field.alias or name for name, field in model.model_fields.items()]
    assert [key for key in (*keys, *OPERATIONS) if f"| `{key}` |" not in guide] == []
