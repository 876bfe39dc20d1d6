"""A provider with no recipe, on a real Vault server. What exit 0 approves is then deployed."""

import json

import yaml

import assistant as library
from tests.support.cases import up
from tests.support.running import assistant, pulumi, steps
from tests.support.vault import EXAMPLE_EDITS, NEW, VaultSandbox


def outputs(sandbox, stack):
    return pulumi(sandbox, "stack", "output", "--json", "--show-secrets", "--stack", stack).json


def causes(report):
    return {
        (finding.urn.rpartition("::")[2], item.path): item.cause
        for finding in report.findings
        for item in finding.properties
    }


def test_two_stacks_from_one_reviewed_repair_to_an_unchanged_server(tmp_path, vault):
    sandbox = VaultSandbox(tmp_path, vault)
    sandbox.create_stack("prod")
    for stack in ("dev", "prod"):
        pulumi(sandbox, "up", "--yes", "--skip-preview", "--stack", stack)
    before = vault.snapshot(), outputs(sandbox, "dev"), outputs(sandbox, "prod")
    sandbox.use(NEW)
    for edit in EXAMPLE_EDITS.items():
        sandbox.edit(*edit)
    assert len(steps(sandbox)) == 9

    # The recipe names paths, so prod gets the serial number of its own certificate.
    recipe = tmp_path / "repair.yaml"
    assistant(sandbox, "repair", "--stack", "dev", "--save-recipe", recipe, code=3)
    edits = [edit for one in yaml.safe_load(recipe.read_text())["recipes"] for edit in one["edits"]]
    assert {"op": "fill", "path": "serialNumber", "from": [{"live": True}]} in edits
    assert before[1]["rootSerial"] not in recipe.read_text()
    flags = ("--yes", "--recipes", recipe, "--recipes-only", "--format", "json")
    left = assistant(sandbox, "repair", "--stack", "prod", *flags, code=3).findings
    assert [(item["path"], item["after"]) for item in left["orders-db"]["properties"]] == [
        ("postgresql.passwordAuthentication", '"password"'),
        ("postgresql.username", '""'),
    ]
    assert (list(left), steps(sandbox, "prod")) == (["orders-db"], {"orders-db": "update"})

    plan = library.plan_repair(sandbox.stack("dev"))
    library.save_plan(plan, tmp_path / "plan.json")
    saved = library.load_plan(tmp_path / "plan.json")
    result = library.apply_repair(sandbox.stack("dev"), saved, confirm=lambda _: True)
    again = library.check(sandbox.stack("dev"))
    assert (result.report.exit_code(), again.exit_code()) == (3, 3)
    assert causes(result.report) == causes(again)
    assert causes(again).items() <= causes(plan.as_report()).items()

    # One value is pinned and the other accepted, as the report advises.
    sandbox.edit("maxOpenConnections: 5", "maxOpenConnections: 5\n        username: vault")
    (rule, _) = again.findings[0].accept_rules.split("\n\n")
    (sandbox.project / "assistant.toml").write_text(rule)
    for stack in ("dev", "prod"):
        assistant(sandbox, "check", "--stack", stack, code=0)
        pulumi(sandbox, "up", "--yes", "--skip-preview", "--stack", stack)
        details = before[0][f"{stack}-database/config/orders"]["connection_details"]
        details["password_authentication"] = "password"
        # Vault now also lists the settings that the update sent as not set.
        details |= {"disable_escaping": False, "max_connection_lifetime": "0s"}
        details |= {"max_idle_connections": 0, "username_template": ""}
    after = vault.snapshot(), outputs(sandbox, "dev"), outputs(sandbox, "prod")
    assert after == before
    assert library.check_drift(sandbox.stack("dev")).exit_code() == 0
    assert "assistantRepairNote" not in json.dumps(
        pulumi(sandbox, "stack", "export", "-s", "dev").json
    )


SMALL = """name: small
runtime: yaml
resources:
  token: {type: "vault:Token", properties: {policies: [default, web], noParent: true}}
  role: {type: "vault:TokenAuthBackendRole", properties: {roleName: jobs, tokenPeriod: 60}}
"""


def test_an_input_that_a_refresh_rewrote_is_not_the_users_edit(tmp_path, vault):
    sandbox = VaultSandbox(tmp_path, vault, SMALL)
    up(sandbox)
    pulumi(sandbox, "refresh", "--yes", "--skip-preview", "--stack", "dev")
    sandbox.edit("tokenPeriod: 60", "tokenPeriod: 90")
    report = library.check(sandbox.stack())
    assert {f.urn.rpartition("::")[2]: (f.op, f.causes) for f in report.findings} == {
        "token": ("replace", ("drift",)),
        "role": ("update", ("program",)),
    }
    assert report.exit_code() == 3
