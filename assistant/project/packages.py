"""A project's provider and component packages, whichever package managers they come from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from typing import Final

from assistant.model.release import Release, version_key
from assistant.plugins.releases import terraform_address
from assistant.program.project import Project
from assistant.project.commands import Command
from assistant.project.managers.base import Bump, Dependency, Manager
from assistant.project.managers.dotnet import DotnetManager
from assistant.project.managers.go import GoManager
from assistant.project.managers.node import NodeManager
from assistant.project.managers.python import PythonManager
from assistant.project.managers.terraform import TerraformManager
from assistant.project.managers.yaml_program import YamlManager
from assistant.project.ranges import Range, is_stable

_PARALLEL_LOOKUPS: Final = 6
_MANAGERS: Final[dict[str, type[Manager]]] = {
    "python": PythonManager,
    "nodejs": NodeManager,
    "go": GoManager,
    "dotnet": DotnetManager,
    "yaml": YamlManager,
}


class Packages:
    """A project's packages: what it lists, what can be installed, and how to bump them.

    It reads each file and asks each question once, so call `reread` after a bump.
    """

    def __init__(self, project: Project, env: Mapping[str, str]) -> None:
        self.project = project
        self.env = env
        self._language = _MANAGERS.get(project.language, Manager)(project, env)
        self._terraform = TerraformManager(project, env)
        self._versions: dict[str, list[str]] = {}
        self._requirements: dict[tuple[str, str], dict[str, Range]] = {}

    def reread(self) -> "Packages":
        return Packages(Project.find(self.project.folder), self.env)

    @cached_property
    def listed(self) -> dict[str, Dependency]:
        """The packages that the project's manifests list, by their Pulumi names."""
        found = (*self._language.dependencies(), *self._terraform.dependencies())
        return dict(sorted({one.name: one for one in found}.items()))

    def disagreements(self) -> list[Dependency]:
        """The packages whose installed release is not one that the manifests allow."""
        return [
            one for one in self.listed.values() if (v := one.release.version) and not one.allows(v)
        ]

    def is_pinned(self, release: Release) -> bool:
        """True if the manifests ask for this release, or there is none to write it in."""
        dependency = self.dependency(release.package, release)
        if not dependency.ranges:
            return not self.bump([release]).rewrites
        return dependency.is_pinned_to(release.version)

    def has(self, release: Release) -> bool:
        """True if a clean install gives this release, and no other is installed."""
        one = self.dependency(release.package, release)
        return (
            bool(one.ranges) and one.version == release.version and one not in self.disagreements()
        )

    def dependency(self, name: str, deployed: Release | None = None) -> Dependency:
        """Describe one package, whether or not a manifest lists it.

        `deployed` is its release in state, if known. That shows whether it is a Terraform provider.
        """
        found = self.listed.get(name) or self._language.unlisted(name)
        if deployed and terraform_address(deployed) and not found.release.parameterization:
            return self._terraform.dependency_on(deployed)
        return found

    def versions(self, name: str) -> list[str]:
        """The stable releases that can be installed, oldest first."""
        if name not in self._versions:
            dependency = self.dependency(name)
            found = self._manager(dependency).versions(dependency)
            self._versions[name] = sorted(set(filter(is_stable, found)), key=version_key)
        return self._versions[name]

    def current(self, name: str) -> str | None:
        """Return the project's release of a package.

        With a range and nothing installed, that is the newest release in the range.
        """
        dependency = self.dependency(name)
        if dependency.version or not dependency.ranges:
            return dependency.version
        allowed = (
            v for v in reversed(self.versions(name)) if all(r.allows(v) for r in dependency.ranges)
        )
        return next(allowed, None)

    def look_up_versions(self) -> None:
        """Ask about all the listed packages at once. A failure shows when `versions` is called."""
        _at_once(partial(self.versions, name) for name in self.listed)

    def look_up_requirements(self, releases: Iterable[tuple[str, str]]) -> None:
        """Ask about these names and versions at once."""
        new = [release for release in releases if release not in self._requirements]
        for future in _at_once(partial(self._required_by, *release) for release in new):
            future.result()

    def required_of(self, other: str, name: str, version: str) -> Range | None:
        """The releases of `other` that this release of `name` works with, if it requires it."""
        key = self._language.key(self.dependency(other).listed_as)
        return self._required_by(name, version).get(key)

    @property
    def installs_copies(self) -> bool:
        return self._language.installs_copies

    def types(self, name: str, version: str) -> set[str]:
        """The resource types that this release knows. It may download the release."""
        dependency = self.dependency(name)
        return self._manager(dependency).types(dependency, version)

    def files(self) -> list[Path]:
        """The files and folders that a bump may change or create."""
        return list(dict.fromkeys([*self._terraform.files(), *self._language.files()]))

    def bump(self, releases: Iterable[Release]) -> Bump:
        """Plan the bump to these releases. Nothing is changed yet."""
        versions = {self.dependency(one.package, one): one.version for one in releases}
        bump = Bump()
        for manager in (self._language, self._terraform):
            if own := {one: v for one, v in versions.items() if self._manager(one) is manager}:
                bump += manager.bump(own)
        return bump

    def install(self, versions: Mapping[str, str]) -> Sequence[Command]:
        """The commands that install what the manifests list, with these exact versions."""
        found = {self.dependency(name): version for name, version in versions.items()}
        own = {one: v for one, v in found.items() if self._manager(one) is self._language}
        return self._language.install(own)

    def isolated(self, scratch: Path) -> "Packages":
        """Return the packages of a fresh checkout in `scratch`, whose installs stay in there."""
        env = {**self.env, **self._language.isolate(scratch)}
        env = {name: value for name, value in env.items() if value or self.env.get(name) == ""}
        TerraformManager(self.project, env).isolate(scratch)
        return Packages(self.project, env)

    def _required_by(self, name: str, version: str) -> dict[str, Range]:
        if (name, version) not in self._requirements:
            dependency = self.dependency(name)
            found = self._manager(dependency).requirements(dependency, version)
            self._requirements[name, version] = found
        return self._requirements[name, version]

    def _manager(self, dependency: Dependency) -> Manager:
        return self._terraform if dependency.release.parameterization else self._language


def _at_once(calls: Iterable[Callable[[], object]]) -> list[Future[object]]:
    with ThreadPoolExecutor(_PARALLEL_LOOKUPS) as executor:
        return [executor.submit(call) for call in calls]
