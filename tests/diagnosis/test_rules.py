"""Each rule and hazard beside its near misses, from events and state alone."""

import pytest

import assistant
from assistant.model.urn import name_of
from assistant.model.values import UNKNOWN, Secret
from tests.support.building import MASKED, error, part, provider, save, state, step, urn


@pytest.fixture
def diagnose(tmp_path):
    def run(stored, *groups, **options):
        report = assistant.check_events(*save(tmp_path, groups, state(*stored)), **options)
        return {name_of(finding.urn): finding for finding in report.findings}

    return run


ONE = {"x": 1}
LISTED = {"__defaults": []}
ALLOW, BLOCK = {"x": {"allow": {}}}, {"x": {"block": {}}}
DEFAULTED = {"x": 5, "__defaults": ["x"]}


@pytest.mark.parametrize(
    ("inputs", "outputs", "program", "planned", "cause"),
    [
        pytest.param(ONE, ONE, ONE, None, "churn", id="equal values"),
        pytest.param({"x": [ONE]}, {"x": ONE}, {"x": ONE}, None, "churn", id="another shape"),
        pytest.param({}, {"y": 1}, {}, {"x": ""}, "churn", id="absent against empty"),
        pytest.param(ONE, ONE, {"x": 2}, None, "program", id="an edit"),
        pytest.param(ONE | LISTED, ONE, LISTED, None, "program", id="an input removed"),
        pytest.param(
            LISTED, {"y": 1}, {"x": False} | LISTED, None, "program", id="a zero set in the program"
        ),
        pytest.param(ONE, ONE, {}, None, "unexplained", id="removed, with defaults unlisted"),
        pytest.param({}, {"y": 1}, ONE, None, "unexplained", id="added, with defaults unlisted"),
        pytest.param(ALLOW, ALLOW, BLOCK, None, "program", id="one empty block for another"),
        pytest.param(ALLOW, BLOCK, ALLOW, None, "unexplained", id="an empty block that drifted"),
        pytest.param(LISTED, ONE, {"x": []} | LISTED, None, "program", id="an empty list set"),
        pytest.param({"x": [1, 2]}, {"x": [1, 2]}, {"x": [2, 1]}, None, "program", id="reordered"),
        pytest.param(ONE, {"x": 2}, ONE, None, "unexplained", id="an output that may be drift"),
        pytest.param({}, ONE, {}, {"y": 1}, "unexplained", id="an undeclared output removed"),
        pytest.param({}, {"y": 1}, {}, None, "unexplained", id="no planned value"),
        pytest.param({}, ONE, {}, {"x": UNKNOWN}, "unexplained", id="a computed value"),
        pytest.param(
            {"x": Secret(1)}, {"x": Secret(1)}, {"x": MASKED}, None, "unexplained", id="masked"
        ),
        pytest.param(
            {"x": "a-b"}, {"x": "a-b"}, {"x": "a-[secret]"}, None, "unexplained", id="part masked"
        ),
        pytest.param({}, ONE, DEFAULTED, None, "provider-change", id="a new default"),
        pytest.param({}, {"y": 1}, {}, {"x": "24h"}, "provider-change", id="a planned default"),
        pytest.param(ONE, ONE, {"x": UNKNOWN}, None, "unexplained", id="unknown with no root"),
    ],
)
def test_one_property(diagnose, inputs, outputs, program, planned, cause):
    stored = part("a", inputs, outputs)
    found = diagnose([stored], step("update", stored, program, changed=["x"], planned=planned))
    assert found["a"].causes == (cause,)


def test_a_failed_update_is_not_churn(diagnose):
    stored = part("a", ONE, initErrors=["rejected"])
    assert diagnose([stored], step("update", stored, ONE))["a"].causes == ("pre-existing",)


def test_a_replacement_that_the_engine_forces_is_not_churn(diagnose):
    stored = part("a", {"id": 1})
    assert diagnose([stored], step("replace", stored, {"id": 1}, keys=["id"]))["a"].causes == (
        "unexplained",
    )


