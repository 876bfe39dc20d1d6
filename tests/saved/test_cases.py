"""Saved previews that were once misread, each beside its near misses."""

import json

import pytest

import assistant
from tests.saved.answers import CASES, advice, causes

ROWS = {
    "alias-phantom-delete": (0, [("second", "program")], None),
    "aws7-default-tags": (3, [("jobs", "unexplained")], "reads the cloud"),
    "cloud-events/wrapped.json": (0, [("mascot", "program")], None),
    "cloud-events/lines.jsonl": (0, [("mascot", "program")], None),
    "component-adds-children": (3, [("edge-private-1", "provider-change")] * 3, "on awsx 3.1.0"),
    "empty-block-edit": (0, [("front", "program")], None),
    "component-swaps-child": (3, [("work-vpc-cni", "unexplained")] * 3, "Stay on eks 2.5.2"),
    "computed-checksum": (3, [("edge", "unexplained")], "`assistant check` on the stack"),
    "config-now-required": (1, [], "`pulumi config set azure:subscriptionId`"),
    "error-on-stored-output": (1, [("archive", "churn")], "stay on aws 6.68.0"),
    "error-without-state/preview.json": (1, [("login", "churn")], "`assistant repair`"),
    "new-field-replaces": (3, [("apps", "unexplained", "same-object")], "To keep the object"),
    "provider-written-input": (3, [("edge", "provider-change")], "stay on azure-native 2.89.0"),
    "replaced-by-itself": (3, [("uploads", "program", "same-object")], "To keep the object"),
    "text-diagnostics/preview.txt": (1, [("archive", "churn")], "`assistant repair`"),
    "text-empty-block/preview.txt": (3, [("pool-launchTemplate", "unexplained")], "--json"),
    "text-of-up-details/preview.txt": (3, [("charts", "unexplained")], "--json"),
    "text-shows-output/preview.txt": (3, [("worker", "unexplained")], "--json"),
    "error-names-state": (1, [("archive", "churn")], "`assistant repair`"),
    "error-panic-dropped": (1, [("login", "churn")], "another version"),
    "hidden-config-key": (1, [], "`pulumi config rm cloudflare:accountId`"),
    "json-computed-outputs/preview.json": (0, [("mascot", "program")], None),
    "kubeconfig-same-cluster": (3, [("work-eks-k8s", "provider-change")], "Stay on eks 2.3.0"),
    "native-default-command": (3, [("seed", "unexplained")], "`assistant check` on the stack"),
    "pasted-step/step.json": (1, [("www", "churn")], "`assistant repair`"),
    "pasted-text/preview.txt": (
        3,
        [("challenge", "churn"), ("moved", "churn", "program")],
        "`assistant repair`",
    ),
    "provider-key-renamed": (3, [("main", "program", "target-changed")], "Confirm the account"),
    "provider-replaced-on-version": (
        3,
        [("default_0_0_8", "churn"), ("web", "cascade")],
        "another version",
    ),
    "refresh-etag": (3, [("core", "unexplained")], "`ignoreChanges` to `subnets[*].etag`"),
    "refresh-run-program": (0, [], None),
    "refresh-run-program/failed.events.jsonl": (
        1,
        [("worker", "provider-change")],
        "Stay on awsx 2.22.0",
    ),
}


@pytest.mark.parametrize("row", ROWS)
def test_the_right_answer(check, row):
    code, found, advised = ROWS[row]
    report = check(*row.split("/"))
    assert (report.exit_code(), causes(report)) == (code, found)
    assert advised in advice(report) if advised else not advice(report)


@pytest.mark.parametrize(
    "case",
    [
        "alias-phantom-delete",
        "aws7-default-tags",
        "component-adds-children",
        "kubeconfig-same-cluster",
        "provider-key-renamed",
        "refresh-etag",
        "refresh-run-program",
    ],
)
def test_the_events_alone_give_the_same_answer(check, case):
    assert causes(check(case, state=False)) == ROWS[case][1]


