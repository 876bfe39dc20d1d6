"""Go projects."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Final

from assistant.model.release import Release, version_key
from assistant.project.commands import Command
from assistant.project.managers.base import Bump, Dependency, Manager, manifest_text
from assistant.project.ranges import Range

# Some SDKs, such as azure-native's, have a module for each service.
_REQUIREMENT: Final = re.compile(
    r"(?:require\s+)?(?P<module>(?P<stem>\S+/pulumi-(?:(?P<name>[\w-]+)/sdk"
    r"|(?P<split>[\w-]+)-sdk(?:/(?!v\d+\s)[\w-]+)?))(?:/v\d+)?)\s+v(?P<version>\S+)"
)
# A block of releases that must not be used. Its lines look like requirements.
_EXCLUDED: Final = re.compile(r"^\s*exclude\s*\(.*?^\s*\)", re.MULTILINE | re.DOTALL)


class GoManager(Manager):
    def dependencies(self) -> list[Dependency]:
        found = {_package(one): one for one in self._requirements(indirect=False)}
        return [
            Dependency(
                Release(name, one["version"]), one["module"], (Range.exactly(one["version"]),)
            )
            for name, one in found.items()
        ]

    def files(self) -> list[Path]:
        return [self._home / "go.mod", self._home / "go.sum"]

    def bump(self, versions: Mapping[Dependency, str]) -> Bump:
        wanted, by_hand = [], []
        for dependency, version in versions.items():
            major = version_key(version).major
            suffix = f"/v{major}" if major > 1 else ""
            # Direct requirements first: another SDK may bring in an older major version.
            direct, indirect = (
                [
                    one
                    for one in self._requirements(indirect=kind)
                    if _package(one) == dependency.name
                ]
                for kind in (False, True)
            )
            usual = f"github.com/pulumi/pulumi-{dependency.name}/sdk{suffix}"
            modules = {one["module"]: one["stem"] + suffix for one in direct or indirect[:1]}
            wanted += [f"{new}@v{version}" for new in dict.fromkeys(modules.values() or [usual])]
            by_hand += [
                f"Change the imports from {old} to {new}, and run `go mod tidy`."
                for old, new in modules.items()
                if old != new
            ]
        return Bump(commands=(Command(self._home, ("go", "get", *wanted)),), by_hand=tuple(by_hand))

    @property
    def _home(self) -> Path:
        manifest = self.nearest("go.mod")
        return manifest.parent if manifest else self.folder

    def _requirements(self, *, indirect: bool) -> list[re.Match[str]]:
        lines = _EXCLUDED.sub("", manifest_text(self.nearest("go.mod"))).splitlines()
        codes = (
            line.split("//")[0].strip() for line in lines if ("// indirect" in line) == indirect
        )
        return list(filter(None, map(_REQUIREMENT.fullmatch, codes)))


def _package(requirement: re.Match[str]) -> str:
    return requirement["name"] or requirement["split"]
