"""Node.js programs, and the packages that they and the package managers need."""

import hashlib
import json
import os
import shutil
import subprocess

import pytest
from filelock import FileLock

from tests.support.places import PLUGINS, ROOT, SDK_CACHE
from tests.support.real_parts import note_part

EXAMPLE = ROOT / "stacks" / "dns-typescript"
NO_TYPE_CHECK = {"PULUMI_NODEJS_TRANSPILE_ONLY": "true"}
"""The type check is most of a preview's cost, so a test asks for it only where it counts."""
TYPE_CHECK = dict.fromkeys(NO_TYPE_CHECK)


def installed(packages):
    """A `node_modules` with these pinned packages, kept between runs."""
    if not shutil.which("npm"):
        pytest.skip("needs npm")
    manifest = json.dumps({"private": True, "dependencies": packages}, sort_keys=True)
    folder = SDK_CACHE / f"node-{hashlib.sha256(manifest.encode()).hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "complete").exists():
            (folder / "package.json").write_text(manifest)
            # An old SDK's script downloads its plugin.
            flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--silent"]
            subprocess.run([shutil.which("npm"), "install", *flags], cwd=folder, check=True)
            (folder / "complete").touch()
    return folder / "node_modules"


def use_typescript(sandbox):
    """Puts the example in the place of the sandbox's program. Skips without the language host."""
    path = os.pathsep.join([os.environ["PATH"], str(PLUGINS / "language-nodejs")])
    if not note_part(
        "the Node.js language host", shutil.which("pulumi-language-nodejs", path=path)
    ):
        pytest.skip("the Node.js language plugin is not installed")
    for file in sandbox.project.glob("*.py"):
        file.unlink()
    shutil.copytree(EXAMPLE, sandbox.project, dirs_exist_ok=True)
    manifest = json.loads((EXAMPLE / "package.json").read_text())
    modules = installed(manifest["dependencies"] | manifest["devDependencies"])
    (sandbox.project / "node_modules").symlink_to(modules)
    sandbox.env |= {"PATH": path, **NO_TYPE_CHECK}
