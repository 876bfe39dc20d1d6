"""The Pulumi CLI, run as the caller's workspace would run it."""

import json
import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Final, Protocol

from packaging.version import Version
from pulumi import automation as auto

from assistant.engine.failures import command_error
from assistant.model.errors import CliError, EngineError, StackNotFoundError
from assistant.model.redaction import Redactor
from assistant.model.release import Release, version_key
from assistant.program.project import Project
from assistant.system.children import end_process_tree, finished, start_apart, text_of

OLDEST_CLI: Final = Version("3.125.0")
_INSTALL_ADVICE = "Install Pulumi 3.125 or later: https://www.pulumi.com/docs/install/."


class StackLike(Protocol):
    """A `pulumi.automation.Stack`, or anything else with its name and workspace."""

    @property
    def name(self) -> str: ...

    @property
    def workspace(self) -> auto.Workspace: ...


@dataclass(frozen=True)
class StackHandle:
    """A stack by name. Building an SDK `Stack` would change the user's selected stack."""

    name: str
    workspace: auto.Workspace


def open_workspace(folder: Path, env: Mapping[str, str] | None = None) -> auto.Workspace:
    try:
        return auto.LocalWorkspace(work_dir=str(folder), env_vars=env)
    except FileNotFoundError:
        raise CliError("The `pulumi` command is not on PATH", _INSTALL_ADVICE) from None
    except (OSError, subprocess.CalledProcessError, auto.InvalidVersionError):
        raise CliError("The `pulumi` command on PATH does not work", _INSTALL_ADVICE) from None


def stack_names(workspace: auto.Workspace) -> tuple[list[str], str | None]:
    """The project's stacks, and the selected one."""
    cli = Cli(workspace, "")
    listed = cli.json("list the stacks", "stack", "ls", "--json", on_stack=False)
    selected = next((entry["name"] for entry in listed if entry.get("current")), None)
    return [entry["name"] for entry in listed], cli.env.get("PULUMI_STACK") or selected


def open_stack(folder: Path, name: str | None) -> StackHandle:
    """The named stack of the project in a folder, or the selected one."""
    workspace = open_workspace(Project.find(folder).folder)
    if name:
        return StackHandle(name, workspace)
    names, selected = stack_names(workspace)
    if not selected:
        choice = f"Name one with --stack: {', '.join(names)}." if names else "The project has none."
        raise StackNotFoundError("No stack is selected", choice)
    return StackHandle(selected, workspace)


@dataclass(frozen=True)
class Outcome:
    failed: bool
    stdout: str = field(repr=False)
    stderr: str = field(repr=False)


@dataclass(frozen=True)
class Cli:
    workspace: auto.Workspace
    stack: str
    redactor: Redactor = field(default_factory=Redactor, repr=False)
    overrides: Mapping[str, str] = field(default_factory=dict, repr=False)
    folder: Path | None = None
    """Where commands run, if not in the workspace's own folder."""

    @classmethod
    def of(cls, stack: StackLike) -> "Cli":
        cli = cls(stack.workspace, stack.name)
        if cli.version < OLDEST_CLI:
            raise CliError(f"Pulumi {cli.version} is too old", _INSTALL_ADVICE)
        return cli

    def with_env(self, env: Mapping[str, str]) -> "Cli":
        return replace(self, overrides={**self.overrides, **env})

    @property
    def version(self) -> Version:
        # A development build has no version, and is taken as current.
        version = self.workspace.pulumi_command.version
        return version_key(str(version)) if version else Version("3.9999")

    @property
    def work_dir(self) -> Path:
        return self.folder or Path(self.workspace.work_dir)

    @cached_property
    def project(self) -> Project:
        return Project.find(self.work_dir)

    @property
    def user_env(self) -> dict[str, str]:
        """The environment that the workspace itself would give the CLI, without `overrides`."""
        home = self.workspace.pulumi_home
        env = {**os.environ, **({"PULUMI_HOME": home} if home else {}), **self.workspace.env_vars}
        command = Path(self.workspace.pulumi_command.command)
        if command.is_absolute():
            env["PATH"] = os.pathsep.join([str(command.parent), env.get("PATH", "")])
        return env

    @property
    def env(self) -> dict[str, str]:
        return {**self.user_env, **self.overrides, "PULUMI_SKIP_UPDATE_CHECK": "true"}

    @property
    def home(self) -> Path:
        return self.work_dir / (self.env.get("PULUMI_HOME") or Path.home() / ".pulumi")

    def run(self, *args: str, on_stack: bool = True, stdin: str = "") -> Outcome:
        with self.start(*args, on_stack=on_stack, stdout=subprocess.PIPE) as process:
            try:
                stdout, stderr = finished(process, stdin.encode())
            except BaseException:
                end_process_tree(process.pid)
                raise
        return Outcome(process.returncode != 0, text_of(stdout), text_of(stderr))

    def output(self, action: str, *args: str, on_stack: bool = True) -> str:
        return self._checked(action, self.run(*args, on_stack=on_stack))

    def json(self, action: str, *args: str, on_stack: bool = True) -> Any:
        try:
            return json.loads(self.output(action, *args, on_stack=on_stack))
        except ValueError:
            raise EngineError(f"Pulumi could not {action}: its answer is not JSON") from None

    def write(self, action: str, *args: str, stdin: str = "") -> None:
        """Runs a command with `stdin`. The SDK's `import_stack` would put secrets in a file."""
        self._checked(action, self.run(*args, stdin=stdin))

    def start(
        self, *args: str, on_stack: bool = True, stdout: int = subprocess.DEVNULL
    ) -> "subprocess.Popen[bytes]":
        """Starts a command in its own process group, so that Ctrl-C cannot end a write halfway.

        The SDK is not used: it gives no handle on its child, and hangs on bytes that are not UTF-8.
        """
        command = [self.workspace.pulumi_command.command, "--non-interactive"]
        try:
            return start_apart(
                [*command, *self._arguments(args, on_stack)],
                cwd=self.work_dir,
                env=self.env,
                stdin=subprocess.PIPE,
                stdout=stdout,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise _not_runnable(error) from None

    def install_plugin(self, release: Release) -> bool:
        server = ["--server", release.download_url] if release.download_url else []
        name = [release.plugin, *filter(None, [release.plugin_version])]
        return not self.run("plugin", "install", "resource", *name, *server, on_stack=False).failed

    def _arguments(self, args: tuple[str, ...], on_stack: bool) -> list[str]:
        if not on_stack:
            return list(args)
        return [*args, *self.workspace.serialize_args_for_op(self.stack), "--stack", self.stack]

    def _checked(self, action: str, outcome: Outcome) -> str:
        if outcome.failed:
            raise command_error(action, outcome.stderr, self.redactor)
        return outcome.stdout


def _not_runnable(error: OSError) -> CliError:
    return CliError(f"The `pulumi` command cannot be run: {error.strerror}", _INSTALL_ADVICE)
