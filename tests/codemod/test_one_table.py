"""For every sampled type, the edited code gives the inputs that the repair gives to state."""

import json

import pytest
import yaml

from assistant.codemod.edits.drafts import Drafter, literal_of
from assistant.codemod.edits.flow import Flow
from assistant.codemod.edits.splitting import splitting_recipe
from assistant.codemod.languages import PYTHON, language_of
from assistant.program.spelling import folded
from assistant.repairs.fit import carry
from scripts.cloudflare_survey.states import _made_up, samples
from tests.codemod.support import PY, TS, catalogue, deployed, run
from tests.support.cloudflare import token
from tests.support.places import ROOT

RICHER = yaml.safe_load((ROOT / "tests" / "cloudflare" / "richer.yaml").read_text())
SAMPLES = [
    *((name, sample["inputs"]) for name, sample in samples().items() if sample.get("inputs")),
    *((sample["type"], sample["inputs"]) for sample in RICHER),
]


def in_python(value, shape):
    """With the `Args` classes of the old SDK."""
    if isinstance(value, list):
        return f"[{', '.join(in_python(item, shape.item) for item in value)}]"
    if not isinstance(value, dict) or shape.kind != "object":
        return repr(value)
    return f"cloudflare.{shape.spec['$ref'].rpartition(':')[2]}Args({keywords(value, shape)})"


def keywords(value, shape):
    return ", ".join(
        f"{PYTHON.spelled(k)}={in_python(v, shape.child(k))}" for k, v in value.items()
    )


def written(language, name, inputs):
    if language == "python":
        shape = catalogue(schemas=True).old_schema.resource(token(name)).inputs
        return "a.py", f"{PY}cloudflare.{name}('r', {keywords(inputs, shape)})"
    if language == "typescript":
        return "a.ts", f"{TS}new cloudflare.{name}('r', {json.dumps(inputs, indent=2)});"
    resource = {"type": f"cloudflare:{name}", "properties": inputs}
    return "Pulumi.yaml", yaml.safe_dump({"resources": {"r": resource}})


def read_back(language, path, text):
    if language == "yaml":
        return yaml.safe_load(text)["resources"]["r"]["properties"]
    file = language_of(path).parse(path, text.encode())
    call, drafter = file.calls[-1], Drafter(Flow([file], "cloudflare"))
    return literal_of(drafter.group(call.keywords or call.arguments[1], ["opts"]))


def plain(value):
    if isinstance(value, list):
        return list(map(plain, value))
    if not isinstance(value, dict):
        return value
    return {folded(key): plain(item) for key, item in value.items() if item is not None}


def without_added_defaults(value, like):
    """Code also states the old defaults, which a plugin puts in state by itself."""
    if isinstance(value, list) and isinstance(like, list) and len(value) == len(like):
        return list(map(without_added_defaults, value, like))
    if not isinstance(value, dict) or not isinstance(like, dict):
        return value
    defaults = {
        "status": ["active"],
        "effect": ["allow"],
        "type": ["dv", "self_hosted"],
        "ttl": [1],
        "httponlycookieattribute": [False],
    }
    return {
        key: without_added_defaults(item, like.get(key))
        for key, item in value.items()
        if key in like or item not in defaults.get(key, ())
    }


@pytest.mark.parametrize("language", ["python", "typescript", "yaml"])
def test_code_and_state_agree(language):
    known, edited = catalogue(schemas=True), 0
    for name, sampled in SAMPLES:
        shape = known.old_schema.resource(token(name)).inputs
        scope = {"accountId": "a"} if shape.child("accountId") else {}
        # TypeScript strings with escapes are not read as literals, so they could not be read back.
        inputs = json.loads(json.dumps(_made_up(shape, "") | scope | sampled).replace("\\n", ""))
        path, text = written(language, name, inputs)
        state, change = deployed(name, "r", inputs), known.change(token(name))
        if splitting_recipe(change):
            continue  # Its successors are imported, so no repair gives them inputs.
        result = run({path: text}, [state], schemas=True)
        if result.left:
            assert result.texts == {}, name
            continue
        edited += bool(result.texts)
        recipes = [r for r in change.recipes if all(c.holds(state.resource) for c in r.when)]
        expected = plain(carry(state.resource, recipes, change.new)[0].inputs)
        actual = plain(read_back(language, path, result.texts.get(path, text)))
        assert without_added_defaults(actual, expected) == expected, name
    assert edited >= 60
