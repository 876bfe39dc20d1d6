"""Types that move to another module, found from two schemas alone."""

import pytest

from assistant.codemod.edits.notes import Edits
from assistant.codemod.other_languages import move_go_imports
from tests.codemod.shop import TEXT, TS, edit, known, resource
from tests.codemod.support import reasons


def ref(token):
    return {"$ref": f"#/types/shop:{token}"}


def aliased(inputs, *tokens):
    return resource(inputs, aliases=[{"type": f"shop:{token}"} for token in tokens])


def enum(*values):
    return {"type": "string", "enum": [{"value": value} for value in values]}


SIZE = {"type": "object", "properties": {"width": TEXT}}
FIND = {"inputs": {"properties": {"title": TEXT}}, "outputs": {"properties": {"key": TEXT}}}
OLD = {
    "resources": {
        "shop:home:Shelf": resource({"size": ref("home:Size"), "wood": ref("home:Wood")}),
        "shop:home:Lamp": resource({}),
        "shop:home:Lamps": resource({}),
        "shop:home/v2020:Lamp": resource({}),
        "shop:yard:Shed": resource({}),
        "shop:yard:Pond": resource({}, deprecationMessage="Use `garden.Pool`."),
    },
    "functions": {"shop:home:listShelfKeys": FIND, "shop:home:getRug": FIND},
    "types": {
        "shop:home:Size": SIZE,
        "shop:home:Wood": enum("Oak", "Elm"),
        "shop:home:UvRating": enum("High"),
        "shop:yard:Roof": enum("Flat"),
    },
}
NEW = {
    "resources": {
        "shop:wall:Shelf": aliased(
            {"size": ref("wall:Size"), "wood": ref("wall:Wood")}, "home:Shelf"
        ),
        "shop:wall:Rack": aliased({}, "home:Shelf"),
        "shop:home:Lamp": aliased({}, "home/v2020:Lamp"),
        "shop:garden:Shed": aliased({}, "yard:Shed"),
    },
    "functions": {"shop:wall:listShelfKeys": FIND},
    "types": {
        "shop:wall:Size": SIZE,
        "shop:wall:Wood": enum("Oak"),
        "shop:wall:UvRating": enum("High"),
        "shop:home:UVRating": enum("High"),
    },
}
SHOP = known(OLD, NEW)

