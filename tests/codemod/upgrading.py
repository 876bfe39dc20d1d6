"""Steps that the tests from Cloudflare 5.49.1 to 6.17.0 share."""

import shutil
from pathlib import Path

from tests.support.dns import SECRET
from tests.support.places import real_cloudflare
from tests.support.running import pulumi
from tests.support.wizard import use_pip

PROGRAMS = Path(__file__).parent / "programs"
NOW = ("--yes", "--skip-preview", "--stack")


def deploy(zone, stacks=("dev",)):
    """On 5.49.1, after which the new plugin is installed. Gives each stack's outputs."""
    for name in stacks:
        pulumi(zone, "up", *NOW, name)
    zone.api.forget_unused_data()
    zone.api.requests.clear()
    zone.use_plugin(real_cloudflare("6.17.0"), "6.17.0")
    return {name: outputs(zone, name) for name in stacks}


def python_project(zone, stacks):
    shutil.copytree(PROGRAMS / "python", zone.project, dirs_exist_ok=True)
    use_pip(zone, "5.49.1", "6.17.0")
    for name in stacks:
        zone.create_stack(name)
        zone.set_secret("token", SECRET, name)
    return deploy(zone, stacks)


def outputs(zone, stack="dev"):
    return pulumi(zone, "stack", "output", "--json", "--stack", stack).json
