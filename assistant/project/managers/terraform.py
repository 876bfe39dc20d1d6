"""Terraform providers that `pulumi package add terraform-provider` added, in any language."""

import base64
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Final

from assistant.model.release import Parameterization, Release
from assistant.plugins.releases import terraform_address
from assistant.program.project import read_settings
from assistant.project.commands import Command
from assistant.project.managers.base import Bump, Dependency, Manager
from assistant.project.ranges import Range, is_stable

_PLUGIN: Final = "terraform-provider"


class TerraformManager(Manager):
    def dependencies(self) -> list[Dependency]:
        found = {one.package: self.dependency_on(one) for one in self._generated()}
        for name, entry in self.project.packages.items():
            address, version = [*entry.get("parameters", ()), "", ""][:2]
            if entry.get("source", "").endswith(_PLUGIN) and not address.startswith((".", "/")):
                remote = json.dumps({"remote": {"url": address, "version": version or "0"}})
                value = base64.b64encode(remote.encode()).decode()
                base = Parameterization(_PLUGIN, entry.get("version", "").removeprefix("v"), value)
                release = found[name].release if name in found else Release(name, "", base)
                ranges = (Range.exactly(version),) if is_stable(version) else ()
                found[name] = Dependency(release, address, ranges)
        return list(found.values())

    def dependency_on(self, release: Release) -> Dependency:
        return Dependency(release, terraform_address(release) or "")

    def files(self) -> list[Path]:
        return [self.project.file, self.project.folder / "sdks"]

    def bump(self, versions: Mapping[Dependency, str]) -> Bump:
        """Plan a `pulumi package add` for each provider.

        Its address and flags stay as they are, and so does the release of `terraform-provider`.
        """
        commands = []
        for one, version in versions.items():
            given = self.project.packages.get(one.name, {}).get("parameters", [])
            has_version = len(given) > 1 and not given[1].startswith("-")
            flags = given[1 + has_version :]
            base = "@".join(filter(None, [one.release.plugin, one.release.plugin_version]))
            words = ["pulumi", "package", "add", base, one.listed_as, version]
            commands.append(Command(self.project.folder, (*words, *["--"] * bool(flags), *flags)))
        return Bump(commands=tuple(commands))

    def isolate(self, scratch: Path) -> dict[str, str]:
        """Generate the SDKs that a fresh checkout lacks. Many projects leave them out of git."""
        if any(not one.release.version for one in self.dependencies()):
            Command(self.project.folder, ("pulumi", "install")).run(self.env)
        return {}

    def _generated(self) -> Iterator[Release]:
        """Yield the release of each SDK in `sdks/`. Each language names it in another file."""
        patterns = ("*/*.yaml", "*/package.json", "*/pulumi-plugin.json", "*/*/pulumi-plugin.json")
        sdks = self.project.folder / "sdks"
        for file in sorted(file for pattern in patterns for file in sdks.glob(pattern)):
            with suppress(LookupError, TypeError, ValueError):
                is_json = file.suffix == ".json"
                document = json.loads(file.read_bytes()) if is_json else read_settings(file)
                plugin = document["pulumi"] if file.name == "package.json" else document
                own = plugin["parameterization"]
                base = Parameterization(plugin["name"], plugin["version"], own["value"])
                if base.terraform_version:
                    yield Release(own["name"], own["version"], base)
