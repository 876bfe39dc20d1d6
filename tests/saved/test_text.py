"""The CLI's text, as people paste it."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import assistant
from assistant.cli.app import app
from assistant.saved.pasting import as_printed
from assistant.saved.reading import LARGEST_TEXT
from assistant.saved.text import preview_from_text
from tests.saved.answers import CASES, causes, changes
from tests.support.building import TYPE, part, provider, save, state, urn

DETAILS = (CASES / "text-of-up-details" / "preview.txt").read_text()
TEXTS = [file.read_text() for file in sorted(CASES.glob("*/preview.txt"))]
OLD, NEW = provider().reference, provider("2.0.0").reference


@pytest.fixture
def read(tmp_path):
    def run(text, *stored):
        (tmp_path / "pasted").write_text(text, newline="")
        state_file = save(tmp_path, [], state(*stored))[1] if stored else None
        return assistant.check_events(tmp_path / "pasted", state_file)

    return run


def diff(*lines, op="update", providers=f"={OLD}", heading="Previewing update (dev):"):
    body = "".join(f"      {line}\n" for line in lines)
    return (
        f"{heading}\n    ~ {TYPE}: ({op})\n        [id=id-a]\n        [urn={urn('a')}]\n"
        f"        [provider{providers}]\n{body}Resources:\n    ~ 1 to {op}\n    1 unchanged\n"
    )


def each_line(prefix):
    return lambda text: re.sub(r"(?m)^(?=.*\n)", lambda _: prefix, text)


PASTINGS = {
    "GitHub Actions": each_line("2025-03-01T10:00:00.1234567Z "),
    "gh run view": each_line("deploy\tRun pulumi\t2025-03-01T10:00:00.1234567Z "),
    "GitLab": each_line("2025-03-01T10:00:00.123456Z 01O "),
    "Jenkins": each_line("[2025-03-01T10:00:00.123Z] "),
    "a clock": each_line("10:00:00 "),
    "Buildkite": each_line("\x1b_bk;t=1740823200000\x07"),
    "Compose": each_line("infra-1  | "),
    "a quote": each_line("> "),
    "colours": lambda text: re.sub(r"(\S+)", "\x1b[38;5;3m\\1\x1b[0m", text),
    "a fence": lambda text: f"It does this:\n\n```diff\n{text}```\nNote: any ideas?\n",
    "no indentation": lambda text: re.sub(r"(?m)^ +", "", text),
    "more indentation": each_line("    "),
    "a web page": lambda text: text.replace("  ", "\xa0 "),
    "Windows": lambda text: text.replace("\n", "\r\n"),
    "double spacing": lambda text: text.replace("\n", "\n\n"),
    "a garbled tree": lambda text: text.encode().decode("cp437"),
}


@pytest.mark.parametrize("pasting", PASTINGS)
def test_every_pasting_gives_the_same_answer(read, pasting):
    for text in TEXTS:
        plain, pasted = read(text), read(PASTINGS[pasting](text))
        assert (pasted.exit_code(), pasted.findings) == (plain.exit_code(), plain.findings)


def test_a_log_of_events_with_timestamps(read):
    events = (CASES / "computed-checksum" / "events.jsonl").read_text()
    assert read(PASTINGS["GitHub Actions"](events)) == read(events)


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        (["~ tags: {", '    + aws:Team: "a: b"', "  }"], ('tags["aws:Team"]', None, '"a: b"')),
        (["+ a: [", "+     [0]: {", "        + b: 1", "      }", "  ]"], ("a", None, '[{"b": 1}]')),
        (['~ a: "x => y" => "\\x01\\U0001f642"'], ("a", '"x => y"', '"\\u0001🙂"')),
        (["- a: 1", "+ a: []"], ("a", "1", "[]")),
        (
            ["~ a: ", "      ...", "    - one", "    + error: two"],
            ("a", '"…\\none\\n…"', '"…\\nerror: two\\n…"'),
        ),
        (["~ a: (json) {", "    ~ b: 1 => 2", "  }"], ("a", '"{\\"b\\": 1}"', '"{\\"b\\": 2}"')),
        (
            ["~ a: (json) {", "    - b: 1", "  }", " => [unknown]"],
            ("a", '"{\\"b\\": 1}"', '"[unknown]"'),
        ),
        (["+ a: asset(text:1234567) {", "      }", "  }"], ("a", None, '"asset(text:1234567)"')),
        (["~ a: [secret] => [secret]"], ("a", "[secret]", "[secret]")),
    ],
)
def test_values(read, lines, shown):
    report = read(diff(*lines))
    assert (report.exit_code(), changes(report)) == (3, [(*shown, "unexplained")])


@pytest.mark.parametrize(
    ("line", "inputs", "outputs", "cause"),
    [
        ('- mode: "bridge"', {"mode": "bridge"}, None, "program"),
        ('- mode: "bridge"', {}, {"mode": "bridge"}, "unexplained"),
        ('- mode: "bridge"', {"mode": "bridge", "__defaults": ["mode"]}, None, "unexplained"),
        ("~ size: 1 => 2", {"size": 1}, None, "program"),
        ("~ size: 1 => 2", {"size": 2}, {"size": 1}, "unexplained"),
        ("~ size: 1 => 2", {"size": 7}, None, "unexplained"),
        ("~ size: 1 => 1", {"size": 1}, None, "churn"),
        ("+ options: {}", {"__defaults": []}, None, "program"),
    ],
)
def test_state_says_who_wrote_a_value(read, line, inputs, outputs, cause):
    assert causes(read(diff(line), part("a", inputs, outputs))) == [("a", cause)]


@pytest.mark.parametrize("line", ["+ options: {}", '~ tier: "basic" => "gold"'])
def test_state_does_not_make_a_new_default_yours(read, line):
    text = diff(line, providers=f": {OLD} => {NEW}")
    stored = part("a", {"tier": "basic", "__defaults": ["tier"]})
    assert causes(read(text)) == causes(read(text, stored)) == [("a", "unexplained")]


def test_under_an_upgrade_an_edit_is_yours_and_the_step_is_not_cleared(read):
    text = diff("~ size: 1 => 2", providers=f": {OLD} => {NEW}")
    report = read(text, part("a", {"size": 1, "__defaults": []}))
    assert (report.exit_code(), changes(report)) == (3, [("size", "1", "2", "program")])


@pytest.mark.parametrize(
    ("heading", "cause"),
    [
        ("Previewing update (dev):", "program"),
        ("Previewing refresh (dev):", "drift"),
        ("", "unexplained"),
        ("Refreshing (dev):\nPreviewing update (dev):", "unexplained"),
    ],
)
def test_the_same_lines_mean_drift_in_a_refresh(read, heading, cause):
    report = read(diff("~ size: 1 => 2", heading=heading), part("a", {"size": 1}))
    assert causes(report) == [("a", cause)]


@pytest.mark.parametrize(
    "row",
    [
        " +-  └─ kit:index:Part  my update  replace     [diff: +a-b~c,provider]; 1 warning",
        " ++ kit:index:Part my update create replacement [diff: +a-b~c,provider]",
        " +- kit:index:Part my update replaced (0.52s) [diff: +a-b~c]",
        f" +- {urn('my update')} replace [diff: +a-b~c]",
    ],
)
def test_the_table_names_the_properties_and_the_command_that_gives_more(read, row):
    report = read(f"Previewing update (acme/dev)\n{row}\n\nResources:\n    +-1 to replace\n")
    (finding,) = report.findings
    assert (report.exit_code(), causes(report)) == (3, [("my update", "unexplained")])
    assert (finding.op, [item.path for item in finding.properties]) == ("replace", ["a", "b", "c"])
    assert "`pulumi preview --json | assistant check --events -`" in assistant.render(report)


def test_a_lone_change_is_not_yours_whatever_other_resources_show(read):
    text = (CASES / "pasted-text" / "preview.txt").read_text()
    start = text.rindex("      ~ allowOverwrite")
    lone = text[:start] + re.sub(r" +~ (?!value).*\n", "", text[start:])
    assert causes(read(lone)) == [("challenge", "churn"), ("moved", "unexplained")]


def test_a_stack_output_that_vanishes(read):
    text = "Previewing update:\nOutputs:\n  + new: 1\n  - url: 2\n\nResources:\n    3 unchanged\n"
    assert changes(read(text)) == [("url", "2", None, "unexplained")]
    assert changes(read(text.replace("  - url: 2\n", ""))) == []


QUIET = "Previewing update (dev):\n{}\nResources:\n    2 unchanged\n"
TABLE = QUIET.format("     pulumi:pulumi:Stack  shop-dev")


@pytest.mark.parametrize(
    ("after", "code"),
    [("", 0), ("    1 errored\n", 1), ("\nFatal error: CommandError: code: -2\n", 1)],
)
def test_a_tidy_summary_of_a_command_that_failed(read, after, code):
    assert read(TABLE + after).exit_code() == code


def test_a_quiet_diff_is_clean_only_if_state_shows_that_it_reached_everything(read):
    text = QUIET.format("  pulumi:pulumi:Stack: (same)")
    assert "--state state.json" in read(text).stacks[0].errors[0].advice
    assert read(text, part("a")).exit_code() == 0
    assert read(text, part("a"), part("b")).exit_code() == 1


def test_text_that_starts_on_the_line_of_its_fence(read):
    text = diff("~ size: 1 => 2", op="replace").partition("\n")[2]
    assert read(f"```{text}```").findings == read(text).findings


def test_an_error_alone_is_quoted_without_the_words_around_it(read):
    (problem,) = read("Help, please:\n```\nencoding failed\n```\n").stacks[0].errors
    assert problem.message == "The preview failed: encoding failed"
    assert "--state state.json" in problem.advice


def test_a_panic_under_the_stack_explains_a_lost_plugin(read):
    report = read(
        "Diagnostics:\n  kit:index:Part (a):\n    error: error reading from server: EOF\n\n"
        "  pulumi:pulumi:Stack (shop-dev):\n    panic: nil map\n    error: preview failed\n"
    )
    assert "crashed: panic: nil map" in report.findings[0].error


def test_the_text_of_another_stack_is_refused(read):
    with pytest.raises(assistant.InputError, match="is of shop/prod, but"):
        read("Previewing update (prod):\n ~  kit:index:Part a update\n", part("a"))


def test_text_cut_at_either_end_is_never_clean_and_never_crashes(read):
    for cut in range(1, len(DETAILS), 13):
        for text in (DETAILS[:cut], DETAILS[cut:]):
            try:
                report = read(text)
            except assistant.InputError:
                continue
            assert report.exit_code() != 0, text
            assert "[secret]" not in assistant.render(report)


def test_a_cut_paste_still_shows_its_change(read):
    report = read(DETAILS[DETAILS.index("[id=c0ffee]") : DETAILS.index("9090") + 5])
    assert changes(report) == [("ports[0].external", "8080", "9090", "unexplained")]


LINES = sorted({line for text in TEXTS for line in text.split("\n")})


@given(st.lists(st.sampled_from([*LINES, "--outputs:--", "Outputs:", "~ [0]: 1 => 2", "~ a: ["])))
def test_lines_in_any_order_are_read_or_refused(lines):
    text = as_printed("\n".join(lines))
    try:
        preview = preview_from_text(text, None)
    except ValueError as error:
        refusal = str(error)
    else:
        refusal = None
        assert all(urn == step.urn for urn, step in preview.steps.items())
    assert refusal is None or "names no resource" in refusal


def test_text_past_its_limit_is_refused(read):
    with pytest.raises(assistant.InputError, match="limit of 32 MiB"):
        read("x" * (LARGEST_TEXT + 1))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_standard_input(encoding):
    ran = CliRunner().invoke(app, ["check", "--events", "-"], input=DETAILS.encode(encoding))
    assert (ran.exit_code, "ports[0].external: 8080 → 9090" in ran.stdout) == (3, True)


def test_standard_input_serves_only_one_file():
    with pytest.raises(assistant.InputError, match="cannot both come from standard input"):
        assistant.check_events("-", "-")