@pytest.mark.parametrize(
    ("row", "shown", "never"),
    [
        ("component-adds-children", "awsx 3.1.0 → 3.2.0", "changed by you"),
        ("empty-block-edit", "defaultAction.block: not set → {}", "repair"),
        ("component-swaps-child", "eks goes from 2.5.2 to 3.0.0", "--rename"),
        ("config-now-required", "a plan/apply operation", "Needs a decision"),
        ("error-on-stored-output", "`rules[0].filter.objectSizeGreaterThan`", "to decide on"),
        ("error-without-state/preview.json", "cannot read the stored state", "not in state"),
        ("new-field-replaces", "state lacks this new field", "accept the"),
        ("text-empty-block/preview.txt", "instanceMarketOptions: not set → {}", "[secret]"),
        ("text-of-up-details/preview.txt", "ports[0].external: 8080 → 9090 (forces", "[secret]"),
        ("text-shows-output/preview.txt", 'networkMode: "bridge" → not set', "changed by you"),
        ("error-panic-dropped", "crashed: panic: assignment to entry in nil map", "EOF"),
        ("hidden-config-key", "`cloudflare:accountId`", "aaaaaaaa"),
        ("json-computed-outputs/preview.json", "length: 2 → 3", " id"),
        ("provider-key-renamed", "assumeRoles: not set →", "222222222222"),
        ("provider-replaced-on-version", "version alone", "accept"),
        ("refresh-etag", '000000000001\\"" → "W/', "To keep what the cloud has"),
        ("refresh-run-program/failed.events.jsonl", "Cannot read properties", "monitor"),
    ],
)
def test_what_the_report_says(check, row, shown, never):
    text = assistant.render(check(*row.split("/")))
    assert shown in text
    assert never not in text


@pytest.mark.parametrize("recipe", ["recipe.yaml", "recipe-that-works.yaml"])
def test_a_recipe_can_put_an_empty_block_into_the_inputs(check, recipe):
    options = {"recipes": CASES / "empty-block-recipe" / recipe}
    assert causes(check("empty-block-recipe", **options)) == [("mailer", "churn", "same-object")]
    edit = ('"replication": {"auto": {}}', '"replication": {"userManaged": {}}')
    edited = check("empty-block-recipe", "events.jsonl", edit, **options)
    assert causes(edited) == [("mailer", "program", "same-object")]


def test_the_same_role_under_its_new_key_is_no_hazard(check):
    report = check("provider-key-renamed", "events.jsonl", ("222222222222", "111111111111"))
    assert (report.exit_code(), causes(report)) == (0, [("main", "program")])


def test_another_server_is_still_a_hazard(tmp_path):
    folder = CASES / "kubeconfig-same-cluster"
    moved = (folder / "state.json").read_text().replace("work.eks.example", "old.eks.example")
    (tmp_path / "state.json").write_text(moved)
    (finding,) = assistant.check_events(folder / "events.jsonl", tmp_path / "state.json").findings
    assert finding.hazards == ("target-changed",)


def without_events(tmp_path, case, is_dropped, change=lambda metadata: None):
    events = [json.loads(line) for line in (CASES / case / "events.jsonl").read_text().splitlines()]
    kept = []
    for event in events:
        metadata = (event.get("resourcePreEvent") or event.get("resOutputsEvent") or {}).get(
            "metadata"
        )
        if metadata:
            change(metadata)
        if not (metadata and is_dropped(metadata)):
            kept.append(json.dumps(event | {"sequence": len(kept)}))
    (tmp_path / "events.jsonl").write_text("\n".join(kept))
    return assistant.check_events(tmp_path / "events.jsonl", CASES / case / "state.json")


@pytest.mark.parametrize(
    ("version", "old_inputs", "cause"),
    [
        ("3.2.0", {}, "unexplained"),
        ("3.2.0", {"cidrBlock": "10.0.0.0/16"}, "unexplained"),
        ("3.1.0", None, "program"),
        (None, None, "unexplained"),
        (None, {"cidrBlock": "10.0.0.0/16"}, "program"),
    ],
)
def test_who_adds_a_components_children(tmp_path, version, old_inputs, cause):
    def change(metadata):
        if metadata["type"] == "awsx:ec2:Vpc" and old_inputs is not None:
            metadata["old"]["inputs"] = old_inputs
        if metadata["type"] == "pulumi:providers:awsx" and metadata.get("new"):
            metadata["new"]["inputs"]["version"] = version

    def is_hidden(metadata):
        return version is None and metadata["type"] == "pulumi:providers:awsx"

    report = without_events(tmp_path, "component-adds-children", is_hidden, change)
    assert causes(report) == [("edge-private-1", cause)] * 3


