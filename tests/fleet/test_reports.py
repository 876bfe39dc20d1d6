"""Reports on many stacks in each format, merging, notifications and settings. No engine runs."""

import json
from contextlib import closing

import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from assistant.cli.app import app
from assistant.files.settings import load_settings
from assistant.fleet.discovery import Member
from assistant.fleet.render import render
from assistant.model.errors import InputError, SecretsError
from assistant.model.report import (
    DriftSummary,
    Finding,
    PropertyFinding,
    Report,
    Shard,
    StackReport,
)
from tests.support.browser import opened_page
from tests.support.fleet import Receiver

TYPE = "cloudflare:index/record:Record"
MARKUP = "<img src=x onerror=alert(1)>`|[a](https://example.com) @all <!channel> **b**"


def finding(name, cause, op="update", after='"198.51.100.7"'):
    item = PropertyFinding(
        path="value", cause=cause, evidence="probed", before='"192.0.2.2"', after=after
    )
    return Finding(
        urn=f"urn:pulumi:prod::dns::{TYPE}::{name}",
        type=TYPE,
        op=op,
        causes=(cause,),
        properties=(item,),
        cohort=cause,
        status="new" if cause == "drift" else None,
    )


def stack(name, *findings, **fields):
    return StackReport(stack=name, project="dns", complete=True, findings=findings, **fields)


def drifted(name, resource="host1"):
    return stack(name, finding(resource, "drift"), drift=DriftSummary(read=1))


def fleet(size=3):
    false = [finding(f"host{number}", "churn", "replace") for number in range(50)]
    return Report(
        stacks=(
            *(stack(f"prod-{number}", *false) for number in range(size)),
            stack("quiet"),
            stack("staging", finding("mail", "program")),
            stack(MARKUP, finding(MARKUP, "program", after=MARKUP)),
            StackReport.failed("sealed", SecretsError("The passphrase is wrong")),
        )
    )


def assistant(*arguments, code):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def saved(path, *stacks, **fields):
    path.write_text(render(Report(stacks=stacks, **fields), "json"))
    return path


@pytest.fixture
def receiver():
    with closing(Receiver()) as server:
        yield server


def test_markdown_leads_with_the_summary_and_fits_a_comment():
    text = render(fleet(400), "markdown")
    assert text.startswith(
        "## All stacks\n\n404 stacks: 20,000 false replacements, 2 real changes."
    )
    assert "Cut to fit" in text
    assert len(text.encode()) < 65_536
    assert "The passphrase is wrong" in text[:1000]


def test_names_stay_text_in_markdown():
    html = MarkdownIt("commonmark").enable("table").render(render(fleet(), "markdown"))
    assert not any(tag in html for tag in ("<img", "<a ", "<strong", "<!channel"))
    assert html.count("<td>") == 3 * 7
    assert "<td>clean</td>" in html


def test_the_page_in_a_browser(tmp_path):
    with opened_page(tmp_path, render(fleet(), "html")) as page:
        assert page.locator("tbody tr").count() == 7
        assert page.locator("img, a").count() == 0
        assert page.locator("code", has_text=MARKUP).count() >= 3
        page.fill("#words", "staging 198.51")
        assert page.locator(".item:visible").all_inner_texts() == [
            'update mail (cloudflare:Record)\nvalue: "192.0.2.2" → "198.51.100.7"'
        ]
        page.fill("#words", "host49")
        assert page.locator(".item:visible").count() == 3
        page.fill("#words", "")
        page.select_option("#kind", "Errors")
        assert page.locator("h2:visible").all_inner_texts() == ["Stack sealed"]
        page.select_option("#kind", "")


def test_a_failed_delivery_fails_the_job_and_keeps_the_finding_new(tmp_path, receiver):
    result = saved(tmp_path / "result.json", drifted("prod", MARKUP))
    job = ("report", result, "--record", tmp_path / "record", "--notify", receiver.url)

    receiver.status = 500
    failed = assistant(*job, "--format", "json", code=1)
    assert [error["kind"] for error in json.loads(failed.stdout)["errors"]] == ["delivery"]
    assert "h00k-canary" not in failed.output

    receiver.status = 200
    assistant(*job, "--fail-on", "new", code=3)
    (message,) = receiver.take()
    assert "onerror" in message["message"]
    for text in ("<", "](", "@all", "://", "**", "`", "198.51.100.7"):
        assert text not in message["message"]
    assistant(*job, "--fail-on", "new", code=0)
    assert receiver.take() == []


