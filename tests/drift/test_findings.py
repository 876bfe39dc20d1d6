"""What a finding tells a person: its actions, its severity and its age, in each format."""

import json
import shlex
import subprocess
import tomllib
from dataclasses import replace
from datetime import timedelta

import pytest
import yaml
from hypothesis import example, given, strategies
from markdown_it import MarkdownIt

from assistant.drift.check import built_in_guards
from assistant.drift.guards import is_guarded
from assistant.drift.ignores import with_ignores
from assistant.drift.notices import notices
from assistant.drift.observation import Observation
from assistant.drift.record import DriftRecord
from assistant.drift.snippets import argument, ignore_rule
from assistant.drift.status import remembered, with_statuses
from assistant.fleet.merging import merge_files
from assistant.fleet.render import render
from assistant.model.evidence import Answer
from assistant.model.report import Report
from assistant.model.schema import PackageSchema
from assistant.model.settings import Guard, Settings
from assistant.model.state import digest
from assistant.model.urn import name_of
from assistant.model.values import Secret
from assistant.program.project import Project
from assistant.program.yaml_lines import yaml_declarations
from tests.support.browser import opened_page
from tests.support.drifting import TODAY, gone, read, stack, stored

ODD = "a'b\"c $(id) `id` ```<b> [x]*\\ "
BOX = stored("Box", "one", {"size": 1, "tags": {"a": "1"}}, sourcePosition="project:///app.py#7")
NO_RECORD = DriftRecord(format_version=1, known={})


def actions(*observations, **options):
    return {remedy.kind: remedy for remedy in stack(*observations, **options).findings[0].remedies}


def test_a_finding_in_text():
    urn = "urn:pulumi:prod::shop::cloud:index:Box::one"
    assert render(Report(stacks=(stack(read(BOX, ["size"], size=2.0)),))).splitlines() == [
        "Stack prod: drift",
        "Read 1 resource: 1 edited.",
        "Checked on 2030-06-01 (UTC).",
        "",
        "New drift",
        "  edited one (cloud:Box)",
        "    size: 1 → 2.0",
        "    new, first seen 2030-06-01; ID id-one; declared at app.py:7",
        "    → revert: Deploy it again.",
        f"      pulumi up --refresh --stack prod --target {urn}",
        "    → adopt: Write this in its arguments. Then refresh.",
        "      size=2,",
        f"      pulumi refresh --stack prod --target {urn}",
        "    → ignore: Add this to `assistant.toml`, with your reason and date.",
        "      [[ignore]]",
        '      stack = "shop/prod"',
        f'      urn = "{urn}"',
        '      property = "size"',
        '      reason = "TODO: say why"',
        "      expires = 2030-07-01",
    ]


def test_odd_names_survive_the_shell_markdown_and_the_settings():
    entry = stored("Box", ODD, {"tags": {ODD: "1", "b": "1"}})
    report = stack(read(entry, ["tags"], tags={ODD: "2", "b": "1"}), folder="my infra")
    tokens = MarkdownIt().parse(render(Report(stacks=(report,)), "markdown"))
    revert, value, refresh, rule = (token.content for token in tokens if token.type == "fence")
    for command in (revert, refresh):
        assert shlex.split(command)[-6:] == [
            "--cwd",
            "my infra",
            "--stack",
            "prod",
            "--target",
            entry.urn,
        ]
    assert eval(f"dict({value})") == {"tags": {ODD: "2", "b": "1"}}

    rules = Settings.model_validate(tomllib.loads(rule)).ignore
    assert with_ignores(report, rules, TODAY).findings == ()
    assert with_ignores(report, rules, TODAY + timedelta(31)).findings
    other = stack(read(entry, ["tags"], tags={ODD: "1", "b": "2"}))
    assert with_ignores(other, rules, TODAY).findings


