"""The one function behind every exit code: is it safe to run `pulumi up` now?"""

import pytest

from assistant.model.deploy_verdict import deploy_verdict
from assistant.model.report import (
    CAUSES,
    DEFAULT_FAIL_ON,
    HAZARDS,
    Finding,
    PolicyViolation,
    Problem,
    Remedy,
    RepairSummary,
    Report,
    StackReport,
)
from assistant.model.urn import name_of
from tests.support.building import TYPE, urn

STATUSES = [None, "repaired", "nothing-to-do"]
POLICY = (PolicyViolation(pack="pack", policy="no-public"),)


def finding(name, op, *causes, roots=(), **fields):
    return Finding(urn=urn(name), type=TYPE, op=op, causes=causes, roots=map(urn, roots), **fields)


def stack(*findings, status=None, complete=True, **fields):
    repair = status and RepairSummary(status=status)
    return StackReport(stack="dev", complete=complete, findings=findings, repair=repair, **fields)


def verdict(report, fail_on=DEFAULT_FAIL_ON):
    found = deploy_verdict(report, fail_on)
    return found.exit_code, [name_of(item.urn) for item in found.blocking]


@pytest.mark.parametrize("status", STATUSES)
@pytest.mark.parametrize("cause", CAUSES)
def test_only_the_users_own_changes_pass_whether_or_not_a_repair_was_written(cause, status):
    expected = (0, []) if cause in ("program", "cascade") else (3, ["a"])
    assert verdict(stack(finding("a", "update", cause), status=status)) == expected


@pytest.mark.parametrize("status", STATUSES)
@pytest.mark.parametrize("hazard", HAZARDS)
def test_a_hazard_stops_even_the_users_own_edit(hazard, status):
    own = finding("a", "update", "program", hazards=[hazard])
    assert verdict(stack(own, status=status)) == (3, ["a"])


def test_an_accepted_change_passes_and_the_one_beside_it_does_not():
    accepted = finding("a", "update", "provider-change", accepted="reviewed")
    assert verdict(stack(accepted)) == (0, [])
    assert verdict(stack(accepted, finding("b", "update", "unexplained"))) == (3, ["b"])


def test_accepting_the_real_part_of_a_step_leaves_its_false_part_to_repair():
    fields = {"accepted": "reviewed", "remedies": [Remedy(kind="repair")]}
    assert verdict(stack(finding("a", "replace", "churn", "drift", **fields))) == (3, ["a"])


@pytest.mark.parametrize(("op", "blocked"), [("update", []), ("replace", ["c"]), ("delete", ["c"])])
def test_accepting_an_update_does_not_accept_what_it_destroys_further_down(op, blocked):
    chain = (
        finding("c", op, "cascade", roots=["b"]),
        finding("b", "update", "cascade", roots=["a", "c"]),
        finding("a", "update", "provider-change", accepted="reviewed"),
    )
    assert verdict(stack(*chain)) == (3 if blocked else 0, blocked)


def test_a_replacement_that_follows_from_the_users_edit_passes():
    chain = finding("a", "update", "program"), finding("b", "replace", "cascade", roots=["a"])
    unrelated = finding("c", "update", "drift", accepted="reviewed")
    assert verdict(stack(*chain, unrelated)) == (0, [])


@pytest.mark.parametrize("status", STATUSES)
@pytest.mark.parametrize(
    "failure", [{"complete": False}, {"errors": [Problem(kind="pending", message="interrupted")]}]
)
def test_a_failure_beats_a_finding_and_any_fail_on(failure, status):
    report = stack(finding("a", "update", "drift"), status=status, **failure)
    assert (verdict(report), verdict(report, ())) == ((1, ["a"]), (1, []))


@pytest.mark.parametrize("complete", [True, False])
def test_a_repair_that_is_only_planned_is_not_safe_yet(complete):
    planned = stack(status="planned", complete=complete)
    assert (verdict(planned), verdict(planned, ["drift"])) == ((3, []), (0, []))


def test_a_violated_policy_stops_a_deployment_unless_fail_on_leaves_it_out():
    report = stack(policy_violations=POLICY)
    assert (verdict(report), verdict(report, ["drift"])) == ((3, []), (0, []))


def test_fail_on_can_name_steps():
    report = stack(finding("a", "replace", "program"), finding("b", "update", "drift"))
    assert verdict(report, ["replace"]) == (3, ["a"])


def test_the_worst_stack_decides_and_each_says_so_in_its_json():
    stacks = [stack(), stack(finding("a", "update", "drift")), stack(complete=False)]
    assert [Report(stacks=stacks[:end]).exit_code() for end in (1, 2, 3)] == [0, 3, 1]
    saved = Report(stacks=stacks).model_dump()["stacks"]
    assert [one["safe_to_deploy"] for one in saved] == [True, False, False]
