"""Every name that an AWS or GCP major takes away has an answer, with no schema to help.

The lists in `changes` come from the releases themselves, by scripts/release_changes.
"""

from pathlib import Path

import pytest

from assistant.model.paths import ANY, parse_path
from assistant.repairs.fit import carry
from assistant.schemas.tokens import sdk_path_of
from tests.codemod.releases import UPGRADES, catalogue, edit, stored

LISTS = Path(__file__).parent / "changes"
# A list takes `[{}]`, and an object or a number is all that some edits can carry.
VALUES = ("[{ a: 1 }]", "{ a: 1 }", "7", "true", '"OVERWRITE"')
# The two SDKs say all that a recipe could: these inputs are now required.
FROM_THE_SCHEMAS = {
    "aws:macie2/classificationExportConfiguration:ClassificationExportConfiguration",
    "aws:rekognition/streamProcessor:StreamProcessor",
}


def listed(upgrade):
    lines = (LISTS / f"{upgrade}.txt").read_text().splitlines()[1:]
    return [(*line.split(), "")[:4] for line in lines]


def call(token, arguments="{}"):
    package = token.split(":")[2 if token.startswith("pulumi:") else 0]
    path = ("Provider",) if token.startswith("pulumi:") else sdk_path_of(token)
    name = ".".join((package, *path))
    return f"{name}({arguments})" if path[-1][0].islower() else f'new {name}("r", {arguments})'


def holding(path, value):
    for part in reversed(parse_path(path)):
        value = f"[{value}]" if part is ANY else f"{{ {part}: {value} }}"
    return value


def is_answered(upgrade, what, how, token, path):
    """A site that uses it is edited or named, or else the recipe's advice names it."""
    if what == "input":
        bodies = [call(token, holding(path, value)) for value in VALUES if how != "required"]
    else:
        bodies = [f"{call(token)}.{path}" if what == "output" else call(token)]
    for body in bodies:
        text, result = edit(upgrade, body)
        is_edited = text != body if what != "output" else not text.endswith(f".{path}")
        if is_edited or any(path in note.reason or what != "output" for note in result.left):
            return True
    names = [part for part in parse_path(path) if part is not ANY] if path else []
    advice = catalogue(upgrade).change(token).advice
    return bool(names) and any(f"{names[-1]}`" in word for word in advice.split())


@pytest.mark.parametrize("upgrade", UPGRADES)
def test_every_change_has_an_answer(upgrade):
    changes = [c for c in listed(upgrade) if c[1] != "required" or c[2] not in FROM_THE_SCHEMAS]
    assert len(changes) > 40
    assert [" ".join(one) for one in changes if not is_answered(upgrade, *one)] == []


@pytest.mark.parametrize("upgrade", UPGRADES)
def test_a_name_that_stays_has_none(upgrade):
    for token in {token for what, _, token, _ in listed(upgrade) if what == "output"}:
        if "edshift" not in token:  # A cluster always gets its old defaults.
            assert not is_answered(upgrade, "input", "gone", token, "comment"), token
        assert not is_answered(upgrade, "output", "gone", token, "comment"), token


@pytest.mark.parametrize("upgrade", UPGRADES)
def test_state_has_an_answer_for_every_type_that_is_gone(upgrade):
    for token in (token for what, _, token, _ in listed(upgrade) if what == "type"):
        recipes = catalogue(upgrade).change(token).recipes
        assert any(recipe.steps or recipe.successor for recipe in recipes), token


@pytest.mark.parametrize("upgrade", UPGRADES)
def test_no_recipe_touches_another_input_in_state(upgrade):
    for token in {token for what, _, token, _ in listed(upgrade) if what == "input"}:
        resource = stored(token, {"comment": "mine"}).resource
        assert carry(resource, catalogue(upgrade).change(token).recipes, None)[1] == [], token