@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize(
    "name",
    ["a\tb", "a\nb", "end\n\n", "\r\x1b[2J", "\u202e%s\\t'\"$(id)!", "👩\u200d💻"],
    ids=ascii,
)
def test_a_printed_command_targets_a_name_with_control_characters(shell, name):
    entry = stored("Box", name, {"size": 1})
    report = Report(stacks=(stack(read(entry, ["size"], size=2)),))
    for form in ("text", "markdown"):
        lines = map(str.strip, render(report, form).splitlines())
        revert, refresh = (line for line in lines if line.startswith("pulumi "))
        script = f"pulumi() {{ printf '%s\\0' \"$@\"; }}\n{revert}\n{refresh}"
        words = subprocess.check_output([shell, "-c", script]).decode().split("\0")
        assert [words[n + 1] for n, word in enumerate(words) if word == "--target"] == [
            entry.urn
        ] * 2


@given(strategies.text())
@example("$$ ${x} $${y} 🚀 🏴\U000e0067 \x7f\x85\u2028")
def test_a_snippet_gives_back_any_text(text):
    python, program = (argument("tags", {text: text}, None, r) for r in ("python", "yaml"))
    assert eval(f"dict({python})") == {"tags": {text: text}}
    # Pulumi reads `$$` as `$`, in keys too.
    assert yaml.safe_load(program) == {"tags": {text.replace("$", "$$"): text.replace("$", "$$")}}
    urn = f"<{text.replace('*', '')}>"
    assert tomllib.loads(ignore_rule("prod", urn, "", TODAY))["ignore"][0]["urn"] == urn


def test_a_snippet_has_typescripts_own_escapes():
    assert argument("flag", "🏴\U000e0067", None, "nodejs") == 'flag: "🏴\\u{e0067}",'


@pytest.mark.parametrize(
    ("live", "diff", "words", "has_command"),
    [
        (["a", "c"], Answer({("items",): True}), "That replaces the resource", True),
        (["a"], Answer({("items",): True}), "`--refresh` replaces the resource", False),
        (["a", "c"], None, "may replace the resource", True),
    ],
    ids=["an edit", "perhaps no edit", "the plugin cannot say"],
)
def test_a_revert_that_replaces_says_so(live, diff, words, has_command):
    seen = replace(read(stored("Box", "one", {"items": ["a", "b"]}), items=live), live_diff=diff)
    revert = actions(seen)["revert"]
    assert (words in revert.summary, bool(revert.commands)) == (True, has_command)
    assert ("(forces replacement)" in render(Report(stacks=(stack(seen),)))) is (diff is not None)


def test_a_star_that_would_target_others_is_pointed_out():
    star, www = (stored("Box", name, {"size": 1}) for name in ("*.example.com", "www.example.com"))
    edited = read(star, ["size"], size=2)
    assert "selects 1 other" in stack(edited, read(www)).findings[0].notes[0]
    assert stack(edited).findings[0].notes == ()


@pytest.mark.parametrize(
    ("runtime", "snippet"),
    [
        ("python", 'log_rule={"is_on": True, "labels": {"myKey": "${x}"}},'),
        ("nodejs", 'logRule: {"isOn": true, "labels": {"myKey": "${x}"}},'),
        ("yaml", 'logRule: {"isOn": true, "labels": {"myKey": "$${x}"}}'),
    ],
)
def test_the_value_to_adopt_is_in_the_programs_language(runtime, snippet):
    fields = {"isOn": {"type": "boolean"}, "labels": {"type": "object"}}
    inputs = {"logRule": {"type": "object", "properties": fields}}
    schema = PackageSchema({"resources": {BOX.type: {"inputProperties": inputs}}})
    live = {"isOn": True, "labels": {"myKey": "${x}"}, "madeAt": "noon"}
    seen = read(BOX, ["logRule"], schema.resource(BOX.type), logRule=live)
    assert actions(seen, runtime=runtime)["adopt"].snippet == snippet
    assert runtime != "yaml" or yaml.safe_load(snippet)["logRule"]["isOn"] is True