def test_a_failure_is_a_message_of_its_own(tmp_path, receiver):
    broken = StackReport.failed("sealed", SecretsError("The passphrase is wrong"))
    result = saved(tmp_path / "result.json", drifted("prod"), broken)
    assistant("report", result, "--notify", receiver.url, code=1)
    assert [(m["type"], m["title"]) for m in receiver.take()] == [
        ("warning", "Drift found: 1 new finding"),
        ("failure", "The drift check failed"),
    ]
    (tmp_path / "assistant.toml").write_text("[")
    for folder in (tmp_path, tmp_path / "absent"):
        assistant("drift", "--all", "-C", folder, "--notify", receiver.url, code=1)
        assert [message["type"] for message in receiver.take()] == ["failure"]


def test_a_damaged_record_is_kept_and_hides_nothing(tmp_path, receiver):
    result, record = saved(tmp_path / "result.json", drifted("prod")), tmp_path / "record"
    record.write_text('{"format_version": 2}')
    ran = assistant("report", result, "--record", record, "--notify", receiver.url, code=1)
    assert "format_version 2" in ran.stderr
    assert [message["type"] for message in receiver.take()] == ["warning", "failure"]
    assert record.read_text() == '{"format_version": 2}'


def test_settings_announce_only_when_asked(tmp_path, receiver, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOOK", receiver.url)
    settings = 'format_version = 1\n[drift]\nrecord = "a/record"\nnotify = ["env:HOOK"]\n'
    (tmp_path / "assistant.toml").write_text(settings, encoding="utf-16")
    result = saved(tmp_path / "result.json", drifted("prod"))
    assistant("report", result, code=3)
    assert (receiver.take(), (tmp_path / "a").exists()) == ([], False)
    assistant("report", result, "--announce", code=3)
    assert (len(receiver.take()), (tmp_path / "a/record").exists()) == (1, True)
    monkeypatch.setenv("HOOK", "")
    assert "HOOK is empty" in assistant("report", result, "--announce", code=1).stderr


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("", "exactly one JSON object"),
        (Report(stacks=(), shard=Shard(index=2, total=3)), "split into 2 and 3 shards"),
        (Report(stacks=(stack("a"),), shard=Shard(index=1, total=2)), "Shard 2 of 2 is missing"),
        (Report(stacks=(drifted("a"),), shard=Shard(index=2, total=2)), "2 differing results"),
        (Report(stacks=(), shard=Shard(index=2, total=2, fleet=("dns/b",))), "No result covers"),
    ],
)
def test_a_merge_with_a_gap_is_never_clean(tmp_path, second, message):
    saved(tmp_path / "1.json", stack("a"), shard=Shard(index=1, total=2))
    (tmp_path / "2.json").write_text(second and render(second, "json"))
    assert message in assistant("report", tmp_path, code=1).stdout


def test_the_split_is_the_same_in_every_release():
    members = [Member("dns", name, None) for name in ("dev", "staging", "prod", "eu", "us")]
    assert [[i for i in (1, 2, 3) if m.in_shard(i, 3)] for m in members] == [
        [1],
        [3],
        [2],
        [3],
        [1],
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[ignore]]\ntype = 'a'", "ignore.0.reason: Field required"),
        ("[[ignore]]\nreason = 'a'", "a rule needs a `stack`"),
        ("[[ignore]]\nreason = 'a'\nstack = 'a'\nproprety = 'b'", "ignore.0.proprety"),
        ("[[ignore]]\nreason = 'a'\nstack = 'a'\nexpires = 20300131", "as in 2030-01-31"),
        ("[[ignore]]\nreason = 'a'\nstack = '*'\nunreadable = true", "needs a `type` or `urn`"),
        ("[fleet]\nparallel = 0", "fleet.parallel"),
        ('[drift]\nrecord = "C:\\temp"', "single quotes"),
        ("[drift", "not valid TOML"),
    ],
)
def test_wrong_settings_are_named(tmp_path, text, message):
    (tmp_path / "assistant.toml").write_text(f"format_version = 1\n{text}\n")
    with pytest.raises(InputError, match=message):
        load_settings(tmp_path)


@pytest.mark.parametrize(
    "arguments",
    [
        "drift --all --shard 0/3",
        "drift --all --shard 4/3",
        "drift --shard 1/3",
        "check --all --parallel 0",
        "check --all --import-file x",
        "check --all --events x",
        "repair -s a -s b --plan x",
        "repair --save-recipe x --sync-dynamic",
    ],
)
def test_wrong_usage(arguments):
    assistant(*arguments.split(), code=2)
