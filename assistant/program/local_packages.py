"""Finds the packages that a program takes from folders of its own repository."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final
from urllib.parse import unquote

import yaml
from packaging.utils import canonicalize_name

from assistant.files.folders import repository_of, upwards
from assistant.program.manifests import (
    json_in,
    requirements_of,
    site_packages,
    table,
    text_of,
    toml_in,
)

_PATH_REQUIREMENT: Final = re.compile(
    r"(?:(?:-e|--editable)[\s=]*)?(?:[\w.-]+(?:\[.*?\])?\s*@\s*)?"
    r"""["']?(?:file:(?://)?|(?=[./])|(?<=[\s=])|(?=[\w-]+/))([^#;\["']+)"""
)


def local_packages(folder: Path, runtime: str) -> dict[str, Path]:
    """Return the folder of each local package that the program uses, directly or through another.

    The key is the name that imports a Node.js package, and the path of a Python one.
    """
    direct = _node if runtime == "nodejs" else _python
    found: dict[str, Path] = {}
    waiting = [folder] if runtime in ("nodejs", "python") else []
    while waiting:
        for name, path in direct(waiting.pop()):
            path = path.resolve()
            is_own = path != folder and not {"node_modules", "site-packages"} & set(path.parts)
            if is_own and name not in found and path.exists():
                found[name] = path
                waiting += [path] if path.is_dir() else []
    return found


def _python(folder: Path) -> Iterator[tuple[str, Path]]:
    """Yield the folders that a Python project installs by path, as editable or in a workspace."""
    home = next((one for one in upwards(folder) if _has_python_manifest(one)), folder)
    requirements = requirements_of(home)
    paths = [
        home / unquote(found[1].strip())
        for line in requirements
        if (found := _PATH_REQUIREMENT.match(re.sub(r"\$?\{[^}]*\}", ".", line)))
    ]
    tool = table(toml_in(home / "pyproject.toml"), "tool")
    groups = [table(tool, "poetry"), *table(tool, "poetry", "group").values()]
    for listed in (table(tool, "uv", "sources"), *(table(one, "dependencies") for one in groups)):
        paths += [home / str(table(one)["path"]) for one in listed.values() if "path" in table(one)]
    wanted = {canonicalize_name(re.split(r"[^\w.-]", line)[0]) for line in requirements}
    for above in upwards(home):
        members = table(toml_in(above / "pyproject.toml"), "tool", "uv", "workspace").get("members")
        for member in _matching(above, members):
            name = table(toml_in(member / "pyproject.toml"), "project").get("name", "")
            paths += [member] * (canonicalize_name(str(name)) in wanted - {""})
    root = repository_of(folder) or folder.parent
    for record in (r for site in site_packages(folder) for r in site.glob("*/direct_url.json")):
        installed = json_in(record)
        source = Path(unquote(str(installed.get("url")).removeprefix("file://")))
        is_editable = table(installed, "dir_info").get("editable")
        # A shared environment also holds the other projects, and tools from other repositories.
        if is_editable and source.is_relative_to(root):
            paths += [source] * (not (source / "Pulumi.yaml").exists())
    yield from ((str(path.resolve()), path) for path in paths if path.is_dir())


def _has_python_manifest(folder: Path) -> bool:
    return any((folder / name).is_file() for name in ("requirements.txt", "pyproject.toml"))


def _node(folder: Path) -> Iterator[tuple[str, Path]]:
    """Yield the name and folder of each linked package, workspace member and mapped path."""
    home = next((one for one in upwards(folder) if (one / "package.json").is_file()), folder)
    manifest = json_in(home / "package.json")
    listed = table(manifest, "dependencies") | table(manifest, "devDependencies")
    members = {}
    for above in upwards(home):
        patterns = json_in(above / "package.json").get("workspaces")
        with suppress(yaml.YAMLError):
            pnpm = yaml.safe_load(text_of(above / "pnpm-workspace.yaml"))
            patterns = table(pnpm or patterns).get("packages", patterns)
        for member in _matching(above, patterns):
            members[json_in(member / "package.json").get("name")] = member
    for name, source in listed.items():
        link = home / "node_modules" / name
        if path := re.fullmatch(r"(?:file:|link:|portal:|(?=\.+/))(.+)", str(source)):
            yield name, home / path[1]
        elif name in members or link.is_symlink():
            yield name, members.get(name, link)
    yield from _mapped_paths(folder / "tsconfig.json")


def _mapped_paths(file: Path, depth: int = 0) -> Iterator[tuple[str, Path]]:
    """Yield the `paths` of a `tsconfig.json`, and of the one that it extends."""
    config = json_in(file)
    base = file.parent / str(table(config, "compilerOptions").get("baseUrl", "."))
    for name, targets in table(config, "compilerOptions", "paths").items():
        if name != "*" and isinstance(targets, list) and targets:
            target = base / str(targets[0]).removesuffix("*")
            yield name.removesuffix("/*"), target.parent if target.stem == "index" else target
    if str(config.get("extends")).startswith(".") and depth < 5:
        extended = config["extends"].removesuffix(".json") + ".json"
        yield from _mapped_paths(file.parent / extended, depth + 1)


def _matching(folder: Path, patterns: object) -> Iterator[Path]:
    """Yield the folders that a workspace's glob patterns match."""
    for pattern in patterns if isinstance(patterns, list) else ():
        with suppress(OSError, ValueError, NotImplementedError, IndexError):
            yield from (one for one in folder.glob(str(pattern)) if "node_modules" not in one.parts)
