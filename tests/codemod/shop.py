"""The pure codemod on an invented provider, which has two schemas and no recipe."""

from textwrap import dedent

from assistant.codemod.edits.catalogue import Catalogue
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.edits.plan import plan_edits
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource

SHELF = "shop:index/shelf:Shelf"
TEXT, FLAG = {"type": "string"}, {"type": "boolean"}
TS = 'import * as shop from "@pulumi/shop";\n'


def resource(inputs, **more):
    return {"inputProperties": inputs, "properties": inputs, **more}


def shelves(old, new, settings=({}, {})):
    """Two schemas in which a shelf has these inputs."""
    return known(
        *(
            {"resources": {SHELF: resource(inputs)}, "provider": {"inputProperties": own}}
            for inputs, own in zip((old, new), settings, strict=True)
        )
    )


def known(old, new):
    releases = [Release("shop", "1.0.0")], Release("shop", "2.0.0")
    return Catalogue(*releases, [], [], PackageSchema(old), PackageSchema(new))


def stored(inputs, outputs=None, name="s", **more):
    urn, fields = f"urn:pulumi:dev::site::{SHELF}::{name}", {"custom": True, "id": "1"}
    return Deployed(Resource(urn, SHELF, inputs, inputs | (outputs or {}), fields), "dev", **more)


def edit(catalogue, text, state=(), path="index.ts", **options):
    """The edited text and the result. A second run edits nothing."""
    text = dedent(text)
    result = plan_edits({path: text}, catalogue, state, **options)
    after = result.texts.get(path, text)
    assert plan_edits({path: after}, catalogue, state, **options).texts == {}
    return after, result
