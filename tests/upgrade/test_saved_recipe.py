"""A repair that the search found on one stack, saved, and proven on another without the search."""

import pulumi
import pytest

import assistant
from assistant.upgrade.options import Options
from assistant.upgrade.recipe_draft import RecipeDraft
from assistant.upgrade.session import open_session
from tests.support.widget_plugin import GADGET
from tests.support.workshop import Thing, Workshop


def program(version, name, size):
    def run():
        old = {"size": str(size), "rule": {"port": str(size + 1)}}
        inputs = {"size": size, "rules": [{"port": size + 1}]} if version == "5.0.0" else old
        Thing(GADGET, name, version, inputs | {"token": pulumi.Output.secret("t0ken-canary")})

    return run


def test_a_recipe_holds_no_value_and_repairs_another_stack(engine, tmp_path):
    first, second = Workshop(tmp_path / "first"), Workshop(tmp_path / "second")
    first.deploy(program("1.0.0", "name-canary", 4711))
    second.deploy(program("1.0.0", "other", 12))
    recipe, draft = tmp_path / "recipe.yaml", RecipeDraft(Options())
    with open_session(first.running(program("5.0.0", "name-canary", 4711))) as session:
        draft.learn(session)
        assert draft.save(recipe)
        proven = draft.prove(recipe, session)
    assert (len(proven.repair.repairs), proven.warnings) == (1, ())
    assert not any(text in recipe.read_text() for text in ("canary", "4711", "4712"))

    bumped = program("5.0.0", "other", 12)
    with pytest.raises(assistant.PreviewError, match="no recipe covers it"):
        second.plan(bumped, recipes_only=True)
    assert second.repair(bumped, recipes=recipe, recipes_only=True).changed
    assert second.summary() == {}
