"""What programs do beyond a flat list, from events and state alone."""

from dataclasses import replace

import pytest

import assistant
from assistant.diagnosis.diagnose import diagnose
from assistant.model.edit import Repair
from assistant.model.evidence import Answer
from assistant.model.report import Finding, RepairSummary, Report, StackReport
from assistant.model.state import Resource
from assistant.model.urn import name_of
from assistant.model.values import Secret
from tests.support import building
from tests.support.building import MASKED, error, part, provider, save, state, step, urn

LISTED = {"__defaults": []}


@pytest.fixture
def check(tmp_path):
    return lambda stored, *groups: assistant.check_events(*save(tmp_path, groups, state(*stored)))


def causes(finding):
    return {item.path: item.cause for item in finding.properties}


@pytest.mark.parametrize(("listed", "cause"), [(LISTED, "program"), ({}, "unexplained")])
def test_an_input_removed_under_churn_is_not_lost(check, listed, cause):
    stored = part("a", {"name": "a", "proxied": True, **listed})
    events = step("replace", stored, {"name": "a", **listed}, changed=["name"], keys=["name"])
    (finding,) = check([stored], events).findings
    assert causes(finding) == {"name": "churn", "proxied": cause}


def test_a_value_from_the_providers_config_may_be_its_doing_even_if_defaults_are_listed(check):
    main = provider(name="main", region="north")
    stored = part("a", LISTED, provider=main.reference)
    program = {"region": "north", "ttl": "60", **LISTED}
    (finding,) = check(
        [main, stored],
        step("update", main, {"version": "2.0.0", "region": "north"}, changed=["version"]),
        step("update", stored, program, changed=["region", "ttl"], provided_by=main),
    ).findings
    assert causes(finding) == {"region": "unexplained", "ttl": "program"}


@pytest.mark.parametrize(
    ("root_edit", "needs", "cause"),
    [({}, True, "cascade"), ({}, False, "unexplained"), ({"x": 2}, False, "program")],
)
def test_a_delete_beside_a_false_replacement_may_be_an_apply_that_did_not_run(
    check, root_edit, needs, cause
):
    root = part("root", {"x": 1})
    inner = part("inner", dependencies=[root.urn] * needs)
    replaced = step("replace", root, root.inputs | root_edit, changed=["x"], keys=["x"])
    assert check([root, inner], replaced, step("delete", inner)).findings[0].causes == (cause,)


@pytest.mark.parametrize("first", [True, False])
def test_the_delete_of_an_aliased_replacement_is_part_of_it(check, first):
    stored = part("a", {"x": 1})
    groups = [
        step("replace", stored, {"x": 2}, changed=["x"], keys=["x"], new_urn=urn("b")),
        step("delete-replaced", stored),
    ]
    (finding,) = check([stored], *groups[:: -1 if first else 1]).findings
    assert (finding.urn, finding.previous_urn, finding.op) == (urn("b"), stored.urn, "replace")


@pytest.mark.parametrize("op", ["update", "replace"])
def test_a_step_that_an_output_forces_is_never_churn(check, op):
    stored = part("cert", {"hours": 1}, {"hours": 1, "readyForRenewal": False})
    forcing = {"changed": ["readyForRenewal"], "keys": ["readyForRenewal"] * (op == "replace")}
    events = step(op, stored, stored.inputs, planned=stored.outputs, **forcing)
    assert check([stored], events).findings[0].causes == ("unexplained",)


def rules(*items):
    return {"rules": [{"port": port, "mode": mode, "__defaults": ["mode"]} for port, mode in items]}


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        pytest.param(rules((9, "old"), (2, "new")), "provider-change", id="another item is edited"),
        pytest.param(rules((2, "old"), (1, "new")), "program", id="the items are moved"),
        pytest.param(rules((9, "old"), (2, "new"), (3, "new")), "program", id="one is added"),
    ],
)
def test_each_item_of_a_list_is_judged(check, program, cause):
    stored = part("a", rules((1, "old"), (2, "old")))
    events = step("update", stored, program, changed=["rules[0].port", "rules[1].mode"])
    assert causes(check([stored], events).findings[0])["rules[1].mode"] == cause


@pytest.mark.parametrize(("mode", "code"), [("new", 3), ("old", 0)])
def test_a_new_default_shows_where_the_provider_names_only_the_whole_list(check, mode, code):
    stored = part("a", rules((1, "old"), (2, "old")))
    events = step("update", stored, rules((9, "old"), (2, mode)), changed=["rules"])
    assert check([stored], events).exit_code() == code


ROLE, OTHER_ROLE = '{"roleArn": "one"}', '{"roleArn": "two"}'


@pytest.mark.parametrize(
    ("before", "after", "moved"),
    [
        ({}, {"assumeRole": ROLE}, True),
        ({"assumeRole": ROLE}, {}, True),
        ({"assumeRole": ROLE}, {"assumeRoles": f"[{OTHER_ROLE}]"}, True),
        ({"assumeRole": Secret(ROLE)}, {"assumeRoles": MASKED}, True),
        ({"assumeRole": ROLE}, {"assumeRoles": f"[{ROLE}]"}, False),
        ({"assumeRole": ROLE}, {"assumeRole": '{"roleArn": "one", "sessionName": "ci"}'}, False),
        ({}, {"assumeRoles": "[]"}, False),
        ({"kubeconfig": "~/one"}, {"kubeconfig": "~/two"}, True),
        ({"kubeconfig": "current-context: a"}, {"kubeconfig": "current-context: b"}, True),
        (
            {"kubeconfig": "current-context: a"},
            {"kubeconfig": "current-context: a\nusers: []"},
            False,
        ),
    ],
)
def test_config_that_names_another_place(check, before, after, moved):
    main = provider(name="main", **before)
    stored = part("a", provider=main.reference)
    report = check(
        [main, stored],
        step("update", main, {"version": "2.0.0", **after}, changed=[*before, *after]),
        step("same", stored, provided_by=main),
    )
    assert any("target-changed" in finding.hazards for finding in report.findings) is moved


