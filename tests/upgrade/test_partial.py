"""A repair that goes past failing resources. It needs a CLI that has `--exclude`."""

import pytest

import assistant
from assistant.model.urn import name_of
from tests.support.running import exported, named, state_of
from tests.support.widget_plugin import WIDGET
from tests.support.workshop import Provider, Thing, causes

pytestmark = pytest.mark.bridge

OLD, NEW = "1.0.0", "8.4.0"


def program(version, explicit=False, **changes):
    """The new release fails on a size that is text, and `odd` has one that is no number."""

    def run():
        size = str if version == OLD else int
        provider = Provider("main", version) if explicit else None

        def widget(name, **inputs):
            inputs = {"size": size(3), **inputs, **changes.get(name, {})}
            return Thing(WIDGET, name, version, inputs, provider=provider)

        first = widget("first")
        odd = widget("odd", size="large" if version == OLD else 9, peer=first.address)
        after = widget("after", peer=odd.address)
        widget("last", peer=after.address)

    return run


def test_the_rest_is_repaired_and_a_refresh_loses_nothing(shop):
    shop.deploy(program(OLD))
    bumped = program(NEW, after={"mode": "TYPO"}, last={"color": "red"})
    plan = shop.plan(bumped)
    assert [name_of(repair.urn) for repair in plan.repairs] == ["first", "last"]
    assert [name_of(refusal.urn) for refusal in plan.refusals] == ["after", "odd"]
    assert "`pulumi up` is not safe" in plan.notes[0]

    report = shop.apply(plan).report
    assert report.exit_code(()) == 1
    assert "still fails on after, odd" in report.stacks[0].errors[0].message
    found = causes(report)
    assert (found["odd"][0], found["after"][0]) == ("error", "error")
    assert (found["last"], "first" in found) == (("update", "program"), False)

    shop.run("refresh")
    stored = named(state_of(shop))
    assert {name: stored[name].provider for name in ("first", "odd", "after", "last")} == {
        "first": stored["default_8_4_0"].reference,
        "odd": stored["default_1_0_0"].reference,
        "after": stored["default_1_0_0"].reference,
        "last": stored["default_8_4_0"].reference,
    }


@pytest.mark.parametrize(
    ("change", "said"),
    [
        pytest.param({"first": {"mode": "TYPO"}}, "did not complete", id="a new failure"),
        pytest.param({"last": {"name": "other"}}, "failed on last", id="past the failure"),
    ],
)
def test_a_plan_is_undone_if_the_program_has_changed_since(shop, change, said):
    shop.deploy(program(OLD))
    before, plan = state_of(shop).resources, shop.plan(program(NEW))
    shop.running(program(NEW, **change))
    with pytest.raises(assistant.VerificationError, match=f"{said}.*restored"):
        shop.apply(plan)
    assert state_of(shop).resources == before


def test_under_an_explicit_provider_the_failing_one_holds_the_others_back(shop):
    shop.deploy(program(OLD, explicit=True))
    before = exported(shop)
    with pytest.raises(assistant.PreviewError, match="could then drop odd"):
        shop.repair(program(NEW, explicit=True))
    assert exported(shop) == before