@pytest.mark.parametrize(
    ("inputs", "live", "fields"),
    [
        ({"key": Secret("old-canary")}, {"key": Secret("new-canary")}, {"id": "old-canary"}),
        ({"key": Secret("k"), "url": "a"}, {"key": Secret("l"), "url": "from-canary"}, {}),
        (
            {"env": {"a": Secret("canary"), "b": "1"}},
            {"env": {"a": Secret("canary"), "b": "2"}},
            {},
        ),
        ({"key": Secret("canary"), "url": "a"}, {"url": "https://host/canary"}, {}),
        ({"key": Secret("canary"), "env": {"a": "1"}}, {"env": {"a": "1", "canary": "2"}}, {}),
        ({"rules": [{"a": "1"}]}, {"rules": [{"a": "1"}, {"a": Secret("canary")}]}, {}),
    ],
    ids=["itself", "derived", "beside", "copied", "as a key", "in an item"],
)
def test_no_secret_is_in_an_action_a_record_or_a_notice(inputs, live, fields):
    report = Report(stacks=(stack(read(stored("Box", "one", inputs, **fields), live, **live)),))
    record = remembered(NO_RECORD, report, announced=True)
    assert len(report.findings[0].remedies) == 3
    assert "canary" not in render(report, "json") + record.model_dump_json() + str(notices(report))


def test_what_a_deployment_would_not_undo_gets_no_command():
    group = stored("Group", "web", {}, {"arns": []})
    link = stored("GroupLink", "link", {"group": "id-web", "arn": "own"})
    schema = PackageSchema({"resources": {group.type: {"inputProperties": {"arns": {}}}}})
    found = actions(read(group, (), schema.resource(group.type), arns=["own", "new"]), read(link))
    assert (found["revert"].commands, found["adopt"].snippet) == ((), "")
    assert "`cloud:GroupLink`" in found["adopt"].summary


def test_no_revert_is_offered_whose_refresh_would_hide_another_change():
    tags = {"a": "by hand"}
    partly = actions(read(replace(BOX, inputs={"size": 1}), ["size"], size=2, tags=tags))["revert"]
    assert (partly.commands, "`tags`" in partly.summary, "`size`" in partly.summary) == (
        (),
        True,
        False,
    )
    assert actions(read(BOX, ["size", "tags"], size=2, tags=tags))["revert"].commands


@pytest.mark.parametrize(
    ("inputs", "shows", "snippet"),
    [
        ({}, ["state"], 'state="off",'),
        ({}, ["state", "isOn"], 'is_on=False,\nstate="off",'),
        ({"isOn": True}, ["state"], 'is_on=False,\nstate="off",'),
    ],
    ids=["left out", "the plugin would undo it", "the program sets it"],
)
def test_a_deprecated_argument_is_adopted_only_where_it_is_needed(inputs, shows, snippet):
    fields = {"isOn": {"deprecationMessage": "Use state"}, "state": {}}
    rule = stored("Rule", "one", inputs, {"isOn": True, "state": "on"})
    schema = PackageSchema({"resources": {rule.type: {"inputProperties": fields}}})
    seen = read(rule, shows, schema.resource(rule.type), isOn=False, state="off")
    adopt = actions(replace(seen, noticed=frozenset()))["adopt"]
    assert (adopt.snippet, "`is_on`" in adopt.summary) == (snippet, "is_on" not in snippet)


def test_an_item_in_a_deprecated_list_is_still_to_be_declared():
    role = stored("Role", "web", {"hours": 1}, {"arns": []})
    link = stored("RoleLink", "link", {"role": "id-web", "arn": "own"})
    fields = {"arns": {"deprecationMessage": "Use a link"}, "hours": {}}
    schema = PackageSchema({"resources": {role.type: {"inputProperties": fields}}})
    seen = read(role, ["hours"], schema.resource(role.type), arns=["own", "admin"], hours=2)
    assert "new in `arns` as `cloud:RoleLink`" in actions(seen, read(link))["adopt"].summary


