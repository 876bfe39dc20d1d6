"""Which projects the wizard takes when it runs in a folder above them, as in a monorepo."""

import os
from collections.abc import Sequence
from pathlib import Path

from assistant.codemod.workspace import Workspace
from assistant.engine.cli import open_workspace, stack_names
from assistant.model.errors import StackNotFoundError
from assistant.program.manifests import text_of
from assistant.program.project import PROJECT_FILES, Project, project_folders
from assistant.program.sdk_names import sdk_names
from assistant.project.packages import Packages
from assistant.project.sharing import SharedPackages


def projects_below(folder: Path) -> list[Project]:
    """The projects under a folder that is in none itself. Empty for any other folder."""
    above = (folder.resolve(), *folder.resolve().parents)
    if any((one / name).is_file() for one in above for name in PROJECT_FILES):
        return []
    return [Project.find(one) for one in project_folders(folder)]


def groups_of(projects: Sequence[Project], names: Sequence[str]) -> list[list[Project]]:
    """The projects that have a stack and use these packages, with those that share code together.

    With no names, each project is a group of its own.
    """
    users = [one for one in projects if not names or packages_used(one, names)]
    waiting = [one for one in users if stack_names(open_workspace(one.folder))[0]]
    if not waiting:
        using = f" and uses {' or '.join(names)}" if names else ""
        raise StackNotFoundError(f"No project under this folder has a stack{using}", "Check --cwd.")
    groups = []
    while waiting:
        first = waiting[0]
        sharing = {one.folder for one in SharedPackages(first, os.environ, names).others}
        groups.append([one for one in waiting if one is first or one.folder in sharing])
        waiting = [one for one in waiting if one not in groups[-1]]
    return groups


def packages_used(project: Project, names: Sequence[str]) -> list[str]:
    """Those that its manifests list, or that its code or its local packages import."""
    listed = Packages(project, os.environ).listed
    texts = [] if {*names} <= listed.keys() else list(map(text_of, Workspace.of(project).files))
    return [
        name
        for name in names
        if name in listed or any(sdk in text for sdk in sdk_names(name) for text in texts)
    ]
