"""`[[accept]]` rules: the printed one covers the reviewed change, and nothing near it."""

import pytest

import assistant
from assistant.diagnosis.acceptance import with_acceptance, with_reason
from assistant.files.settings import append_to_settings, load_accept_rules
from assistant.model.report import Finding, PropertyFinding, Remedy, Report, StackReport
from tests.support.building import TYPE, urn

TIER = {"path": "tier", "cause": "provider-change", "before": '"gold"', "after": '"basic"'}


def report(*items, name="db", stack="dev", **fields):
    properties = [PropertyFinding(evidence="probed", **item) for item in items or [TIER]]
    causes = tuple(dict.fromkeys(item.cause for item in properties))
    fields = {"op": "update", "release": "kit@2.0.0", "causes": causes, **fields}
    finding = Finding(urn=urn(name), type=TYPE, properties=properties, **fields)
    return StackReport(stack=stack, project="shop", complete=True, findings=[finding])


def printed(stack):
    return with_acceptance(stack, ()).findings[0].accept_rules


def passes(stack, folder, text):
    (folder / "assistant.toml").write_text(text)
    return with_acceptance(stack, load_accept_rules(folder)).safe_to_deploy


@pytest.mark.parametrize(
    "stack",
    [
        report(),
        report(TIER, TIER | {"path": 'tags["a b"]', "before": None, "after": '"it\'s \\\\ 🙂"'}),
        report(name='odd "name"\twith *'),
        report(TIER | {"cause": "program"}, hazards=["missing-replace"]),
        report(TIER | {"replaces": True}, op="replace"),
        report(TIER | {"path": "", "before": None, "after": None}),
        report(release=None),
    ],
)
def test_the_printed_rule_covers_its_finding(tmp_path, stack):
    assert not passes(stack, tmp_path, "")
    assert passes(stack, tmp_path, printed(stack))


@pytest.mark.parametrize(
    "other",
    [
        pytest.param(report(TIER | {"after": '"free"'}), id="another value"),
        pytest.param(report(TIER | {"after": None}), id="no value"),
        pytest.param(report(TIER | {"before": '"platinum"'}), id="another present value"),
        pytest.param(report(TIER | {"fingerprint": "abc"}), id="a long value that ends otherwise"),
        pytest.param(report(TIER | {"path": "size"}), id="another property"),
        pytest.param(report(TIER, TIER | {"path": "size"}), id="one more property"),
        pytest.param(report(op="replace"), id="a worse step"),
        pytest.param(report(hazards=["missing-replace"]), id="a new hazard"),
        pytest.param(report(release="kit@2.0.1"), id="another release"),
        pytest.param(report(name="db2"), id="another resource"),
    ],
)
def test_it_covers_nothing_else(tmp_path, other):
    assert not passes(other, tmp_path, printed(report()))


def test_a_rule_can_be_widened_to_a_type_or_narrowed_to_a_stack(tmp_path):
    for_the_type = printed(report()).replace('resource = "db"', 'stack = "dev"')
    assert passes(report(name="cache"), tmp_path, for_the_type)
    assert not passes(report(stack="prod"), tmp_path, for_the_type)


@pytest.mark.parametrize(
    "stack",
    [
        pytest.param(report(TIER | {"after": "[secret]"}), id="it would cover any secret"),
        pytest.param(report(op="error"), id="the deployment would fail"),
        pytest.param(report(op="replace", hazards=["protected"]), id="so would this one"),
        pytest.param(report(TIER | {"cause": "program"}), id="it needs none"),
    ],
)
def test_no_rule_is_offered(stack):
    assert printed(stack) == ""


def test_a_rule_never_stands_in_for_a_repair_and_still_holds_after_it(tmp_path):
    false = {"path": "name", "cause": "churn", "replaces": True}
    remedies = [Remedy(kind="repair")]
    before = report(false, TIER, op="replace", op_after_repair="update", remedies=remedies)
    assert not passes(before, tmp_path, printed(before))
    waiting = Report(stacks=[with_acceptance(before, load_accept_rules(tmp_path))])
    assert assistant.render(waiting).endswith("Not safe to deploy yet: run `assistant repair`.\n")
    assert passes(report(), tmp_path, printed(before))


def test_the_report_shows_the_rule_and_then_the_reason(tmp_path):
    stack = with_acceptance(report(), ())
    assert "      to = '\"basic\"'\n" in assistant.render(Report(stacks=[stack]))
    (tmp_path / "assistant.toml").write_bytes("# ours\r\n".encode("utf-16"))
    append_to_settings(tmp_path, with_reason(stack.findings[0].accept_rules, 'we "want" it'))
    text = assistant.render(Report(stacks=[with_acceptance(stack, load_accept_rules(tmp_path))]))
    assert 'reason: we "want" it' in text
    assert text.endswith("Safe to deploy: `pulumi up` does only what you wrote or accepted.\n")
    assert (
        (tmp_path / "assistant.toml").read_bytes().decode("utf-16").startswith("# ours\r\n\r\n[[")
    )


def test_rules_at_the_root_of_a_repository_hold_for_its_projects(tmp_path):
    project = tmp_path / "repo" / "infra"
    project.mkdir(parents=True)
    for folder in (tmp_path, project.parent):
        (folder / "assistant.toml").write_text(printed(report()))
    assert load_accept_rules(project) == ()
    (project.parent / ".git").mkdir()
    assert len(load_accept_rules(project)) == 1


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ('reason = "x"', "`resource` or a `type`"),
        ('reason = "x"\nresource = "db"\nproperty = "tier"', "needs `to`"),
        ('resource = "db"', "reason"),
        ('reason = "x"\nresource = "db"\nrelease = "2.0.0"', "release"),
    ],
)
def test_a_rule_that_names_no_one_change_is_refused(tmp_path, rule, said):
    with pytest.raises(assistant.InputError, match=said):
        passes(report(), tmp_path, f"[[accept]]\n{rule}")


def test_the_rule_for_drift_goes_from_the_clouds_value_to_the_one_that_up_may_write():
    drift = {"path": "uses", "cause": "drift", "rule": "live-drift", "before": "50", "after": "7"}
    assert 'from = "7"\nto = "50"' in printed(report(drift))
