"""The examples under stacks/, deployed on their old versions."""

import shutil
import sys

from assistant.demo.sandbox import Sandbox
from assistant.saved.reading import read_state
from tests.support.bridge import BridgeSandbox, terraform_names
from tests.support.places import RECORDINGS, ROOT
from tests.support.running import import_state, pulumi, run, state_of


def up(sandbox, *arguments):
    return pulumi(sandbox, "up", "--yes", "--skip-preview", "--stack", "dev", *arguments)


def python_example(folder, name):
    sandbox = Sandbox(folder)
    shutil.copytree(ROOT / "stacks" / name, sandbox.project, dirs_exist_ok=True)
    sandbox.create_stack("dev")
    return sandbox


def access_list(folder):
    sandbox = python_example(folder, "access-list")
    run(sandbox, [sys.executable, "provider.py", "install"], code=0)
    up(sandbox)
    return sandbox


class _Example(BridgeSandbox):
    def use_provider(self, name, version):
        """Takes only the program's own types from aws, whose whole schema is slow to generate."""
        includes = terraform_names((self.project / "Pulumi.yaml").read_text())
        super().use_provider(name, version, **({"includes": includes} if name == "aws" else {}))


def _bridged(folder, example, provider, version, config=None):
    sandbox = _Example(folder, example)
    sandbox.use_provider(provider, version)
    sandbox.create_stack("dev")
    if config:
        sandbox.set_config(config)
    return sandbox


def passwords(folder):
    sandbox = _bridged(folder, "passwords", "random", "3.1.0")
    up(sandbox)
    return sandbox


def ssm(folder, moto):
    sandbox = _bridged(folder, "ssm", "aws", "3.28.0", {"endpoint": moto})
    sandbox.set_config({"documentName": f"patch-{folder.name}"})
    up(sandbox)
    return sandbox


def redis(folder, moto):
    """moto cannot finish this create, so the group's entry comes from a recording."""
    sandbox = _bridged(folder, "redis", "aws", "4.40.0", {"endpoint": moto})
    up(sandbox, "--target", "urn:pulumi:dev::redis::pulumi:providers:aws::local")
    state = state_of(sandbox)
    (provider,) = state.providers
    group = read_state(RECORDINGS / "redis" / "4.40.0.state.json").resources[-1]
    import_state(
        sandbox, state.with_resources([*state.resources, group.with_fields(provider=provider)])
    )
    return sandbox
