"""Finds the release of a provider that a project has installed or pins."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from assistant.files.folders import upwards
from assistant.program.manifests import json_in, requirements_of, table, text_of, toml_in
from assistant.program.sdk_names import sdk_names
from assistant.upgrade.sdks import installed_sdks, newest_release

_NPM_RANGE: Final = re.compile(r"([~^]?)v?(\d+(?:\.\d+){0,2})(?:\.[x*])*")


def version_in_use(package: str, folder: Path) -> str | None:
    """The release that is installed or locked, or else the newest that the manifest allows."""
    for version, _ in installed_sdks(package, folder):
        return version
    for above in upwards(folder):
        if locked := next(_locked(package, above), None):
            return locked
        if specifier := _allowed(package, above):
            exact = re.fullmatch(r"==(\d+\.\d+\.\d+)", specifier)
            return exact[1] if exact else newest_release(package, specifier, folder)
    return None


def _locked(package: str, folder: Path) -> Iterator[str]:
    """The versions in `node_modules`, in lock files, in `go.mod` and in a .NET project."""
    names = sdk_names(package)
    npm = table(json_in(folder / "package-lock.json"), "packages")
    others = "".join(text_of(folder / lock) for lock in ("pnpm-lock.yaml", "yarn.lock", "bun.lock"))
    for name in names:
        installed = json_in(folder / "node_modules" / name / "package.json")
        if version := (installed or table(npm, f"node_modules/{name}")).get("version"):
            yield str(version).removeprefix("v")
        # Yarn has the version on the line below. With several, the manifest's range decides.
        in_yarn = re.findall(rf"""{name}@.*\s+version:? "?(\d[\d.]+)""", others)
        versions = set(in_yarn or re.findall(rf"{name}@(\d[\d.]+)", others))
        if len(versions) == 1:
            yield from versions
    for lock in ("uv.lock", "poetry.lock"):
        for one in map(table, toml_in(folder / lock).get("package", ())):
            if str(one.get("name")).replace("-", "_") in names:
                yield str(one.get("version"))
    in_go = rf"/pulumi-{re.escape(package)}(?:/sdk|-sdk)\S* v([\d.]+)"
    yield from re.findall(in_go, text_of(folder / "go.mod"))
    in_dotnet = rf'(?i)"Pulumi\.{re.escape(package.replace("-", ""))}"\s+Version="(\d+\.\d+\.\d+)"'
    for project in folder.glob("*.??proj"):
        yield from re.findall(in_dotnet, text_of(project))


def _allowed(package: str, folder: Path) -> str | None:
    """The manifest's range of versions, as pip spells it."""
    names = set(map(canonicalize_name, sdk_names(package)))
    for line in requirements_of(folder):
        with suppress(InvalidRequirement):
            found = Requirement(re.split(r"\s+[#\\-]", line)[0])
            if canonicalize_name(found.name) in names:
                return str(found.specifier)
    manifest = json_in(folder / "package.json")
    listed = table(manifest, "devDependencies") | table(manifest, "dependencies")
    listed |= table(toml_in(folder / "pyproject.toml"), "tool", "poetry", "dependencies")
    for name, versions in listed.items():
        if canonicalize_name(name) in names and (range_ := _NPM_RANGE.fullmatch(str(versions))):
            sign, lowest = range_.groups()
            fixed = lowest.split(".")[: {"^": 1, "~": 2, "": 3}[sign]]
            return f"=={lowest}" if len(fixed) == 3 else f">={lowest},=={'.'.join(fixed)}.*"
    return None
