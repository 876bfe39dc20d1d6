"""How a project's own package manager moves it to another provider release."""

import json
import re
import sys
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final
from xml.etree import ElementTree

import yaml
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from assistant.files.documents import LARGEST_HANDWRITTEN_FILE
from assistant.files.text import read_text
from assistant.model.errors import InputError
from assistant.model.release import Release, version_key
from assistant.model.shell import command_line
from assistant.model.urn import package_of
from assistant.program.project import Project

_COMMENT: Final = re.compile(r"(?:^|\s+)#.*", re.DOTALL)
_PYTHON_LOCKS: Final = {"uv.lock": "uv", "poetry.lock": "poetry"}
_NODE_LOCKS: Final = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}


@dataclass(frozen=True)
class Rewrite:
    file: Path
    before: str = field(repr=False)
    after: str = field(repr=False)

    @property
    def lines(self) -> list[str]:
        """The new text of each line that changes."""
        pairs = zip(self.before.splitlines(), self.after.splitlines(), strict=False)
        return [new.strip() for old, new in pairs if old != new]


@dataclass(frozen=True)
class Bump:
    """With neither a command nor a rewrite, the notes say what to do by hand."""

    folder: Path
    command: tuple[str, ...] = ()
    rewrites: tuple[Rewrite, ...] = ()
    notes: tuple[str, ...] = ()
    rewrites_first: bool = False
    """Whether the command reads the rewritten files."""

    @property
    def command_line(self) -> str:
        return command_line(self.command)


def plan_bump(
    project: Project, release: Release, env: Mapping[str, str], terraform_address: str | None = None
) -> Bump:
    """Only reads. `terraform_address` is that of a generated package's Terraform provider."""
    if terraform_address:
        return _generated(project, release, terraform_address)
    program = _Program(project, project.program_folder, project.runtime_options, env)
    planner = _PLANNERS.get(project.runtime)
    return (planner and planner(program, release)) or _by_hand(project, release)


@dataclass(frozen=True)
class _Program:
    project: Project
    folder: Path
    options: Mapping[str, str]
    env: Mapping[str, str] = field(repr=False)

    def nearest(self, *names: str) -> Path | None:
        """In the program's folder or above, as far as the repository's root."""
        for folder in (self.folder, *self.folder.parents):
            if found := next((folder / name for name in names if (folder / name).is_file()), None):
                return found
            if (folder / ".git").exists():
                break
        return None

    def manager(self, option: str, locks: Mapping[str, str], default: str) -> str:
        if (named := self.options.get(option)) in (default, *locks.values()):
            return str(named)
        lock = self.nearest(*locks)
        return locks[lock.name] if lock else default


def _text(file: Path | None) -> str:
    try:
        return read_text(file, LARGEST_HANDWRITTEN_FILE) if file else ""
    except InputError as error:
        raise InputError(error.message, f"{error.advice} Or make the bump yourself.") from None


def _by_hand(project: Project, release: Release) -> Bump:
    note = f"Set the {release.package} package to {release.version} in the program, and install it."
    return Bump(project.folder, notes=(note,))


def _python(program: _Program, release: Release) -> Bump:
    manager = program.manager("toolchain", _PYTHON_LOCKS, "pip")
    manifest = program.nearest("requirements.txt" if manager == "pip" else "pyproject.toml")
    text = _text(manifest)
    lines = text.splitlines(keepends=True) if manager == "pip" else _project_requirements(manifest)
    own = {
        index: found
        for index, line in enumerate(lines)
        if (found := _own_requirement(line, release))
    }
    name = next((found.name for found in own.values()), f"pulumi-{release.package}")
    pinned = f"{name}=={release.version}"
    if manager != "pip":
        return Bump(manifest.parent if manifest else program.folder, (manager, "add", pinned))
    # Only the tool that made the hashes can redo them, and an address is no version.
    hashed = any("--hash" in _COMMENT.sub("", line) for line in lines)
    if hashed or any(found.url for found in own.values()):
        return _by_hand(program.project, release)
    edited = "".join(
        _with_pin(line, own[index], release.version) if index in own else line
        for index, line in enumerate(lines)
    )
    note = (
        f"No requirements.txt pins it, so also set {pinned} where the project lists its packages."
    )
    return Bump(
        program.project.folder,
        (_interpreter(program), "-m", "pip", "install", pinned),
        (Rewrite(manifest, text, edited),) if manifest and edited != text else (),
        () if own else (note,),
    )


