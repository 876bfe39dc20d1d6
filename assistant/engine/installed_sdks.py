"""Reads which release of a provider a program's installed SDK asks for. Nothing is run.

The answer is a good guess, and only used to save time. The program may import another copy, or name
a version itself, so only a preview tells for certain.
"""

import os
import sys
from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from assistant.engine.cli import Cli
from assistant.engine.config import generated_packages
from assistant.model.release import Parameterization, Release
from assistant.program.manifests import json_in, site_packages, table
from assistant.program.sdk_names import sdk_names


def installed_release(cli: Cli, package: str) -> Release | None:
    """None if no SDK of this provider is found, as always in Go, .NET and Java."""
    project = cli.project
    if cli.workspace.program is not None:
        found = _in_python(package, list(map(Path, sys.path)))
    elif project.language == "python":
        first = filter(None, cli.env.get("PYTHONPATH", "").split(os.pathsep))
        # Without an environment of its own, a program most likely shares this tool's.
        own = site_packages(project.folder) or list(map(Path, sys.path))
        generated = sorted(project.folder.glob("sdks/*"))
        found = _in_python(package, [*map(Path, first), *own, *generated])
    elif project.language == "nodejs":
        found = _in_node(package, project.program_folder)
    else:
        found = iter(generated_packages(project.folder))
    return next((one for one in found if one.package == package and one.version), None)


def _in_python(package: str, folders: list[Path]) -> Iterator[Release]:
    for folder in folders:
        for name in sdk_names(package):
            if plugin := json_in(folder / name / "pulumi-plugin.json"):
                # Older SDKs name no version, and ask for the plugin with their own.
                own = next(iter(metadata.distributions(name=name, path=[str(folder)])), None)
                yield _release(plugin, package, own.version if own else "")


def _in_node(package: str, folder: Path) -> Iterator[Release]:
    for above in (folder, *folder.parents):
        for name in sdk_names(package):
            if manifest := json_in(above / "node_modules" / name / "package.json"):
                yield _release(table(manifest, "pulumi"), package, manifest.get("version", ""))


def _release(plugin: Mapping[str, Any], package: str, sdk_version: str) -> Release:
    name, version = str(plugin.get("name") or package), str(plugin.get("version") or sdk_version)
    version, server = version.removeprefix("v"), plugin.get("server") or None
    if generated := table(plugin, "parameterization"):
        base = Parameterization(name, version, str(generated.get("value")))
        return Release(str(generated.get("name")), str(generated.get("version")), base, server)
    return Release(name, version, download_url=server)
