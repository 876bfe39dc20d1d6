"""The docs' commands run, and show what the docs say."""

import re
import shlex
import sys

import pytest
import typer

from assistant.cli.app import app
from assistant.demo.main_case import EDITS
from assistant.diagnosis.rules import PROPERTY_RULES, RESOURCE_RULES
from tests.support.dns import SECRET
from tests.support.places import ROOT
from tests.support.running import assistant, pulumi, run, steps

PAGES = [ROOT / "README.md", ROOT / "stacks" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def test_the_walkthrough(dns):
    dns.deploy_3_6_0(SECRET)
    dns.use_sdk("4.15.0")
    dns.set_config({"edits": EDITS})
    transcript = "".join(blocks(ROOT / "docs" / "walkthrough.md", "console"))
    for entry in transcript.split("$ ")[1:]:
        command, *shown = entry.splitlines()
        program, *arguments = shlex.split(command)
        ran = {"assistant": assistant, "pulumi": pulumi}[program](dns, *arguments)
        assert ran.code in (0, 3), ran.output
        assert {*shown} - {"...", *ran.stdout.splitlines()} == set()


def test_the_readmes_library_example(bumped):
    (code,) = blocks(ROOT / "README.md", "python")
    assert run(bumped, [sys.executable, "-c", code], code=0).output == ""
    assert steps(bumped) == {}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_command_flag_and_link_exists(page):
    commands = typer.main.get_command(app).commands
    text = page.read_text()
    for name, rest in re.findall(r"(?:^|`|\$ )assistant ([a-z]+)\b([^`\n|#]*)", text, re.MULTILINE):
        known = {option for parameter in commands[name].params for option in parameter.opts}
        assert {*re.findall(r"(?<= )--?[a-z][a-z-]*", rest)} <= known, f"assistant {name}{rest}"
    for target in re.findall(r"\]\((?!https:)([^)#]+)", text):
        assert (page.parent / target).exists(), target


def test_every_rule_is_described():
    described = re.findall(
        r"^\| `([a-z-]+)` \|", (ROOT / "docs/diagnosis.md").read_text(), re.MULTILINE
    )
    assert described[-len(RESOURCE_RULES) - len(PROPERTY_RULES) :] == [
        *RESOURCE_RULES,
        *PROPERTY_RULES,
    ]
