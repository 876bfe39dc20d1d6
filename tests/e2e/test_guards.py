"""Guards whose own call fails, and secrets that only a live read meets."""

import pytest

import assistant
from assistant.engine.scratch import UnfaithfulCopyError
from assistant.model.urn import name_of
from assistant.upgrade.session import Session
from tests.support.running import exported, files_holding
from tests.support.widget_plugin import GADGET
from tests.support.workshop import Thing

SECRET = "l1ve-canary"


def one(version, **options):
    return lambda: Thing(GADGET, "one", version, **options)


def test_a_plugin_that_hangs_on_its_config_gets_no_repair(shop):
    shop.deploy(one("1.0.0"))
    assert len(shop.plan(one("1.6.0")).repairs) == 1
    shop.inline.workspace.env_vars["ASSISTANT_PLUGIN_TIMEOUT"] = "4"
    plan = shop.plan(one("8.0.0"))
    assert (plan.repairs, [name_of(refusal.urn) for refusal in plan.refusals]) == ((), ["one"])


def test_a_live_read_without_a_schema_is_an_error(shop):
    shop.deploy(one("1.0.0"))
    shop.drift("one", enabled=False)
    before = exported(shop)
    with pytest.raises(assistant.PluginError, match="the schema is not at hand"):
        shop.repair(one("8.1.0"), live=True)
    assert exported(shop) == before


@pytest.mark.parametrize(
    ("auth", "options", "repairs"),
    [
        ({"user": "me"}, {}, 1),
        ({"user": "me", "password": SECRET}, {}, 0),
        ({"user": SECRET}, {"additional_secret_outputs": ["auth"]}, 0),
    ],
)
def test_a_live_value_that_is_secret_is_never_filled_in(shop, auth, options, repairs):
    shop.deploy(one("1.0.0", **options))
    shop.drift("one", auth=auth)
    plan = shop.plan(one("8.2.0", **options), live=True)
    assert SECRET not in plan.model_dump_json()
    assert sum(e.source == "live" for r in plan.repairs for e in r.edits) == repairs
    assert files_holding(shop.folder, SECRET) == [shop.cloud / "id-one"] * (not repairs)


@pytest.mark.parametrize("version", ["1.0.0", "1.6.0"])
def test_a_live_secret_that_state_lacks_is_not_printed(shop, version):
    shop.deploy(one("1.0.0"))
    shop.drift("one", apiKey=SECRET)
    report, found = shop.check(one(version), live=True)
    assert SECRET not in report.model_dump_json()
    assert "[secret]" in str([item for item in found["one"].properties if item.path == "apiKey"])


def test_a_fault_in_the_rehearsal_stands_if_the_copy_cannot_be_compared(shop, monkeypatch):
    rehearse, calls = Session.rehearse, []

    def only_once(*arguments):
        calls.append(arguments)
        if len(calls) > 1:
            raise UnfaithfulCopyError("the copy is gone")
        return rehearse(*arguments)

    def program():
        Thing(GADGET, "one", "1.6.0", {"name": "other"} if calls else None)

    shop.deploy(one("1.0.0"))
    monkeypatch.setattr(Session, "rehearse", only_once)
    plan = shop.plan(program)
    assert (plan.repairs, len(plan.refusals), len(calls)) == ((), 1, 2)
