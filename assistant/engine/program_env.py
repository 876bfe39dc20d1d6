"""Keeps the variables that this tool gives the CLI from the user's program.

The CLI hands its whole environment on. A program that deploys another stack would then write to
the scratch backend, or skip its checkpoints. So a launcher, first on PATH under the language host's
name, puts the user's values back.
"""

import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from assistant.engine import host_launcher
from assistant.engine.cli import Cli
from assistant.model.errors import EngineError
from assistant.model.release import version_key
from assistant.system.launcher import write_launcher


class ExposedProgramError(EngineError):
    """The program would inherit variables that are meant for the CLI alone."""


@dataclass(frozen=True)
class Shielded:
    cli: Cli
    marker: Path | None = None
    """The file that the launcher creates. An inline program needs none."""

    @property
    def bypassed(self) -> bool:
        """True if the language host was started without the launcher. Ask once it has started."""
        return self.marker is not None and not self.marker.exists()


def shielded(cli: Cli, folder: Path) -> Shielded:
    """Hides the CLI's overrides from the program. Raises ExposedProgramError."""
    if cli.workspace.program is not None:
        return Shielded(cli)
    name, marker = f"pulumi-language-{cli.project.runtime}", folder / "host-started"
    host = _language_host(cli, name)
    script = [sys.executable, "-I", "-S", host_launcher.__file__]
    launcher = write_launcher(folder / name, [*script, str(marker), host])
    if not os.access(launcher, os.X_OK):
        raise exposed("nothing may run from the temporary folder")
    cli = cli.with_env({"PATH": os.pathsep.join([str(folder), cli.env.get("PATH", os.defpath)])})
    given, own = cli.env, cli.user_env
    # On the way, a shell may drop odd names, and Python may set a locale.
    names = {n for n in given if given[n] != own.get(n) or not n.isidentifier()} | {"LC_CTYPE"}
    changes = json.dumps({name: [given.get(name), own.get(name)] for name in names})
    return Shielded(cli.with_env({host_launcher.VARIABLE: changes}), marker)


def exposed(why: str) -> ExposedProgramError:
    return ExposedProgramError(f"the program would not get your own environment: {why}")


def _language_host(cli: Cli, name: str) -> str:
    """Where the CLI would find it: on PATH, beside the CLI, or in the plugin cache."""
    env = cli.env
    if env.get("PULUMI_IGNORE_AMBIENT_PLUGINS", "").lower() in ("1", "true"):
        raise exposed("PULUMI_IGNORE_AMBIENT_PLUGINS is set")
    if any(entry.get("name") == cli.project.runtime for entry in cli.project.plugins("languages")):
        raise exposed("the project names its own language host")
    path = env.get("PATH", os.defpath)
    command = shutil.which(cli.workspace.pulumi_command.command, path=path)
    beside = [Path(command).resolve().parent] if command else []
    cached = (cli.home / "plugins").glob(f"language-{cli.project.runtime}-v*")
    newest = sorted(cached, key=lambda folder: version_key(folder.name.rpartition("-v")[2]))[::-1]
    found = shutil.which(name, path=os.pathsep.join([path, *map(str, [*beside, *newest])]))
    if found is None:
        raise exposed(f"{name} was not found")
    return str(Path(found).absolute())
