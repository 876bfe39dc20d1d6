"""Finds the line on which a YAML program declares each resource. State does not record it."""

import os

import yaml

from assistant.program.project import Project


def yaml_declarations(project: Project) -> dict[str, str]:
    """`file:line` by resource name, as the program stands now."""
    if project.runtime != "yaml":
        return {}
    main = project.program_folder / "Main.yaml"
    file = main if main.is_file() else project.file
    try:
        root = yaml.compose(file.read_bytes(), yaml.BaseLoader)
    except (OSError, yaml.YAMLError):
        return {}
    shown = os.path.relpath(file, project.folder).replace(os.sep, "/")
    return {
        str((_field(body, "name") or key).value): f"{shown}:{key.start_mark.line + 1}"
        for key, body in _pairs(_field(root, "resources"))
    }


def _pairs(node: yaml.Node | None) -> list[tuple[yaml.Node, yaml.Node]]:
    return node.value if isinstance(node, yaml.MappingNode) else []


def _field(node: yaml.Node | None, name: str) -> yaml.Node | None:
    return next((value for key, value in _pairs(node) if key.value == name), None)
