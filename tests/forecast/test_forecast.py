"""Forecasts from state files, on a test provider. No Pulumi CLI takes part."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from assistant.fleet.render import render
from assistant.forecast.forecasting import forecast
from assistant.model.errors import InputError
from assistant.model.state import Resource
from assistant.model.urn import name_of
from assistant.model.values import Secret
from assistant.program.source import source_of
from tests.support.processes import is_running, wait_until
from tests.support.running import ASSISTANT, assistant
from tests.support.widget_plugin import GADGET, GIZMO, THING
from tests.support.widgets import verdicts, widget

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it uses a shell script")


def edits_of(report):
    return {
        (edit.kind, edit.path, edit.to): [
            (name_of(site.urn), site.source, site.value) for site in edit.sites
        ]
        for edit in report.stacks[0].forecast.code_edits
    }


def test_a_quiet_bump_exits_0_and_a_difference_from_before_is_never_quiet(widgets, capfd):
    widgets.install("1.2.0")
    assert forecast(widgets.state_file(widget("a")), "widgets@1.2.0").exit_code() == 0

    state = widgets.state_file(widget("a"), widget("drifted", size=1, outputs={"size": 2}))
    report = forecast(state, "widgets@1.2.0")
    assert verdicts(report) == {"a": "quiet", "drifted": "person"}
    assert [finding.causes for finding in report.findings] == [("pre-existing",)]
    assert capfd.readouterr() == ("", "")


def test_churn_is_repairable_unless_a_real_difference_stays(widgets):
    widgets.install("1.1.0")
    drifted = widget("drifted", color="red", outputs={"color": "blue"})
    report = forecast(widgets.state_file(widget("a"), drifted), "widgets@1.1.0")
    assert verdicts(report) == {"a": "repairable", "drifted": "person"}
    first = report.findings[0]
    assert (first.op, first.causes, first.op_after_repair) == ("replace", ("churn",), "same")
    assert (report.exit_code(), report.exit_code({"drift"})) == (3, 0)


def test_what_a_read_will_decide_is_not_put_up_for_review(widgets):
    widgets.install("8.2.0")
    changed = widget("changed", size=1, outputs={"size": 2})
    report = forecast(widgets.state_file(widget("unset"), changed), "widgets@8.2.0")
    assert verdicts(report) == {"unset": "person", "changed": "person"}
    assert "1 to be decided by a read of the cloud, 1 in need of review" in render(report)


def test_every_code_edit_is_listed_at_once_with_its_line_and_value(widgets):
    widgets.install("2.0.0")
    state = widgets.state_file(
        widget("plain", line=3, outputs={"region": Secret("hidden-north")}),
        widget("full", line=9, color="red", zones=["z1"], size=3),
        widget("gone", GADGET, line=20),
        widget("moved", GIZMO, line=30),
    )
    report = forecast(state, "widgets@2.0.0")
    edits = edits_of(report)
    full = [("full", "infra/app.py:9", None)]
    assert edits.pop(("removed-output", "legacyId", None))
    assert edits.pop(("removed-output", "color", None))
    assert edits.pop(("removed-output", "zones", None))
    assert edits == {
        ("required-input", "region", None): [
            ("plain", "infra/app.py:3", "[secret]"),
            ("full", "infra/app.py:9", '"north"'),
        ],
        ("removed-input", "color", None): full,
        ("renamed-input", "zones", "zone"): full,
        ("reshaped-input", "size", None): full,
        ("removed-type", "", None): [("gone", "infra/app.py:20", None)],
        ("renamed-type", "", THING): [("moved", "infra/app.py:30", None)],
    }
    assert verdicts(report) == dict.fromkeys(("plain", "full", "moved"), "code-edit") | {
        "gone": "person"
    }
    assert len(report.findings) == 4
    assert "hidden-north" not in render(report) + render(report, "json")


def test_without_a_schema_the_plugin_shows_which_input_it_ignores(widgets):
    widgets.install("2.1.0")
    report = forecast(widgets.state_file(widget("a"), widget("b", color="red")), "widgets@2.1.0")
    assert verdicts(report) == {"a": "quiet", "b": "code-edit"}
    assert list(edits_of(report)) == [("removed-input", "color", None)]
    assert "embeds no schema" in report.stacks[0].warnings[0]


def test_own_recipes_apply(widgets):
    widgets.install("2.1.0")
    edit = {"op": "move", "path": "color", "to": "tint"}
    recipe = {"id": "r", "types": [widget("a").type], "to": ">=2", "reason": "r", "edits": [edit]}
    file = widgets.folder / "recipes.json"
    file.write_text(json.dumps({"format_version": 1, "recipes": [recipe]}))
    report = forecast(widgets.state_file(widget("a", color="red")), "widgets@2.1.0", recipes=file)
    assert set(edits_of(report)) == {
        ("renamed-input", "color", "tint"),
        ("removed-output", "color", "tint"),
    }
    assert report.stacks[0].forecast.resources[0].op_after_repair == "same"


def test_harm_that_only_a_recipe_knows_of_is_not_quiet(widgets):
    widgets.install("1.2.0")
    recipe = {"id": "r", "to": ">=1.2", "reason": "a refresh drops it", "even_if_quiet": True}
    fill = {"op": "fill", "path": "address", "value": "none"}
    recipes = [
        recipe | {"types": [widget("a").type], "edits": [fill]},
        recipe | {"id": "s", "types": [GADGET], "steps": ["Import it again."]},
    ]
    file = widgets.folder / "recipes.json"
    file.write_text(json.dumps({"format_version": 1, "recipes": recipes}))
    state = widgets.state_file(widget("a"), widget("b", GADGET))
    report = forecast(state, "widgets@1.2.0", recipes=file)
    assert (verdicts(report), report.exit_code()) == ({"a": "repairable", "b": "person"}, 3)


def test_a_new_default_is_pinned_to_the_stored_value(widgets):
    widgets.install("3.0.0")
    report = forecast(widgets.state_file(widget("a"), widget("b", tier="basic")), "widgets@3.0.0")
    assert verdicts(report) == {"a": "code-edit", "b": "quiet"}
    assert edits_of(report) == {("pin", "tier", None): [("a", "infra/app.py:7", '"basic"')]}
    assert report.findings[0].causes == ("provider-change",)


def test_a_replaced_provider_replaces_every_resource(widgets):
    widgets.install("4.0.0")
    report = forecast(widgets.state_file(widget("a")), "widgets@4.0.0")
    (item,) = report.stacks[0].forecast.resources
    assert (item.verdict, item.op, report.exit_code()) == ("person", "replace", 3)


def test_an_encrypted_checkpoint_needs_no_pulumi_and_no_project(widgets):
    widgets.install("1.1.0")
    sealed = Secret(ciphertext="v1:abc")
    file = widgets.state_file(widget("a", password=sealed), token=sealed)
    latest = json.loads(file.read_text())["deployment"]
    file.write_text(json.dumps({"version": 3, "checkpoint": {"latest": latest}}))
    arguments = ("forecast", "widgets@1.1.0", "--state", file, "--format", "json")
    ran = assistant(widgets, *arguments, code=3, PATH=str(widgets.folder))
    assert ran.stack["forecast"]["resources"][0]["verdict"] == "repairable"
    assert "encrypted secrets" in ran.stack["warnings"][0]


def test_the_old_version_can_be_named_and_must_be_known(widgets):
    widgets.install("1.1.0")
    state = widgets.state_file(widget("a"), version=None)
    with pytest.raises(InputError, match="--from widgets@VERSION"):
        forecast(state, "widgets@1.1.0")
    assert verdicts(forecast(state, "widgets@1.1.0", from_version="1.0.0")) == {"a": "repairable"}


def test_without_the_old_plugin_it_falls_back_on_the_schema_and_says_so(widgets):
    widgets.install("2.0.0")
    report = forecast(widgets.state_file(widget("a", color="x"), version="0.9.0"), "widgets@2.0.0")
    assert (report.stacks[0].forecast.basis, report.exit_code(set())) == ("schemas", 1)
    assert ("removed-input", "color", None) in edits_of(report)
    assert verdicts(report) == {"a": "person"}
    assert "falls back on schemas" in render(report)
    assert "pulumi plugin install resource widgets 0.9.0" in render(report)


def test_without_any_plugin_it_falls_back_on_known_issues(widgets, request):
    state = request.config.rootpath / "tests/recordings/dns/3.6.0.state.json"
    (stack,) = forecast(state, "cloudflare@4.15.0").stacks
    assert (stack.complete, stack.quiet, stack.forecast.basis) == (False, 0, "known-issues")
    assert "cloudflare/record-replaced" in [issue.id for issue in stack.forecast.known_issues]
    assert {(f.causes, f.evidence) for f in stack.findings} == {(("unexplained",), "inferred")}


@posix_only
@pytest.mark.parametrize("url", [None, "http://127.0.0.1:9"])
def test_a_missing_plugin_is_installed_through_pulumi_but_not_from_a_files_address(widgets, url):
    widgets.install("1.1.0")
    folder, tools = widgets.home / "plugins" / "resource-widgets-v1.1.0", widgets.folder / "bin"
    download = shutil.move(folder, widgets.folder / "download")
    tools.mkdir()
    # An old plugin on PATH would serve every version for the engine. It must not answer for 1.1.0.
    shutil.copy(folder.with_name("resource-widgets-v1.0.0") / "pulumi-resource-widgets", tools)
    (tools / "pulumi").write_text(
        '#!/bin/sh\ncase "$*" in\n  version) echo v3.200.0 ;;\n'
        f'  *"install resource widgets 1.1.0"*) mv {shlex.join([str(download), str(folder)])} ;;\n'
        "esac\n"
    )
    (tools / "pulumi").chmod(0o755)
    state = widgets.state_file(widget("a"), **({"pluginDownloadURL": url} if url else {}))
    ran = assistant(
        widgets,
        *("forecast", "widgets@1.1.0", "--state", state),
        code=1 if url else 3,
        PATH=f"{tools}:{os.defpath}",
        PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=None,
    )
    assert folder.exists() is (url is None)
    assert ("plugin at hand is 1.0.0" if url else "1 repairable") in ran.stdout


@pytest.mark.parametrize(
    ("version", "count", "code", "said"),
    [
        pytest.param("9.0.0", 200, 1, "did not answer Diff within 3 s", id="hangs"),
        pytest.param("9.1.0", 1, 3, "panic: out of widgets", id="crashes"),
        pytest.param("9.2.0", 200, 1, "could not be configured", id="refuses its config"),
        pytest.param("9.3.0", 200, 1, "printed no port", id="never starts"),
        pytest.param("9.4.0", 200, 1, "could not give its schema", id="loses its schema"),
        pytest.param("9.5.0", 200, 1, "it ended, or printed something else", id="ends at once"),
    ],
)
def test_a_broken_plugin_gives_a_finding_and_leaves_no_process(widgets, version, count, code, said):
    """A timeout for each of 200 resources would outlast the limit that `assistant` runs under."""
    widgets.install(version)
    state = widgets.state_file(*(widget(f"w{n}") for n in range(count)), token=Secret("t0p-s3cret"))
    arguments = ("forecast", f"widgets@{version}", "--state", state, "--format", "json")
    seconds = "3" if version in ("9.0.0", "9.3.0") else None  # Only these wait it out.
    ran = assistant(widgets, *arguments, code=code, ASSISTANT_PLUGIN_TIMEOUT=seconds)
    assert said in ran.stdout
    assert "t0p-s3cret" not in ran.output
    assert len(ran.findings) == count
    assert {item["verdict"] for item in ran.stack["forecast"]["resources"]} == {"person"}
    started = [int(pid) for pid in (widgets.folder / "pids").read_text().split()]
    assert started
    assert [pid for pid in started if is_running(pid)] == []


@pytest.mark.parametrize("version", ["9.0.0", "9.3.0"])
@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_a_command_that_is_ended_takes_its_plugins_with_it(widgets, version, ending):
    widgets.install(version)
    command = [*ASSISTANT, "forecast", f"widgets@{version}", "--state"]
    pids = widgets.folder / "pids"
    pids.touch()
    with subprocess.Popen([*command, widgets.state_file(widget("a"))]) as process:
        wait_until(pids.with_name("in-diff").exists if version == "9.0.0" else pids.read_text)
        getattr(process, ending)()
    wait_until(lambda: not any(is_running(int(pid)) for pid in pids.read_text().split()))


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["widgets"], 2, "--state needs exact versions"),
        (["1.1.0"], 2, "names no release"),
        (["widgets@1.1.0", "--stack", "dev"], 2, "cannot be used together"),
        (["wigdets@1.1.0"], 1, "Its providers are: widgets"),
    ],
)
def test_bad_input_is_explained(widgets, arguments, code, said):
    state = widgets.state_file(widget("a"))
    assert said in assistant(widgets, "forecast", *arguments, "--state", state, code=code).stderr


@pytest.mark.parametrize(
    ("positions", "expected"),
    [
        (["project:///index.ts#36,23"], "index.ts:36"),
        (["project:///my%20app/main.py#2"], "my app/main.py:2"),
        (["project:///node_modules/@pulumi/x/a.ts#1", "project:///index.ts#5"], "index.ts:5"),
        (["project:///../go/github.com/pulumi/pulumi-yaml@v1.36.0/run.go#1021"], None),
        ([None], None),
    ],
)
def test_the_source_is_the_users_own_file(positions, expected):
    trace = [{"sourcePosition": position} for position in positions]
    assert source_of(Resource("", "", fields={**trace[0], "stackTrace": trace})) == expected


def test_several_packages_get_a_forecast_each(widgets):
    widgets.install("1.1.0")
    file = widgets.state_file(widget("a"))
    document = json.loads(file.read_text())
    awsx = json.loads((Path(__file__).parent / "cases" / "awsx-vpc.state.json").read_text())
    document["deployment"]["resources"] += awsx["deployment"]["resources"]
    file.write_text(json.dumps(document))
    arguments = ("aws@7.20.0", "widgets@1.1.0", "--state", file, "--format", "json")
    stacks = assistant(widgets, "forecast", *arguments, code=3).json["stacks"]
    assert [(s["forecast"]["provider"], len(s["findings"])) for s in stacks] == [
        ("aws", 0),
        ("widgets", 1),
    ]
