"""Finds the line on which a YAML program declares each resource. State does not record it."""

from contextlib import suppress
from os.path import relpath
from pathlib import Path

import yaml

from assistant.files.text import read_text
from assistant.files.yaml_nodes import members, parsed
from assistant.model.errors import InputError
from assistant.program.project import Project


def yaml_declarations(project: Project) -> dict[str, str]:
    """Return each resource's `file:line` by its name, or nothing if the program is not YAML."""
    file, resources = project.yaml_program, None
    if project.runtime == "yaml":
        with suppress(InputError):
            resources = members(parsed(file, read_text(file))).get("resources")
    shown = Path(relpath(file, project.folder)).as_posix()
    return {
        str(members(body).get("name", key).value): f"{shown}:{key.start_mark.line + 1}"
        for key, body in (resources.value if isinstance(resources, yaml.MappingNode) else ())
    }