def test_a_shifted_list_item_belongs_to_the_edit(diagnose):
    stored = part("a", {"rules": [ONE]})
    program = {"rules": [ONE, {"x": 2, "on": False, "__defaults": ["on"]}]}
    found = diagnose([stored], step("update", stored, program, changed=["rules[1].on"]))
    assert found["a"].causes == ("program",)


@pytest.mark.parametrize(
    ("value", "cause"), [(UNKNOWN, "cascade"), ("to-new", "cascade"), ("own", "program")]
)
def test_a_dependent(diagnose, value, cause):
    root = part("root", {"x": "old"})
    user = part("user", {"x": "to-old"}, propertyDependencies={"x": [root.urn]})
    found = diagnose(
        [root, user],
        step("update", root, {"x": "new"}, changed=["x"]),
        step("update", user, {"x": value}, changed=["x"]),
    )
    assert (found["user"].causes, found["user"].roots) == (
        (cause,),
        (root.urn,) * (cause == "cascade"),
    )


def test_a_provider_replacement_with_no_root_in_sight_fails_the_check(tmp_path):
    stored = part("a", ONE, provider="")
    report = assistant.check_events(
        *save(tmp_path, [step("replace", stored, ONE, keys=["provider"])])
    )
    assert (report.findings[0].causes, report.exit_code()) == (("unexplained",), 3)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("State version 3 is greater than schema version 2", "churn"),
        ('"__pulumi_raw_state_delta" does not apply cleanly', "churn"),
        ('objectEncoder failed on property "x": Expected a string', "unexplained"),
        ("access denied", "unexplained"),
    ],
)
def test_an_error(diagnose, message, cause):
    log_line = error("a log line", urn("a") + "\n")
    found = diagnose([part("a", ONE)], log_line, error(message, urn("a")))
    assert list(found) == ["a"]
    assert (found["a"].op, found["a"].causes) == ("error", (cause,))


@pytest.mark.parametrize(
    ("before", "after", "moved"),
    [
        ({"region": "north"}, {"region": "south"}, True),
        ({}, {"region": "north"}, False),
        ({"assumeRole": '{"a":1,"b":2}'}, {"assumeRole": '{"b":2,"a":1}'}, False),
        ({"retries": "1"}, {"retries": "2"}, False),
    ],
)
def test_target_changed(diagnose, before, after, moved):
    main = provider(name="main", **before)
    stored = part("a", ONE, provider=main.reference)
    own = step("update", stored, ONE, changed=["x"])
    own[0]["resourcePreEvent"]["metadata"]["provider"] = main.reference
    found = diagnose(
        [main, stored], step("update", main, {"version": "2.0.0", **after}, changed=after), own
    )
    assert ("target-changed" in found["a"].hazards) is moved


def test_provider_credentials_are_never_shown(diagnose):
    main = provider(name="main", apiKey="old-key")
    found = diagnose(
        [main], step("update", main, {"version": "1.0.0", "apiKey": "new-key"}, changed=["apiKey"])
    )
    assert (found["main"].properties[0].before, found["main"].properties[0].after) == (
        "[hidden]",
    ) * 2


NAMED = {"name": "id-a", "size": 1}


@pytest.mark.parametrize(
    ("inputs", "op", "change", "hazards"),
    [
        (NAMED, "update", {"name": "b"}, ("missing-replace",)),
        (NAMED, "update", {"size": 2}, ()),
        (NAMED, "replace", {"name": "b"}, ()),
        (NAMED, "replace", {"size": 2}, ("same-object",)),
        ({**NAMED, "label": "id-a"}, "update", {"label": "b"}, ()),
        ({"name": "other", "size": 1}, "replace", {"size": 2}, ()),
    ],
)
def test_hazards_of_an_input_that_is_the_id(diagnose, inputs, op, change, hazards):
    stored = part("a", inputs)
    keys = change if op == "replace" else ()
    assert (
        diagnose([stored], step(op, stored, inputs | change, changed=change, keys=keys))[
            "a"
        ].hazards
        == hazards
    )


