"""The AWS and GCP majors, for the pure codemod: the built-in recipes, and no schema."""

from functools import cache
from textwrap import dedent

from assistant.codemod.edits.catalogue import Catalogue
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.edits.plan import plan_edits
from assistant.model.release import Parameterization, Release
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource
from assistant.recipes.loading import load_code_recipes, load_recipes

_BRIDGE = Parameterization("terraform-provider", "1.0.0", "")
UPGRADES = {
    "pulumi-aws-7": (Release("aws", "6.83.4"), Release("aws", "7.0.0")),
    "terraform-aws-6": (Release("aws", "5.100.0", _BRIDGE), Release("aws", "6.7.0", _BRIDGE)),
    "pulumi-gcp-9": (Release("gcp", "8.41.1"), Release("gcp", "9.0.0")),
    "pulumi-gcp-10": (Release("gcp", "9.37.1"), Release("gcp", "10.0.0")),
}


@cache
def catalogue(upgrade):
    old, new = UPGRADES[upgrade]
    recipes, code = load_recipes([new.package]).recipes, load_code_recipes([new.package])
    return Catalogue([old], new, recipes, code, PackageSchema({}), PackageSchema({}))


def stored(token, inputs, outputs=None, name="r"):
    urn = f"urn:pulumi:dev::site::{token}::{name}"
    fields = {"custom": True, "id": f"{name}-id"}
    return Deployed(Resource(urn, token, inputs, inputs | (outputs or {}), fields), "dev")


def edit(upgrade, body, state=(), path="index.ts"):
    """The text after the imports once it is edited, and the result. A second run edits nothing."""
    known = catalogue(upgrade)
    name = known.new.package
    head = {
        "ts": f'import * as {name} from "@pulumi/{name}";\n',
        "py": f"import pulumi\nimport pulumi_{name} as {name}\n",
        "yaml": "",
    }[path.rpartition(".")[2]]
    result = plan_edits({path: head + dedent(body)}, known, state)
    after = result.texts.get(path, head + dedent(body))
    assert plan_edits({path: after}, known, state).texts == {}
    return after.removeprefix(head), result
