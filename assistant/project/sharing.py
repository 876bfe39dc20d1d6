"""Bumps a project together with its repository's packages, and the projects that share them.

The codemod edits shared code once for all its users, so they must all get the new release with it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Final, TypeVar

from packaging.utils import canonicalize_name

from assistant.codemod.workspace import Workspace
from assistant.model.release import Release, version_key
from assistant.program.project import Project
from assistant.project.commands import Command
from assistant.project.managers import requirements
from assistant.project.managers.base import Bump, Dependency, Rewrite, manifest_text
from assistant.project.packages import Packages
from assistant.project.ranges import Range

_Item = TypeVar("_Item")
_PYTHON_MANIFESTS: Final = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt")
_QUOTED: Final = re.compile(r"""(["'])([A-Za-z][^\n]*?)\1""")
_POETRY_ENTRY: Final = re.compile(
    r"""(?m)^(["']?([\w.-]+)["']?\s*=\s*(?:\{.*?version\s*=\s*)?["'])([\^~=<>\d][^"']*)"""
)


class SharedPackages(Packages):
    """A project's packages, whose bump and install reach all the code that is edited with it."""

    def __init__(self, project: Project, env: Mapping[str, str], names: Iterable[str]) -> None:
        super().__init__(project, env)
        self._names = tuple(names)

    def reread(self) -> "SharedPackages":
        return SharedPackages(Project.find(self.project.folder), self.env, self._names)

    @cached_property
    def others(self) -> list[Project]:
        """The projects that share code with this one which uses the packages."""
        found = {one.folder: one for space in self._workspaces for one in space.projects}
        return [one for folder, one in found.items() if folder != self.project.folder]

    def files(self) -> list[Path]:
        files = [file for one in self._companions for file in one.files()]
        return list(dict.fromkeys([*super().files(), *files, *self._manifests]))

    def bump(self, releases: Iterable[Release]) -> Bump:
        releases = list(releases)
        whole = Bump()
        for one in self._companions:
            is_library = one.project not in self.others
            wanted = [r for r in releases if one.dependency(r.package).ranges or not is_library]
            whole += one.bump(wanted) if wanted else Bump()
        whole += super().bump(releases)
        versions = {self.dependency(one.package, one): one.version for one in releases}
        # A package manager refuses the first new pin while another manifest has the old one.
        lifted = [_with_new_ranges(file, versions) for file in self._manifests]
        rewrites = {one.file: one for one in (*lifted, *whole.rewrites) if one.after != one.before}
        commands, notes, by_hand = whole.commands, whole.notes, whole.by_hand
        return Bump(tuple(rewrites.values()), _unique(commands), _unique(notes), _unique(by_hand))

    def install(self, versions: Mapping[str, str]) -> Sequence[Command]:
        commands = [command for one in self._companions for command in one.install(versions)]
        return _unique([*commands, *super().install(versions)])

    @cached_property
    def _workspaces(self) -> list[Workspace]:
        return [Workspace.around(self.project, name) for name in self._names]

    @cached_property
    def _libraries(self) -> list[Path]:
        shared = (folder for space in self._workspaces for folder in space.shared)
        own = {one.folder for one in (self.project, *self.others)}
        return [folder for folder in dict.fromkeys(shared) if folder not in own]

    @cached_property
    def _companions(self) -> list[Packages]:
        """What else installs the packages. A Node.js library has its own copy, so it goes first."""
        settings = {"runtime": self.project.runtime}
        libraries = (
            Packages(Project(folder / "Pulumi.yaml", settings | {"name": folder.name}), self.env)
            for folder in self._libraries
            if self.project.language == "nodejs" and (folder / "package.json").is_file()
        )
        listing = [one for one in libraries if one.listed.keys() & {*self._names}]
        return [*listing, *(Packages(one, self.env) for one in self.others)]

    @cached_property
    def _manifests(self) -> list[Path]:
        is_node = self.project.language == "nodejs"
        names = ("package.json",) if is_node else _PYTHON_MANIFESTS
        files = [folder / name for folder in self._libraries for name in names]
        # The members of a workspace are resolved together.
        projects = [self.project, *self.others] if self.others else []
        files += [one.folder / names[0] for one in projects]
        return [file for file in files if file.is_file()]


def _unique(items: Iterable[_Item]) -> tuple[_Item, ...]:
    return tuple(dict.fromkeys(items))


def _with_new_ranges(file: Path, versions: Mapping[Dependency, str]) -> Rewrite:
    """Changes each requirement in a manifest that rules the new release out."""
    before = after = manifest_text(file)
    for dependency, version in versions.items():
        edit = _node_requirements if file.name == "package.json" else _python_requirements
        for old, new in list(edit(after, dependency.listed_as, version)):
            after = after.replace(old, new)
    return Rewrite(file, before, after)


def _python_requirements(text: str, name: str, version: str) -> Iterator[tuple[str, str]]:
    """Each text to replace, with its replacement. A range stays a range."""
    key = canonicalize_name(name)
    candidates = [match[2] for match in _QUOTED.finditer(text)] + text.splitlines()
    for line in map(str.strip, candidates):
        found = requirements.requirement_on(line)
        if found and canonicalize_name(found.name) == key:
            allowed = Range.python(found.specifier)
            if not allowed.allows(version):
                pinned = requirements.with_pin(line, found, version)
                within = f">={version},<{version_key(version).major + 1}"
                yield line, pinned if allowed.only else pinned.replace(f"=={version}", within, 1)
    for match in _POETRY_ENTRY.finditer(text):
        if canonicalize_name(match[2]) == key and not Range.npm(match[3]).allows(version):
            yield match[0], match[1] + "^" * (not Range.npm(match[3]).only) + version


def _node_requirements(text: str, name: str, version: str) -> Iterator[tuple[str, str]]:
    """Each becomes exact. With a range, npm could give a library a later copy than its users."""
    for found in re.finditer(rf'("{re.escape(name)}"\s*:\s*")([\d^~<>=][^"]*)"', text):
        if not Range.npm(found[2]).allows(version):
            yield found[0], f'{found[1]}{version}"'