PYTHON = {
    "through the root": (
        "import pulumi_shop as s\n"
        "s.home.Shelf('a', size=s.home.SizeArgs(width=w), wood=s.home.Wood.OAK)",
        "import pulumi_shop as s\n"
        "s.wall.Shelf('a', size=s.wall.SizeArgs(width=w), wood=s.wall.Wood.OAK)",
    ),
    "a module by name": (
        "from pulumi_shop import yard, home\nyard.Shed('a')\nhome.Lamp('b')",
        "from pulumi_shop import garden, home\ngarden.Shed('a')\nhome.Lamp('b')",
    ),
    "a module that is split": (
        "from pulumi_shop import home\nhome.Shelf('a')\nhome.Lamp('b')",
        "from pulumi_shop import home, wall\nwall.Shelf('a')\nhome.Lamp('b')",
    ),
    "a split module under its own name": (
        "import pulumi_shop.home as home  # Ours.\nhome.Shelf('a')\nhome.Lamp('b')",
        "import pulumi_shop.home as home  # Ours.\nimport pulumi_shop.wall as wall\n"
        "wall.Shelf('a')\nhome.Lamp('b')",
    ),
    "an alias stays": (
        "import pulumi_shop.yard as y\ny.Shed('a')",
        "import pulumi_shop.garden as y\ny.Shed('a')",
    ),
    "a name that is taken": (
        "from pulumi_shop import yard\ngarden = yard.Shed('a')",
        "from pulumi_shop import garden as shop_garden\ngarden = shop_garden.Shed('a')",
    ),
    "classes by name": (
        "from pulumi_shop.home import Lamp, Shelf, SizeArgs\n"
        "Shelf('a', size=SizeArgs()), Lamp('b')",
        "from pulumi_shop.home import Lamp\nfrom pulumi_shop.wall import Shelf, SizeArgs\n"
        "Shelf('a', size=SizeArgs()), Lamp('b')",
    ),
    "a list of names keeps its layout": (
        "from pulumi_shop.home import (\n  SizeArgs,  # Ours.\n  Shelf,\n)\n"
        "Shelf('a', size=SizeArgs())",
        "from pulumi_shop.wall import (\n  SizeArgs,  # Ours.\n  Shelf,\n)\n"
        "Shelf('a', size=SizeArgs())",
    ),
    "an API version": (
        "from pulumi_shop.home import v2020 as old\nold.Lamp('a')",
        "from pulumi_shop import home as old\nold.Lamp('a')",
    ),
    "an API version in a chain": (
        "from pulumi_shop import home\nhome.v2020.Lamp('a')",
        "from pulumi_shop import home\nhome.Lamp('a')",
    ),
    "an enum stays in its module, under another case": (
        "import pulumi_shop as s\ns.home.UvRating.HIGH",
        "import pulumi_shop as s\ns.home.UVRating.HIGH",
    ),
    "an enum that is gone becomes its value": (
        "import os\nimport pulumi_shop.yard as yard\nroof = yard.Roof.FLAT",
        'import os\nroof = "Flat"',
    ),
    "a module's name that is used again for a resource": (
        "from pulumi_shop import yard\nyard = yard.Shed('a')\nprint(yard.id)",
        "from pulumi_shop import garden\nyard = garden.Shed('a')\nprint(yard.id)",
    ),
    "unused imports go only if they would fail": (
        "from pulumi_shop import yard, home\nfrom pulumi_shop.home import Shelf, Lamp\nyard = 1",
        "from pulumi_shop import home\nfrom pulumi_shop.home import Lamp\nyard = 1",
    ),
    "a module that is loaded by its whole name": (
        "import pulumi_shop.yard\npulumi_shop.yard.Shed('a')",
        "import pulumi_shop\npulumi_shop.garden.Shed('a')",
    ),
    "a class inside a callback": (
        "import pulumi_shop as s\ns.home.Shelf('a', size=w.apply(lambda w: s.home.SizeArgs()))",
        "import pulumi_shop as s\ns.wall.Shelf('a', size=w.apply(lambda w: s.wall.SizeArgs()))",
    ),
    "a function": (
        "import pulumi_shop as s\ns.home.list_shelf_keys_output(title=t).key",
        "import pulumi_shop as s\ns.wall.list_shelf_keys_output(title=t).key",
    ),
}
TYPESCRIPT = {
    "a whole module": (
        'import * as yard from "@pulumi/shop/yard";\nlet a: yard.Shed = new yard.Shed("a", {});',
        'import * as garden from "@pulumi/shop/garden";\n'
        'let a: garden.Shed = new garden.Shed("a", {});',
    ),
    "a class by name": (
        "import { Shed } from '@pulumi/shop/yard'\nnew Shed('a', {})",
        "import { Shed } from '@pulumi/shop/garden'\nnew Shed('a', {})",
    ),
    "an API version": (
        'import * as home from "@pulumi/shop/home/v2020";\nnew home.Lamp("a", {});',
        'import * as home from "@pulumi/shop/home";\nnew home.Lamp("a", {});',
    ),
    "an unused module": ('import * as yard from "@pulumi/shop/yard";\nrun();', "run();"),
    "types and enums": (
        'import * as s from "@pulumi/shop";\n'
        "let a: s.types.input.home.SizeArgs; s.types.enums.home.Wood.Oak;",
        'import * as s from "@pulumi/shop";\n'
        "let a: s.types.input.wall.SizeArgs; s.types.enums.wall.Wood.Oak;",
    ),
}


@pytest.mark.parametrize(("before", "after"), PYTHON.values(), ids=PYTHON)
def test_python(before, after):
    text, result = edit(SHOP, before, path="a.py")
    assert (text, result.left) == (after, [])


@pytest.mark.parametrize(("before", "after"), TYPESCRIPT.values(), ids=TYPESCRIPT)
def test_typescript(before, after):
    text, result = edit(SHOP, before)
    assert (text, result.left) == (after, [])


@pytest.mark.parametrize(
    ("old", "new"), [("yard:Shed", "garden:Shed"), ("home/v2020:Lamp", "home:Lamp")]
)
def test_yaml(old, new):
    program = "resources:\n  a: {type: 'shop:%s'}\n"
    assert edit(SHOP, program % old, path="Pulumi.yaml")[0] == program % new


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("s.yard.Pond('a')", "Use `garden.Pool`"),
        ("s.home.get_rug(title=t)", "no such function"),
        ("s.home.Wood.ELM", "Its value was `Elm`"),
        ("import os, pulumi_shop.yard", "no module `yard`"),
        ("s.yard.HandWritten()", "Take `HandWritten` from"),
        ("s.home.Lamps('a')", "may have become `home.Lamp`"),
        ("class Mine(s.yard.Shed): pass", "Use `garden.Shed`"),
    ],
)
def test_what_has_no_certain_successor_is_left_with_what_is_known(code, words):
    text, result = edit(SHOP, f"import pulumi_shop as s\n{code}", path="a.py")
    assert text.endswith(code)
    assert words in " ".join(f"{note.reason} {note.advice}" for note in result.left)


