"""Programs beyond a flat list, on the real engine: `apply()`, aliases, defaults and outputs."""

from contextlib import suppress

import pulumi
import pytest

import assistant
from assistant.model.urn import name_of
from tests.support.running import named, state_of
from tests.support.widget_plugin import GADGET, GIZMO, WIDGET
from tests.support.workshop import Provider, Thing, causes, without_a_copy


@pytest.fixture(params=["rehearsed", "unrehearsed"])
def either_way(request, monkeypatch):
    if request.param == "unrehearsed":
        without_a_copy(monkeypatch)
    return request.param


def chain(version, depth=3, last=None):
    """Each link is created inside an `apply()` on the one before."""

    def link(index, _=None):
        thing = Thing(GADGET, f"link{index}", version, last if index == depth else None)
        if index < depth:
            thing.address.apply(lambda _: link(index + 1) and None)

    return lambda: link(1)


def test_resources_inside_apply_are_repaired_at_any_depth(shop, either_way):
    shop.deploy(chain("1.0.0"))
    plan = shop.plan(chain("1.1.0", last={"note": "edited"}))
    found = causes(plan.report)
    # State records no link between them, so only a rehearsal tells this from a real delete.
    inner = "cascade" if either_way == "rehearsed" else "unexplained"
    assert (found["link1"], found["link2"]) == (("replace", "churn"), ("delete", inner))
    assert [name_of(repair.urn) for repair in plan.repairs] == ["link1", "link2", "link3"]

    assert causes(shop.apply(plan).report) == {"link3": ("update", "program")}
    assert shop.summary() == {"update": 1}


def test_a_delete_at_the_end_of_such_a_chain_still_shows(shop, either_way):
    shop.deploy(chain("1.0.0"))
    assert causes(shop.repair(chain("1.1.0", depth=2)).report)["link3"][0] == "delete"
    assert shop.summary() == {"delete": 1}


def test_a_renamed_and_a_moved_resource_are_repaired_like_their_peers(shop, either_way):
    def after():
        group = pulumi.ComponentResource("shop:index:Group", "group")
        at_the_root = pulumi.Alias(parent=pulumi.ROOT_STACK_RESOURCE)
        Thing(GADGET, "new", "1.1.0", {"name": "old"}, aliases=[pulumi.Alias(name="old")])
        Thing(GADGET, "moved", "1.1.0", {"note": "edited"}, parent=group, aliases=[at_the_root])
        Thing(GADGET, "peer", "1.1.0")

    shop.deploy(lambda: [Thing(GADGET, name, "1.0.0") for name in ("old", "moved", "peer")])
    plan = shop.plan(after)
    assert causes(plan.report) == {
        "group": ("create", "program"),
        "new": ("replace", "churn"),
        "moved": ("replace", "churn", "program"),
        "peer": ("replace", "churn"),
    }
    assert len(shop.apply(plan).report.stacks[0].repair.repairs) == 3
    assert shop.summary() == {"create": 1, "update": 1}


def test_an_input_removed_beside_the_bump_is_the_programs(shop, either_way):
    shop.deploy(lambda: Thing(GADGET, "one", "1.0.0", {"note": "to go"}))
    plan = shop.plan(lambda: Thing(GADGET, "one", "1.1.0"))
    (finding,) = plan.report.findings
    assert {p.path: p.cause for p in finding.properties} == {"name": "churn", "note": "program"}
    assert causes(shop.apply(plan).report) == {"one": ("update", "program")}


def test_one_empty_block_for_another_is_an_edit(shop):
    shop.deploy(lambda: Thing(GADGET, "wall", "1.0.0", {"action": {"allow": {}}}))
    result = shop.repair(lambda: Thing(GADGET, "wall", "1.1.0", {"action": {"block": {}}}))
    assert causes(result.report) == {"wall": ("update", "program")}


def test_a_delete_that_no_preview_predicted_never_exits_0(shop, monkeypatch):
    def program(version, size, token):
        main = Provider("main", version)
        first = Thing(WIDGET, "a", version, {"size": size}, provider=main)
        Thing(token, "b", version, {"note": first.address}, provider=main)

    shop.deploy(lambda: program("1.0.0", "1", GADGET))
    without_a_copy(monkeypatch)
    report = shop.repair(lambda: program("8.4.0", 1, GIZMO)).report
    assert shop.summary() == {"create": 1, "delete": 1}
    assert report.exit_code() == 3


@pytest.mark.parametrize(
    ("version", "token", "size"),
    [
        pytest.param("8.3.0", WIDGET, 1, id="the type is renamed"),
        pytest.param("8.4.0", GADGET, "1", id="the preview dies first"),
    ],
)
def test_a_fill_never_absorbs_an_edit_that_the_preview_did_not_show(
    shop, either_way, version, token, size
):
    def program(token, version, **inputs):
        return lambda: Thing(token, "one", version, inputs, provider=Provider("main", version))

    shop.deploy(program(GADGET, "1.0.0", size=size))
    with suppress(assistant.PreviewError, assistant.VerificationError):
        shop.repair(program(token, version, size=1, enabled=False))
    assert "enabled" not in named(state_of(shop))["one"].outputs

    assert shop.repair(program(token, version, size=1)).changed
    assert named(state_of(shop))["one"].outputs["enabled"] is False


@pytest.mark.parametrize(
    ("before", "after", "cause", "code"),
    [({}, {}, "unexplained", 3), ({"mode": "SLOW"}, {"mode": "FAST"}, "program", 0)],
)
def test_a_default_that_a_native_plugin_changes_is_not_the_users(shop, before, after, cause, code):
    shop.deploy(lambda: Thing(GADGET, "one", "1.8.0", before))
    report, _ = shop.check(lambda: Thing(GADGET, "one", "1.9.0", after))
    assert (causes(report), report.exit_code()) == ({"one": ("update", cause)}, code)


def exporting(version, **outputs):
    def program():
        pulumi.export("address", Thing(GADGET, "one", version).address)
        for name, value in outputs.items():
            pulumi.export(name, value)

    return program


def test_a_stack_output_that_changes_under_a_bump_is_a_hazard_until_it_is_deployed(shop):
    shop.deploy(exporting("1.0.0", kind="old", gone="soon"))
    report, _ = shop.check(exporting("1.0.0", kind="new", gone="soon"))
    assert (causes(report), report.exit_code()) == ({"shop-dev": ("update", "program")}, 0)
    _, found = shop.check(exporting("1.1.0", kind="old", gone="soon", added="now"))
    assert list(found) == ["one"]

    bumped = exporting("1.1.0", kind="new")
    for report in (shop.repair(bumped).report, shop.check(bumped)[0]):
        (finding,) = report.findings
        assert {item.path for item in finding.properties} == {"gone", "kind"}
        assert (finding.hazards, report.exit_code()) == (("output-changed",), 3)
