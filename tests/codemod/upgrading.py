"""Steps that the tests from Cloudflare 5.49.1 to 6.17.0 share."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.dns import SECRET, use_real_or_stand_in
from tests.support.node import NO_TYPE_CHECK
from tests.support.places import PLUGINS, SDK_CACHE
from tests.support.real_parts import note_part
from tests.support.running import pulumi
from tests.support.wizard import use_pip

PROGRAMS = Path(__file__).parent / "programs"
NOW = ("--yes", "--skip-preview", "--stack")
NODE_PACKAGES = {"@pulumi/pulumi": "3.248.0", "typescript": "5.9.3", "@types/node": "20.19.43"}


def deploy(zone, stacks=("dev",)):
    """On 5.49.1, after which the new plugin is installed. Gives each stack's outputs."""
    for name in stacks:
        pulumi(zone, "up", *NOW, name)
    zone.api.forget_unused_data()
    zone.api.requests.clear()
    use_real_or_stand_in(zone, "6.17.0")
    return {name: outputs(zone, name) for name in stacks}


def python_project(zone, stacks):
    shutil.copytree(PROGRAMS / "python", zone.project, dirs_exist_ok=True)
    use_pip(zone, "5.49.1", "6.17.0")
    for name in stacks:
        zone.create_stack(name)
        zone.set_secret("token", SECRET, name)
    return deploy(zone, stacks)


def use_npm(zone, *versions):
    """npm's cache gets each SDK, since the sandbox reaches no registry. The last one stays."""
    folders = [os.environ["PATH"], *map(str, PLUGINS.glob("language-nodejs*"))]
    path = os.pathsep.join(folders)
    present = all(shutil.which(name, path=path) for name in ("pulumi-language-nodejs", "npm"))
    if not note_part("the Node.js language host", present):
        pytest.skip("the Node.js language plugin is not installed")
    (zone.project / "Pulumi.yaml").write_text("name: dns\nruntime: nodejs\n")
    options = {"strict": True, "target": "es2020", "module": "commonjs", "moduleResolution": "node"}
    (zone.project / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    cache = {"npm_config_cache": str(SDK_CACHE / "npm"), "npm_config_audit": "false"}
    (zone.project / "package.json").write_text(json.dumps({"dependencies": NODE_PACKAGES}))
    for version in versions:
        install = ["npm", "install", "--prefer-offline", "-E", f"@pulumi/cloudflare@{version}"]
        subprocess.run(install, cwd=zone.project, env=os.environ | cache, check=True)
    zone.env |= cache | NO_TYPE_CHECK | {"PATH": path, "npm_config_offline": "true"}


def outputs(zone, stack="dev"):
    return pulumi(zone, "stack", "output", "--json", "--stack", stack).json
