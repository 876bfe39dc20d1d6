"""Cloudflare API tokens whose permission groups are looked up by name."""

import json
import subprocess
import sys
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import pytest
from pydantic import ValidationError

from assistant.model.schema import PackageSchema
from assistant.recipes.code_recipe import CodeRecipe
from tests.codemod.shop import TEXT, edit
from tests.codemod.support import PY, TS, catalogue, python, reasons
from tests.codemod.upgrading import NODE_PACKAGES
from tests.support.cloudflare import token
from tests.support.node import installed

MAP = {"type": "object", "additionalProperties": TEXT}
LOOKUP = token("getApiTokenPermissionGroups")
TS_GROUPS = "const groups = cloudflare.getApiTokenPermissionGroupsOutput();\n"
TS_TOKEN = (
    'new cloudflare.ApiToken("t", { name, policies: '
    '[{ effect: "allow", permissionGroups: [%s], resources: %s }] });\n'
)
PY_TOKEN = """\
groups = cloudflare.get_api_token_permission_groups%s
cloudflare.ApiToken("t", name="t", policies=[{
    "permission_groups": [%s],  # who
    "resources": {f"zone.{zone}": "*", "account.a": "*"},
}])
"""


@cache
def known(version="6.17.0"):
    """The built-in recipes, and of the schemas only what they say of the lookup."""
    maps = dict.fromkeys(("account", "permissions", "r2", "user", "zone"), MAP)
    old = {"functions": {LOOKUP: {"outputs": {"type": "object", "properties": maps}}}}
    new = {"functions": {token("getApiTokenPermissionGroupsList"): {}}}
    base = catalogue()
    schemas = {"old_schema": PackageSchema(old), "new_schema": PackageSchema(new)}
    return replace(base, new=base.new.at(version), **schemas)


@pytest.mark.parametrize(
    "item",
    [
        'groups.zone["DNS Write"]',
        "groups.account[wanted]",
        'groups.apply((g) => g.zone["DNS Write"])',
        'groups.zone.apply((z) => z["DNS Write"])',
    ],
)
def test_a_looked_up_group_becomes_an_object(item):
    text, result = edit(known(), TS + TS_GROUPS + TS_TOKEN % (item, '{ [key]: "*" }'))
    token_after = TS_TOKEN % (f"{{ id: {item} }}", 'JSON.stringify({ [key]: "*" })')
    assert text.endswith(f"const groups = permissionGroupsByNameOutput();\n{token_after}")
    assert (text.count("function "), result.left) == (1, [])


@pytest.mark.parametrize(
    ("item", "resources"),
    [
        ('others.zone["DNS Write"]', '{ a: "*" }'),
        ('groups.unknown["DNS Write"]', '{ a: "*" }'),
        ('groups.zone["DNS Write"]', "{ [key]: anOutput }"),
        ('groups.apply((g) => asObject(g.zone["DNS Write"]))', '{ a: "*" }'),
        ("...Object.values(groups.zone)", '{ a: "*" }'),
        ('"g"', '{ [key]: "*", a: "*" }'),
        ('"g"', "{ ...others }"),
    ],
)
def test_a_computed_value_is_reshaped_as_the_program_runs_or_else_left(item, resources):
    site = TS_TOKEN % (item, resources)
    text, result = edit(known(), TS + TS_GROUPS + site)
    assert f"permissionGroupList([{item}])" in text or f"resourcesAsJson({resources})" in text
    assert result.left == []
    text, result = edit(known(), TS + site, path="index.js")
    assert text.endswith(site)
    assert "`ApiToken`" in reasons(result.left)


def test_no_function_is_added_for_a_token_that_is_left():
    site = TS_TOKEN.replace("] });", "] }, { transforms });") % ("...ids", "resources")
    text, result = edit(known(), TS + site)
    assert (text, len(result.left)) == (TS + site, 1)


def test_a_lookup_that_is_imported_by_name_loses_its_import():
    head = 'import { Zone, getApiTokenPermissionGroups as g } from "@pulumi/cloudflare";\n'
    text, result = edit(known(), f"{head}g();\n")
    assert text.startswith('import { Zone } from "@pulumi/cloudflare";\n')
    assert (text.endswith("\npermissionGroupsByName();\n"), result.left) == (True, [])


@pytest.mark.parametrize(
    ("path", "text", "version"),
    [
        ("index.ts", TS + TS_GROUPS, "6.16.0"),
        ("index.js", TS + TS_GROUPS, "6.17.0"),
        ("a.ts", f"{TS}const {{ getApiTokenPermissionGroups: g }} = cloudflare;\ng();\n", "6.17.0"),
        ("a.ts", f"{TS}const permissionGroupsByNameOutput = 1;\n{TS_GROUPS}", "6.17.0"),
        (
            "a.py",
            f"{PY}async def f():\n  await cloudflare.get_api_token_permission_groups()\n",
            "6.17.0",
        ),
        ("Pulumi.yaml", f"variables:\n  g:\n    fn::invoke:\n      function: {LOOKUP}\n", "6.17.0"),
    ],
)
def test_a_lookup_that_cannot_be_replaced_is_left(path, text, version):
    after, result = edit(known(version), text, path=path)
    assert after == text
    assert "getApiTokenPermissionGroupsList" in result.left[0].advice


