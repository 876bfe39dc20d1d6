"""Vault 3.0.1 to 5.9.0 in two stacks on a real server: in the wizard, and as a pull request."""

import pytest

from tests.project.repositories import commit_all, git, publish
from tests.project.workflows import deploy, open_pull_request, use_gh
from tests.support.running import assistant, exported, pulumi
from tests.support.vault import VaultSandbox
from tests.support.wizard import screen, wizard

pytestmark = pytest.mark.exhaustive
STACKS = ("dev", "prod")
ZEROS = {
    "disable_escaping": False,
    "max_connection_lifetime": "0s",
    "max_idle_connections": 0,
    "username_template": "",
}


@pytest.fixture
def deployed(engine, vault, tmp_path):
    sandbox = VaultSandbox(tmp_path, vault)
    pulumi(sandbox, "package", "add", "terraform-provider@1.1.0", "hashicorp/vault", "3.0.1")
    sandbox.create_stack("prod")
    for stack in STACKS:
        pulumi(sandbox, "up", "--yes", "--skip-preview", "--stack", stack)
    return sandbox


def keep_the_login(sandbox):
    """5.9.0 would blank the connection's user name, unless the program names it."""
    sandbox.edit(
        "        maxOpenConnections: 5\n",
        "        maxOpenConnections: 5\n        username: vault\n",
    )


def observed(sandbox):
    flags = ("--json", "--show-secrets", "--stack")
    outputs = [pulumi(sandbox, "stack", "output", *flags, stack).json for stack in STACKS]
    return outputs, sandbox.vault.snapshot()


def assert_only_the_announced_change(sandbox, before):
    outputs, server = observed(sandbox)
    assert outputs == before[0]
    for stack in STACKS:
        details = server[f"{stack}-database/config/orders"]["connection_details"]
        assert details.pop("password_authentication") == "password"
        # The update also spells out four settings that were unset, as their zero values.
        assert {key: details.pop(key) for key in ZEROS} == ZEROS
    assert server == before[1]


def test_the_wizard_takes_one_run_before_up_and_one_after(deployed):
    before = observed(deployed)
    with wizard(deployed) as talk:
        talk.answer("Which stacks", "")
        talk.answer("Upgrade which, or none?", "")
        talk.answer("this bump now?", "y")
        talk.answer("Back up dev", "y")
        talk.answer("Accept the change to orders-db", "n")
        talk.wait_for("Check dev again?")
        keep_the_login(deployed)
        talk.reply("y")
        talk.answer("Accept the change to orders-db", "y")
        talk.answer("Why is it fine?", "it is the server's default")
        talk.answer("Back up prod", "y")
        talk.end(0)
    print(*screen(talk.raw), sep="\n")
    for stack in STACKS:
        pulumi(deployed, "up", "--yes", "--skip-preview", "--stack", stack)
    with wizard(deployed, "--all") as talk:
        after = talk.end(0)
    print(*screen(talk.raw), sep="\n")
    assert after.count("Outputs: 8 as before") == after.count("Refresh only those") == 2
    assert "The upgrade is finished." in after
    assert_only_the_announced_change(deployed, before)


def test_the_scheduled_workflow_opens_a_pull_request_that_deploys(deployed):
    calls = use_gh(deployed)
    publish(deployed)
    before, state = observed(deployed), [exported(deployed, stack) for stack in STACKS]
    draft = open_pull_request(deployed, 3)
    print(draft["text"])
    assert calls()[-1].endswith("--draft=true")
    assert "postgresql.username" in draft["text"]

    # A person does what the text leaves, on the branch. The next run keeps that commit.
    git(deployed, "switch", "--detach", draft["branch"])
    keep_the_login(deployed)
    findings = assistant(deployed, "check", "-s", "dev", "--format", "json", code=3).findings
    rules = findings["orders-db"]["accept_rules"].replace("TODO: say why", "the server's default")
    (deployed.project / "assistant.toml").write_text(rules)
    commit_all(deployed, "Keep the login")
    git(deployed, "push", "origin", f"HEAD:{draft['branch']}")
    git(deployed, "switch", "main")
    calls = use_gh(deployed, "7")
    ready = open_pull_request(deployed, 0)
    print(ready["text"], ready["commits"])
    assert calls()[-1].startswith("pr edit 7 ")
    assert "postgresql.passwordAuthentication" in ready["text"]
    assert max(len(one["text"].splitlines()) for one in (draft, ready)) <= 24
    assert [exported(deployed, stack) for stack in STACKS] == state

    git(deployed, "merge", "--ff-only", f"origin/{ready['branch']}")
    for stack in STACKS:
        deploy(deployed, stack)
    assert_only_the_announced_change(deployed, before)
