"""Python projects, with pip, uv or Poetry."""

import json
import re
import sys
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from os.path import relpath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from assistant.model.errors import InputError
from assistant.model.release import Release
from assistant.program.package_indexes import pip_environment
from assistant.project.commands import Command
from assistant.project.managers import requirements
from assistant.project.managers.archives import types_in
from assistant.project.managers.base import Bump, Dependency, Manager, Rewrite, manifest_text
from assistant.project.ranges import Range

_LOCKS: Final = {"uv.lock": "uv", "poetry.lock": "poetry"}
_USUAL_NAME: Final = re.compile(r"pulumi(?:verse)?-(?!policy$|esc-sdk$|upgrade-assistant$)(.+)")
_WINDOWS: Final = sys.platform == "win32"
_INDEX_ADVICE: Final = "Check that pip can reach the project's package index."
# The project's interpreter runs this. An SDK names its provider in pulumi-plugin.json.
_LIST_INSTALLED: Final = """
import json
from importlib.metadata import distributions
found = []
for one in distributions():
    name = one.metadata["Name"] or ""
    files = (one.files or ()) if "pulumi-plugin.json" in (one.read_text("RECORD") or "") else ()
    files = [file for file in files if file.parts[1:] == ("pulumi-plugin.json",)]
    plugin = json.loads(files[0].read_text()) if files else {}
    found.append([name, one.version, (plugin.get("parameterization") or plugin).get("name")])
print(json.dumps(found))
"""


