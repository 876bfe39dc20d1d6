"""TypeScript and JavaScript projects, with npm, pnpm, Yarn or Bun."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from os.path import relpath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

import yaml

from assistant.files.text import read_text
from assistant.files.yaml_nodes import members, parsed, with_values
from assistant.model.errors import InputError
from assistant.model.release import Release, version_key
from assistant.program.project import read_settings
from assistant.project.commands import Command
from assistant.project.managers.archives import types_in
from assistant.project.managers.base import Bump, Dependency, Manager, Rewrite, manifest_text
from assistant.project.ranges import Range

_LOCKS: Final = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}
_USUAL_NAME: Final = re.compile(
    r"(?:@pulumi(?:verse)?/|(?:@[\w.-]+/)?pulumi-)(?!(?:pulumi|policy|query|esc-sdk)$)([\w.-]+)"
)
_FIELDS: Final = ("name", "version", "deprecated", "dependencies", "peerDependencies", "dist-tags")


class NodeManager(Manager):
    installs_copies = True

    def dependencies(self) -> list[Dependency]:
        found = []
        for name, wanted in self._listed.items():
            installed, usual = self._installed(name), _USUAL_NAME.fullmatch(name)
            plugin = installed.get("pulumi") or {}
            package = (plugin.get("parameterization") or plugin).get("name") or (usual and usual[1])
            if package:
                entry = self._catalog_entry(name)
                allowed = Range.npm(entry.value if entry else wanted)
                release = Release(package, str(installed.get("version", "")).removeprefix("v"))
                found.append(Dependency(release, name, (allowed,), self._locked(name)))
        return found

    def unlisted(self, name: str) -> Dependency:
        version = str(self._installed(f"@pulumi/{name}").get("version", "")).removeprefix("v")
        return Dependency(Release(name, version), f"@pulumi/{name}")

    def files(self) -> list[Path]:
        locks = [name for name, tool in _LOCKS.items() if tool == self._tool]
        files = [self.nearest(name) or self._home / name for name in ("package.json", *locks)]
        return [*files, *filter(None, [self._catalog_file])]

    def versions(self, dependency: Dependency) -> list[str]:
        """List the releases, without deprecated ones and those above the tag `latest`."""
        return [
            version
            for version, entry in self._published(dependency).items()
            if not entry.get("deprecated")
            and version_key(version)
            <= version_key(entry.get("dist-tags", {}).get("latest", version))
        ]

    def requirements(self, dependency: Dependency, version: str) -> dict[str, Range]:
        entry = self._published(dependency).get(version, {})
        needed = {**entry.get("dependencies", {}), **entry.get("peerDependencies", {})}
        return {name: Range.npm(text) for name, text in needed.items()}

    def types(self, dependency: Dependency, version: str) -> set[str]:
        with TemporaryDirectory(prefix="assistant-") as folder:
            pin = f"{dependency.listed_as}@{version}"
            self._ask_npm("pack", "--ignore-scripts", "--pack-destination", folder, pin)
            return types_in(Path(folder), dependency.name)

    def bump(self, versions: Mapping[Dependency, str]) -> Bump:
        in_catalog = {
            one: entry for one in versions if (entry := self._catalog_entry(one.listed_as))
        }
        rest = {one: version for one, version in versions.items() if one not in in_catalog}
        if any(self._listed.get(one.listed_as, "").startswith("catalog:") for one in rest):
            return super().bump(versions)
        bump = Bump()
        # `pnpm add` would put a version in the place of `catalog:`, and leave the catalog old.
        if in_catalog and (file := self._catalog_file):
            text = manifest_text(file)
            after = with_values(text, {entry: versions[one] for one, entry in in_catalog.items()})
            bump += Bump(
                (Rewrite(file, text, after),),
                (Command(file.parent, ("pnpm", "install", "--no-frozen-lockfile")),),
                ("Every package of the workspace that uses this catalog gets the new version.",),
            )
        if rest:
            verb = "install" if self._tool == "npm" else "add"
            exact = "--save-exact" if self._tool in ("npm", "pnpm") else "--exact"
            pins = (f"{one.listed_as}@{version}" for one, version in rest.items())
            bump += Bump(commands=(Command(self._home, (self._tool, verb, exact, *pins)),))
        return bump

    def install(self, versions: Mapping[Dependency, str]) -> Sequence[Command]:
        if self._tool == "npm" and not self.nearest("package-lock.json"):
            pins = (f"{one.listed_as}@{version}" for one, version in versions.items())
            return [Command(self._home, ("npm", "install", "--no-save", *pins))]
        return [Command(self._home, (self._tool, "install"))]

    @cached_property
    def _home(self) -> Path:
        """The folder of package.json, where the package manager runs."""
        manifest = self.nearest("package.json")
        return manifest.parent if manifest else self.folder

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        file = self.nearest("package.json")
        try:
            document = json.loads(manifest_text(file) or "{}")
            listed = {**document.get("dependencies", {}), **document.get("devDependencies", {})}
        except (ValueError, AttributeError, TypeError):
            raise InputError(f"{file} is not a package.json that can be read") from None
        return {**document, "dependencies": listed}

    @property
    def _listed(self) -> dict[str, str]:
        return {name: str(wanted) for name, wanted in self._manifest["dependencies"].items()}

    @cached_property
    def _tool(self) -> str:
        if self.project.runtime == "bun":
            return "bun"
        declared = str(self._manifest.get("packageManager", "")).partition("@")[0]
        default = declared if declared in _LOCKS.values() else "npm"
        return self.tool("packagemanager", _LOCKS, default)

    def _installed(self, name: str) -> dict[str, Any]:
        """Return an installed package's package.json, or nothing if it is not installed."""
        folders = (above / "node_modules" / name for above in (self._home, *self._home.parents))
        with suppress(StopIteration, OSError, ValueError, TypeError):
            return dict(
                json.loads((next(filter(Path.is_dir, folders)) / "package.json").read_bytes())
            )
        return {}

    @cached_property
    def _lock(self) -> tuple[str, dict[str, Any]]:
        """The project's path inside npm's or pnpm's lock file, and that file's content."""
        name = {"npm": "package-lock.json", "pnpm": "pnpm-lock.yaml"}.get(self._tool)
        file = self.nearest(name) if name else None
        if file is None:
            return ".", {}
        inside = Path(relpath(self._home, file.parent)).as_posix()
        try:
            return inside, read_settings(file) if name != "package-lock.json" else json.loads(
                read_text(file) or "{}"
            )
        except ValueError:
            raise InputError(f"{file} cannot be read as JSON", "Correct it.") from None

    def _locked(self, name: str) -> str | None:
        inside, lock = self._lock
        packages, importer = lock.get("packages", {}), lock.get("importers", {}).get(inside, {})
        entry = (
            packages.get(f"{inside}/node_modules/{name}")
            or packages.get(f"node_modules/{name}")
            or {**importer.get("dependencies", {}), **importer.get("devDependencies", {})}.get(name)
        )
        found = isinstance(entry, dict) and re.match(r"v?(\d[^(]*)", entry.get("version", ""))
        return found[1] if found else None

    @cached_property
    def _catalog_file(self) -> Path | None:
        return self.nearest("pnpm-workspace.yaml") if self._tool == "pnpm" else None

    def _catalog_entry(self, name: str) -> yaml.ScalarNode | None:
        """Find a package's version in pnpm's catalog, if package.json points there."""
        kind, _, catalog = self._listed.get(name, "").partition(":")
        if kind != "catalog":
            return None
        top = members(parsed(self._catalog_file, manifest_text(self._catalog_file)))
        catalogs = {"default": top.get("catalog"), **members(top.get("catalogs"))}
        node = members(catalogs.get(catalog or "default")).get(name)
        return node if isinstance(node, yaml.ScalarNode) else None

    @cached_property
    def _answers(self) -> dict[str, dict[str, dict[str, Any]]]:
        return {}

    def _published(self, dependency: Dependency) -> dict[str, dict[str, Any]]:
        """The registry's entry for each stable release."""
        name = dependency.listed_as
        if name not in self._answers:
            try:
                answer = json.loads(self._ask_npm("view", f"{name}@>=0.0.0", *_FIELDS, "--json"))
                entries = answer if isinstance(answer, list) else [answer]
                self._answers[name] = {one["version"].removeprefix("v"): one for one in entries}
            except (ValueError, LookupError, TypeError):
                raise InputError(f"npm did not list the releases of {name}") from None
        return self._answers[name]

    def _ask_npm(self, *arguments: str) -> str:
        """Run an npm command that only reads.

        It serves pnpm, Yarn and Bun too, since they take their registries from .npmrc.
        """
        env = dict(self.env)
        yarn = self.nearest(".yarnrc.yml") if self._tool == "yarn" else None
        if yarn and (server := read_settings(yarn).get("npmRegistryServer")):
            env["npm_config_registry"] = server
        advice = "Check that npm can reach the project's registry."
        return Command(self._home, ("npm", *arguments)).ask(env, advice)
