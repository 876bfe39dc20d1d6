"""Finds a Pulumi project, and reads its Pulumi.yaml."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from assistant.files.documents import load_yaml
from assistant.model.errors import StackNotFoundError

PROJECT_FILES = ("Pulumi.yaml", "Pulumi.yml", "Pulumi.json")
_NOT_SEARCHED = frozenset({"node_modules", "site-packages", "__pycache__"})
# Like Pulumi, and unlike the loader in pure Python, libyaml takes tabs between tokens.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(frozen=True)
class Project:
    """A Pulumi project: its Pulumi.yaml, and the settings in that file."""

    file: Path
    settings: dict[str, Any] = field(repr=False)

    @classmethod
    def find(cls, folder: Path) -> "Project":
        """The project in this folder or the nearest above it, as the CLI looks for it."""
        if not folder.is_dir():
            raise StackNotFoundError(f"The folder {folder} does not exist", "Check --cwd.")
        folder = folder.resolve()
        files = (parent / name for parent in (folder, *folder.parents) for name in PROJECT_FILES)
        file = next((file for file in files if file.is_file()), None)
        if file is None:
            raise StackNotFoundError(
                f"There is no Pulumi.yaml in {folder} or above it",
                "Run this in a Pulumi project, or name one with --cwd.",
            )
        settings = read_settings(file)
        if not settings.get("name"):
            raise StackNotFoundError(f"{file} is not a Pulumi project: it has no `name`")
        return cls(file, settings)

    @property
    def folder(self) -> Path:
        return self.file.parent

    @property
    def name(self) -> str:
        return str(self.settings["name"])

    @property
    def runtime(self) -> str:
        runtime = self.settings.get("runtime")
        return str(runtime.get("name") if isinstance(runtime, dict) else runtime)

    @property
    def language(self) -> str:
        """The runtime whose SDKs and source files the program uses. Bun takes those of Node.js."""
        return "nodejs" if self.runtime == "bun" else self.runtime

    @property
    def runtime_options(self) -> dict[str, Any]:
        runtime = self.settings.get("runtime")
        options = runtime.get("options") if isinstance(runtime, dict) else None
        return options if isinstance(options, dict) else {}

    @property
    def program_folder(self) -> Path:
        """The folder in which the engine runs the program and its plugins."""
        main = self.folder / str(self.settings.get("main") or "")
        return next(folder for folder in (main, *main.parents) if folder.is_dir())

    @property
    def yaml_program(self) -> Path:
        """The file that declares the resources of a YAML program."""
        main = self.program_folder / "Main.yaml"
        return main if main.is_file() else self.file

    @property
    def packages(self) -> dict[str, dict[str, Any]]:
        """The entries of `packages:`. One written as `source@version` gets those two keys."""
        entries = self.settings.get("packages")
        return {
            name: entry
            if isinstance(entry, dict)
            else dict(zip(("source", "version"), str(entry).rsplit("@", 1), strict=False))
            for name, entry in (entries.items() if isinstance(entries, dict) else ())
        }

    def plugins(self, kind: str) -> list[dict[str, Any]]:
        """The project's own `providers` or `languages`, with absolute paths."""
        plugins = self.settings.get("plugins")
        entries = plugins.get(kind) if isinstance(plugins, dict) else None
        return [
            entry | {"path": entry.get("path") and self.folder / str(entry["path"])}
            for entry in entries or ()
            if isinstance(entry, dict)
        ]

    def config_file(self, stack: str) -> Path:
        """Return the path of a stack's `Pulumi.STACK.yaml`, which need not exist."""
        folder = self.folder / str(self.settings.get("stackConfigDir") or "")
        return folder / f"Pulumi.{stack.rpartition('/')[2]}{self.file.suffix}"


def project_folders(root: Path) -> Iterator[Path]:
    """The folder of each project under `root`, apart from hidden folders and installed packages."""
    if not root.is_dir():
        raise StackNotFoundError(f"The folder {root} does not exist", "Check --cwd.")

    def unreadable(error: OSError) -> None:
        raise StackNotFoundError(
            f"{error.filename} cannot be searched for projects: {error.strerror}"
        )

    for folder, inner, files in os.walk(root, onerror=unreadable):
        inner[:] = sorted(n for n in inner if not n.startswith(".") and n not in _NOT_SEARCHED)
        if any(name in files for name in PROJECT_FILES):
            yield Path(folder)


def read_settings(file: Path) -> dict[str, Any]:
    """Read a YAML or JSON file of Pulumi's or a package manager's, with every scalar as text.

    Any tag is accepted: it is for the CLI to validate the file.
    """
    try:
        settings = load_yaml(file.read_bytes(), _LOADER)
    except (OSError, yaml.YAMLError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        raise StackNotFoundError(f"{file}{where} cannot be read as YAML", "Correct it.") from None
    return settings if isinstance(settings, dict) else {}
