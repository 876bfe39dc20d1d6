"""YAML programs, which pin a provider in `packages:`, in `sdks/` or in `options.version`."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml

from assistant.files.yaml_nodes import members, parsed, with_values
from assistant.model.release import Release
from assistant.model.urn import package_of
from assistant.program.project import read_settings
from assistant.project.commands import Command
from assistant.project.managers.base import Bump, Dependency, Manager, Rewrite, manifest_text
from assistant.project.ranges import Range


class YamlManager(Manager):
    def dependencies(self) -> list[Dependency]:
        pins: dict[str, list[str]] = {}
        for name, node in self._version_options():
            pins.setdefault(name, []).append(node.value.removeprefix("v"))
        for name, entry in self.project.packages.items():
            if entry.get("version") and not entry.get("parameters"):
                pins.setdefault(name, []).append(entry["version"].removeprefix("v"))
        in_sdks = self._declared_in_sdks()
        # Without an SDK, the pins are all there is. Resources may pin different releases.
        installed = {name: found[0] for name, found in pins.items() if len({*found}) == 1} | in_sdks
        return [
            Dependency(
                Release(name, installed.get(name, "")),
                name,
                tuple(map(Range.exactly, pins.get(name, ()))),
            )
            for name in {**pins, **installed}
        ]

    def files(self) -> list[Path]:
        return [self.project.yaml_program]

    def bump(self, versions: Mapping[Dependency, str]) -> Bump:
        wanted = {one.name: version for one, version in versions.items()}
        only_in_options = {name for name, _ in self._version_options()}
        only_in_options -= {*self.project.packages, *self._declared_in_sdks()}
        commands = tuple(
            Command(self.project.folder, ("pulumi", "package", "add", f"{name}@{version}"))
            for name, version in wanted.items()
            if name not in only_in_options
        )
        return Bump(self._rewrites(wanted), commands)

    def _rewrites(self, wanted: Mapping[str, str]) -> tuple[Rewrite, ...]:
        text = manifest_text(self.project.yaml_program)
        # An anchored value is one node, however often it is used.
        values = {node: wanted[name] for name, node in self._version_options() if name in wanted}
        after = with_values(text, values)
        return (Rewrite(self.project.yaml_program, text, after),) if after != text else ()

    def _version_options(self) -> Iterator[tuple[str, yaml.ScalarNode]]:
        """Yield the package and the `options.version` of each resource that has one."""
        document = parsed(self.project.yaml_program, manifest_text(self.project.yaml_program))
        for resource in map(members, members(members(document).get("resources")).values()):
            token, version = resource.get("type"), members(resource.get("options")).get("version")
            if token and isinstance(version, yaml.ScalarNode) and version.value:
                yield package_of(str(token.value)), version

    def _declared_in_sdks(self) -> dict[str, str]:
        files = map(read_settings, sorted(self.project.folder.glob("sdks/*/*.yaml")))
        return {
            one["name"]: one["version"]
            for one in files
            if one.get("name") and one.get("version") and not one.get("parameterization")
        }
