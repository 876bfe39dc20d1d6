"""5.49.1 to 6.17.0 in one run of the wizard, on the real plugins, with real pip and npm."""

import json
import os
import re
import shutil
import subprocess

import pytest

from tests.codemod.upgrading import NOW, PROGRAMS, deploy, outputs, python_project
from tests.support.dns import SECRET
from tests.support.places import PLUGINS, SDK_CACHE
from tests.support.real_parts import note_part
from tests.support.running import assistant, pulumi, steps
from tests.support.wizard import screen, wizard

RELEASE = "cloudflare@6.17.0"
STACKS = ("dev", "staging", "prod")
NODE_PACKAGES = {"@pulumi/pulumi": "3.248.0", "typescript": "5.9.3", "@types/node": "20.19.43"}


def assert_deploys_as_before(zone, before):
    for name, exported in before.items():
        assert steps(zone, name) == {}
        pulumi(zone, "up", *NOW, name)
        assert outputs(zone, name) == exported
    assert zone.api.writes == []


def test_three_stacks_take_five_prompts_and_a_screen_each(zone):
    before = python_project(zone, STACKS)
    with wizard(zone, RELEASE, columns=120) as talk:
        talk.answer("Which stacks", " ".join(STACKS))
        talk.answer("Write these edits, and make this bump now?", "y")
        for name in STACKS:
            talk.answer(f"Back up {name},", "y")
        text = talk.end(0)
    assert len(screen(talk.raw)) <= 60 * len(STACKS), text
    assert "Run `pulumi up` on dev, staging, prod." in text
    assert text.count("Assumed values") == len(STACKS)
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


def use_npm(zone):
    """npm's cache gets both SDKs first, since the sandbox reaches no registry."""
    folders = [os.environ["PATH"], *map(str, PLUGINS.glob("language-nodejs*"))]
    path = os.pathsep.join(folders)
    present = all(shutil.which(name, path=path) for name in ("pulumi-language-nodejs", "npm"))
    if not note_part("the Node.js language host", present):
        pytest.skip("the Node.js language plugin is not installed")
    cache = {"npm_config_cache": str(SDK_CACHE / "npm"), "npm_config_audit": "false"}
    (zone.project / "package.json").write_text(json.dumps({"dependencies": NODE_PACKAGES}))
    for version in ("6.17.0", "5.49.1"):
        install = ["npm", "install", "--prefer-offline", "-E", f"@pulumi/cloudflare@{version}"]
        subprocess.run(install, cwd=zone.project, env=os.environ | cache, check=True)
    zone.env |= cache | {"PATH": path, "npm_config_offline": "true"}


def test_typescript(zone):
    shutil.copytree(PROGRAMS / "typescript", zone.project, dirs_exist_ok=True)
    (zone.project / "Pulumi.yaml").write_text("name: dns\nruntime: nodejs\n")
    options = {"strict": True, "target": "es2020", "module": "commonjs", "moduleResolution": "node"}
    (zone.project / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    use_npm(zone)
    zone.create_stack("dev")
    zone.set_secret("token", SECRET)
    before = deploy(zone)

    ran = assistant(zone, "upgrade", RELEASE, "--yes", code=0)
    assert "rehearsed on a private copy" in ran.stdout
    assert_deploys_as_before(zone, before)

    with (zone.project / "index.ts").open("a") as file:
        file.write("const one: number = zone;\nrecord.hostname;\n")
    failed = assistant(zone, "check", code=1).stdout
    assert len(re.findall(r"^ +index\.ts\(\d+,\d+\): error TS\d+: ", failed, re.MULTILINE)) == 2
