"""The drift job on Terraform's AWS provider, through the bridge, on moto."""

import json
import re
import shlex
from collections import Counter

import pytest
import yaml

from assistant.drift.check import check_drift, drift_of
from assistant.model.paths import provider_path
from assistant.model.urn import name_of
from assistant.program.source import file_and_line
from assistant.upgrade.retrying import WAIT_VARIABLE
from assistant.upgrade.session import open_session
from tests.support import aws, aws_drift
from tests.support.cases import up
from tests.support.drifting import random_faults
from tests.support.faulty_aws import faulty_aws
from tests.support.running import assistant, named, pulumi, run, state_of, steps

pytestmark = pytest.mark.bridge
RUNS = 50
UNATTENDED = {"PULUMI_SKIP_CONFIRMATIONS": "true", "PULUMI_OPTION_SKIP_PREVIEW": "true"}
LEFT = {
    "revert": {
        "acl",
        "assets",
        "eu-backups",
        "eu-network",
        "nightly",
        "role",
        "routes",
        "template",
        "web",
    },
    "adopt": {"acl", "role", "routes", "setting", "web"},
}
"""The resources whose action of that kind takes more than a paste."""


@pytest.fixture
def cloud():
    with faulty_aws() as opened:
        yield opened


def deployed(folder, cloud, version):
    sandbox = aws.AwsSandbox(folder, cloud.url, aws_drift.program(version))
    sandbox.use(version)
    up(sandbox)
    # The provider's own retries would hide the faults from the job.
    sandbox.env |= {WAIT_VARIABLE: "0.001", "AWS_MAX_ATTEMPTS": "1"}
    return sandbox


def change_by_hand(sandbox, cloud):
    ids = {name: entry.id for name, entry in named(state_of(sandbox)).items()}
    aws_drift.change_by_hand(cloud.url, ids)


def paths(report):
    """Whole arguments, since a refresh turns `tags` from null to a map, and so lengthens a path."""
    return {
        name_of(f.urn): sorted({provider_path(item.path)[0] for item in f.properties})
        for f in report.findings
    }


def checked(sandbox, settings=None):
    (report,) = check_drift(sandbox.stack(), settings=settings).stacks
    assert (report.errors, report.unreached) == ((), ())
    return report


def actions(report, kind):
    return {name_of(f.urn): r for f in report.findings for r in f.remedies if r.kind == kind}


def paste(sandbox, remedies, alone):
    """Those named `alone` as printed. The rest as one command with all their targets, for speed."""
    commands = {name: remedy.commands[0] for name, remedy in remedies.items()}
    first, *others = (command for name, command in commands.items() if name not in alone)
    joined = " ".join([first, *(shlex.join(shlex.split(other)[-2:]) for other in others)])
    for command in (*(commands[name] for name in alone), joined):
        run(sandbox, ["sh", "-c", command], code=0, **UNATTENDED)


def revert(sandbox, report):
    """Gives the resources that have no command."""
    remedies = {name: r for name, r in actions(report, "revert").items() if r.commands}
    paste(sandbox, remedies, alone=["logs"])
    return paths(report).keys() - remedies.keys()


def adopt(sandbox, report):
    """Gives the resources that need more than a paste: a new resource, or a secret."""
    remedies = {
        name: remedy
        for name, remedy in actions(report, "adopt").items()
        if not re.search("Declare and import|is secret", remedy.summary)
    }
    program = yaml.safe_load(sandbox.program.read_text())
    for name, remedy in remedies.items():
        properties = program["resources"][name]["properties"]
        properties |= yaml.safe_load(remedy.snippet) or {}
        for key in re.findall(r"Remove `(\w+)`", remedy.summary):
            del properties[key]
        if remedy.summary.startswith("Remove it from the code"):
            del program["resources"][name]
    sandbox.program.write_text(yaml.safe_dump(program, sort_keys=False))
    paste(sandbox, remedies, alone=["logs"])
    # The refresh alone would quiet the job. Only a preview shows that the code is right.
    planned = steps(sandbox)
    assert {name: op for name, op in planned.items() if name in remedies} == {}
    return paths(report).keys() - remedies.keys()


@pytest.mark.parametrize(
    ("version", "refreshed", "act"),
    [
        pytest.param(aws.OLD, True, revert, marks=pytest.mark.exhaustive),
        (aws.NEW, False, adopt),
        pytest.param(aws.OLD, False, adopt, marks=pytest.mark.exhaustive),
        pytest.param(aws.NEW, True, revert, marks=pytest.mark.exhaustive),
    ],
)
def test_an_estate_is_quiet_but_for_changes_by_hand(tmp_path, cloud, version, refreshed, act):
    sandbox = deployed(tmp_path, cloud, version)
    assert len({entry.type for entry in state_of(sandbox).resources if entry.is_managed}) >= 40
    if refreshed:
        pulumi(sandbox, "refresh", "--yes", "--skip-preview", "--stack", "dev")
    assert paths(checked(sandbox)) == {}

    change_by_hand(sandbox, cloud)
    report = checked(sandbox)
    assert paths(report) == aws_drift.CHANGED
    found = {name_of(f.urn): f for f in report.findings}
    (rule,) = json.loads(found["web"].properties[0].after)
    assert (rule["fromPort"], found["web"].is_severe, found["logs"].is_severe) == (22, True, False)
    _, line = file_and_line(found["web"].source)
    assert sandbox.program.read_text().splitlines()[line - 1].startswith("  web:")
    assert "red-canary" not in report.model_dump_json()

    left = act(sandbox, report)
    settings = tmp_path / "assistant.toml"
    settings.write_text("\n".join(actions(report, "ignore")[name].snippet for name in left))
    after = checked(sandbox, settings)
    assert paths(after) == {}
    assert {name_of(item.finding.urn) for item in after.drift.ignored} == left
    assert left == LEFT[act.__name__]


@pytest.mark.exhaustive
def test_right_after_an_upgrade_only_changes_by_hand_are_found(tmp_path, cloud):
    sandbox = deployed(tmp_path, cloud, aws.OLD)
    assistant(sandbox, "codemod", f"aws@{aws.NEW}", "--yes", code=0)
    sandbox.use(aws.NEW)
    assert assistant(sandbox, "repair", "--yes", "--stack", "dev").code in (0, 3)
    up(sandbox)
    assert paths(checked(sandbox)) == {}
    change_by_hand(sandbox, cloud)
    # After this second deployment, the template has no tags to lose.
    assert paths(checked(sandbox)) == aws_drift.CHANGED | {"template": ["instanceType"]}


@pytest.mark.exhaustive
def test_random_faults_neither_make_a_finding_nor_lose_one(tmp_path, cloud):
    sandbox = deployed(tmp_path, cloud, aws.NEW)
    change_by_hand(sandbox, cloud)
    faults, complete = Counter(), 0
    with open_session(sandbox.stack()) as session:
        assert paths(drift_of(session, {})) == aws_drift.CHANGED
        for seed in range(RUNS):
            cloud.fault = random_faults(seed, faults)
            report = drift_of(session, {})
            assert all(aws_drift.CHANGED.get(n) == p for n, p in paths(report).items()), seed
            assert report.failing or paths(report) == aws_drift.CHANGED, seed
            complete += not report.failing
    print(f"{complete} of {RUNS} runs were complete. Requests by status: {dict(faults)}")
    assert faults.keys() == {None, 404, 429, 500, 0}
