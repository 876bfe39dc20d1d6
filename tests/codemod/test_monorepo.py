"""Two projects and the package that they share, from Cloudflare 5.49.1 to 6.17.0 in one run."""

import json
import shutil
import subprocess
import venv

import pytest

from assistant.demo.zone import ZONE_ID
from assistant.model.release import Release
from assistant.program.project import Project
from assistant.project.sharing import SharedPackages
from tests.codemod.folders import put
from tests.codemod.upgrading import NODE_PACKAGES, NOW, use_npm
from tests.support.dns import use_real_or_stand_in
from tests.support.python_host import add_build_tools
from tests.support.running import assistant, environment, pulumi, run
from tests.support.wizard import use_pip

RELEASE, NEW = "cloudflare@6.17.0", Release("cloudflare", "6.17.0")
PROJECTS = ("one", "two")
PYTHON = {
    "lib/pyproject.toml": (
        '[project]\nname = "lib"\nversion = "1"\ndependencies = ["pulumi-cloudflare>=5,<6"]\n'
    ),
    "lib/site_dns.py": f"""\
import pulumi_cloudflare as cloudflare


def host(name):
    return cloudflare.Record(name, zone_id="{ZONE_ID}", name=name, type="A", value="192.0.2.1")
""",
}
for name in PROJECTS:
    PYTHON |= {
        f"{name}/Pulumi.yaml": (
            f"name: {name}\nruntime:\n  name: python\n  options:\n    virtualenv: venv\n"
        ),
        f"{name}/requirements.txt": "pulumi-cloudflare==5.49.1\n-e ../lib\n",
        f"{name}/__main__.py": (
            "import pulumi\nfrom site_dns import host\n\n"
            f'pulumi.export("address", host("{name}").value)\n'
        ),
    }


def manifest(name, **fields):
    return json.dumps({"name": name, "version": "1.0.0", **fields}, indent=2)


OLD_SDK = {"@pulumi/cloudflare": "5.49.1"}
TYPESCRIPT = {
    "package.json": manifest("root", workspaces=["lib", *PROJECTS], dependencies=NODE_PACKAGES),
    "lib/package.json": manifest(
        "@repo/lib", main="index.ts", peerDependencies={"@pulumi/cloudflare": "^5.0.0"}
    ),
    "lib/index.ts": f"""\
import * as cloudflare from "@pulumi/cloudflare";

export function host(name: string): cloudflare.Record {{
    const zoneId = "{ZONE_ID}";
    return new cloudflare.Record(name, {{ zoneId, name, type: "A", value: "192.0.2.1" }});
}}
""",
}
for name in PROJECTS:
    TYPESCRIPT |= {
        f"{name}/Pulumi.yaml": f"name: {name}\nruntime: nodejs\n",
        f"{name}/package.json": manifest(name, dependencies={"@repo/lib": "*", **OLD_SDK}),
        f"{name}/index.ts": (
            f'import {{ host }} from "@repo/lib";\n\nexport const address = host("{name}").value;\n'
        ),
    }


def bump_of(root, files):
    put(root, files | {".git/HEAD": ""})
    packages = SharedPackages(Project.find(root / "one"), {}, ["cloudflare"])
    bump = packages.bump([NEW])
    lines = {str(one.file.relative_to(root)): one.lines for one in bump.rewrites}
    return lines, [command.folder.name for command in bump.commands]


@pytest.mark.parametrize(
    ("file", "before", "after"),
    [
        ("pyproject.toml", 'dependencies = ["pulumi_cloudflare[a]==5.49.1"]', "==6.17.0"),
        (
            "pyproject.toml",
            'dependencies = ["pulumi-cloudflare~=5.4", "b<6"]',
            '>=6.17.0,<7", "b<6"',
        ),
        ("pyproject.toml", 'pulumi-cloudflare = { version = "^5.49" }', '"^6.17.0"'),
        ("setup.py", "setup(install_requires=['pulumi-cloudflare<6'])", "cloudflare>=6.17.0,<7'"),
        ("pyproject.toml", 'dependencies = ["pulumi-cloudflare>=5"]', None),
        ("pyproject.toml", 'dependencies = ["pulumi-cloudflare-extra<6"]', None),
    ],
)
def test_python_pins_that_rule_the_release_out_move_too(tmp_path, file, before, after):
    files = PYTHON | {"lib/pyproject.toml": "", f"lib/{file}": before}
    lines, folders = bump_of(tmp_path, files)
    assert after in lines.pop(f"lib/{file}")[0] if after else f"lib/{file}" not in lines
    assert lines == {f"{name}/requirements.txt": ["pulumi-cloudflare==6.17.0"] for name in PROJECTS}
    assert sorted(folders) == list(PROJECTS)


