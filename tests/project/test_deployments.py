"""What the wizard compares after `pulumi up`, and what a proposal says is left after its repair."""

from types import SimpleNamespace

import pytest

from assistant.cli.wizard.pages import deployment_page
from assistant.cli.wizard.summary import Resume, StackOutcome, Status, summary_page
from assistant.model.edit import Repair
from assistant.model.plan import Plan, StackIdentity
from assistant.model.report import (
    DriftSummary,
    Finding,
    Noise,
    PropertyFinding,
    Remedy,
    StackReport,
)
from assistant.model.urn import STACK_TYPE
from assistant.model.values import Secret
from assistant.program.project import Project
from assistant.project.deployments import DeploymentCheck, check_deployment, remember
from assistant.project.journal import Journal
from assistant.project.proposal import after_repair
from assistant.reports.text import as_text
from assistant.upgrade.options import Options

BEFORE = {"url": "https://a", "serial": "1", "login": {"token": Secret("hunter2")}}


@pytest.fixture
def journal(tmp_path):
    (tmp_path / "Pulumi.yaml").write_text("name: p\nruntime: yaml\n")
    return Journal.new(Project.find(tmp_path), tmp_path / "backups", [])


def session_with(journal, outputs):
    root = SimpleNamespace(type=STACK_TYPE, outputs=outputs)
    cli = SimpleNamespace(stack="dev", project=journal.project, json=lambda *_: [])
    return SimpleNamespace(identity="p/dev", cli=cli, state=SimpleNamespace(resources=[root]))


@pytest.mark.parametrize(
    ("after", "code", "line"),
    [
        (BEFORE | {"new": 1}, 0, "Outputs: 3 as before."),
        (BEFORE | {"url": "https://b"}, 3, "Outputs that changed: url"),
        (BEFORE | {"login": {"token": "hunter2"}}, 3, "Outputs that changed: login"),
        ({"url": "https://a"}, 3, "Outputs that are gone: serial, login"),
    ],
)
def test_outputs_are_compared_with_those_before_the_upgrade(journal, after, code, line):
    remember(journal, session_with(journal, BEFORE))
    assert journal.record.stacks["p/dev"].outputs["login"] is None
    check = check_deployment(journal, session_with(journal, after), Options(live=False))
    assert check.exit_code == code
    assert line in as_text([deployment_page(check)])


@pytest.mark.parametrize(
    ("rules", "drifted", "advised"),
    [
        (["server-default"], False, True),
        (["order"], False, False),
        (["server-default", "implicit-item"], False, False),
        (["server-default"], True, False),
    ],
)
def test_a_refresh_is_advised_only_where_it_helps_and_does_no_harm(rules, drifted, advised):
    summary = DriftSummary(noise=[Noise(urn="u", path="p", rule=rule) for rule in rules])
    findings = [Finding(urn="u", type="t", op="update", causes=["drift"])] * drifted
    drift = StackReport(stack="dev", complete=True, drift=summary, findings=findings)
    text = as_text([deployment_page(DeploymentCheck("dev", 0, 0, (), (), drift))])
    assert ("pulumi refresh --stack dev --target u\n" in text) is advised


@pytest.mark.parametrize("status", [Status.UNDECIDED, Status.FAILED, Status.PARTIAL])
def test_the_summary_says_what_to_do_before_running_it_again(journal, status):
    resume = Resume(["vault@5.9.0"], ["--live"])
    text = as_text([summary_page([StackOutcome("dev", status, 3)], journal.record, resume, None)])
    advice, again = text.splitlines()[-2:]
    assert advice.split()[0] in ("Follow", "Fix")
    assert again == "    Then run assistant upgrade vault@5.9.0 -s dev --live"


@pytest.mark.parametrize(
    ("causes", "op_after", "complete", "rehearsed", "code"),
    [
        (["churn"], "same", True, True, 0),
        (["churn"], "same", True, False, 1),
        (["churn"], "update", False, True, 3),
        (["churn", "program"], "update", True, True, 0),
        (["churn", "program"], "update", False, True, 3),
        (["churn", "provider-change"], "update", True, True, 3),
        (["churn", "unexplained"], "replace", True, True, 3),
    ],
)
def test_a_proposal_is_safe_only_if_its_repair_leaves_the_users_own(
    causes, op_after, complete, rehearsed, code
):
    urn = "urn:pulumi:dev::p::a:b:C::c"
    finding = Finding(
        urn=urn,
        type="a:b:C",
        op="replace",
        op_after_repair=op_after,
        causes=causes,
        remedies=[Remedy(kind="repair")],
        properties=[
            PropertyFinding(path=cause, cause=cause, evidence="probed") for cause in causes
        ],
    )
    plan = Plan(
        identity=StackIdentity(backend="b", project="p", stack="dev"),
        state_digest="",
        repairs=[Repair(urn=urn, type="a:b:C", complete=complete)],
        rehearsed=rehearsed,
        report=StackReport(stack="dev", complete=True, findings=[finding]),
    )
    assert after_repair(plan, ()).verdict().exit_code == code