def test_a_yaml_program_gives_the_line_that_state_lacks(tmp_path):
    (tmp_path / "Pulumi.yaml").write_text(
        "name: shop\nruntime: yaml\nresources:\n"
        "  plain: {type: cloud:Box}\n"
        "  key:\n    name: logical\n"
        "  twice: {type: cloud:Box}\n"
    )
    boxes = [stored("Box", name, {}) for name in ("plain", "logical", "key", "twice")]
    seen = map(gone, [*boxes, stored("Bag", "twice", {})])
    report = stack(*seen, lines=yaml_declarations(Project.find(tmp_path)))
    sources = {name_of(f.urn): f.source for f in report.findings if f.source}
    assert sources == {"plain": "Pulumi.yaml:4", "logical": "Pulumi.yaml:5"}

    (tmp_path / "Main.yaml").write_text("resources:\n  plain: {}\n")
    assert yaml_declarations(Project.find(tmp_path)) == {"plain": "Main.yaml:2"}
    for broken in ("resources: [", "resources: 1", ""):
        (tmp_path / "Main.yaml").write_text(broken)
        assert yaml_declarations(Project.find(tmp_path)) == {}


def test_a_doubtful_deletion_gets_no_refresh():
    assert list(actions(Observation(BOX, Answer(), misread="why"))) == ["ignore"]
    assert list(actions(gone(BOX))) == ["revert", "adopt", "ignore"]


@pytest.mark.parametrize(
    ("token", "path", "is_high"),
    [
        ("aws:ec2/securityGroup:SecurityGroup", "ingress[0].cidrBlocks", True),
        ("aws:ec2/securityGroup:SecurityGroup", "description", False),
        ("aws:iam/role:Role", "assumeRolePolicy", True),
        ("aws:rds/instance:Instance", "publiclyAccessible", True),
        ("aws:ec2/instance:Instance", "rootBlockDevice.encrypted", True),
        ("aws:s3/bucket:Bucket", "tags.policy", False),
        ("aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule", "toPort", True),
        ("aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule", "tags.a", False),
        ("cloudflare:index/record:Record", "ttl", False),
        ("cloudflare:index/record:Record", "content", True),
        ("cloudflare:index/record:Record", "tags.owner", True),
        ("cloudflare:index/zone:Zone", "content", False),
    ],
)
def test_what_guards_access(token, path, is_high):
    own = Guard(type="cloudflare:Record", properties=("content", "tags.owner"))
    assert is_guarded(token, path, [*built_in_guards(), own]) is is_high


OPEN_POLICY = json.dumps({"Statement": [{"Effect": "Allow", "Principal": "*"}]})


@pytest.mark.parametrize(
    ("before", "live"),
    [
        ({}, {"policy": OPEN_POLICY}),
        ({}, {"document": OPEN_POLICY}),
        ({}, {"publiclyAccessible": True}),
        ({"publiclyAccessible": None}, {"publiclyAccessible": True}),
        ({}, {"network": {"zone": "a", "publicAccess": True}}),
        ({"encryptionRules": [{"key": "a"}]}, {"encryptionRules": []}),
        ({"encryptionRules": [{"key": "a"}]}, {"encryptionRules": None}),
        ({"rules": [{"kmsKeyId": "a"}]}, {"rules": []}),
    ],
    ids=str,
)
def test_what_guards_access_is_reported_though_the_plugin_would_leave_it(before, live):
    box = stored("Box", "one", {}, before)
    schema = PackageSchema(
        {"resources": {box.type: {"inputProperties": {key: {} for key in live}}}}
    )
    report = Report(stacks=(stack(read(box, (), schema.resource(box.type), **live)),))
    assert ([f.severity for f in report.findings], report.exit_code()) == (["high"], 3)


@pytest.mark.parametrize(
    "live",
    [
        {"tier": "basic"},
        {"publiclyAccessible": False},
        {"network": {"zone": "a", "publicAccess": False}},
        {"labels": {"policy": "a"}},
    ],
    ids=str,
)
def test_a_harmless_value_that_state_never_had_stays_noise(live):
    assert stack(read(stored("Box", "one", {}), **live)).findings == ()