def _own_requirement(line: str, release: Release) -> Requirement | None:
    """The line's requirement, if that is the provider's SDK."""
    try:
        found = Requirement(_COMMENT.sub("", line).strip())
    except InvalidRequirement:
        return None
    names = (canonicalize_name(f"{owner}-{release.package}") for owner in ("pulumi", "pulumiverse"))
    return found if canonicalize_name(found.name) in names else None


def _with_pin(line: str, found: Requirement, version: str) -> str:
    """Only the versions change. The name, extras, marker and comment stay as they are spelt."""
    code = _COMMENT.sub("", line).partition(";")[0].rstrip()
    head = code.index("]") + 1 if "]" in code else code.index(found.name) + len(found.name)
    return f"{code[:head]}=={version}{line[len(code) :]}"


def _project_requirements(manifest: Path | None) -> list[str]:
    try:
        document = tomllib.loads(_text(manifest))
        project, poetry = document.get("project", {}), document.get("tool", {}).get("poetry", {})
        groups = [
            project.get("dependencies", ()),
            *project.get("optional-dependencies", {}).values(),
            *document.get("dependency-groups", {}).values(),
            poetry.get("dependencies", ()),
            *(group.get("dependencies", ()) for group in poetry.get("group", {}).values()),
        ]
        return [item for group in groups for item in group if isinstance(item, str)]
    except (ValueError, AttributeError, TypeError, RecursionError):
        raise InputError(f"{manifest} is not a pyproject.toml that can be read") from None


def _interpreter(program: _Program) -> str:
    """The one that Pulumi runs the program with."""
    windows = sys.platform == "win32"
    if folder := program.options.get("virtualenv"):
        return str(Path(folder, "Scripts", "python.exe") if windows else Path(folder, "bin/python"))
    return program.env.get("PULUMI_PYTHON_CMD") or ("python" if windows else "python3")


def _node(program: _Program, release: Release) -> Bump:
    manifest = program.nearest("package.json")
    try:
        document = json.loads(_text(manifest) or "{}")
        listed = {**document.get("dependencies", {}), **document.get("devDependencies", {})}
        declared = str(document.get("packageManager", "")).partition("@")[0]
    except (ValueError, AttributeError, TypeError):
        raise InputError(f"{manifest} is not a package.json that can be read") from None
    default = declared if declared in _NODE_LOCKS.values() else "npm"
    manager = program.manager("packagemanager", _NODE_LOCKS, default)
    folder = manifest.parent if manifest else program.folder
    name = _node_package(folder, listed, release.package)
    if str(listed.get(name)).startswith("catalog:"):
        return _in_catalog(program, release, name, listed[name].removeprefix("catalog:"), manager)
    verb = "install" if manager == "npm" else "add"
    exact = "--save-exact" if manager in ("npm", "pnpm") else "--exact"
    return Bump(folder, (manager, verb, exact, f"{name}@{release.version}"))


def _node_package(folder: Path, listed: Iterable[str], package: str) -> str:
    """An installed SDK names its provider. Otherwise only the usual names tell."""
    for name in listed:
        files = (
            above / "node_modules" / name / "package.json" for above in (folder, *folder.parents)
        )
        with suppress(StopIteration, OSError, ValueError, KeyError, TypeError):
            if (
                json.loads(next(filter(Path.is_file, files)).read_bytes())["pulumi"]["name"]
                == package
            ):
                return name
    own = re.escape(package)
    usual = re.compile(rf"@pulumi(?:verse)?/{own}|(?:@[\w.-]+/)?pulumi-{own}")
    return next(filter(usual.fullmatch, listed), f"@pulumi/{package}")


def _in_catalog(program: _Program, release: Release, name: str, catalog: str, manager: str) -> Bump:
    """`pnpm add` would put a version in the place of `catalog:`, and leave the catalog old."""
    file = program.nearest("pnpm-workspace.yaml") if manager == "pnpm" else None
    text = _text(file)
    try:
        top = _members(yaml.compose(text))
    except yaml.YAMLError:
        raise InputError(f"{file} cannot be read as YAML", "Correct it.") from None
    catalogs = {"default": top.get("catalog"), **_members(top.get("catalogs"))}
    node = _members(catalogs.get(catalog or "default")).get(name)
    if file is None or not isinstance(node, yaml.ScalarNode):
        return _by_hand(program.project, release)
    rewrite = Rewrite(file, text, _with_values(text, [node], release.version))
    note = "Every package of the workspace that uses this catalog entry gets the new version."
    command = ("pnpm", "install", "--no-frozen-lockfile")
    return Bump(file.parent, command, (rewrite,), (note,), rewrites_first=True)


