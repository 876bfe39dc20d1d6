"""C#, F# and Visual Basic projects."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Final
from xml.etree import ElementTree

from assistant.model.errors import InputError
from assistant.model.release import Release
from assistant.project.commands import Command
from assistant.project.managers.base import Bump, Dependency, Manager, manifest_text
from assistant.project.ranges import Range, is_stable

_USUAL_NAME: Final = re.compile(r"Pulumi(?:verse)?\.(?!Automation$|FSharp$)(\w+)", re.IGNORECASE)


class DotnetManager(Manager):
    def dependencies(self) -> list[Dependency]:
        found = []
        for name, version in self._references().items():
            if usual := _USUAL_NAME.fullmatch(name):
                # NuGet's names drop the hyphen of azure-native or docker-build.
                package = re.sub(r"(?<=.)(native|build)$", r"-\1", usual[1].lower())
                exact = version if is_stable(version) else ""
                ranges = (Range.exactly(exact),) if exact else ()
                found.append(Dependency(Release(package, exact), name, ranges))
        return found

    def unlisted(self, name: str) -> Dependency:
        joined = "".join(map(str.capitalize, name.split("-")))
        names = [f"{owner}.{joined}".lower() for owner in ("Pulumi", "Pulumiverse")]
        listed = (one for one in self._references() if one.lower() in names)
        return Dependency(Release(name, ""), next(listed, f"Pulumi.{joined}"))

    def files(self) -> list[Path]:
        others = (self.nearest("Directory.Packages.props"), self.nearest("packages.lock.json"))
        return [*self._project_files, *filter(None, others)]

    def bump(self, versions: Mapping[Dependency, str]) -> Bump:
        if len(self._project_files) != 1:
            return super().bump(versions)
        return Bump(
            commands=tuple(
                Command(
                    self.folder, ("dotnet", "add", "package", one.listed_as, "--version", version)
                )
                for one, version in versions.items()
            )
        )

    @property
    def _project_files(self) -> list[Path]:
        return [file for kind in ("cs", "fs", "vb") for file in self.folder.glob(f"*.{kind}proj")]

    def _references(self) -> dict[str, str]:
        found = {}
        for file in self._project_files:
            try:
                root = ElementTree.fromstring(manifest_text(file).lstrip())
            except ElementTree.ParseError:
                raise InputError(f"{file} cannot be read as XML", "Correct it.") from None
            for element in root.iterfind(".//{*}PackageReference"):
                found[element.get("Include", "")] = element.get("Version", "")
        return found