def test_severe_drift_comes_first_in_reports_and_messages():
    plain = [read(stored("Box", f"a{n}", {"size": 1}), ["size"], size=2) for n in range(30)]
    opened = read(stored("Box", "opened", {"public": False}), ["public"], public=True)
    report = Report(stacks=(stack(*plain, name="a"), stack(*plain, opened, gone(BOX), name="b")))
    assert notices(report)[0].body.splitlines()[:3] == [
        "High: shop/b: deleted one (cloud:Box)",
        "High: shop/b: edited opened (cloud:Box) public",
        "shop/a: edited a0 (cloud:Box) size",
    ]
    text = render(report)
    assert text.index("deleted one") < text.index("edited opened") < text.index("edited a0")
    assert "\n  1 cloud:Box deleted (high severity) in 1 stack: shop/b\n" in text
    assert "delete 1 of" not in text


def test_a_finding_keeps_its_first_day_while_it_stands():
    record, ages = NO_RECORD, []
    for night, size in enumerate([2, 2, 2, 3, 1, 3]):
        run = stack(read(BOX, ["size"] * (size > 1), size=size), day=TODAY + timedelta(night))
        report = with_statuses(Report(stacks=(run,)), record)
        record = remembered(record, report, announced=night > 0)
        ages += [(f.status, (f.first_seen - TODAY).days) for f in report.findings]
    assert ages == [("new", 0), ("new", 0), ("known", 0), ("new", 3), ("new", 5)]


def test_a_list_in_a_record_without_days_stays_known_in_any_order():
    group = stored("Group", "web", {}, {"arns": []})
    link = read(stored("GroupLink", "link", {"group": "id-web", "arn": "own"}))
    marks = {group.urn: (f"arns={digest(['new'])[:16]}",)}
    record, seen = DriftRecord(format_version=1, known={"shop/prod": marks}), []
    for arns in (["own", "new"], ["new", "own"], ["own", "new", "newer"]):
        report = with_statuses(
            Report(stacks=(stack(read(group, ["arns"], arns=arns), link),)), record
        )
        record = remembered(record, report, announced=True)
        seen += [(f.status, f.first_seen) for f in report.findings]
    assert seen == [("known", None), ("known", None), ("new", TODAY)]


def test_a_saved_report_with_former_marks_still_opens(tmp_path):
    report = Report(stacks=(stack(read(BOX, ["size"], size=2)),))
    saved = json.loads(render(report, "json"))
    saved["stacks"][0]["findings"][0]["properties"][0]["former_marks"] = ["size=0123"]
    (tmp_path / "report.json").write_text(json.dumps(saved))
    assert render(merge_files([tmp_path / "report.json"])) == render(report)


def two_hundred():
    """In 8 stacks: 40 of high severity, and 120 known for 12 days."""

    def run(day, numbers):
        def seen(number):
            entry = stored(
                "Box",
                f"box-{number}",
                {"size": 1},
                sourcePosition=f"project:///app.py#{number + 3}",
            )
            return read(entry, ["size"], size=number + 2) if number % 5 else gone(entry)

        stacks = (stack(*map(seen, numbers), name=f"prod-{n}", day=day) for n in range(8))
        return Report(stacks=tuple(stacks))

    record = remembered(NO_RECORD, run(TODAY - timedelta(12), range(15)), announced=True)
    return with_statuses(run(TODAY, range(25)), record)


def test_actions_give_way_to_findings_in_a_comment():
    text = render(two_hundred(), "markdown")
    assert (text.count("first seen"), text.count("[[ignore]]")) == (200, 0)
    assert "Actions are left out" in text


def test_the_fleets_page_filters_in_a_browser(tmp_path):
    with opened_page(tmp_path, render(two_hundred(), "html")) as page:
        shown, counts = page.locator("[data-status]:visible"), []
        for name, value in (("severity", "high"), ("status", "known"), ("stack", "shop/prod-3")):
            counts.append(shown.count())
            page.select_option(f"#{name}", value)
        assert [*counts, page.inner_text("#shown")] == [200, 40, 24, "3 of 200 shown"]
        assert "known, first seen 2030-05-20 (12 days old)" in shown.first.inner_text()
        shown.first.locator("summary").click()
        assert "--stack prod-3 --target" in shown.first.locator("pre").first.inner_text()
