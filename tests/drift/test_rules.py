"""Drift against noise, ignore rules and the record, with near misses beside each."""

from datetime import date

import pytest

from assistant.drift.findings import judge
from assistant.drift.ignores import UNREAD, with_ignores
from assistant.drift.observation import Observation
from assistant.drift.record import DriftRecord
from assistant.drift.status import remembered, with_statuses
from assistant.drift.surroundings import Surroundings
from assistant.model.evidence import Answer
from assistant.model.redaction import Redactor
from assistant.model.report import DriftSummary, Problem, Report, StackReport
from assistant.model.schema import PackageSchema
from assistant.model.secrecy import with_secrets_marked
from assistant.model.settings import IgnoreRule
from assistant.model.state import Resource
from assistant.model.values import Secret

TYPE = "shop:index/box:Box"
URN = f"urn:pulumi:prod::shop::{TYPE}::box"
TEXT = {"type": "string"}
INPUTS = {
    "size": TEXT,
    "open": {"type": "boolean"},
    "tags": {"type": "object", "additionalProperties": TEXT},
    "ports": {"type": "array", "items": TEXT},
    "password": {**TEXT, "secret": True},
}
SPEC = {"inputProperties": INPUTS, "properties": INPUTS | {"etag": TEXT}}
SCHEMA = PackageSchema({"resources": {TYPE: SPEC}}).resource(TYPE)
QUIET = Answer()
TODAY = date(2030, 6, 1)


def shows(name):
    return Answer({(name,): False})


def judged(before, after, answer=QUIET, schema=SCHEMA, **fields):
    stored, live = (
        with_secrets_marked(Resource(URN, TYPE, {}, side, fields), schema)
        for side in (before, after)
    )
    return judge(Observation(stored, QUIET, live, answer, schema), Redactor(), Surroundings())


@pytest.mark.parametrize(
    ("before", "after", "answer", "verdict"),
    [
        ({"size": "1"}, {"size": "2"}, shows("size"), "drift"),
        ({"size": "1"}, {"size": "2"}, QUIET, "drift"),
        ({"size": "1"}, {}, QUIET, "drift"),
        ({"size": None}, {"size": ""}, shows("size"), "empty"),
        ({}, {"open": False}, QUIET, "empty"),
        ({}, {"open": False}, shows("open"), "drift"),
        ({"open": True}, {}, QUIET, "drift"),
        ({"ports": ["1", "2"]}, {"ports": ["2", "1"]}, QUIET, "order"),
        ({"ports": ["1", "2"]}, {"ports": ["2", "1"]}, shows("ports"), "drift"),
        ({"ports": ["1", "2"]}, {"ports": ["2", "1"]}, None, "drift"),
        ({"ports": ["1", "1", "2"]}, {"ports": ["2", "2", "1"]}, QUIET, "drift"),
        ({"etag": "a"}, {"etag": "b"}, QUIET, "output-only"),
        ({"etag": "a"}, {"etag": "b"}, shows("etag"), "drift"),
        ({"etag": "a"}, {"etag": "b"}, shows("size"), "unexplained"),
        ({"password": "hunter2"}, {}, QUIET, "write-only"),
        ({"password": "hunter2"}, {}, shows("password"), "drift"),
        ({}, {"size": "1"}, QUIET, "never-stored"),
        ({}, {"size": "1"}, shows("size"), "drift"),
        ({}, {"size": "1"}, None, "drift"),
        ({"tags": {"a": "1"}}, {"tags": {"a": "1", "b": "2"}}, QUIET, "drift"),
    ],
)
def test_a_difference_is_noise_only_on_evidence(before, after, answer, verdict):
    finding, noise = judged(before, after, answer)
    assert (finding.causes if finding else tuple(item.rule for item in noise)) == (verdict,)


def test_without_a_schema_a_changed_output_is_unexplained():
    finding, _ = judged({"etag": "a"}, {"etag": "b"}, schema=None)
    assert finding.causes == ("unexplained",)


@pytest.mark.parametrize(
    ("baseline", "misread", "cause"),
    [(QUIET, "", "drift"), (shows("size"), "", "unexplained"), (QUIET, "why", "unexplained")],
)
def test_gone_is_a_deletion_only_if_the_plugin_could_have_found_it(baseline, misread, cause):
    finding, _ = judge(
        Observation(Resource(URN, TYPE), baseline, misread=misread), Redactor(), Surroundings()
    )
    assert (finding.op, finding.causes) == ("delete", (cause,))


def test_ignore_changes_covers_its_own_path_only():
    before, after = {"tags": {"a": "1", "b": "1"}}, {"tags": {"a": "2", "b": "2"}}
    finding, noise = judged(before, after, shows("tags"), ignoreChanges=["tags.a"])
    assert ([p.path for p in finding.properties], noise[0].path) == (["tags.b"], "tags.a")


