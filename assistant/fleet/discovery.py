"""Finds the stacks for a run over many.

One that cannot be opened is kept, and reported as failed.
"""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from assistant.engine.cli import StackHandle, open_workspace, stack_names
from assistant.model.errors import AssistantError, StackNotFoundError
from assistant.model.patterns import is_pattern, names_stack
from assistant.model.report import stack_label
from assistant.program.project import Project, project_folders


@dataclass(frozen=True)
class Member:
    """One stack of the run: a handle to it, or the error that kept it from being found."""

    project: str
    stack: str
    opened: StackHandle | AssistantError = field(repr=False)

    @property
    def label(self) -> str:
        return stack_label(self.project, self.stack)

    def in_shard(self, index: int, total: int) -> bool:
        """True if the stack belongs to this shard.

        That depends on a hash of its label alone, so adding a stack moves no other. A failure to
        list stacks is in every shard, since any of them may be missing stacks because of it.
        """
        number = int.from_bytes(hashlib.sha256(self.label.encode()).digest()[:8])
        return isinstance(self.opened, AssistantError) or number % total == index - 1


def find_members(
    folder: Path, patterns: Sequence[str], *, below: bool, exclude: Sequence[str] = ()
) -> list[Member]:
    """Return the stacks that match the patterns, sorted by label.

    With `below`, every project under the folder is searched. Otherwise only the folder's own is.
    """
    if below:
        listed = [member for found in project_folders(folder) for member in _listed(found, folder)]
        named, searched = [], list(patterns)
    else:
        project = Project.find(folder)
        workspace = open_workspace(project.folder)
        searched = [pattern for pattern in patterns if is_pattern(pattern)]
        names = [name for name in patterns if name not in searched]
        named = [Member(project.name, name, StackHandle(name, workspace)) for name in names]
        listed = _listed(project.folder, folder) if searched or not patterns else []

    def matches(member: Member, among: Sequence[str]) -> bool:
        return any(names_stack(pattern, member.project, member.stack) for pattern in among)

    members = [
        member
        for member in listed
        if not matches(member, exclude)
        and (not patterns or matches(member, searched) or isinstance(member.opened, AssistantError))
    ]
    for pattern in searched:
        if not any(matches(member, [pattern]) for member in members):
            error = StackNotFoundError(
                f"No stack matches {pattern!r}", "List them with `pulumi stack ls`."
            )
            members.append(Member("", pattern, error))
    if not members and not named:
        raise StackNotFoundError(
            f"There is no stack under {folder.resolve()}",
            "Check --cwd, and that Pulumi is logged in to the right backend.",
        )
    by_label: dict[str, list[Member]] = {}
    for member in (*members, *named):
        by_label.setdefault(member.label, []).append(member)
    return [_owner(by_label[label]) for label in sorted(by_label)]


def _listed(folder: Path, root: Path) -> list[Member]:
    """List one project's stacks. A failure is listed as a stack named `*`."""
    try:
        project = Project.find(folder)
    except AssistantError as error:
        return [Member(Path(os.path.relpath(folder, root)).as_posix(), "*", error)]
    workspace = open_workspace(project.folder)
    try:
        names, failure = stack_names(workspace)[0], []
    except AssistantError as error:
        # One damaged checkpoint fails the whole listing. Config files still name most stacks.
        pattern = project.config_file("*")
        files = pattern.parent.glob(pattern.name)
        names = [file.stem.removeprefix("Pulumi.") for file in files]
        failure = [Member(project.name, "*", error)]
    return [*failure, *(Member(project.name, n, StackHandle(n, workspace)) for n in names)]


def _owner(namesakes: Sequence[Member]) -> Member:
    """Choose the folder that owns a stack which several folders list, or return an error.

    Projects with the same name list each other's stacks, and the wrong program must never be run on
    one. The owner is the folder with the stack's config file.
    """
    by_folder = {
        Path(member.opened.workspace.work_dir): member
        for member in namesakes
        if isinstance(member.opened, StackHandle)
    }
    if len(by_folder) < 2:
        return namesakes[0]
    owners = [m for at, m in by_folder.items() if Project.find(at).config_file(m.stack).is_file()]
    if len(owners) == 1:
        return owners[0]
    error = StackNotFoundError(
        f"Several projects with the same name list this stack: {', '.join(map(str, by_folder))}",
        "Run each folder by itself, with --cwd.",
    )
    return replace(namesakes[0], opened=error)
