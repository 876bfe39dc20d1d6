"""Finds the file, or the part of the provider's SDK, that an import names."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable

from assistant.codemod.syntax.tree import File, Import

_ENDINGS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")


def sdk_names(package: str) -> tuple[str, ...]:
    python = package.replace("-", "_")
    scoped = (f"@{scope}/{package}" for scope in ("pulumi", "pulumiverse"))
    return (f"pulumi_{python}", f"pulumiverse_{python}", *scoped)


class Modules:
    def __init__(self, files: Iterable[File], package: str) -> None:
        self._sdks = sdk_names(package)
        self._by_path: dict[str, File] = {}
        self._by_ending: dict[str, list[File]] = defaultdict(list)
        self._folders: set[str] = set()
        # A source file comes last, so that it wins over what was compiled from it.
        for file in sorted(files, key=lambda file: file.path.endswith("ts")):
            stem = posixpath.splitext(file.path)[0]
            folder, name = posixpath.split(stem)
            for path in (stem, *([folder or "."] if name in ("index", "__init__") else [])):
                self._by_path[path] = file
                parts = path.split("/")
                for start in range(len(parts)):
                    self._by_ending["/".join(parts[start:])].append(file)
                    self._folders.add("/".join(parts[:start]))

    def in_sdk(self, node: Import) -> tuple[str, ...] | None:
        """The path below the SDK's root, or None for any other module."""
        separator = "." if node.file.language == "python" else "/"
        for name in self._sdks:
            if node.module == name or node.module.startswith(name + separator):
                return tuple(filter(None, node.module[len(name) :].split(separator)))
        return None

    def path_of(self, node: Import) -> str | None:
        """A file's or a folder's path with no ending, or None outside the project."""
        here, module = posixpath.dirname(node.file.path), node.module
        if node.file.language == "python":
            name = module.lstrip(".")
            level, name = len(module) - len(name), name.replace(".", "/")
            places = [posixpath.join(here, *[".."] * (level - 1))] if level else ["", here, "src"]
        else:
            name = posixpath.splitext(module)[0] if module.endswith(_ENDINGS) else module
            places = [here] if module.startswith(".") else []
            # A project's own prefix, such as `@/`, is followed where it can mean one file only.
            if module.startswith(("@/", "~/", "#/", "src/")):
                return self._only(name.partition("/")[2])
        paths = (posixpath.normpath(posixpath.join(place, name)) for place in places)
        return next((path for path in paths if self.has(path)), None)

    def _only(self, ending: str) -> str | None:
        found = self._by_ending.get(ending, [])
        return posixpath.splitext(found[0].path)[0] if len(found) == 1 else None

    def has(self, path: str) -> bool:
        return path in self._by_path or path in self._folders or path == "."

    def file(self, path: str) -> File | None:
        return self._by_path.get(path)