@pytest.mark.parametrize(
    ("before", "after", "fields"),
    [
        ({"password": "old-canary"}, {"password": "new-canary"}, {}),
        ({"password": "a", "size": "1"}, {"password": "b", "size": "derived-canary"}, {}),
        ({"tags": Secret({"a-canary": "1"})}, {"tags": Secret({"b-canary": "1"})}, {}),
        ({"size": "old-canary"}, {"size": "new-canary"}, {"additionalSecretOutputs": ["size"]}),
    ],
    ids=["by schema", "echoed elsewhere", "keys", "by option"],
)
def test_a_secret_leaves_neither_text_nor_digest(before, after, fields):
    finding, _ = judged(before, after, **fields)
    assert "canary" not in finding.model_dump_json()
    assert {item.fingerprint for item in finding.properties} == {""}


@pytest.mark.parametrize(
    ("stamp", "values", "expected"),
    [
        ("version", [2, 2, 3], ["new", "known", "new"]),
        ("lastModified", ["2030-01-02T00:00:00Z", "2030-01-03T00:00:00Z"], ["new", "new"]),
        ("version", ["5f4dcc3b5aa765d6", "e10adc3949ba59ab"], ["new", "known"]),
    ],
    ids=["by version", "by time", "never by what may be a digest of it"],
)
def test_a_second_change_to_a_secret_is_new(stamp, values, expected):
    before = {"password": "old", stamp: 1}
    runs = [judged(before, {"password": f"new-{v}", stamp: v})[0] for v in values]
    assert nights(*map(stack, runs)) == expected


def stack(*findings, **fields):
    fields = {"complete": True, "drift": DriftSummary(), **fields}
    return StackReport(stack="prod", project="shop", findings=findings, **fields)


def edit(size="2"):
    return judged({"size": "1", "tags": {"a": "1"}}, {"size": size, "tags": {"a": "2"}})[0]


DELETED = judge(Observation(Resource(URN, TYPE), QUIET), Redactor(), Surroundings())[0]


@pytest.mark.parametrize(
    ("rule", "left"),
    [
        ({"stack": "pro*"}, []),
        ({"stack": "shop/prod", "type": "shop:Box", "urn": "*::box"}, []),
        ({"type": TYPE, "expires": TODAY}, []),
        ({"property": "tags"}, ["size"]),
        ({"property": "tag"}, ["size", "tags.a"]),
        ({"stack": "other/prod"}, ["size", "tags.a"]),
        ({"stack": "prod", "urn": "*::bo"}, ["size", "tags.a"]),
        ({"type": TYPE, "expires": date(2030, 5, 31)}, ["size", "tags.a"]),
    ],
)
def test_an_ignore_rule_takes_what_it_names_and_counts_it(rule, left):
    result = with_ignores(stack(edit()), [IgnoreRule(reason="why", **rule)], TODAY)
    assert [item.path for f in result.findings for item in f.properties] == left
    assert sum(len(item.finding.properties) for item in result.drift.ignored) == 2 - len(left)
    assert bool(result.warnings) == (rule.get("expires", TODAY) < TODAY)


def test_a_rule_for_properties_does_not_hide_a_deletion():
    assert with_ignores(stack(DELETED), [IgnoreRule(reason="why", property="*")], TODAY).findings


@pytest.mark.parametrize(
    ("kind", "unreadable", "failing"),
    [(UNREAD, False, True), (UNREAD, True, False), ("suspect-read", True, True)],
)
def test_only_an_explicit_rule_excuses_a_failed_read(kind, unreadable, failing):
    problem = Problem(kind=kind, message="denied", urn=URN)
    failed = stack(complete=False, unreached=(URN,), errors=(problem,))
    rule = IgnoreRule(reason="why", type=TYPE, unreadable=unreadable)
    assert with_ignores(failed, [rule], TODAY).failing is failing


def nights(*runs, undelivered=()):
    record, seen = DriftRecord(format_version=1, known={}), []
    for night, run in enumerate(runs):
        report = with_statuses(Report(stacks=(run,)), record)
        record = remembered(record, report, announced=night not in undelivered)
        drift = report.stacks[0].drift
        statuses = [finding.status for finding in report.findings]
        seen.append(" ".join([*statuses, *["resolved"] * len(drift.resolved if drift else ())]))
    return seen


def test_a_finding_is_new_again_when_it_changes_or_returns():
    runs = [stack(edit()), stack(edit()), stack(edit("3")), stack(DELETED), stack(), stack(DELETED)]
    assert nights(*runs) == ["new", "known", "new", "new", "resolved", "new"]


@pytest.mark.parametrize(
    "failed", [stack(complete=False), stack(complete=False, drift=None)], ids=["partly", "wholly"]
)
def test_a_failed_stack_resolves_nothing(failed):
    assert nights(stack(edit()), failed, stack(edit())) == ["new", "", "known"]


def test_what_was_not_delivered_stays_new():
    assert nights(*[stack(edit())] * 3, undelivered={0}) == ["new", "new", "known"]


def test_one_empty_block_for_another_is_drift():
    finding, noise = judged({"tags": {"allow": {}}}, {"tags": {"block": {}}}, shows("tags"))
    assert (finding.causes, list(noise)) == (("drift",), [])
