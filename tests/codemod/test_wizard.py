"""5.49.1 to 6.17.0 in one run of the wizard, with real pip and npm, and any real plugin."""

import json
import re
import shutil

from tests.codemod.upgrading import NOW, PROGRAMS, deploy, outputs, python_project, use_npm
from tests.support.dns import SECRET
from tests.support.node import TYPE_CHECK
from tests.support.running import assistant, pulumi, steps
from tests.support.wizard import screen, wizard

RELEASE = "cloudflare@6.17.0"
STACKS = ("dev", "prod")


def assert_deploys_as_before(zone, before):
    for name, exported in before.items():
        assert steps(zone, name, **TYPE_CHECK) == {}
        pulumi(zone, "up", *NOW, name)
        assert outputs(zone, name) == exported
    assert zone.api.writes == []


def test_two_stacks_take_four_prompts_and_a_screen_each(zone):
    before = python_project(zone, STACKS)
    with wizard(zone, RELEASE, columns=120) as talk:
        talk.answer("Which stacks", " ".join(STACKS))
        talk.answer("Write these edits, and make this bump now?", "y")
        for name in STACKS:
            talk.answer(f"Back up {name},", "y")
        text = talk.end(0)
    assert len(screen(talk.raw)) <= 60 * len(STACKS), text
    assert "Run `pulumi up` on dev, prod." in text
    assert SECRET not in text
    assert_deploys_as_before(zone, before)


def test_an_edit_that_changes_a_resource_is_shown_at_its_line(zone):
    python_project(zone, ["dev"])
    wrong = {"id": "wrong", "types": ["cloudflare:index/record:Record"], "to": ">=6", "reason": "r"}
    wrong["outputs"] = [{"path": "hostname", "to": "content"}]
    recipes = zone.folder / "recipes.json"
    recipes.write_text(json.dumps({"format_version": 1, "code_recipes": [wrong]}))

    ran = assistant(zone, "upgrade", RELEASE, "--yes", "--recipes", recipes, code=3)
    found = re.search(r"__main__\.py:(\d+): update alias-docs", ran.stdout)
    assert found, ran.stdout
    line = found[1]
    source = (zone.project / "__main__.py").read_text().splitlines()
    assert source[int(line) - 1].strip() == "cloudflare.DnsRecord("
    assert source[int(line) - 2].startswith("for alias")
    assert "Do not deploy the new code to dev yet" in ran.stdout


def test_typescript(zone):
    shutil.copytree(PROGRAMS / "typescript", zone.project, dirs_exist_ok=True)
    use_npm(zone, "6.17.0", "5.49.1")
    zone.create_stack("dev")
    zone.set_secret("token", SECRET)
    before = deploy(zone)

    ran = assistant(zone, "upgrade", RELEASE, "--yes", code=0)
    assert "rehearsed on a private copy" in ran.stdout
    assert_deploys_as_before(zone, before)

    with (zone.project / "index.ts").open("a") as file:
        file.write("const one: number = zone;\nrecord.hostname;\n")
    failed = assistant(zone, "check", code=1, **TYPE_CHECK).stdout
    assert len(re.findall(r"^ +index\.ts\(\d+,\d+\): error TS\d+: ", failed, re.MULTILINE)) == 2
