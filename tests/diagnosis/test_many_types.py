"""A release that changes every type in one way reads as one change, and costs one question."""

import pytest

import assistant
from assistant.cli.terminal import Terminal
from assistant.cli.wizard.groups import left_out_by_user
from assistant.fleet.render import render
from assistant.model.edit import Edit, Repair
from assistant.model.plan import Plan
from assistant.model.report import RepairSummary, Report, StackReport
from tests.support.building import part, save, state, step, urn

TOKENS = [f"kit:index:Kind{number}" for number in range(8)]
TYPES = "types: " + ", ".join(f"kit:Kind{number}" for number in range(7))


@pytest.mark.parametrize("planned", ["", "north"], ids=["churn", "provider-change"])
def test_findings_read_as_one_unless_anything_but_the_type_differs(tmp_path, planned):
    stored = [part(f"r{n}", {}, {"y": 1}, token) for n, token in enumerate(TOKENS)]
    steps = [step("update", e, changed=["x"], planned={"x": planned}) for e in stored[:7]]
    steps.append(step("replace", stored[7], changed=["x"], keys=["x"], planned={"x": planned}))
    text = render(assistant.check_events(*save(tmp_path, steps, state(*stored))))
    assert "update 7 resources of 7 types\n" in text
    assert f"{TYPES}\n" in text
    assert "replace r7 (kit:Kind7)" in text


def repairs(values):
    def fill(value):
        return Edit(op="fill", side="outputs", path="x", value=value, after=value, source="live")

    return tuple(
        Repair(urn=urn(f"r{n}", TOKENS[n]), type=TOKENS[n], edits=(fill(value),), cohort=str(n))
        for n, value in enumerate(values)
    )


def test_edits_read_as_one_unless_their_values_differ():
    summary = RepairSummary(status="planned", repairs=repairs(["north"] * 7 + ["south"]))
    text = render(Report(stacks=(StackReport(stack="dev", complete=True, repair=summary),)))
    assert "7 resources of 7 types (then unchanged)" in text
    assert f"{TYPES}\n    outputs.x: absent → north" in text
    odd_one = "1 resource of type kit:Kind7 (then unchanged)\n    r7"
    assert f"{odd_one}\n    outputs.x: absent → south" in text


@pytest.mark.parametrize(
    ("cohorts", "answers", "left_out"),
    [
        (6, [True], []),
        (6, [False, True, False, True, True, True, True], [1]),
        (2, [False, True], [0]),
    ],
)
def test_many_cohorts_can_be_included_at_once(monkeypatch, cohorts, answers, left_out):
    remaining = list(answers)
    monkeypatch.setattr(Terminal, "confirm", lambda *_, **__: remaining.pop(0))
    plan = Plan.model_construct(
        repairs=repairs(["north"] * cohorts), report=StackReport(stack="dev", complete=True)
    )
    assert left_out_by_user(Terminal(), plan) == [plan.repairs[n].urn for n in left_out]
    assert remaining == []
