"""A Pulumi project with its own home and file backend, which never uses the user's accounts."""

import json
import os
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from pulumi import automation as auto

from assistant.demo import plugin_server, zone
from assistant.demo.api import LoopbackApi
from assistant.demo.sdk import sdk_path
from assistant.engine.cli import Cli, StackHandle, open_workspace
from assistant.engine.exports import export
from assistant.model.state import Resource, State
from assistant.program.project import read_settings

_INHERITED_PREFIXES = ("PULUMI_", "CLOUDFLARE_", "ASSISTANT_")


@dataclass
class Sandbox:
    """A folder with a Pulumi home, a backend and a project, and the variables that select them."""

    folder: Path
    env: dict[str, str] = field(default_factory=dict)
    python: ClassVar[str] = sys.executable
    """The interpreter that runs Python programs."""

    def __post_init__(self) -> None:
        for name in ("home", "backend", "project"):
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        # Blank the user's own settings. The Automation API cannot unset a variable.
        inherited = {name: "" for name in os.environ if name.startswith(_INHERITED_PREFIXES)}
        self.env = {
            **inherited,
            "PULUMI_HOME": str(self.home),
            # Not `as_uri()`: CLIs up to 3.259 repeat the drive letter of `file:///C:/`.
            "PULUMI_BACKEND_URL": f"file://{(self.folder / 'backend').as_posix()}",
            "PULUMI_CONFIG_PASSPHRASE": "sandbox",
            "PULUMI_PYTHON_CMD": self.python,
            "PULUMI_SKIP_UPDATE_CHECK": "true",
            "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
            "PULUMI_IGNORE_AMBIENT_PLUGINS": "false",
            "ASSISTANT_DRIFT_WAIT": "0.01",  # A server on loopback needs no time to recover.
            **self.env,
        }

    @property
    def home(self) -> Path:
        return self.folder / "home"

    @property
    def project(self) -> Path:
        return self.folder / "project"

    def stack(self, name: str = "dev") -> StackHandle:
        workspace = auto.LocalWorkspace(
            work_dir=str(self.project), env_vars=self.env, pulumi_command=self._command
        )
        return StackHandle(name, workspace)

    @cached_property
    def _command(self) -> auto.PulumiCommand:
        """The CLI on PATH. Kept, because each look-up runs `pulumi version`."""
        return open_workspace(self.project, self.env).pulumi_command

    def cli(self, name: str = "dev") -> Cli:
        return Cli.of(self.stack(name))

    def use_plugin(self, binary: Path, version: str) -> None:
        """Install a plugin's binary in the sandbox as this version."""
        name = binary.stem.removeprefix("pulumi-resource-")
        folder = self.home / "plugins" / f"resource-{name}-v{version}"
        folder.mkdir(parents=True, exist_ok=True)
        try:
            (folder / binary.name).symlink_to(binary)
        except OSError:
            shutil.copy2(binary, folder)

    def create_stack(self, name: str, resources: Sequence[Resource] = ()) -> Cli:
        """Create a stack whose state holds these resources."""
        cli = self.cli(name)
        cli.output("create the stack", "stack", "init")
        if resources:
            key = {"secrets_providers": _secrets_provider(cli)}
            state = State(tuple(resources), {"version": 3, "deployment": key})
            cli.write("load the state", "stack", "import", stdin=json.dumps(state.to_export()))
        return cli

    def set_config(self, values: Mapping[str, object], stack: str = "dev") -> None:
        texts = {k: v if isinstance(v, str) else json.dumps(v) for k, v in values.items()}
        arguments = [part for item in texts.items() for part in ("--plaintext", "=".join(item))]
        self.cli(stack).output("set the config", "config", "set-all", *arguments)

    def set_secret(self, key: str, value: str, stack: str = "dev") -> None:
        self.cli(stack).write("set the config", "config", "set", "--secret", key, stdin=value)


def _secrets_provider(cli: Cli) -> object:
    """A new stack's secrets provider: its passphrase, or the key that Pulumi Cloud gave it."""
    file = cli.project.config_file(cli.stack)
    if file.is_file() and (salt := read_settings(file).get("encryptionsalt")):
        return {"type": "passphrase", "state": {"salt": salt}}
    return export(cli).state.deployment["secrets_providers"]


class DnsSandbox(Sandbox):
    """The DNS example, with the loopback API as its cloud."""

    def __init__(self, folder: Path, sdk_cache: Path) -> None:
        super().__init__(folder)
        self._sdk_cache = sdk_cache
        self.api = LoopbackApi(folder)
        self.env |= self.api.env
        for name in ("__main__.py", "records.py"):
            shutil.copy(zone.PROGRAM / name, self.project)
        (self.project / "Pulumi.yaml").write_text("name: dns\nruntime: python\n")

    def use_stand_in(self, versions: Iterable[str]) -> None:
        for version in versions:
            plugin_server.install(self.home, "cloudflare", version, "-m", "assistant.demo.stand_in")

    def use_sdk(self, version: str) -> None:
        """Make the program import this version of the SDK, which is how a user bumps it."""
        self.env["PYTHONPATH"] = os.pathsep.join(map(str, sdk_path(version, self._sdk_cache)))

    def deploy_3_6_0(
        self, token: str, stack: str = "dev", count: int = 50, *, explicit_provider: bool = False
    ) -> None:
        """Create a stack, and its records in the API, as if 3.6.0 had deployed them."""
        resources, live = zone.deployed_by_3_6_0(
            stack.rpartition("/")[2], count, token, explicit_provider=explicit_provider
        )
        self.api.records |= {record["id"]: record for record in live}
        self.create_stack(stack, resources)
        self.set_config({"count": count, "explicitProvider": explicit_provider}, stack)
        self.set_secret("token", token, stack)

    def close(self) -> None:
        self.api.close()
