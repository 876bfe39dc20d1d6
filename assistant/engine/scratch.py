"""A private file backend on which repaired state can be previewed."""

import json
import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any

from assistant.engine.cli import Cli
from assistant.engine.config import read_config
from assistant.engine.state import export
from assistant.model.errors import EngineError
from assistant.model.state import State
from assistant.model.urn import STACK_REFERENCE_TYPE
from assistant.model.values import Secret, opened
from assistant.program.project import read_settings

_SELF_MANAGED_ORGANIZATION = "organization"


class UnfaithfulCopyError(EngineError):
    """The stack depends on something that a file backend cannot give it."""


class ScratchStack:
    """A copy of a stack that holds real IDs and credentials. It must only ever be previewed.

    Its own commands run in the scratch folder: in the user's, `stack init` would rewrite their
    config file. Its state stays encrypted, under the stack's own key where that works here.
    """

    def __init__(self, real: Cli, config_file: Path | None, state: State, folder: Path) -> None:
        if config_file and "environment" in read_settings(config_file):
            raise UnfaithfulCopyError("the stack's config imports an ESC environment")
        self._real = real
        self._folder = folder
        (folder / "backend").mkdir()
        self._env = {"PULUMI_BACKEND_URL": (folder / "backend").as_uri()}
        self._secrets: dict[str, Any] = {}
        name = real.stack.rpartition("/")[2]
        self._own = self._create(real.project.name, name)
        self.config_file = config_file
        if config_file is None or _needs_new_key(state):
            self._rekey(config_file)
        for reference in _stack_references(state):
            self._copy_referenced(reference)
        self.cli = replace(real.with_env(self._env), stack=name)
        """Runs the user's program, from their folder, against the copy."""

    def load(self, state: State) -> None:
        document = state.to_export()
        document["deployment"] |= self._secrets
        self._own.write("load the scratch copy", "stack", "import", stdin=json.dumps(document))

    def _create(self, project: str, stack: str) -> Cli:
        folder = self._folder / "projects" / project
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "Pulumi.yaml").write_text(json.dumps({"name": project, "runtime": "yaml"}))
        cli = replace(self._real.with_env(self._env), stack=stack, folder=folder)
        has_passphrase = cli.env.keys() & {
            "PULUMI_CONFIG_PASSPHRASE",
            "PULUMI_CONFIG_PASSPHRASE_FILE",
        }
        if not has_passphrase:
            self._env["PULUMI_CONFIG_PASSPHRASE"] = secrets.token_urlsafe(32)
        elif passphrase_file := cli.env.get("PULUMI_CONFIG_PASSPHRASE_FILE"):
            self._env["PULUMI_CONFIG_PASSPHRASE_FILE"] = str(self._real.work_dir / passphrase_file)
        cli = cli.with_env(self._env)
        cli.output("create a scratch stack", "stack", "init", "--no-select")
        return cli

    def _rekey(self, config_file: Path | None) -> None:
        """A file backend cannot use the service's key, so encrypt all again with a passphrase."""
        self.config_file = self._own.project.config_file(self._own.stack)
        salt = read_settings(self.config_file)["encryptionsalt"]
        self._secrets = {"secrets_providers": {"type": "passphrase", "state": {"salt": salt}}}
        config = read_config(self._real, config_file)
        plain = {key: value for key, value in config.items() if not isinstance(value, Secret)}
        self.config_file.write_text(json.dumps({"encryptionsalt": salt, "config": plain}))
        for key in config.keys() - plain.keys():
            # The CLI drops one closing newline from standard input.
            text = f"{opened(config[key])}\n"
            self._own.write("copy the config", "config", "set", "--secret", key, stdin=text)

    def _copy_referenced(self, reference: str) -> None:
        parts = reference.split("/")
        if len(parts) > 1 and parts[0] != _SELF_MANAGED_ORGANIZATION:
            raise UnfaithfulCopyError(f"the program refers to the stack {reference} in a service")
        project = parts[1] if len(parts) == 3 else self._real.project.name
        if (project, parts[-1]) != (self._real.project.name, self._own.stack):
            referenced = export(replace(self._real, stack=reference))
            copy = self._create(project, parts[-1])
            copy.write("copy a referenced stack", "stack", "import", stdin=referenced.text)


def _needs_new_key(state: State) -> bool:
    return bool((state.deployment.get("secrets_providers") or {}).get("type") == "service")


def _stack_references(state: State) -> set[str]:
    return {
        str(opened(entry.inputs.get("name")) or entry.id)
        for entry in state.resources
        if entry.type == STACK_REFERENCE_TYPE
    }
