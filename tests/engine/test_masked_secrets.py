"""Secrets that a preview's events mask, on the real engine: outputs, provider config and errors."""

import pulumi
import pytest

import assistant
from assistant.engine.secret_listener import SecretListener
from assistant.model.redaction import NOT_QUOTED
from tests.support.running import files_holding
from tests.support.service import secret
from tests.support.widget_plugin import GADGET
from tests.support.workshop import Provider, Thing, Workshop


@pytest.fixture
def without_the_log(monkeypatch):
    """As on Windows, where the CLI's log of calls cannot be read."""
    return lambda: monkeypatch.setattr(SecretListener, "add", lambda self, line: None)


def exporting(version, password):
    def program():
        Thing(GADGET, "one", version)
        pulumi.export("login", pulumi.Output.secret({"password": password, "port": 5432}))

    return program


def test_a_secret_output_that_changes_under_a_bump_is_found_and_not_shown(shop, without_the_log):
    shop.deploy(exporting("1.0.0", "old-canary"))
    assert shop.check(exporting("1.2.0", "old-canary"))[1] == {}

    report, found = shop.check(exporting("1.2.0", "new-canary"))
    assert (found["shop-dev"].hazards, report.exit_code()) == (("output-changed",), 3)
    assert "canary" not in report.model_dump_json()
    assert files_holding(shop.folder, "new-canary") == []

    without_the_log()
    _, found = shop.check(exporting("1.2.0", "old-canary"))
    assert "could not be read" in found["shop-dev"].properties[0].reason


def test_an_output_that_up_deletes_is_reported(shop):
    def program(version, name):
        one = Thing(GADGET, "one", version, {"serial": None})
        return pulumi.export("serial", getattr(one, name))

    shop.deploy(lambda: program("1.0.0", "address"))
    _, found = shop.check(lambda: program("1.2.0", "serial"))
    assert found["shop-dev"].hazards == ("output-changed",)
    assert "serial" not in {k for k, v in shop.inline.up().outputs.items() if v.value is not None}


@pytest.mark.parametrize(
    "source",
    ["config", "program", pytest.param("config without the log", marks=pytest.mark.exhaustive)],
)
def test_a_secret_target_key_that_changes_beside_a_bump_stops_the_repair(
    shop, source, without_the_log
):
    def with_account(version, account):
        if source != "program":
            shop.set_secret("widgets:accountId", account)
            return lambda: Thing(GADGET, "one", version)

        def program():
            provider = Provider("main", version, accountId=pulumi.Output.secret(account))
            Thing(GADGET, "one", version, provider=provider)

        return program

    shop.deploy(with_account("1.0.0", "first-canary"))
    if source == "config without the log":
        without_the_log()
    same = shop.plan(with_account("1.6.0", "first-canary"))
    assert (len(same.repairs), [f.hazards for f in same.report.findings]) == (1, [()])
    moved = shop.plan(with_account("1.6.0", "other-canary"))
    assert moved.repairs == ()
    assert {f.hazards for f in moved.report.findings} == {("target-changed",)}
    assert "canary" not in moved.model_dump_json()


def test_a_secret_that_only_the_program_has_is_not_printed(shop, without_the_log):
    def program():
        token = pulumi.Output.secret("rejected horse battery staple")
        Thing(GADGET, "new", "1.0.0", {"token": token})

    report, _ = shop.check(program)
    assert "the token [secret] is not valid" in report.stacks[0].errors[0].message
    assert "horse" not in report.model_dump_json()

    without_the_log()
    report, _ = shop.check(program)
    assert NOT_QUOTED in report.stacks[0].errors[0].message
    assert "horse" not in report.model_dump_json()


def test_a_short_config_secret_and_a_credential_of_the_shell_are_not_printed(shop):
    def program():
        raise ValueError(f"pin {pulumi.Config().require('pin')} and opensesame are wrong")

    shop.set_secret("pin", "73")
    shop.inline.workspace.env_vars["WIDGETS_TOKEN"] = "opensesame"
    report, _ = shop.check(program)
    assert "pin [secret] and [secret] are wrong" in report.stacks[0].errors[0].message


def test_the_esc_files_of_an_inline_program_do_not_stay_on_disk(engine, tmp_path, service):
    shop = Workshop(tmp_path, service, "acme/shop/dev")
    service.environments["shop/base"] = {"values": {"files": {"KEY_FILE": secret("esc-canary")}}}
    with (shop.project / "Pulumi.dev.yaml").open("a") as file:
        file.write("environment: [shop/base]\n")
    (tmp_path / "tmp").mkdir()
    shop.inline.workspace.env_vars["TMPDIR"] = str(tmp_path / "tmp")
    assert assistant.check(shop.inline).complete
    assert files_holding(tmp_path, "esc-canary") == []
    # The CLI on its own does leave them.
    shop.inline.preview()
    assert files_holding(tmp_path, "esc-canary") != []
