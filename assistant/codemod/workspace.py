"""The code that is edited together: projects, and the local packages that they use."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from assistant.codemod.edits.modules import Folders
from assistant.codemod.finding import files_in, with_imported
from assistant.files.folders import repository_of, upwards
from assistant.model.errors import StackNotFoundError
from assistant.program.local_packages import local_packages
from assistant.program.manifests import text_of
from assistant.program.project import PROJECT_FILES, Project
from assistant.program.sdk_names import sdk_names
from assistant.program.source import SOURCE_EXTENSIONS

_MARKS_OF_A_PACKAGE: Final = ("pyproject.toml", "setup.py", "package.json", "go.mod", ".git")


@dataclass
class Workspace:
    folder: Path
    """Paths in the result start here."""
    projects: list[Project] = field(default_factory=list)
    files: dict[Path, None] = field(default_factory=dict)
    """The source files, in order, and any folder that could not be listed."""
    shared: list[Path] = field(default_factory=list)
    packages: dict[str, Path] = field(default_factory=dict)

    @classmethod
    def around(cls, project: Project, package: str) -> "Workspace":
        """A project, and every other that shares code with it which uses this provider."""
        workspace = cls.of(project)
        if not (outside := workspace._shared_files(package)):
            return workspace
        root = repository_of(project.folder) or Path(os.path.commonpath([project.folder, *outside]))
        found = _projects_in(root) if root != root.parent else []
        others = [cls.of(one) for one in found if one.folder != project.folder]
        while users := [one for one in others if outside & one.files.keys()]:
            for user in users:
                others.remove(user)
                workspace._merge(user)
                outside |= user._shared_files(package)
        return workspace

    @classmethod
    def at(cls, folder: Path, package: str) -> "Workspace":
        """The project at or above a folder. Without one, the library or the projects below it."""
        is_inside = any(
            (above / name).is_file()
            for above in (folder.resolve(), *folder.resolve().parents)
            for name in PROJECT_FILES
        )
        if is_inside or not any((folder / name).exists() for name in _MARKS_OF_A_PACKAGE):
            return cls.around(Project.find(folder), package)
        folder = folder.resolve()
        extensions = tuple(one for group in SOURCE_EXTENSIONS.values() for one in group)
        workspace = cls(
            folder, [], dict.fromkeys(files_in(folder, (*extensions, "go.mod"))), [folder]
        )
        own = set(workspace._shared_files(package))
        for project in _projects_in(repository_of(folder) or folder):
            other = cls.of(project)
            if project.folder.is_relative_to(folder) or own & other.files.keys():
                workspace._merge(other)
        return workspace

    @property
    def folders(self) -> Folders:
        return Folders(
            [self.path_of(project.program_folder) for project in self.projects],
            [self.path_of(folder) for folder in self.shared],
            {name: self.path_of(folder) for name, folder in self.packages.items()},
        )

    def path_of(self, file: Path) -> str:
        return Path(os.path.relpath(file, self.folder)).as_posix()

    @classmethod
    def of(cls, project: Project) -> "Workspace":
        """One project, with the files and packages that it imports."""
        main, extensions = project.program_folder.resolve(), SOURCE_EXTENSIONS.get(project.language)
        packages = local_packages(main, project.language)
        # A generated SDK is a local package too. One that holds the project is read as imported.
        packages = {n: path for n, path in packages.items() if not _is_generated_sdk(path)}
        shared = [path for path in packages.values() if path.is_dir()]
        whole = [project.folder, main, *(one for one in shared if not main.is_relative_to(one))]
        files = [file for root in dict.fromkeys(whole) for file in files_in(root, extensions or ())]
        files += [path for path in packages.values() if path.is_file()]
        roots = [root / inner for root in (main, *shared) for inner in ("", "src")]
        files, guessed = with_imported(files if extensions else [], roots)
        if project.language == "go":
            manifests = (above / "go.mod" for above in upwards(main))
            files += [file for file in manifests if file.is_file()][:1]
        named = packages if project.language == "nodejs" else {}
        return cls(project.folder, [project], dict.fromkeys(files), [*shared, *guessed], named)

    def _merge(self, other: "Workspace") -> None:
        self.projects += other.projects
        self.files |= other.files
        self.shared += [folder for folder in other.shared if folder not in self.shared]
        self.packages = other.packages | self.packages

    def _shared_files(self, package: str) -> set[Path]:
        """The files that use the provider, and that lie in no project's own folder."""
        own: Sequence[Path] = [project.folder for project in self.projects]
        outside = (file for file in self.files if not any(map(file.is_relative_to, own)))
        texts = ((file, text_of(file)) for file in outside)
        return {file for file, text in texts if any(name in text for name in sdk_names(package))}


def _is_generated_sdk(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    return '"resource": true' in text_of(folder / "package.json") or any(
        folder.glob("*/pulumi-plugin.json")
    )


def _projects_in(root: Path) -> list[Project]:
    found = []
    for file in files_in(root, PROJECT_FILES, other_projects=True):
        with suppress(StackNotFoundError):
            found += [Project.find(file.parent)] if file.name in PROJECT_FILES else []
    return found