def test_a_refresh_that_finds_a_declared_value_changed_is_drift(tmp_path):
    def change(metadata):
        if metadata["type"].endswith("VirtualNetwork"):
            read = metadata["new" if metadata["op"] == "refresh" else "old"]
            for side in ("inputs", "outputs"):
                read[side]["subnets"][0]["addressPrefix"] = "10.30.9.0/24"
            metadata["detailedDiff"] = {"subnets[0].addressPrefix": {"diffKind": "update"}}

    (finding,) = without_events(tmp_path, "refresh-etag", lambda _: False, change).findings
    (item,) = finding.properties
    assert (item.cause, item.before, item.after) == ("drift", '"10.30.1.0/24"', '"10.30.9.0/24"')


def test_a_lost_plugin_with_no_panic_is_not_churn(check):
    report = check("error-panic-dropped", "events.jsonl", ("panic: assignment", "assignment"))
    assert causes(report) == [("login", "unexplained")]


@pytest.mark.parametrize(
    "change",
    [
        lambda page: {**page, "events": page["events"][:-1]},
        lambda page: {**page, "continuationToken": "2"},
    ],
)
def test_part_of_pulumi_clouds_events_is_incomplete(tmp_path, change):
    page = json.loads((CASES / "cloud-events" / "wrapped.json").read_text())
    (tmp_path / "page.json").write_text(json.dumps(change(page)))
    assert assistant.check_events(tmp_path / "page.json").exit_code() == 1


@pytest.mark.parametrize(
    "paste",
    [
        "It wants to replace this:\n\n```json\n{}\n```\n\nAny ideas?\n",
        "```\npulumi version\n```\nand\n```\n{}\n```\n",
        "$ pulumi preview\n{}\n",
        "PS C:\\infra> pulumi preview\r\nwarning: A new version of Pulumi is available.\r\n{}",
    ],
)
@pytest.mark.parametrize(
    "row",
    ["pasted-step/step.json", "pasted-text/preview.txt", "json-computed-outputs/preview.json"],
)
def test_what_people_paste_around_a_preview(tmp_path, row, paste):
    (tmp_path / "pasted").write_text(paste.format((CASES / row).read_text()))
    report = assistant.check_events(tmp_path / "pasted")
    assert (report.exit_code(), causes(report)) == ROWS[row][:2]


@pytest.mark.parametrize("layout", ["{0},\n", "[{0}]", '{{"metadata": {0}}}'])
def test_steps_cut_out_of_a_preview(tmp_path, layout):
    (tmp_path / "pasted").write_text(
        layout.format((CASES / "pasted-step/step.json").read_text().strip())
    )
    report = assistant.check_events(tmp_path / "pasted")
    assert (report.exit_code(), causes(report)) == (1, [("www", "churn")])


@pytest.mark.parametrize(
    "value",
    [
        "[secret] => [secret]",
        '"a long text..." => "a long text..."',
        "{\n          ~ port: 1 => 2\n        }",
        '"_check.example.net" => output<string>',
    ],
)
def test_text_that_does_not_show_a_value_clears_nothing(check, value):
    edit = ('"_check.example.net" => "_check.example.net"', value)
    (challenge, _) = check("pasted-text", "preview.txt", edit).findings
    assert [item.path for item in challenge.properties if item.cause != "churn"] in (
        ["value"],
        ["value.port"],
    )


@pytest.mark.parametrize(
    "edit",
    [
        ("Resources:", ""),
        ("2 to replace", "50 to replace"),
        ("Resources:", "error: the provider failed\nResources:"),
    ],
)
def test_text_that_is_cut_or_failed_is_incomplete(check, edit):
    assert check("pasted-text", "preview.txt", edit).exit_code() == 1
