"""Runs the pure codemod on texts, with the built-in recipes."""

from functools import cache
from textwrap import dedent

from assistant.codemod.edits.catalogue import Catalogue
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.edits.plan import plan_edits
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource
from assistant.recipes.loading import load_code_recipes, load_recipes
from tests.support.cloudflare import NEW, OLD, corpus_schema, token

TS = 'import * as cloudflare from "@pulumi/cloudflare";\n'
PY = "import pulumi\nimport pulumi_cloudflare as cloudflare\n"


@cache
def catalogue(*, schemas=False, own=()):
    old, new = (corpus_schema(r) if schemas else PackageSchema({}) for r in (OLD, NEW))
    recipes = load_recipes(["cloudflare"], own).recipes
    return Catalogue([OLD], NEW, recipes, load_code_recipes(["cloudflare"], own), old, new)


def deployed(kind, label, inputs, outputs=None, /, stack="dev", **fields):
    urn = f"urn:pulumi:{stack}::site::{token(kind)}::{label}"
    fields = {"custom": True, "id": f"{label}-id", **fields}
    return Deployed(Resource(urn, token(kind), inputs, inputs | (outputs or {}), fields), stack)


def record(label, name, /, *, zone="example.com", stack="dev", stored_ttl=1, **inputs):
    full = zone if name == "@" else f"{name.removesuffix(f'.{zone}')}.{zone}"
    outputs = {"hostname": full, "ttl": inputs.get("ttl", stored_ttl)}
    return deployed("Record", label, {"name": name, "type": "A", **inputs}, outputs, stack=stack)


def run(files, state=(), *, schemas=False, own=(), **options):
    """Every call also checks that a second run changes nothing."""
    known = catalogue(schemas=schemas, own=own)
    first = plan_edits(files, known, state, **options)
    settings = options.pop("settings", {})
    settings = {path: first.texts.get(path, text) for path, text in settings.items()}
    files = {path: first.texts.get(path, text) for path, text in files.items()}
    assert plan_edits(files, known, state, settings=settings, **options).texts == {}
    return first


def on_file(path, head, body, state=(), **options):
    """The text after `head` once it is edited, and the whole result."""
    text = head + dedent(body)
    result = run({path: text}, state, **options)
    after = result.texts.get(path, text)
    assert after.startswith(head)
    return after.removeprefix(head), result


def typescript(body, state=(), **options):
    return on_file("index.ts", TS, body, state, **options)


def python(body, state=(), **options):
    return on_file("__main__.py", PY, body, state, **options)


def reasons(notes):
    return " | ".join(note.reason for note in notes)