EXPORTS = {"url": "a.example", "ids": {"a": 1}, "token": Secret("t")}


def exporting(check, version, outputs, *others):
    root = Resource(urn("shop-dev", "pulumi:pulumi:Stack"), "pulumi:pulumi:Stack", {}, EXPORTS)
    groups = [step("same", root, planned=outputs, version=None), *others]
    return check([root, part("a")], step("same", part("a"), version=version), *groups)


@pytest.mark.parametrize(
    ("change", "paths"),
    [
        ({"url": "b.example"}, ["url"]),
        ({"url": None}, ["url"]),
        ({"token": None}, ["token"]),
        ({"ids": {}}, ["ids.a"]),
        ({"new": 1, "ids": {"a": 1, "b": 2}}, []),
    ],
)
def test_a_stack_output_that_changes_or_vanishes(check, change, paths):
    outputs = EXPORTS | {"token": MASKED} | change
    for version, found, code in (
        ("2.0.0", ("unexplained", "output-changed"), 3),
        ("1.0.0", ("program",), 0),
    ):
        report = exporting(check, version, outputs)
        assert [(*f.causes, *f.hazards, *causes(f)) for f in report.findings] == [
            (*found, path) for path in paths
        ]
        assert report.exit_code() == (code if paths else 0)


def test_a_program_that_fails_has_not_dropped_its_outputs(check):
    assert exporting(check, "2.0.0", {}, error("unhandled exception")).findings == ()


def reporting(*findings, **fields):
    return Report(stacks=[StackReport(stack="dev", complete=True, findings=findings, **fields)])


def finding(op, *causes, **fields):
    return Finding(urn=urn("a"), type=building.TYPE, op=op, causes=causes, **fields)


@pytest.mark.parametrize(
    ("found", "words", "code"),
    [
        (finding("delete", "program"), ["delete"], 3),
        (finding("delete", "program"), "replace,delete", 3),
        (finding("update", "program"), ["create", "replace", "delete"], 0),
        (finding("replace", "renamed", rule="rename"), ["delete"], 3),
        (finding("delete", "churn"), ["none"], 0),
        (finding("delete", "churn"), [], 0),
    ],
)
def test_failing_on_steps(found, words, code):
    assert reporting(found).exit_code(fail_on=words) == code


def test_a_misspelt_word_is_an_error_even_with_no_finding():
    with pytest.raises(assistant.InputError, match="'chrun' is not one of"):
        reporting().exit_code(fail_on=["chrun"])


@pytest.mark.parametrize(
    ("found", "outcome"),
    [
        (finding("replace", "churn", op_after_repair="same"), "(then unchanged)"),
        (finding("replace", "churn", "program", op_after_repair="update"), "(then still: update)"),
        (finding("replace", "churn", "program"), "(then left with its other changes)"),
        (finding("error", "churn", error="no"), "(then unchanged, unless you edited it)"),
    ],
)
def test_a_plan_calls_quiet_only_what_will_be(found, outcome):
    found = found.model_copy(update={"reason": "why"})
    summary = RepairSummary(status="planned", repairs=[Repair(urn=urn("a"), type=building.TYPE)])
    assert outcome in assistant.render(reporting(found, repair=summary))


def test_a_repair_that_leaves_a_false_replacement_does_not_say_to_deploy():
    left = finding("replace", "churn", reason="why")
    text = assistant.render(reporting(left, repair=RepairSummary(status="repaired")))
    assert text.endswith("Not safe to deploy yet: decide on a.\n")


@pytest.mark.parametrize(
    ("unsettable", "kinds"), [((), ["pin", "accept"]), ((("key",),), ["accept"])]
)
def test_only_a_value_that_the_program_can_set_is_offered_as_a_pin(unsettable, kinds):
    stored = part("a", {"key": "text"}, {"key": "stored form"})
    found = building.trial(stored, bump=Answer({("key",): False}), unsettable=unsettable)
    shown = building.preview(step("update", stored, stored.inputs, changed=["key"]))
    (item,) = diagnose(building.evidence(state(stored), shown, {name_of(stored.urn): found}))
    assert [remedy.kind for remedy in item.remedies] == kinds


@pytest.mark.parametrize(
    ("repaired", "key", "findings"), [(True, "rps", 0), (True, "region", 1), (False, "rps", 1)]
)
def test_the_old_releases_defaults_leave_a_repaired_default_provider_unnoticed(
    repaired, key, findings
):
    default = provider(**{key: "4"})
    shown = building.preview(step("update", default, {"version": "1.0.0"}, changed=[key]))
    found = replace(building.evidence(state(default), shown), upgrading=repaired)
    assert len(diagnose(found)) == findings
