"""The docs' transcripts are what the commands print, and their links, flags and tables are true."""

import re
import shlex
import sys
import tomllib
from functools import cache

import pytest
import typer
from markdown_it import MarkdownIt
from rich.text import Text

from assistant.cli.app import app
from assistant.diagnosis.rules import PROPERTY_RULES, RESOURCE_RULES
from assistant.model.report import CAUSES, HAZARDS
from assistant.model.settings import (
    AcceptRule,
    DriftSettings,
    FleetSettings,
    Guard,
    IgnoreRule,
    Settings,
)
from tests.project.repositories import publish
from tests.support.faults import Faults
from tests.support.places import ROOT
from tests.support.running import assistant, exported, pulumi, run, steps
from tests.support.transcripts import assert_shows, blocks, entries
from tests.support.vault import NEW, VaultSandbox
from tests.support.vault_wizard import deployed_example, upgrade_in_the_wizard

DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), ROOT / "stacks" / "README.md", *DOCS.glob("*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def replay(sandbox, transcript):
    """Run each command of a transcript. One that does not exit 0 is followed by `echo $?`."""
    listed = entries(transcript)
    for (command, shown), after in zip(listed, [*listed[1:], ("", "")], strict=True):
        if command != "echo $?":
            program, *arguments = shlex.split(command)
            code = int(after[1]) if after[0] == "echo $?" else 0
            start = {"assistant": assistant, "pulumi": pulumi}[program]
            assert_shows(start(sandbox, *arguments, code=code).stdout, shown)


def test_upgrade_a_provider(tmp_path, vault):
    page = DOCS / "upgrade.md"
    codemod, check, repair, deploy = blocks(page, "console")
    sandbox = VaultSandbox(tmp_path, vault)
    pulumi(sandbox, "up", "--yes", "--skip-preview")
    replay(sandbox, codemod)
    sandbox.use(NEW)
    replay(sandbox, check)
    (pin,), (rule,) = blocks(page, "diff"), blocks(page, "toml")
    kept, added = (line[1:] for line in pin.splitlines(keepends=True))
    sandbox.edit(kept, kept + added)
    (sandbox.project / "assistant.toml").write_text(rule)
    replay(sandbox, repair + deploy)


@pytest.mark.exhaustive
def test_propose_and_use_the_wizard(tmp_path, vault):
    sandbox = deployed_example(tmp_path, vault)
    publish(sandbox)
    replay(sandbox, blocks(DOCS / "pipelines.md", "console")[0])
    transcripts = blocks(DOCS / "wizard.md", "console")
    for lines, transcript in zip(upgrade_in_the_wizard(sandbox), transcripts, strict=True):
        ((_, shown),) = entries(transcript)
        assert_shows("\n".join(Text.from_ansi(line).plain for line in lines), shown)


def test_gate_a_pull_request(bumped):
    _, transcript = blocks(DOCS / "pipelines.md", "console")
    replay(bumped, transcript)


def test_recover_from_a_failure(bumped):
    before = steps(bumped, code=None)
    kill = Faults(bumped).at("preview", nth=2, before="kill -KILL $PPID; exit 1")
    assistant(bumped, "repair", "--yes", code=-9, **kill)
    replay(bumped, "".join(blocks(DOCS / "recovery.md", "console")))
    assert steps(bumped, code=None) == before


def test_the_readmes_example_deploys_only_what_is_safe(bumped):
    (code,) = blocks(ROOT / "README.md", "python")
    assert "Safe to deploy" in run(bumped, [sys.executable, "-c", code], code=0).stdout
    history = pulumi(bumped, "stack", "history", "--json").json
    assert (history[0]["kind"], steps(bumped), bumped.api.writes) == ("update", {}, [])

    # `up` would succeed, and delete a stack output.
    program = bumped.project / "__main__.py"
    plain = program.read_text()
    program.write_text(f"{plain}\nimport pulumi\npulumi.export('shared', 'a value')\n")
    pulumi(bumped, "up", "--yes", "--skip-preview")
    lost = (
        "pulumi.Output.from_input(pulumi.output.UNKNOWN if pulumi.runtime.is_dry_run() else None)"
    )
    program.write_text(f"{plain}\nimport pulumi\npulumi.export('shared', {lost})\n")
    state = exported(bumped)
    assert "Not safe to deploy" in run(bumped, [sys.executable, "-c", code], code=1).stderr
    assert exported(bumped) == state


@pytest.mark.parametrize(
    ("shown", "fits"),
    [
        ("one\n...\nfour\n", True),
        ("...\nt...\nthree\n...\n", True),
        ("one\nthree\n...\n", False),
        ("...\nthree\n...\ntwo\n...\n", False),
        ("one\ntwo\nthree\n", False),
        ("o...four\n", False),
    ],
)
def test_a_transcript_may_leave_out_only_what_it_marks(shown, fits):
    if fits:
        assert_shows("one\ntwo\nthree\nfour\n", shown)
    else:
        with pytest.raises(AssertionError):
            assert_shows("one\ntwo\nthree\nfour\n", shown)


@each_page
def test_every_command_and_flag_exists(page):
    commands = typer.main.get_command(app).commands
    text = page.read_text(encoding="utf-8")
    uses = re.findall(r"(?:^|`|\$ )assistant ([a-z]+)\b([^`\n|#&]*)", text, re.MULTILINE)
    for name, rest in uses:
        known = {flag for one in commands[name].params for flag in (*one.opts, *one.secondary_opts)}
        assert {*re.findall(r"(?<= )--?[a-z][a-z-]*", rest)} <= known, f"assistant {name}{rest}"


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors(page):
    """The anchors that GitHub gives a page's headings."""
    parsed = tokens(page)
    titles = (parsed[i + 1].content for i, one in enumerate(parsed) if one.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def links(page):
    """Each link or picture inside the repository, as a file and an anchor."""
    for child in (child for token in tokens(page) for child in token.children or ()):
        target = child.attrs.get("href") or child.attrs.get("src")
        if target and not target.startswith("https:"):
            file, _, anchor = target.partition("#")
            yield (page.parent / file).resolve() if file else page, anchor


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


@each_page
def test_every_file_that_a_page_names_exists(page):
    text = page.read_text(encoding="utf-8")
    paths = re.findall(r"`((?:tests|scripts|stacks|deploy|assistant)/[a-z_/.-]*)`", text)
    if page.name == "architecture.md":
        paths += [f"assistant/{path}" for path in re.findall(r"`(?!tests)(\w+/[\w/.]*)`", text)]
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_links_to_every_page():
    assert {*PAGES} - {file for file, _ in links(ROOT / "README.md")} == {ROOT / "README.md"}


def test_every_page_that_the_source_names_exists():
    files = [
        file for name in ("assistant", "deploy", "scripts") for file in (ROOT / name).rglob("*")
    ]
    texts = (f.read_text("utf-8") for f in files if f.suffix in (".py", ".yaml", ".yml", ".toml"))
    named = {name for text in texts for name in re.findall(r"\bdocs/([\w-]+\.md)", text)}
    assert named
    assert [name for name in named if not (DOCS / name).exists()] == []


def first_column(page):
    return re.findall(r"^\| `(\w[\w-]*)` \|", page.read_text(encoding="utf-8"), re.MULTILINE)


def test_every_rule_is_described():
    described, rules = first_column(DOCS / "diagnosis.md"), [*RESOURCE_RULES, *PROPERTY_RULES]
    assert described[-len(rules) :] == rules
    assert {*described[: -len(rules)]} == {*CAUSES, *HAZARDS}


def test_every_command_is_in_the_reference():
    table = (DOCS / "reference.md").read_text(encoding="utf-8").split("\n## ")[1]
    assert {*typer.main.get_command(app).commands} <= {*re.findall(r"`([a-z]+)", table)}


def test_every_setting_is_described():
    models = (AcceptRule, FleetSettings, DriftSettings, IgnoreRule, Guard)
    keys = [field.alias or name for model in models for name, field in model.model_fields.items()]
    assert sorted(first_column(DOCS / "settings.md")) == sorted(keys)
    (example,) = blocks(DOCS / "settings.md", "toml")
    assert Settings.model_validate(tomllib.loads(example)).model_fields_set == {
        *Settings.model_fields
    }