def _go(program: _Program, release: Release) -> Bump:
    manifest = program.nearest("go.mod")
    # Some SDKs, such as azure-native's, have a module for each service.
    own = re.escape(release.package)
    pattern = re.compile(rf"(.+/pulumi-{own}/sdk|.+/pulumi-{own}-sdk(?:/(?!v\d+$)[\w-]+)?)(/v\d+)?")
    lines = [line for line in _text(manifest).splitlines() if "=>" not in line]
    # Direct requirements first: another SDK may bring in an older major version.
    direct, indirect = (
        [
            found
            for line in lines
            if ("// indirect" in line) == wanted
            for found in filter(None, map(pattern.fullmatch, line.split("//")[0].split()))
        ]
        for wanted in (False, True)
    )
    major = version_key(release.version).major
    suffix = f"/v{major}" if major > 1 else ""
    usual = f"github.com/pulumi/pulumi-{release.package}/sdk{suffix}"
    modules = {found[0]: found[1] + suffix for found in direct or indirect[:1]} or {usual: usual}
    return Bump(
        manifest.parent if manifest else program.folder,
        ("go", "get", *(f"{new}@v{release.version}" for new in dict.fromkeys(modules.values()))),
        notes=tuple(
            f"Then change the imports from {old} to {new}, and run `go mod tidy`."
            for old, new in modules.items()
            if old != new
        ),
    )


def _dotnet(program: _Program, release: Release) -> Bump | None:
    files = [f for kind in ("cs", "fs", "vb") for f in program.folder.glob(f"*.{kind}proj")]
    if len(files) != 1:
        return None
    parts = release.package.split("-")
    try:
        elements = ElementTree.fromstring(_text(files[0]).lstrip()).iterfind(
            ".//{*}PackageReference"
        )
    except ElementTree.ParseError:
        raise InputError(f"{files[0]} cannot be read as XML", "Make the bump yourself.") from None
    names = [f"{owner}.{''.join(parts)}".lower() for owner in ("Pulumi", "Pulumiverse")]
    listed = (name for element in elements if (name := element.get("Include", "")).lower() in names)
    name = next(listed, f"Pulumi.{''.join(map(str.capitalize, parts))}")
    return Bump(program.folder, ("dotnet", "add", "package", name, "--version", release.version))


def _yaml(program: _Program, release: Release) -> Bump:
    main = program.folder / "Main.yaml"
    file = main if main.is_file() else program.project.file
    text = _text(file)
    try:
        pins = list(_version_pins(yaml.compose(text), release.package))
    except yaml.YAMLError:
        raise InputError(f"{file} cannot be read as YAML", "Correct it.") from None
    edited = _with_values(text, pins, release.version)
    if pins and not (program.project.folder / "sdks" / release.package).is_dir():
        return Bump(program.project.folder, rewrites=(Rewrite(file, text, edited),))
    command = ("pulumi", "package", "add", f"{release.package}@{release.version}")
    return Bump(program.project.folder, command, (Rewrite(file, text, edited),) if pins else ())


def _with_values(text: str, nodes: Iterable[yaml.ScalarNode], value: str) -> str:
    # From the end, so that earlier positions hold. An anchored value is one node, met many times.
    for node in sorted(set(nodes), key=lambda node: -node.start_mark.index):
        start, end = node.start_mark.index, node.end_mark.index
        text = text[:start] + text[start:end].replace(node.value, value) + text[end:]
    return text


def _members(node: yaml.Node | None) -> dict[str, yaml.Node]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {key.value: value for key, value in pairs if isinstance(key, yaml.ScalarNode)}


def _version_pins(document: yaml.Node | None, package: str) -> Iterator[yaml.ScalarNode]:
    for resource in map(_members, _members(_members(document).get("resources")).values()):
        token, version = resource.get("type"), _members(resource.get("options")).get("version")
        if token and package_of(str(token.value)) == package:
            if isinstance(version, yaml.ScalarNode) and version.value:
                yield version


def _generated(project: Project, release: Release, address: str) -> Bump:
    """The base plugin stays as it is, since the forecast was made with it."""
    base = f"{release.plugin}@{release.plugin_version}"
    return Bump(project.folder, ("pulumi", "package", "add", base, address, release.version))


_PLANNERS: Final[dict[str, Callable[[_Program, Release], Bump | None]]] = {
    "python": _python,
    "nodejs": _node,
    "go": _go,
    "dotnet": _dotnet,
    "yaml": _yaml,
}
