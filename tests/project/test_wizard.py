"""`assistant upgrade` in a pseudo-terminal, on the real engine, with real pip."""

import sys

import pytest

from tests.support.dns import SECRET
from tests.support.running import assistant, exported, files_holding, pulumi, run, steps
from tests.support.wizard import project_files, wizard

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminal"),
]

EDIT = {"edits": {"host1": {"value": "198.51.100.7"}}}
TARGET = ("cloudflare@4.15.0", "--stack", "dev")
BUMP, WRITE = "Make this bump now?", "then write this repair"


def everything(sandbox):
    backups = list(sandbox.home.glob("assistant/**/*.state.json"))
    return exported(sandbox), project_files(sandbox), backups


def test_from_what_is_outdated_to_the_check_after_up(unbumped):
    dns = unbumped
    with wizard(dns) as talk:
        talk.answer("Upgrade which, or none?", "cloudflare@4")
        talk.answer(BUMP, "y")
        talk.answer(WRITE, "y")
        text = talk.end(0)
    order = [
        "1 of 1 package can be upgraded",
        "The preview shows no changes: 9 resources",
        "9 resources: 9 repairable",
        "venv/bin/python -m pip install pulumi-cloudflare==4.15.0",
        "9 only because of the upgrade",
        "Repaired and verified 9 resources",
        "Run `pulumi up` on dev",
    ]
    assert sorted(order, key=text.index) == order
    assert (dns.project / "requirements.txt").read_text() == "pulumi\npulumi-cloudflare==4.15.0\n"
    assert steps(dns) == {}
    assert dns.api.writes == []
    assert SECRET not in text

    pulumi(dns, "up", "--yes", "--skip-preview")
    deployed = everything(dns)
    assert (
        "dev has deployed this upgrade" in assistant(dns, "upgrade", "--undo", "-y", code=1).stderr
    )
    assert everything(dns) == deployed

    record = next(one for one in dns.api.records.values() if one["type"] == "A")
    content, record["content"] = record["content"], "198.51.100.99"
    drifted = assistant(dns, "upgrade", code=3).stdout
    assert "198.51.100.99" in drifted
    assert "The upgrade is finished" not in drifted
    record["content"] = content
    finished = assistant(dns, "upgrade", code=0).stdout
    assert "Drift: none in 9 resources" in finished
    assert finished.endswith("dev: deployed and checked\nThe upgrade is finished.\n")
    assert dns.api.writes == []
    assert files_holding(dns.home, SECRET) == []


@pytest.mark.exhaustive
def test_it_can_be_left_at_each_step_and_resumed(unbumped):
    unbumped.set_config(EDIT)
    before, changes = everything(unbumped), "1 resource would change even without this bump"
    with wizard(unbumped, *TARGET) as talk:
        talk.interrupt(changes)
        assert "State was not changed" in talk.end(1)
    with wizard(unbumped, *TARGET) as talk:
        talk.answer(changes, "y")
        talk.interrupt(BUMP)
        talk.end(1)
    assert everything(unbumped) == before

    with wizard(unbumped, *TARGET) as talk:
        talk.answer(changes, "y")
        talk.answer(BUMP, "y")
        talk.interrupt(WRITE)
        assert "Do not deploy the new code to dev yet" in talk.end(1)
    assert exported(unbumped) == before[0]

    resumed = assistant(unbumped, "upgrade", *TARGET, "--yes", code=0)
    assert "already has cloudflare 4.15.0" in resumed.stderr
    assert "Before the bump" not in resumed.stdout
    assert steps(unbumped) == {"host1": "update"}


def test_a_bump_that_is_not_agreed_or_fails_changes_nothing(unbumped):
    before = everything(unbumped)
    unasked = assistant(unbumped, "upgrade", *TARGET, code=1)
    assert "Pass --yes" in unasked.stderr
    assert "pip install pulumi-cloudflare==4.15.0" in unasked.stdout

    empty = str(unbumped.folder / "backend")
    failed = assistant(unbumped, "upgrade", *TARGET, "--yes", code=1, PIP_FIND_LINKS=empty)
    assert "No matching distribution" in failed.stderr

    with wizard(unbumped, "cloudflare@4.99.0", "--stack", "dev") as talk:
        talk.interrupt("The forecast is incomplete. Go on")
        assert "4.99.0 is not installed" in talk.end(1)
    assert everything(unbumped) == before


