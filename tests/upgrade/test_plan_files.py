"""Saved plans of the first release, which list their creates only among their findings."""

from assistant import load_plan, save_plan
from assistant.model.plan import Expectation, Plan
from assistant.model.report import Finding, StackReport
from tests.support.building import TYPE, urn


def saved_and_loaded(folder, **edits):
    ops = {"a": "create", "b": "create", "c": "import", "d": "update"}
    findings = [Finding(urn=urn(n), type=TYPE, op=op, causes=("program",)) for n, op in ops.items()]
    findings += [
        Finding(
            urn=urn(name),
            previous_urn=urn(f"old-{name}"),
            type=TYPE,
            op="replace",
            causes=("renamed",),
            rule="rename",
        )
        for name in ("left", "repaired")
    ]
    expected = {urn("a"): "create", urn("old-left"): "delete"}
    plan = Plan(
        identity={"backend": "b", "project": "shop", "stack": "dev"},
        state_digest="",
        rehearsed=True,
        expectations=[Expectation(urn=key, op=op) for key, op in expected.items()],
        report=StackReport(stack="dev", complete=True, findings=findings),
    )
    save_plan(plan.sealed().model_copy(update=edits), folder / "plan.json")
    return load_plan(folder / "plan.json")


def test_its_creates_are_expected_once_it_is_loaded(tmp_path):
    plan = saved_and_loaded(tmp_path)
    added = [(item.urn, item.op) for item in plan.expectations[2:]]
    assert added == [(urn("b"), "create"), (urn("c"), "import"), (urn("left"), "create")]
    assert plan.checksum == plan.content_digest()


def test_loading_does_not_make_an_edited_plan_valid(tmp_path):
    plan = saved_and_loaded(tmp_path, state_digest="edited")
    assert plan.checksum != plan.content_digest()