def test_the_end_of_an_api_version_is_said():
    result = edit(SHOP, PYTHON["an API version"][0], path="a.py")[1]
    assert "default API version" in reasons(result.warnings)


def test_a_member_that_is_gone_from_inside_an_output_is_named():
    new = NEW | {"types": NEW["types"] | {"shop:wall:Size": {"type": "object", "properties": {}}}}
    code = "import pulumi_shop as s\ns.home.Shelf('a').size.apply(lambda size: size.width)"
    assert "`width` inside" in reasons(edit(known(OLD, new), code, path="a.py")[1].left)
    assert edit(SHOP, code, path="a.py")[1].left == []


def test_a_class_stays_where_the_type_of_its_input_does():
    schema = OLD | {"types": OLD["types"] | {"shop:home:Box": SIZE}}
    code = "import pulumi_shop as s\ns.home.Shelf('a', size=s.home.BoxArgs(width=w))"
    text, result = edit(known(schema, schema), code, path="a.py")
    assert (text, result.left) == (code, [])


def test_a_name_that_a_function_may_read_before_or_after_it_is_reused_is_left():
    code = "from pulumi_shop import yard\ndef f(): yard.Shed('a')\nyard = f()"
    text, result = edit(SHOP, code, path="a.py")
    assert (text, len(result.left)) == (code, 1)


def test_a_providers_arguments_may_come_from_its_own_file():
    schema = OLD | {"provider": {"inputProperties": {"key": TEXT}}}
    code = "from pulumi_shop import provider\nprovider.Provider('a', provider.ProviderArgs(key=k))"
    text, result = edit(known(schema, schema), code, path="a.py")
    assert (text, result.left) == (code, [])


@pytest.mark.parametrize(
    ("rival", "call", "module"),
    [
        (enum("Pine"), "", "wall"),
        (enum("Oak", "Elm"), "new shop.home.Shelf('a', {});", "wall"),
        (enum("Oak", "Elm"), "", "home"),
    ],
    ids=["by its members", "by the file's resources", "nothing decides"],
)
def test_an_enum_with_two_namesakes(rival, call, module):
    old = OLD | {"resources": OLD["resources"] | {"shop:home:Cot": resource({})}}
    new = {
        "resources": NEW["resources"] | {"shop:bed:Cot": aliased({}, "home:Cot")},
        "types": NEW["types"] | {"shop:wall:Wood": enum("Oak", "Elm"), "shop:bed:Wood": rival},
    }
    text, result = edit(known(old, new), f"{TS}let a: shop.home.Wood;{call}")
    assert (f"shop.{module}.Wood" in text, bool(result.left)) == (True, module == "home")


def test_a_type_with_another_name_is_found_by_the_input_that_has_it():
    shelf = aliased({"size": ref("wall:Extent")}, "home:Shelf")
    new = {"resources": {"shop:wall:Shelf": shelf}, "types": {"shop:wall:Extent": SIZE}}
    code = (
        "import pulumi_shop as s\n"
        "size: s.home.SizeArgs = w.apply(lambda w: s.home.SizeArgs(width=w))\n"
        "s.home.Shelf('a', size=size)"
    )
    text, result = edit(known(OLD, new), code, path="a.py")
    assert (text, result.left) == (code.replace("home", "wall").replace("Size", "Extent"), [])


@pytest.mark.parametrize(
    ("path", "after"),
    [
        ("/sdk/go/shop/home", "/sdk/v2/go/shop/home"),
        ("-sdk/home", "-sdk/home/v2"),
        ("/sdk/go/shop/yard", None),
        ("-sdk/yard", None),
        ("-sdk/home/v1/v2020", None),
    ],
)
def test_a_go_import_of_a_module_that_is_gone_is_left(path, after):
    line, edits = 'import "github.com/pulumi/pulumi-shop%s"', Edits()
    move_go_imports({"a.go": line % path}, SHOP, edits)
    assert edits.texts == ({"a.go": line % after} if after else {})
    assert ("no module" in reasons(edits.left)) == (after is None)


def test_an_annotation_with_an_enum_of_another_name_is_left():
    shelf = aliased({"wood": ref("home:Timber")}, "home:Shelf")
    types = {"shop:home:Timber": enum("Oak", "Elm")}
    new = {"resources": {"shop:home:Shelf": shelf}, "types": types}
    code = "import pulumi_shop as s\nw: s.home.Wood = s.home.Wood.OAK\ns.home.Shelf('a', wood=w)"
    text, result = edit(known(OLD, new), code, path="a.py")
    assert "w: s.home.Wood = 'Oak'" in text
    assert [note.advice for note in result.left] == ["It may now be `home.Timber`."]
