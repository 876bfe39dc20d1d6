"""npm, pnpm and Yarn really make the bump, from a registry on loopback."""

import json
import os
import subprocess

import pytest

from assistant.model.errors import InputError
from assistant.model.release import Release
from assistant.project.bumping import make_bump
from tests.project.registries import node_project, sdk
from tests.support.node import installed

pytestmark = pytest.mark.slow
SDK = sdk("alone")


@pytest.fixture
def install(index, tmp_path):
    """Installs the SDK with a package manager, and returns the project's packages."""
    managers = installed({"pnpm": "10.18.0", "yarn": "1.22.22"}) / ".bin"
    env = index | {"PATH": f"{managers}{os.pathsep}{index['PATH']}"}

    def run(manager, wanted):
        packages = node_project(tmp_path, env, alone=wanted)
        subprocess.run([manager, "install"], cwd=tmp_path, env=env, check=True)
        return packages

    return run


def bump(packages, version):
    make_bump(packages, packages.bump([Release("alone", version)]), print)
    assert packages.reread().dependency("alone").is_pinned_to(version)


def versions(folder):
    listed = json.loads((folder / "package.json").read_text())["dependencies"]
    manifest = json.loads((folder / "node_modules" / SDK / "package.json").read_text())
    return listed, manifest["version"]


@pytest.mark.parametrize("manager", ["npm", "pnpm", "yarn"])
def test_an_sdk_of_any_name_is_bumped(install, tmp_path, manager):
    packages = install(manager, "^1.0.0")
    assert packages.current("alone") == "1.2.0"
    bump(packages, "2.0.0")
    # pnpm keeps the kind of range that was there.
    assert versions(tmp_path) == ({SDK: "^" * (manager == "pnpm") + "2.0.0"}, "2.0.0")


def test_a_catalog_is_edited_and_put_back_if_the_install_fails(install, tmp_path):
    file, text = tmp_path / "pnpm-workspace.yaml", f"catalog:\n  '{SDK}': ^1.0.0 # Why.\n"
    file.write_text(text)
    packages = install("pnpm", "catalog:")
    with pytest.raises(InputError, match="pnpm install"):
        bump(packages, "9.0.0")
    assert file.read_text() == text
    bump(packages, "2.0.0")
    assert versions(tmp_path) == ({SDK: "catalog:"}, "2.0.0")
    assert file.read_text() == text.replace("^1.0.0", "2.0.0")
