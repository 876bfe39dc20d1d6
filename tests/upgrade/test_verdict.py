"""The verdict and the causes are the same before a repair, after it, and on another machine."""

import shutil
import sys

import pytest

import assistant
from assistant.model.urn import name_of
from tests.support.running import exported
from tests.support.widget_plugin import GADGET
from tests.support.workshop import Provider, Thing, causes


def two_things(version, **edits):
    """`loose` takes the provider's default for `mode`, which state does not mark as one."""

    def program():
        provider = Provider("main", version)
        Thing(GADGET, "pinned", version, {"mode": "FAST"}, provider=provider)
        Thing(GADGET, "loose", version, edits, provider=provider)

    return program


def modes(report):
    items = ((f.urn, item) for f in report.findings for item in f.properties)
    return {name_of(urn): item.cause for urn, item in items if item.path == "mode"}


def test_a_changed_default_keeps_its_cause_once_state_names_the_new_release(shop):
    shop.deploy(two_things("1.8.0"))
    bumped = two_things("1.10.0")
    plan = shop.plan(bumped)
    result = shop.apply(plan)
    shutil.rmtree(shop.home / "assistant" / "backups")
    again, found = shop.check(bumped)
    for report in (plan.as_report(), result.report, again):
        assert (modes(report), report.exit_code()) == ({"loose": "unexplained"}, 3)
    assert shop.plan(bumped).as_report().exit_code() == 3

    (shop.project / "assistant.toml").write_text(found["loose"].accept_rules)
    assert shop.check(bumped)[0].exit_code() == 0
    assert causes(shop.check(two_things("1.10.0", note="new"))[0])["loose"][1:] == (
        "program",
        "unexplained",
    )

    shop.deploy(bumped)
    assert "assistantRepairNote" not in exported(shop)
    assert causes(shop.check(two_things("1.10.0", mode="FAST"))[0]) == {
        "loose": ("update", "program")
    }


def test_a_resource_that_could_not_be_read_is_repaired_by_a_later_run(shop):
    shop.deploy(two_things("1.0.0"))
    (shop.cloud / "id-loose").write_text("the API answers nonsense")
    result = shop.repair(two_things("1.6.0"))
    (summary,) = (stack.repair for stack in result.report.stacks)
    assert [name_of(repair.urn) for repair in summary.repairs] == ["pinned"]
    assert summary.refusals[0].reason.startswith("the live read failed")
    assert causes(result.report) == {"loose": ("update", "unexplained")}

    shop.drift("loose")
    assert shop.repair(two_things("1.6.0")).report.exit_code() == 0
    assert shop.summary() == {}


def plain(version):
    def program():
        Thing(GADGET, "one", version)

    return program


def test_a_plan_with_a_guessed_value_is_not_applied(shop):
    """Earlier releases saved such plans."""
    shop.deploy(plain("1.0.0"))
    plan, before = shop.plan(plain("1.6.0")), exported(shop)
    (repair,) = plan.repairs
    guessed = [edit.model_copy(update={"assumed": True}) for edit in repair.edits]
    older = plan.model_copy(
        update={"repairs": (repair.model_copy(update={"edits": tuple(guessed)}),)}
    )
    with pytest.raises(assistant.PlanError, match="guessed value"):
        shop.apply(older.sealed())
    assert exported(shop) == before


LIBRARY = """
from tests.support.workshop import Thing
def also(thing, version):
    thing.address.apply(lambda _: Thing("widgets:index:Gadget", "late", version))
"""


def test_a_resource_that_a_library_creates_behind_a_false_step_is_shown(shop, tmp_path):
    shop.deploy(plain("1.0.0"))
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "extras.py").write_text(LIBRARY)
    (shop.project / "Pulumi.yaml").write_text("name: shop\nruntime: python\n")
    (shop.project / "__main__.py").write_text(
        f"import sys\nsys.path[:0] = {[str(tmp_path / 'lib'), *sys.path]!r}\n"
        "import extras\n"
        f"extras.also(extras.Thing({GADGET!r}, 'one', '1.6.0'), '1.6.0')\n"
    )
    assert causes(assistant.check(shop.stack())) == {
        "one": ("update", "churn"),
        "late": ("create", "program"),
    }


COMPONENT = """
import pulumi
from tests.support.workshop import Thing
class Site(pulumi.ComponentResource):
    def __init__(self, name):
        super().__init__("lib:index:Site", name)
        Thing("widgets:index:Gadget", name, "1.0.0", {"name": f"{name}-v1"}, parent=self)
"""


def test_a_library_that_replaces_its_child_is_not_the_users_edit(shop, tmp_path):
    """The same change to the project's own copy of the component is."""
    files = [tmp_path / "lib" / "shared.py", shop.project / "own.py"]
    files[0].parent.mkdir()
    for file in files:
        file.write_text(COMPONENT)
    (shop.project / "Pulumi.yaml").write_text("name: shop\nruntime: python\n")
    (shop.project / "__main__.py").write_text(
        "import sys\nsys.dont_write_bytecode = True\n"
        f"sys.path += {[str(files[0].parent), *sys.path]!r}\n"
        "import own, shared\nshared.Site('theirs'), own.Site('ours')\n"
    )
    shop.run("up")
    for file in files:
        file.write_text(COMPONENT.replace("-v1", "-v2"))
    assert causes(assistant.check(shop.stack())) == {
        "theirs": ("replace", "unexplained"),
        "ours": ("replace", "program"),
    }
