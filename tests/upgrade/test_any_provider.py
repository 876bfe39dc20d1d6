"""Repairs without a recipe, and the look-alikes, on the real engine and a test provider."""

import pulumi
import pytest

import assistant
from assistant.model.urn import name_of
from assistant.model.values import Secret
from tests.support.running import exported, files_holding, named, state_of
from tests.support.widget_plugin import GADGET
from tests.support.workshop import Provider, Thing

SECRET = "t0ken-canary"


def causes(findings):
    return {name: (finding.op, *finding.causes) for name, finding in findings.items()}


def reshaped(version, big_size=9, provider=None):
    """The same cloud on either side of 5.0.0."""
    new = version == "5.0.0"

    def inputs(size):
        rule = {"rules": [{"port": 80}]} if new else {"rule": {"port": "80"}}
        return {"size": size if new else str(size), **rule, "token": pulumi.Output.secret(SECRET)}

    def program():
        group = pulumi.ComponentResource("shop:index:Group", "group")
        options = {"provider": Provider("main", version)} if provider else {}
        small = Thing(GADGET, "small", version, inputs(1), parent=group, **options)
        extras = {"source": pulumi.StringAsset("text"), "peer": small, "note": small.address}
        Thing(GADGET, "big", version, inputs(big_size) | extras, **options)
        ignored = inputs(5) | {"note": version}
        Thing(GADGET, "panicky", version, ignored, ignore_changes=["note"], **options)

    return program


@pytest.mark.parametrize("provider", [pytest.param(None, marks=pytest.mark.smoke), "explicit"])
def test_errors_and_panics_are_all_found_and_repaired(shop, provider):
    shop.deploy(reshaped("1.0.0", provider=provider))
    edited = reshaped("5.0.0", big_size=10, provider=provider)

    report, found = shop.check(edited)
    assert report.exit_code() == 1
    assert causes(found) == {
        "small": ("error", "churn"),
        "panicky": ("error", "churn"),
        "big": ("error", "churn", "program"),
    }
    assert [(p.path, p.after) for p in found["big"].properties if p.cause == "program"] == [
        ("size", "10")
    ]

    result = shop.repair(edited)
    assert [(name_of(f.urn), f.op, f.causes) for f in result.report.findings] == [
        ("big", "update", ("program",))
    ]
    small = named(state_of(shop))["small"]
    assert (small.outputs["rules"], small.outputs["token"]) == ([{"port": 80}], Secret(SECRET))
    # The provider's errors quote the whole state.
    assert SECRET not in report.model_dump_json() + result.model_dump_json()
    assert files_holding(shop.folder, SECRET) == []
    shop.run("refresh")
    assert shop.summary() == {"update": 1}
    shop.run("destroy")
    assert list(shop.cloud.iterdir()) == []


def plain(version, names=("one", "two"), **inputs):
    def program():
        for name in names:
            Thing(GADGET, name, version, inputs)

    return program


def test_a_new_field_is_filled_only_with_what_the_cloud_has(shop):
    shop.deploy(plain("1.0.0"))
    shop.drift("one", enabled=False)
    shop.drift("two", enabled=True)

    unread = shop.plan(plain("1.6.0"), live=False)
    assert (unread.repairs, {f.causes for f in unread.report.findings}) == ((), {("unexplained",)})

    plan = shop.plan(plain("1.6.0"))
    assert [name_of(repair.urn) for repair in plan.repairs] == ["one"]
    assert plan.assumptions == ()
    assert [name_of(refusal.urn) for refusal in plan.refusals] == ["two"]
    report = shop.apply(plan).report
    assert [
        (p.path, p.cause, p.before, p.after) for f in report.findings for p in f.properties
    ] == [("enabled", "provider-change", "true", "false")]
    assert report.exit_code() == 3


def test_a_fill_never_absorbs_the_same_value_set_in_the_program(shop):
    shop.deploy(plain("1.0.0", ["one"]))
    plan = shop.plan(plain("1.6.0", ["one"], enabled=False))
    assert plan.repairs == ()
    assert "the real change to `enabled` no longer shows" in plan.refusals[0].reason


