"""A jump over several major releases gets the edits of each, in order."""

from dataclasses import replace

import pytest

from assistant.codemod.edits.catalogue import Catalogue
from assistant.model.recipe import Recipe
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.recipes.code_recipe import CodeRecipe
from assistant.recipes.loading import load_code_recipes, load_recipes
from tests.codemod.releases import stored
from tests.codemod.shop import SHELF, edit
from tests.codemod.support import deployed, reasons

RACK, STAND = "shop:index/rack:Rack", "shop:index/stand:Stand"
TABLE_MEMBER = "gcp:bigtable/tableIamMember:TableIamMember"


def jump(package, old, new, body, state=(), own=None):
    recipes = own or [*load_recipes([package]).recipes, *load_code_recipes([package])]
    known = Catalogue(
        [Release(package, old)],
        Release(package, new),
        [one for one in recipes if isinstance(one, Recipe)],
        [one for one in recipes if isinstance(one, CodeRecipe)],
        PackageSchema({}),
        PackageSchema({}),
    )
    head = f'import * as {package} from "@pulumi/{package}";\n'
    text, result = edit(known, head + body, state)
    return text.removeprefix(head), result


def recipe(kind, major, token=SHELF, **fields):
    releases = {"from": f">={major - 1},<{major}", "to": f">={major},<{major + 1}"}
    return kind.model_validate(
        {"id": f"{major}/{kind.__name__}", "types": [token], "reason": "r", **releases, **fields}
    )


def move(path, to):
    return [{"op": "move", "path": path, "to": to}]


@pytest.mark.parametrize(
    ("old", "new", "of_nine", "of_ten"),
    [
        ("8.41.1", "10.0.0", True, True),
        ("8.41.1", "9.5.0", True, False),
        ("9.0.0", "10.0.0", False, True),
        ("10.0.0", "12.0.0", False, False),
    ],
)
def test_only_the_majors_on_the_way_are_edited_for(old, new, of_nine, of_ten):
    body = (
        'new gcp.projects.Service("s", { service: s%s });\n'
        'new gcp.compute.BackendService("b", { name: n%s });\n'
    )
    text, result = jump("gcp", old, new, body % ("", ""))
    added = ", disableOnDestroy: true" * of_nine, ', loadBalancingScheme: "EXTERNAL"' * of_ten
    assert (text, result.left) == (body % added, [])


def test_a_type_that_went_in_between_is_left():
    _, result = jump("gcp", "8.41.1", "10.0.0", 'new gcp.tpu.Node("n", { name: n });')
    assert "TPU VMs have replaced" in reasons(result.left)


def test_a_change_that_its_major_took_back_is_not_made():
    body = 'new gcp.cloudrunv2.WorkerPool("w", { template: { containers: [{ dependsOns: d }] } });'
    assert "dependsOns" not in jump("gcp", "8.41.1", "9.0.0", body)[0]
    assert jump("gcp", "8.41.1", "10.0.0", body)[0] == body


@pytest.mark.parametrize(
    ("new", "key", "is_said"),
    [("10.0.0", "instance", True), ("10.0.0", "instanceName", False), ("9.5.0", "instance", False)],
)
def test_it_says_when_a_major_must_be_deployed_first(new, key, is_said):
    body = 'new gcp.bigtable.TableIamMember("r", { %s: a });'
    text, result = jump("gcp", "8.41.1", new, body % key, [stored(TABLE_MEMBER, {key: "a"})])
    assert text == body % "instanceName"
    advice = ["Run `assistant upgrade gcp@9` and `pulumi up` first."]
    assert [note.advice for note in result.warnings] == advice * is_said


@pytest.mark.parametrize(("old", "marker"), [("3.6.0", 1), ("4.15.0", 2)])
def test_cloudflare_6_takes_old_records_with_no_deployment_between(old, marker):
    one = deployed("Record", "r", {"type": "A", "value": "v", "ttl": 1}, {"data": {}})
    outputs = one.resource.outputs | {"__meta": f'{{"schema_version":"{marker}"}}'}
    one = replace(one, resource=replace(one.resource, outputs=outputs))
    assert one.resource.marker == marker
    body = 'new cloudflare.%s("r", { type: "A", %s: v, ttl: 1 });'
    text, result = jump("cloudflare", old, "6.17.0", body % ("Record", "value"), [one])
    assert (text, result.left, result.warnings) == (body % ("DnsRecord", "content"), [], [])


def test_edits_follow_the_order_of_the_majors_and_not_of_the_files():
    own = [
        recipe(Recipe, 3, edits=move("a", "b")),
        recipe(CodeRecipe, 2, edits=[{"op": "drop-empty", "path": "a"}]),
    ]
    text, _ = jump("shop", "1.0.0", "3.0.0", 'new shop.Shelf("s", { a: "", c: 1 });', own=own)
    assert text == 'new shop.Shelf("s", { c: 1 });'


def test_a_type_that_is_renamed_twice_gets_the_edits_of_both_names():
    own = [
        recipe(Recipe, 3, RACK, successor=STAND, edits=move("c", "d")),
        recipe(Recipe, 2, successor=RACK, edits=move("a", "b")),
    ]
    text, _ = jump("shop", "1.0.0", "3.0.0", 'new shop.Shelf("s", { a: 1, c: 2 });', own=own)
    assert text == f'new shop.Stand("s", {{ b: 1, d: 2 }}, {{ aliases: [{{ type: "{SHELF}" }}] }});'


@pytest.mark.parametrize(
    ("second", "third"),
    [
        ({"edits": move("a", "b")}, {"edits": move("b", "c")}),
        ({"edits": move("a", "b")}, {"edits": move("c", "a")}),
        (
            {"edits": [{"op": "nest", "path": "a", "value": "cm"}]},
            {"edits": [{"op": "wrap", "path": "a"}]},
        ),
        ({"edits": move("a", "b")}, {"gone": {"b": "Remove it."}}),
        ({"inputs": [{"path": "b", "default": 1}]}, {"edits": move("b", "c")}),
        ({"inputs": [{"path": "b", "default": 1}]}, {"inputs": [{"path": "b", "default": 2}]}),
        ({"outputs": [{"path": "a", "to": "b"}]}, {"outputs": [{"path": "b", "to": "c"}]}),
    ],
)
def test_a_property_that_two_majors_change_is_left(second, third):
    own = [recipe(CodeRecipe, 2, **second), recipe(CodeRecipe, 3, **third)]
    body = 'const s = new shop.Shelf("s", { a: 1 });\nexport const a = s.a;'
    text, result = jump("shop", "1.0.0", "3.0.0", body, own=own)
    assert text == body
    assert {note.advice for note in result.left} == {"Upgrade to shop 2 first, and then to 3."}