def test_deleting_first_is_not_the_same_object_hazard(diagnose):
    stored = part("a", NAMED)
    edit = {"inputs": NAMED | {"size": 2}, "changed": ["size"], "keys": ["size"]}
    found = diagnose([stored], step("delete-replaced", stored), step("replace", stored, **edit))
    assert (found["a"].op, found["a"].hazards) == ("replace", ())


def test_a_resource_renamed_in_the_program_would_delete_its_own_object(diagnose):
    stored = part("a", NAMED)
    found = diagnose([stored], step("create", urn("b"), NAMED), step("delete", stored))
    assert found["a"].hazards == ("same-object",)


@pytest.mark.parametrize(("version", "needless"), [("6.2", True), ("2.6.13", False)])
def test_a_real_redis_downgrade_needs_its_replacement(tmp_path, version, needless):
    token = "aws:elasticache/replicationGroup:ReplicationGroup"
    aws = urn("default_5_43_0", "pulumi:providers:aws") + "::p"
    stored = part("cache", {"engineVersion": "2.8.24"}, token=token, provider=aws)
    events = step(
        "replace",
        stored,
        {"engineVersion": version},
        changed=["engineVersion"],
        keys=["engineVersion"],
    )
    events[0]["resourcePreEvent"]["metadata"]["provider"] = aws
    (finding,) = assistant.check_events(*save(tmp_path, [events])).findings
    assert [remedy.version for remedy in finding.remedies] == ["6.7.0"] * needless


NEW_TYPE, OTHER_TYPE = "kit:index:Piece", "kit:other:Piece"


def renaming(tmp_path, stored, created, renames):
    groups = [
        *(step("create", new, ONE) for new in created),
        *(step("delete", old) for old in stored),
    ]
    return assistant.check_events(*save(tmp_path, groups, state(*stored)), renames=renames).findings


def test_a_rename_is_one_finding_that_keeps_an_edit_in_sight(tmp_path):
    stored = part("a", {"x": 0})
    (finding,) = renaming(tmp_path, [stored], [urn("a", NEW_TYPE)], {"Part": NEW_TYPE})
    assert (finding.previous_urn, finding.causes) == (stored.urn, ("renamed", "program"))


def test_an_ambiguous_rename_is_refused_with_its_candidates(tmp_path):
    created = [urn("a", NEW_TYPE), urn("a", OTHER_TYPE)]
    findings = renaming(tmp_path, [part("a", ONE)], created, {"Part": "Piece"})
    (deleted,) = [finding for finding in findings if finding.op == "delete"]
    assert deleted.causes == ("unexplained",)
    assert deleted.reason == "a rename to kit:Piece or kit:other:Piece is ambiguous"


def test_two_types_that_merge_into_one_are_not_paired(tmp_path):
    stored = [part("a", ONE), part("a", ONE, token=OTHER_TYPE)]
    findings = renaming(
        tmp_path, stored, [urn("a", NEW_TYPE)], {"Part": NEW_TYPE, OTHER_TYPE: NEW_TYPE}
    )
    assert sorted(finding.op for finding in findings) == ["create", "delete", "delete"]


@pytest.mark.parametrize("created", [urn("b", NEW_TYPE), urn("a", "else:index:Piece")])
def test_another_name_or_provider_is_no_rename(tmp_path, created):
    findings = renaming(tmp_path, [part("a", ONE)], [created], {"Part": "Piece"})
    assert [finding.causes for finding in findings] == [("program",), ("program",)]


@pytest.mark.parametrize("closing", ["preview failed", "Program exited with non-zero exit code: 1"])
def test_a_program_that_reports_on_standard_error(tmp_path, closing):
    printed = "Error: Property subjects does not exist on 'kit:index:Part'\n  on line 8"
    output = [{"diagnosticEvent": {"severity": "info#err", "message": printed}}]
    (problem,) = assistant.check_events(*save(tmp_path, [output, error(closing)])).stacks[0].errors
    assert problem.kind == "program"
    assert problem.message.endswith("Property subjects does not exist on 'kit:index:Part'")