def test_a_new_default_is_a_real_change(shop):
    shop.deploy(plain("1.0.0", ["one"]))
    plan = shop.plan(plain("1.7.0", ["one"]))
    (finding,) = plan.report.findings
    assert (finding.causes, finding.properties[0].after) == (("provider-change",), '"basic"')
    assert [remedy.kind for remedy in finding.remedies] == ["accept"]
    assert plan.repairs == ()


def test_a_new_value_is_recorded_only_where_the_cloud_has_it(shop):
    shop.deploy(plain("1.0.0"))
    shop.drift("one", tier="basic")
    shop.drift("two", tier="premium")
    plan = shop.plan(plain("1.7.0"))
    assert [name_of(repair.urn) for repair in plan.repairs] == ["one"]
    one, two = plan.report.findings
    assert one.remedies[0].summary.startswith("Run `assistant repair`.")
    assert two.causes == ("provider-change",)
    assert 'set `tier` to "premium"' in two.remedies[0].summary


def test_drift_survives_a_repair(shop):
    shop.deploy(plain("1.0.0"))
    shop.drift("one", note="by hand")
    shop.run("refresh")
    shop.drift("two", note="not refreshed yet")

    _, found = shop.check(plain("1.6.0"), live=True)
    assert {name: {p.path: p.cause for p in f.properties} for name, f in found.items()} == {
        "one": {"enabled": "churn", "note": "pre-existing"},
        "two": {"enabled": "churn", "note": "drift"},
    }
    result = shop.repair(plain("1.6.0"), live=True)
    assert [(name_of(f.urn), f.causes) for f in result.report.findings] == [
        ("one", ("pre-existing",)),
        ("two", ("drift",)),
    ]
    assert "note" not in named(state_of(shop))["two"].outputs


def in_region(version, region):
    def program():
        Thing(GADGET, "one", version, provider=Provider("main", version, region=region))

    return program


def test_another_region_blocks_the_repair(shop):
    shop.deploy(in_region("1.0.0", "north"))
    plan = shop.plan(in_region("1.6.0", "south"))
    found = {name_of(finding.urn): finding for finding in plan.report.findings}
    assert found["main"].hazards == ("target-changed",)
    assert "target-changed" in found["one"].hazards
    assert found["one"].roots == (found["main"].urn,)
    assert plan.repairs == ()
    assert "region changed" in plan.refusals[0].reason


def test_another_region_for_the_default_provider_is_seen_too(shop):
    shop.set_config({"widgets:region": "north"})
    shop.deploy(plain("1.0.0", ["one"]))
    shop.set_config({"widgets:region": "south"})
    plan = shop.plan(plain("1.6.0", ["one"]))
    assert all("target-changed" in finding.hazards for finding in plan.report.findings)
    assert (len(plan.report.findings), plan.repairs) == (2, ())


def test_a_replaced_provider_is_one_root_with_its_cascade(shop):
    shop.deploy(plain("1.0.0"))
    report, found = shop.check(plain("4.0.0"))
    assert causes(found) == {
        "default_4_0_0": ("replace", "churn"),
        "one": ("replace", "cascade"),
        "two": ("replace", "cascade"),
    }
    assert found["one"].roots == (found["default_4_0_0"].urn,)
    assert report.exit_code() == 3


def test_an_unknown_output_is_a_cascade_under_a_provider_with_no_diff(shop):
    def program(version, name):
        source = Thing(GADGET, "source", version, {"name": name})
        Thing(GADGET, "user", version, {"note": source.address})

    shop.deploy(lambda: program("1.0.0", "before"))
    report, found = shop.check(lambda: program("7.0.0", "after"))
    assert causes(found) == {"source": ("update", "program"), "user": ("update", "cascade")}
    assert found["user"].roots == (found["source"].urn,)
    assert report.exit_code() == 0


def test_a_new_secret_that_an_error_quotes_stays_hidden(shop):
    shop.deploy(plain("1.0.0", ["one"]))
    before = exported(shop)
    rotated = "rejected-n3w-canary"

    def program():
        Thing(GADGET, "one", "1.6.0", {"token": pulumi.Output.secret(rotated)})

    report, _ = shop.check(program)
    assert "the token [secret] is not valid" in report.stacks[0].errors[0].message
    with pytest.raises(assistant.PreviewError) as raised:
        shop.plan(program)
    assert rotated not in report.model_dump_json() + str(raised.value)
    assert files_holding(shop.folder, rotated) == []
    assert exported(shop) == before
