"""Finds plugins where Pulumi does."""

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from assistant.model.errors import PluginError
from assistant.model.release import Release, version_key

_TRUE = ("1", "true")
SOURCE_MANIFEST = "PulumiPlugin.yaml"
"""Stands in for the binary of a plugin that a language host runs from source."""


@dataclass(frozen=True)
class PluginHost:
    """The folders and environment with which the engine would run a project's plugins."""

    work_dir: Path
    pulumi_home: Path
    env: Mapping[str, str] = field(repr=False)
    project_plugins: Sequence[Mapping[str, Any]] = ()
    """The project's `plugins.providers` entries, with absolute paths."""
    install: Callable[[Release], bool] | None = None
    variables: Callable[[], Mapping[str, str]] = dict
    """What the engine adds to a plugin's environment. It may raise PluginError."""

    def env_for(self, mappings: Mapping[str, str]) -> dict[str, str]:
        """A plugin's environment. `mappings` are the provider's `envVarMappings`."""
        env = {**self.env, **self.variables()}
        return env | {target: env[source] for source, target in mappings.items() if source in env}

    def locate(self, release: Release, *, exact: bool = False) -> Path:
        """The plugin's binary or `SOURCE_MANIFEST`, installed first if need be. Raises PluginError.

        The engine uses a binary on PATH, or a project entry without a version, for every version.
        With `exact`, Pulumi's plugin cache is preferred to those.
        """
        found = self._find(release, exact)
        if not found and self.fetch(release):
            found = self._find(release, exact)
        if not found:
            name, version = release.plugin, release.plugin_version
            raise PluginError(
                f"The plugin {name} {version} is not installed, and could not be downloaded",
                f"Run `pulumi plugin install resource {name} {version}`.",
            )
        return found

    def fetch(self, release: Release) -> bool:
        """Have Pulumi install the plugin, where that is allowed."""
        return self.may_install and self.install is not None and self.install(release)

    def installed_versions(self, plugin: str) -> list[str]:
        """Oldest first."""
        prefix = f"resource-{plugin}-v"
        folders = (self.pulumi_home / "plugins").glob(f"{prefix}[0-9]*")
        versions = [
            folder.name.removeprefix(prefix)
            for folder in folders
            if _binary(folder, plugin) and not Path(f"{folder}.partial").exists()
        ]
        return sorted(versions, key=version_key)

    @property
    def may_install(self) -> bool:
        return self.env.get("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "").lower() not in _TRUE

    def _find(self, release: Release, exact: bool) -> Path | None:
        plugin, version = release.plugin, release.plugin_version
        declared = {
            str(entry.get("version") or "").removeprefix("v"): Path(entry["path"])
            for entry in self.project_plugins
            if entry.get("name") == plugin and entry.get("path")
        }
        if version in declared:
            return _binary(declared[version], plugin)
        catch_all = _binary(declared[""], plugin) if "" in declared else self._ambient(plugin)
        cached = self._cached(plugin, version)
        return (cached or catch_all) if exact else (catch_all or cached)

    def _ambient(self, plugin: str) -> Path | None:
        if self.env.get("PULUMI_IGNORE_AMBIENT_PLUGINS", "").lower() in _TRUE:
            return None
        found = shutil.which(f"pulumi-resource-{plugin}", path=self.env.get("PATH", os.defpath))
        return Path(found) if found else None

    def _cached(self, plugin: str, version: str) -> Path | None:
        versions = [known for known in self.installed_versions(plugin) if version in ("", known)]
        if not versions:
            return None
        return _binary(self.pulumi_home / "plugins" / f"resource-{plugin}-v{versions[-1]}", plugin)


def _binary(folder: Path, plugin: str) -> Path | None:
    found = shutil.which(f"pulumi-resource-{plugin}", path=str(folder))
    file = Path(found) if found else folder / SOURCE_MANIFEST
    return file.absolute() if file.is_file() else None
