"""Type renames on the real engine and a test provider."""

import json

import pulumi

from assistant.model.urn import name_of
from assistant.upgrade.reimport import write_import_file
from tests.support.running import named, state_of
from tests.support.running import pulumi as run_pulumi
from tests.support.widget_plugin import GADGET, SPROCKET, WIDGET
from tests.support.workshop import Thing


def family(token, version, count=1, note="same"):
    def program():
        for index in range(count):
            parent = Thing(token, f"item{index}", version, {"note": note if index == 0 else "same"})
            if index % 10 == 0:
                group = pulumi.ComponentResource(
                    "shop:index:Group", f"group{index}", None, pulumi.ResourceOptions(parent=parent)
                )
                group.register_outputs({"owner": parent})
                Thing(token, f"child{index}", version, parent=group, deleted_with=parent)
                Thing(token, f"user{index}", version, {"note": parent.address}, depends_on=[group])
                pulumi.export(f"item{index}", parent.urn)

    return program


def test_a_hundred_resources_move_in_one_step(shop):
    shop.deploy(family(GADGET, "1.0.0", 100))
    before = named(state_of(shop))
    cloud = sorted(shop.cloud.iterdir())
    renamed = family(WIDGET, "6.0.0", 100, note="edited")

    plan = shop.plan(renamed)
    found = {name_of(finding.urn): finding for finding in plan.report.findings}
    assert sum("renamed" in finding.causes for finding in found.values()) == 120
    assert found["item0"].causes == ("renamed", "program")
    assert found["item1"].previous_urn == before["item1"].urn
    assert [remedy.kind for remedy in found["item1"].remedies] == ["alias", "repair"]
    assert (found["group0"].causes, found["group0"].roots) == (("cascade",), (found["item0"].urn,))

    shop.repair(renamed)
    # The import ran Pulumi's integrity check, and so does this.
    shop.run("refresh")
    after = state_of(shop)
    root, *others = after.to_export()["deployment"]["resources"]
    # The repair's note quotes the stack output below.
    assert GADGET not in json.dumps([e for e in others if "repair_note" not in e["urn"]])
    assert named(after)["group10"].outputs["owner"]["urn"] == named(after)["item10"].urn
    # A URN in a plain string is the user's data, which only the program rewrites.
    assert root["outputs"]["item10"] == before["item10"].urn
    assert {name: entry.id for name, entry in named(after).items() if entry.is_managed} == {
        name: entry.id for name, entry in before.items() if entry.is_managed
    }
    # The edit, and the one resource that reads the edited one's address.
    assert shop.summary() == {"update": 2}
    shop.inline.up()
    assert sorted(shop.cloud.iterdir()) == cloud
    assert GADGET not in json.dumps(state_of(shop).to_export())


def one(token, version, **options):
    return lambda: Thing(token, "one", version, **options) and None


def test_a_likeness_is_only_a_suggestion_until_the_user_says_so(shop):
    shop.deploy(one(GADGET, "1.0.0"))

    plan = shop.plan(one(SPROCKET, "6.0.0"), renames={"Gagdet": "Sprocket"})
    assert plan.report.warnings[0].startswith("The rename Gagdet=Sprocket matches no")
    deleted = next(finding for finding in plan.report.findings if finding.op == "delete")
    assert (deleted.causes, [remedy.kind for remedy in deleted.remedies[:2]], plan.repairs) == (
        ("unexplained",),
        ["change-version", "rename"],
        (),
    )

    result = shop.repair(one(SPROCKET, "6.0.0"), renames={"Gadget": "Sprocket"})
    assert (result.changed, result.report.findings) == (True, ())
    assert named(state_of(shop))["one"].type == SPROCKET


def test_an_alias_in_code_needs_no_repair(shop):
    shop.deploy(one(GADGET, "1.0.0"))
    plan = shop.plan(one(WIDGET, "6.0.0", aliases=[pulumi.Alias(type_=GADGET)]))
    assert (plan.report.findings, plan.repairs, plan.report.complete) == ((), (), True)


def test_a_successor_is_imported_and_never_rewritten(shop):
    recipe = {
        "id": "gadget-split",
        "types": [GADGET],
        "to": ">=6",
        "reason": "one type became two",
        "steps": ["Write a Sprocket in its place."],
        "imports": [{"type": SPROCKET, "id": "id-{name}"}],
    }
    file = shop.folder / "recipe.json"
    file.write_text(json.dumps({"format_version": 1, "recipes": [recipe]}))
    shop.deploy(one(GADGET, "1.0.0"))

    plan = shop.plan(one(SPROCKET, "6.0.0"), recipes=file, renames={"Gadget": "Sprocket"})
    assert plan.repairs == ()
    (finding,) = plan.report.findings
    assert finding.causes == ("provider-change",)
    forget = finding.remedies[0].steps[-1]
    assert forget.endswith(f"`pulumi state delete {finding.previous_urn}`")

    import_file = shop.folder / "import.json"
    assert write_import_file(plan.report, import_file) == 1
    flags = ("--yes", "--stack", "dev")
    run_pulumi(
        shop, "import", "--file", import_file, "--generate-code=false", "--protect=false", *flags
    )
    run_pulumi(shop, "state", "delete", finding.previous_urn, *flags)
    assert (named(state_of(shop))["one"].type, named(state_of(shop))["one"].id) == (
        SPROCKET,
        "id-one",
    )
    assert (shop.cloud / "id-one").exists()
