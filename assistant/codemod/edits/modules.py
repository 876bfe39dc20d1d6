"""Finds the file, or the part of the provider's SDK, that an import names."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from assistant.codemod.syntax.tree import File, Import
from assistant.program.sdk_names import sdk_names
from assistant.schemas.tokens import SdkPath


@dataclass(frozen=True)
class Folders:
    """Where the imports of a program start. Each is a path from the folder that is edited."""

    projects: Sequence[str] = (".",)
    """The folder of each Pulumi program."""
    shared: Sequence[str] = ()
    """Folders whose modules every program can import by name."""
    packages: Mapping[str, str] = field(default_factory=dict)
    """The folder or file behind a name such as `@acme/dns`."""

    def project_of(self, path: str) -> str | None:
        """The folder of the project that holds a file, or None if projects share it."""
        holders = [one for one in (*self.projects, *self.shared) if _is_inside(path, one)]
        nearest = max(holders, key=lambda one: (one != ".", len(one)), default=None)
        return nearest if nearest in self.projects else None


def _is_inside(path: str, folder: str) -> bool:
    return not path.startswith("../") if folder == "." else path.startswith(f"{folder}/")


class Modules:
    def __init__(self, files: Iterable[File], package: str, folders: Folders) -> None:
        self.folders, self._sdks = folders, sdk_names(package)
        self._by_path: dict[str, File] = {}
        self._by_ending: dict[str, list[File]] = defaultdict(list)
        self._directories: set[str] = set()
        # A source file comes last, so that it wins over what was compiled from it.
        for file in sorted(files, key=lambda file: file.path.endswith("ts")):
            stem = posixpath.splitext(file.path)[0]
            folder, name = posixpath.split(stem)
            for path in (stem, *([folder or "."] if name in ("index", "__init__") else [])):
                self._by_path[path] = file
                parts = path.split("/")
                for start in range(len(parts)):
                    self._by_ending["/".join(parts[start:])].append(file)
                    self._directories.add("/".join(parts[:start]))

    def sdk_of(self, node: Import) -> str | None:
        """The name of the SDK's root module, or None for an import of anything else."""
        first = node.module + node.file.language.module_separator
        return next((n for n in self._sdks if first.startswith(n + first[-1])), None)

    def in_sdk(self, node: Import) -> SdkPath | None:
        """The path below the SDK's root, or None for any other module."""
        if (root := self.sdk_of(node)) is None:
            return None
        parts = node.module[len(root) :].split(node.file.language.module_separator)
        return tuple(part for part in parts if part not in ("", "index", "index.js"))

    def path_of(self, node: Import) -> str | None:
        """A file's or a folder's path with no extension, or None outside the files read."""
        here = posixpath.dirname(node.file.path)
        module = node.file.language.imported_module(node.module)
        paths = [posixpath.join(here, module.path)] if module.is_relative else []
        for name, folder in self.folders.packages.items():
            if f"{node.module}/".startswith(f"{name}/"):
                inner = posixpath.splitext(node.module[len(name) :])[0]
                paths += [f"{folder}/src{inner}", folder + inner]
        if not (module.is_relative or module.is_ending) and node.file.language.exports_every_name:
            own = self.folders.project_of(node.file.path) or "."
            roots = (own, here, *self.folders.shared)
            paths += [posixpath.join(r, src, module.path) for src in ("", "src") for r in roots]
        known = [path for path in map(posixpath.normpath, paths) if self.has(path)]
        if known:
            return min(known, key=lambda path: path not in self._by_path)
        found = self._by_ending.get(module.path, []) if module.is_ending else []
        return posixpath.splitext(found[0].path)[0] if len(found) == 1 else None

    def has(self, path: str) -> bool:
        return path in self._by_path or path in self._directories or path == "."

    def file(self, path: str) -> File | None:
        return self._by_path.get(path)