def test_an_install_without_the_pin_is_no_bump(unbumped):
    run(unbumped, ["venv/bin/python", "-m", "pip", "install", "pulumi-cloudflare==4.15.0"], 0)
    before = everything(unbumped)
    refused = assistant(unbumped, "upgrade", "--yes", code=1)
    assert "cloudflare 4.15.0 is installed, but the project asks for 3.6.0" in refused.stderr
    assert everything(unbumped) == before

    assistant(unbumped, "upgrade", *TARGET, "--yes", code=0)
    assert "pulumi-cloudflare==4.15.0" in (unbumped.project / "requirements.txt").read_text()
    (copies,) = unbumped.home.glob("assistant/backups/dns/upgrades.*/*/before")
    for name in ("requirements.txt", "Pulumi.yaml"):
        assert (copies / name).read_bytes() == before[1][name]


@pytest.mark.exhaustive
def test_a_bump_that_the_program_does_not_get_is_not_repaired_for(unbumped):
    unbumped.use_sdk("3.6.0")  # It shadows the virtualenv.
    before = exported(unbumped)
    ran = assistant(unbumped, "upgrade", *TARGET, "--yes", code=1)
    assert "runs with cloudflare 3.6.0, not 4.15.0" in ran.stderr
    assert exported(unbumped) == before


def test_it_finds_the_bump_and_asks_for_the_stack_and_each_group(bumped):
    bumped.set_config(EDIT)
    bumped.create_stack("selected")
    before = everything(bumped)
    with wizard(bumped) as talk:
        talk.interrupt("Which stacks, the least important first?")
        talk.end(1)
    with wizard(bumped) as talk:
        talk.answer("Which stacks, the least important first?", "dev")
        talk.wait_for(WRITE)
        assert "schema version" not in talk.text
        talk.reply("d")
        talk.interrupt(WRITE)
        assert "cloudflare 3.6.0 → 4.15.0" in talk.end(1)
        assert "outputs.__meta schema version: 1 → 2" in talk.text
    assert everything(bumped) == before

    with wizard(bumped) as talk:
        talk.answer("Which stacks, the least important first?", "dev")
        talk.answer(WRITE, "c")
        talk.answer("Include these 8", "y")
        talk.answer("Include host1", "n")
        talk.answer(WRITE, "y")
        assert "Repaired and verified 8 resources" in talk.end(3)
    assert steps(bumped) == {"host1": "replace"}


def test_an_unverified_repair_comes_first(bumped):
    assistant(bumped, "repair", "--yes", "--stack", "dev", code=0)
    (record,) = (
        f for f in bumped.home.glob("assistant/**/*.json") if '"verified"' in f.read_text()
    )
    record.write_text(record.read_text().replace('"verified"', '"unverified"'))
    before = everything(bumped)
    with wizard(bumped, *TARGET) as talk:
        talk.interrupt("Verify it now, or undo it?")
        talk.end(1)
    assert everything(bumped) == before
    assert '"unverified"' in record.read_text()


@pytest.mark.exhaustive
def test_it_takes_the_stacks_in_order_and_names_those_that_are_left(bumped):
    for name in ("prod", "test"):
        bumped.deploy_3_6_0(SECRET, name, count=7)
    before = exported(bumped, "prod"), exported(bumped, "dev")
    with wizard(bumped, "-s", "test", "-s", "dev", "--no-live") as talk:
        talk.answer("Back up test", "y")
        talk.answer("Back up dev", "n")
        text = talk.end(1)
    assert "Do not deploy the new code to dev, prod yet" in text
    assert "assistant upgrade -s dev -s prod --no-live" in text
    assert (exported(bumped, "prod"), exported(bumped, "dev")) == before

    # `--yes` alone consents for the selected stack, which is the last one created.
    selected = assistant(bumped, "upgrade", "--yes", code=0)
    assert "test: nothing to repair" in selected.stdout
    assert (exported(bumped, "prod"), exported(bumped, "dev")) == before
    assert "Do not deploy" not in assistant(bumped, "upgrade", "--yes", "--all", code=0).stdout
    assert steps(bumped, "prod") == {}
