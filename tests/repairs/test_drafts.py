"""Recipes guessed from two schemas."""

import pytest
import yaml

from assistant.model.paths import format_path, parse_path
from assistant.model.schema import PackageSchema
from assistant.recipes.loading import load_recipes
from assistant.repairs.drafts import drafts_for
from assistant.schemas.successors import successor
from tests.support.building import TYPE, builder, differing, part

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
SAID = TEXT | {"description": "Where the parts are delivered."}
TYPES = {"Box": {"type": "object", "properties": {"size": TEXT}}}
BOX = {"$ref": "#/types/Box"}


def schema(inputs, outputs=None):
    resource = {"inputProperties": inputs, "properties": inputs | (outputs or {})}
    return PackageSchema({"resources": {TYPE: resource}, "types": TYPES})


def deprecated(note):
    return TEXT | {"deprecationMessage": note}


@pytest.mark.parametrize(
    ("old", "new", "to"),
    [
        (
            {"x": deprecated("Use `new_home` instead."), "newHome": TEXT},
            {"newHome": TEXT},
            "newHome",
        ),
        ({"name": TEXT}, {"partName": TEXT, "ownerName": TEXT}, "partName"),
        ({"boxSize": TEXT}, {"box": BOX}, "box.size"),
        ({"size": TEXT}, {"box": BOX}, "box.size"),
        ({"x": SAID}, {"y": SAID, "z": TEXT}, "y"),
        ({"ownerId": TEXT}, {"owner": TEXT}, "owner"),
        ({"size": deprecated("Deprecated"), "box": BOX}, {"box": BOX}, "box.size"),
        pytest.param({"size": TEXT, "box": BOX}, {"box": BOX}, None, id="both were in use"),
        pytest.param({"ownerId": TEXT}, {"owner": NUMBER}, None, id="another type"),
        pytest.param({"ownerId": TEXT, "owner": TEXT}, {"owner": TEXT}, None, id="it was there"),
        pytest.param({"size": TEXT}, {"box": BOX, "bag": BOX}, None, id="two places"),
        pytest.param({"ownerId": TEXT, "ownerUrl": TEXT}, {"owner": TEXT}, None, id="two claims"),
        pytest.param({"name": TEXT}, {"ownerName": TEXT}, None, id="too common a word"),
        pytest.param({"x": TEXT}, {"y": TEXT}, None, id="no sign"),
        pytest.param(
            {"x": deprecated("Use a or b."), "a": TEXT, "b": TEXT},
            {"a": TEXT, "b": TEXT},
            None,
            id="a note names two",
        ),
    ],
)
def test_a_guess_needs_one_clear_place(old, new, to):
    schemas = (schema(side).resource(TYPE) for side in (old, new))
    guess = successor((next(iter(old)),), TYPE, *schemas)
    assert (guess and format_path(guess.to)) == to


def test_an_input_that_is_now_computed_went_nowhere():
    old, new = schema({"size": TEXT}), schema({"box": BOX}, {"size": TEXT})
    assert successor(parse_path("size"), TYPE, old.resource(TYPE), new.resource(TYPE)) is None


OLD = schema({"ownerId": TEXT, "color": TEXT})
STORED = part("a", {"ownerId": "o1"})


def strict(outputs, inputs, marker):
    return [name for name in differing(outputs, inputs) if name == "owner"]


def drafted(plugin, stored=STORED):
    run = builder(plugin, properties={"owner": TEXT})
    return list(drafts_for(run, OLD, stored, run.run(stored)))


@pytest.mark.parametrize(
    ("plugin", "stored", "passes"),
    [
        (strict, STORED, True),
        pytest.param(strict, part("a", {"ownerId": "o1", "color": "red"}), True, id="one of two"),
        pytest.param(lambda *_: [], STORED, False, id="the plugin ignores the new input"),
        pytest.param(lambda *_: ["owner"], STORED, False, id="it wants another value"),
        pytest.param(lambda *_: "not an owner", STORED, False, id="it fails"),
        pytest.param(
            strict,
            part("a", {"ownerId": "o1"}, {"ownerId": "o1", "owner": "Ann"}),
            False,
            id="state has another value there",
        ),
    ],
)
def test_a_draft_must_pass_the_plugins(plugin, stored, passes):
    moves = [(e.op, e.path, e.to) for draft in drafted(plugin, stored) for e in draft.edits]
    assert moves == [("move", "ownerId", "owner")] * passes


@pytest.mark.parametrize("reviewed", [False, True])
def test_a_draft_is_applied_only_once_its_mark_is_removed(tmp_path, reviewed):
    (draft,) = drafted(strict)
    written = draft.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    if reviewed:
        del written["draft"]
    (tmp_path / "r.yaml").write_text(yaml.safe_dump({"format_version": 1, "recipes": [written]}))
    run = builder(strict, properties={"owner": TEXT})
    run.recipes = load_recipes([], [tmp_path / "r.yaml"])
    trial = run.run(STORED)
    assert (trial.candidate is not None) == reviewed
    assert reviewed or f"review {draft.id}" in trial.refusal