class PythonManager(Manager):
    def dependencies(self) -> list[Dependency]:
        listed: dict[str, list[tuple[str, Range]]] = {}
        for name, allowed in self._listed():
            listed.setdefault(self.key(name), []).append((name, allowed))
        found = []
        for key, entries in listed.items():
            installed, plugin = self._installed.get(key, ("", None))
            usual = _USUAL_NAME.fullmatch(key)
            if package := plugin or (usual and usual[1]):
                ranges = tuple(allowed for _, allowed in entries)
                release = Release(package, installed)
                found.append(Dependency(release, entries[0][0], ranges, self._locked.get(key)))
        return found

    def unlisted(self, name: str) -> Dependency:
        installed, _ = self._installed.get(self.key(f"pulumi-{name}"), ("", None))
        return Dependency(Release(name, installed), f"pulumi-{name}")

    def key(self, listed_as: str) -> str:
        return canonicalize_name(listed_as)

    def files(self) -> list[Path]:
        lock = self.nearest(*_LOCKS) or self._home / f"{self._tool}.lock"
        others = [self._pyproject_file, None if self._tool == "pip" else lock]
        return [*self._requirements_files, *filter(None, others)]

    def versions(self, dependency: Dependency) -> list[str]:
        """List the releases that pip offers: none that is yanked, or needs another Python."""
        answer = self._ask_pip("index", "versions", dependency.listed_as)
        return answer.partition("Available versions:")[2].split("\n")[0].replace(",", " ").split()

    def requirements(self, dependency: Dependency, version: str) -> dict[str, Range]:
        flags = ("--dry-run", "--no-deps", "--ignore-installed", "--quiet", "--report", "-")
        answer = self._ask_pip("install", *flags, f"{dependency.listed_as}=={version}")
        try:
            texts = json.loads(answer)["install"][0]["metadata"].get("requires_dist", ())
        except (ValueError, LookupError):
            raise InputError(f"pip did not say what {dependency.listed_as} requires") from None
        return {
            self.key(found.name): Range.python(found.specifier)
            for found in filter(None, map(requirements.requirement_on, texts))
            if requirements.applies_here(found)
        }

    def types(self, dependency: Dependency, version: str) -> set[str]:
        with TemporaryDirectory(prefix="assistant-") as folder:
            pin = f"{dependency.listed_as}=={version}"
            self._ask_pip("download", "--no-deps", "--dest", folder, pin)
            return types_in(Path(folder), dependency.name)

    def bump(self, versions: Mapping[Dependency, str]) -> Bump:
        if self._tool != "pip":
            return Bump(commands=(Command(self._home, (self._tool, "add", *_pins(versions))),))
        texts = self._requirements_files
        wanted = {self.key(one.listed_as): version for one, version in versions.items()}
        lines = (line for text in texts.values() for line in text.splitlines())
        listed = filter(None, map(requirements.requirement_on, lines))
        # Only the tool that made the hashes can redo them, and an address has no version to set.
        by_address = any(found.url and self.key(found.name) in wanted for found in listed)
        if by_address or any(map(requirements.has_hashes, texts.values())):
            return super().bump(versions)
        edited = {
            file: "".join(self._pinned(line, wanted) for line in text.splitlines(keepends=True))
            for file, text in texts.items()
        }
        # Without a pin of its own, a clean install could give any release that others allow.
        unlisted = _pins({one: version for one, version in versions.items() if not one.ranges})
        for file in list(edited)[:1]:
            edited[file] = requirements.with_lines(edited[file], unlisted)
        rewrites = [Rewrite(file, text, edited[file]) for file, text in texts.items()]
        if not texts and self._pyproject_file:
            before = after = manifest_text(self._pyproject_file)
            for item in self._pyproject_requirements:
                for quote in "\"'":
                    pinned = self._pinned(item, wanted)
                    after = after.replace(f"{quote}{item}{quote}", f"{quote}{pinned}{quote}")
            rewrites.append(Rewrite(self._pyproject_file, before, after))
        return Bump(
            tuple(rewrite for rewrite in rewrites if rewrite.after != rewrite.before),
            tuple(self.install(versions)),
            by_hand=tuple(f"Add {pin} to the project's manifest." for pin in unlisted if not texts),
        )

    def install(self, versions: Mapping[Dependency, str]) -> Sequence[Command]:
        if self._tool != "pip":
            words = ("uv", "sync") if self._tool == "uv" else ("poetry", "install", "--no-root")
            return [Command(self._home, words)]
        # With the whole list, pip refuses a bump that a clean install could not resolve.
        others = (
            ["-r", "requirements.txt"]
            if self._requirements_files
            else [
                item
                for item in self._pyproject.get("project", {}).get("dependencies", ())
                if self._pinned(item, {self.key(one.listed_as): "0" for one in versions}) == item
            ]
        )
        hashed = any(map(requirements.has_hashes, self._requirements_files.values()))
        pins = [] if hashed else _pins(versions)
        return [Command(self._home, (self._interpreter, "-m", "pip", "install", *pins, *others))]

    def isolate(self, scratch: Path) -> dict[str, str]:
        named = self.project.runtime_options.get("virtualenv")
        folder = (self.project.folder / named).resolve() if named else scratch / "venv"
        if not folder.is_relative_to(scratch):
            raise InputError(
                f"The virtualenv {named} is outside the repository, so an install would change it",
                "Name one inside the repository in Pulumi.yaml, or use `assistant upgrade`.",
            )
        env = {"VIRTUAL_ENV": "", "CONDA_PREFIX": "", "UV_PROJECT_ENVIRONMENT": ""}
        env["POETRY_VIRTUALENVS_PATH"] = str(scratch / "virtualenvs")
        if self._tool == "pip":
            Command(self.folder, (self._system_python, "-m", "venv", str(folder))).run(self.env)
            env["PULUMI_PYTHON_CMD"] = "" if named else str(_python_in(folder))
        return env

    @cached_property
    def _tool(self) -> str:
        return self.tool("toolchain", _LOCKS, "pip")

    @cached_property
    def _requirements_files(self) -> dict[Path, str]:
        first = self.nearest("requirements.txt") if self._tool == "pip" else None
        return requirements.read_with_includes(first) if first else {}

    @cached_property
    def _pyproject_file(self) -> Path | None:
        return None if self._requirements_files else self.nearest("pyproject.toml")

    @cached_property
    def _home(self) -> Path:
        """The folder of the manifest, where the package manager runs."""
        first = self.nearest("requirements.txt") if self._requirements_files else None
        manifest = first or self._pyproject_file
        return manifest.parent if manifest else self.folder

    @cached_property
    def _pyproject(self) -> dict[str, Any]:
        return _toml(self._pyproject_file)

    @cached_property
    def _pyproject_requirements(self) -> list[str]:
        project = self._pyproject.get("project", {})
        groups = [
            project.get("dependencies", ()),
            *project.get("optional-dependencies", {}).values(),
            *self._pyproject.get("dependency-groups", {}).values(),
        ]
        return [item for group in groups for item in group if isinstance(item, str)]

    def _listed(self) -> Iterator[tuple[str, Range]]:
        try:
            lines = [x for text in self._requirements_files.values() for x in text.splitlines()]
            lines += self._pyproject_requirements
            for found in filter(None, map(requirements.requirement_on, lines)):
                if requirements.applies_here(found):
                    yield found.name, Range.python(found.specifier)
            poetry = self._pyproject.get("tool", {}).get("poetry", {})
            for group in (poetry, *poetry.get("group", {}).values()):
                for name, entry in group.get("dependencies", {}).items():
                    text = entry.get("version", "") if isinstance(entry, dict) else entry
                    yield name, Range.npm(str(text))
        except (AttributeError, TypeError):
            raise InputError(f"{self._pyproject_file} has a malformed list of packages") from None

    @cached_property
    def _locked(self) -> dict[str, str]:
        lock = None if self._tool == "pip" else self.nearest(f"{self._tool}.lock")
        entries = _toml(lock).get("package", ())
        return {self.key(one["name"]): one["version"] for one in entries if "version" in one}

    @cached_property
    def _installed(self) -> dict[str, tuple[str, str | None]]:
        """The version and the provider's name, by package. Empty before the first install."""
        if self._tool != "poetry":
            with suppress(InputError, ValueError):
                command = Command(self._home, (self._interpreter, "-c", _LIST_INSTALLED))
                # Of two copies on the path, Python imports the first.
                found = reversed(json.loads(command.ask(self.env)))
                return {self.key(name): (version, plugin) for name, version, plugin in found}
        return {}

    @property
    def _system_python(self) -> str:
        return self.env.get("PULUMI_PYTHON_CMD") or ("python" if _WINDOWS else "python3")

    @property
    def _interpreter(self) -> str:
        """The Python that Pulumi runs the program with, as a command in the manifest's folder."""
        if named := self.project.runtime_options.get("virtualenv"):
            return relpath(_python_in(self.project.folder / named), self._home)
        return str(_python_in(Path(".venv"))) if self._tool == "uv" else self._system_python

    def _pinned(self, line: str, wanted: Mapping[str, str]) -> str:
        """Return a requirement with its version set, if its package is one of `wanted`."""
        found: Requirement | None = requirements.requirement_on(line)
        version = found and wanted.get(self.key(found.name))
        return requirements.with_pin(line, found, version) if found and version else line

    def _ask_pip(self, *arguments: str) -> str:
        """Run a pip command that only reads, on the project's own package indexes.

        It serves uv and Poetry too, which cannot list a package's releases.
        """
        has_own = self._tool == "pip" and (self._home / self._interpreter).exists()
        python = self._interpreter if has_own else self._system_python
        pip = ("uv", "tool", "run", "pip") if self._tool == "uv" else (python, "-m", "pip")
        lines = (line for text in self._requirements_files.values() for line in text.splitlines())
        env = pip_environment(self.env, self._tool, lines, self._pyproject)
        env["PIP_BREAK_SYSTEM_PACKAGES"] = "1"  # Debian's pip refuses even a dry run without it.
        return Command(self._home, (*pip, *arguments)).ask(env, _INDEX_ADVICE)


def _pins(versions: Mapping[Dependency, str]) -> list[str]:
    return [f"{one.listed_as}=={version}" for one, version in versions.items()]


def _python_in(virtualenv: Path) -> Path:
    return virtualenv / ("Scripts/python.exe" if _WINDOWS else "bin/python")


def _toml(file: Path | None) -> dict[str, Any]:
    try:
        return tomllib.loads(manifest_text(file))
    except (ValueError, RecursionError):
        raise InputError(f"{file} cannot be read as TOML", "Correct it.") from None