def test_computed_resources_fit_the_published_schemas():
    site = (
        'cloudflare.ApiToken("t", name="t", policies=[{"permission_groups": %s, "resources": %s}])'
    )
    text, result = python(site % ('["g"]', '{key: "*"}'), schemas=True)
    as_json = 'pulumi.Output.json_dumps({key: "*"}, separators=(",", ":"), sort_keys=True)'
    assert (text, result.left) == (site % ('[{"id": "g"}]', f'{as_json}, "effect": "allow"'), [])
    assert python(text, schemas=True)[1].left == []


def test_a_read_of_the_lookups_own_id_is_named():
    _, result = edit(known(), f"{TS}{TS_GROUPS}export const id = groups.id;\n")
    assert "`id`" in reasons(result.left)


@pytest.mark.parametrize("call", ["(opts=options)", "_output(opts=options)"])
def test_the_edited_python_sends_the_same_groups(call, monkeypatch):
    """One name is in two scopes, and each must keep its own ID."""
    items = 'groups.zone["Logs Read"], groups.account["Logs Read"], groups.r2["Read"]'
    text, result = edit(known(), PY + PY_TOKEN % (call, items), path="a.py")
    assert result.left == []
    assert "]),  # who\n" in text

    scopes = {"z": "api.account.zone", "a": "api.account", "r": "edge.r2.bucket", "x": "other"}
    names = {"z": "Logs Read", "a": "Logs Read", "r": "Read", "x": "Read"}
    found = SimpleNamespace(apply=lambda function: function(found))
    found.results = [
        SimpleNamespace(id=key, name=names[key], scopes=[f"com.cloudflare.{scope}"])
        for key, scope in scopes.items()
    ]
    sent = {}
    sdk = SimpleNamespace(ApiToken=lambda _, **inputs: sent.update(inputs))
    lister = "get_api_token_permission_groups_list" + call.partition("(")[0]
    setattr(sdk, lister, lambda max_items, opts: sent.update(opts=opts) or found)

    def from_input(value):
        return SimpleNamespace(apply=lambda function: function(value))

    core = SimpleNamespace(Output=SimpleNamespace(json_dumps=json.dumps, from_input=from_input))
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "pulumi_cloudflare", sdk)
        patch.setitem(sys.modules, "pulumi", core)
        exec(text, {"zone": "1", "options": "given"})

    assert sent["opts"] == "given"
    assert sent["policies"] == [
        {
            "permission_groups": [{"id": "a"}, {"id": "r"}, {"id": "z"}],
            "resources": '{"account.a":"*","zone.1":"*"}',
            "effect": "allow",
        }
    ]


TS_PROGRAM = """\
import * as pulumi from "@pulumi/pulumi";
import * as cloudflare from "@pulumi/cloudflare";

const plain = cloudflare.getApiTokenPermissionGroups();
const groups = cloudflare.getApiTokenPermissionGroupsOutput();
new cloudflare.ApiToken("t", {
    name: "t",
    policies: [{
        permissionGroups: [groups.zone["Logs Read"], plain.then((all) => all.account["Logs Read"])],
        resources: pulumi.output("1").apply((id) => ({ [`zone.${id}`]: "*", "account.a": "*" })),
    }],
});
"""
TS_MOCKS = """
const group = (id, scope) => ({ id, name: "Logs Read", scopes: [`com.cloudflare.api.${scope}`] });
require("@pulumi/pulumi").runtime.setMocks({
    call: () => ({ results: [group("z", "account.zone"), group("a", "account")] }),
    newResource: ({ inputs }) => (console.log(JSON.stringify(inputs)), { id: "1", state: inputs }),
}).then(() => require("./index.js"));
"""


@pytest.mark.slow
@pytest.mark.exhaustive
def test_the_edited_typescript_compiles_and_sends_the_same_groups(tmp_path):
    """On the real SDK, with Pulumi's mocks in the place of the engine."""
    modules = installed(NODE_PACKAGES | {"@pulumi/cloudflare": "6.17.0"})
    (tmp_path / "node_modules").symlink_to(modules)
    (tmp_path / "index.ts").write_text(edit(known(), TS_PROGRAM)[0])
    flags = ["--strict", "--noUnusedLocals", "--skipLibCheck", "--target", "es2016"]
    compile_ = [modules / ".bin" / "tsc", *flags, "--module", "commonjs", "index.ts"]
    subprocess.run(compile_, cwd=tmp_path, check=True)
    sent = json.loads(subprocess.check_output(["node", "-e", TS_MOCKS], cwd=tmp_path))
    assert sent["policies"] == [
        {
            "effect": "allow",
            "permissionGroups": [{"id": "a"}, {"id": "z"}],
            "resources": '{"account.a":"*","zone.1":"*"}',
        }
    ]


def test_a_replacement_is_for_one_function():
    function = {"name": "f", "warning": "w"}
    fields = {"id": "r", "to": "", "reason": "r", "types": ["a:b:C"]}
    with pytest.raises(ValidationError, match="exactly one function"):
        CodeRecipe.model_validate(fields | {"replacement": {"plain": function, "output": function}})
