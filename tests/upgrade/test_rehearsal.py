"""The scratch copy, and what happens around it."""

import pulumi
import pytest
from packaging.version import Version

import assistant
from assistant.engine import event_stream, preview
from assistant.model.urn import name_of
from tests.support.dns import SECRET
from tests.support.faults import Faults
from tests.support.running import assistant as run_assistant
from tests.support.running import pulumi as run_pulumi
from tests.support.running import state_of
from tests.support.widget_plugin import GADGET
from tests.support.workshop import Thing


def confirmed(stack, plan):
    return assistant.apply_repair(stack, plan, confirm=lambda _: True)


def test_a_referenced_stack_is_copied_too(shop):
    other = pulumi.automation.Stack.create("network", shop.inline.workspace)
    other.up(program=lambda: pulumi.export("token", pulumi.Output.secret("from-network")))

    def program(version):
        network = pulumi.StackReference("organization/shop/network")
        Thing(GADGET, "one", version, {"token": network.require_output("token")})

    shop.deploy(lambda: program("1.0.0"))
    plan = shop.plan(lambda: program("1.6.0"))
    assert (plan.rehearsed, len(plan.repairs), plan.expectations) == (True, 1, ())


def test_without_a_faithful_copy_the_plan_says_so_and_rests_on_verification(shop, capfd):
    def program(version, note):
        # Like a program that reads its organization's name, this one can tell the copy.
        Thing(GADGET, "one", version, {"note": note})
        Thing(GADGET, "other", "1.0.0", {"note": "copy" if rehearsing else "real"})

    def progress(message):
        nonlocal rehearsing
        rehearsing = message.startswith(("Rehearsing", "Comparing"))

    rehearsing = False
    shop.deploy(lambda: program("1.0.0", "before"))
    plan = shop.plan(lambda: program("1.6.0", "edited"), progress=progress)
    assert (plan.rehearsed, len(plan.repairs)) == (False, 1)
    assert "not rehearsed, because a copy of the stack previews" in plan.notes[0]

    rehearsing = False
    (left,) = confirmed(shop.inline, plan).report.findings
    assert (name_of(left.urn), [p.path for p in left.properties]) == ("one", ["note"])
    assert capfd.readouterr().out == ""  # The library never prints.


def test_a_plan_applied_with_the_old_code_is_undone(bumped):
    plan = assistant.plan_repair(bumped.stack())
    before = state_of(bumped).resources
    bumped.use_sdk("3.6.0")
    with pytest.raises(assistant.VerificationError, match=r"does not use cloudflare 4\.15\.0"):
        confirmed(bumped.stack(), plan)
    assert state_of(bumped).resources == before


def test_a_missing_config_file_is_not_created(shop):
    shop.deploy(lambda: Thing(GADGET, "one", "1.0.0"))
    (shop.project / "Pulumi.dev.yaml").unlink()
    assert shop.repair(lambda: Thing(GADGET, "one", "1.6.0")).changed
    assert not (shop.project / "Pulumi.dev.yaml").exists()


def test_a_larger_stack_takes_no_more_previews_and_login_and_config_are_left_alone(bumped):
    faults = Faults(bumped)
    bumped.deploy_3_6_0(SECRET, "large", count=60)
    run_pulumi(bumped, "login", bumped.env["PULUMI_BACKEND_URL"])
    files = [bumped.home / "credentials.json", *bumped.project.glob("Pulumi.*")]
    before = [file.read_bytes() for file in files]
    env = {**faults.at("no fault"), "PULUMI_BACKEND_URL": None}
    run_assistant(bumped, "repair", "-s", "large", "--yes", code=0, **env)
    assert [file.read_bytes() for file in files] == before
    (backup,) = assistant.list_backups(bumped.stack("large"))
    assert backup.identity.backend == bumped.env["PULUMI_BACKEND_URL"]
    previews = [line for line in faults.log.read_text().splitlines() if " preview " in line]
    # The rehearsal's copy goes by the stack's full name.
    assert [line.split()[-1] for line in previews] == ["organization/dns/large", "large"]


@pytest.mark.parametrize("route", ["file", pytest.param("socket", marks=pytest.mark.bridge)])
def test_the_routes_that_events_take_on_windows(bumped, monkeypatch, route):
    if route == "socket" and bumped.cli().version < Version("3.206"):
        pytest.skip("this CLI cannot send events to a socket")
    routes = {
        "file": lambda version, folder, on_line: event_stream.through_file(folder / "e", on_line),
        "socket": lambda version, folder, on_line: event_stream.through_socket(on_line),
    }
    monkeypatch.setattr(preview, "event_log", routes[route])
    report = assistant.check(bumped.stack())
    assert (report.complete, len(report.findings)) == (True, 9)


def test_saved_json_output_and_a_checkpoint_give_the_same_causes(bumped):
    bumped.set_config({"edits": {"host1": {"value": "198.51.100.7"}}})
    saved = bumped.folder / "preview.json"
    saved.write_text(run_pulumi(bumped, "preview", "--json", "--stack", "dev", code=None).stdout)
    report = assistant.check_events(saved, bumped.folder / "backend/.pulumi/stacks/dns/dev.json")
    causes = {name_of(f.urn): f.causes for f in report.findings if f.causes != ("churn",)}
    assert causes == {"host1": ("churn", "program"), "token": ("churn", "unexplained")}
    assert (len(report.findings), report.complete) == (9, True)