def test_every_node_manifest_has_the_release_before_the_first_install(tmp_path):
    lines, folders = bump_of(tmp_path / "a", TYPESCRIPT)
    pin = ['"@pulumi/cloudflare": "6.17.0"']
    assert lines == {f"{name}/package.json": pin for name in ("lib", *PROJECTS)}
    assert folders == ["two", "one"]
    own_copy = {"lib/package.json": manifest("@repo/lib", dependencies=OLD_SDK)}
    assert bump_of(tmp_path / "b", TYPESCRIPT | own_copy) == (lines, ["lib", "two", "one"])


def test_a_project_that_shares_nothing_keeps_its_pin(tmp_path):
    alone = {"two/requirements.txt": "pulumi-cloudflare==5.49.1\n", "two/__main__.py": ""}
    lines, folders = bump_of(tmp_path, PYTHON | alone)
    assert ("two/requirements.txt" in lines, folders) == (False, ["one"])


def become_a_repository(zone, files):
    (zone.project / "Pulumi.yaml").unlink()
    put(zone.project, files | {".gitignore": "venv\nnode_modules\n"})
    run(zone, ["git", "init", "-q"], 0)


def deploy(zone):
    for name in PROJECTS:
        pulumi(zone, "stack", "init", "dev", "--cwd", name)
        pulumi(zone, "up", *NOW, "dev", "--cwd", name)
    zone.api.requests.clear()
    use_real_or_stand_in(zone, "6.17.0")


def assert_one_run_upgrades_both(zone):
    ran = assistant(zone, "upgrade", RELEASE, "--yes", code=0)
    assert ran.stdout.count("dev: repaired and verified") == 2
    for name in PROJECTS:
        pulumi(zone, "up", "--expect-no-changes", *NOW, "dev", "--cwd", name)
        assert pulumi(zone, "stack", "output", "address", "--cwd", name).stdout == "192.0.2.1\n"
    assert zone.api.writes == []


@pytest.mark.exhaustive
def test_python_with_an_undo_first(zone):
    use_pip(zone, "5.49.1", "6.17.0")
    add_build_tools(zone.folder / "wheels")
    (zone.project / "requirements.txt").unlink()
    become_a_repository(zone, PYTHON)
    (borrowed,) = (zone.project / "venv").rglob("borrowed.pth")
    for name in PROJECTS:
        venv.create(zone.project / name / "venv", symlinks=True)
        shutil.copy(borrowed, zone.project / name / borrowed.relative_to(zone.project))
        install = ["venv/bin/python", "-m", "pip", "install", "-q", "-r", "requirements.txt"]
        subprocess.run(install, cwd=zone.project / name, env=environment(zone), check=True)
    deploy(zone)

    assistant(zone, "upgrade", RELEASE, "--yes", code=0)
    assistant(zone, "upgrade", "--undo", "--yes", code=0)
    assert {name: (zone.project / name).read_text() for name in PYTHON} == PYTHON
    pulumi(zone, "preview", "--expect-no-changes", "--cwd", "two")

    assert_one_run_upgrades_both(zone)
    assert assistant(zone, "upgrade", "--yes", code=0).stdout.count("upgrade is finished") == 2


@pytest.mark.exhaustive
def test_typescript(zone):
    use_npm(zone, "6.17.0", "5.49.1")
    options = (zone.project / "tsconfig.json").read_text()
    (zone.project / "package-lock.json").unlink()
    become_a_repository(zone, TYPESCRIPT | {f"{name}/tsconfig.json": options for name in PROJECTS})
    run(zone, ["npm", "install"], 0)
    deploy(zone)
    assert_one_run_upgrades_both(zone)
