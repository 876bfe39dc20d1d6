"""Reads the stacks of every project that is edited."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from assistant.codemod.evidence import NewPlugin, StateEvidence
from assistant.codemod.renames import LiveCheck
from assistant.codemod.workspace import Workspace
from assistant.engine.cli import StackHandle, StackLike, open_workspace, stack_names
from assistant.model.errors import AssistantError
from assistant.program.project import Project
from assistant.upgrade.deployed import open_sources
from assistant.upgrade.options import Options, Progress


@dataclass
class StackReader:
    workspace: Workspace
    evidence: StateEvidence
    package: str
    version: str
    options: Options
    progress: Progress
    opened: dict[str, StackLike] = field(default_factory=dict)
    """The stacks that were read, by their labels in the evidence."""

    def read(self, chosen: Sequence[StackLike] | None) -> list[str]:
        """Adds every project's stacks to the evidence, and returns any warnings.

        `chosen` are those of the project in the workspace's own folder. None means all of them.
        """
        warnings: list[str] = []
        self.evidence.unread_stacks = []
        for project in self.workspace.projects:
            if project.folder == self.workspace.folder:
                self._read_own(project, chosen)
                continue
            name = self.workspace.path_of(project.folder)
            if not project.folder.is_relative_to(self.workspace.folder):
                warnings.append(
                    f"{name} shares code with this, so it is edited and needs the bump."
                )
            try:
                self._add(project, _all_stacks(project), f"{name}:")
            except AssistantError as error:
                warnings.append(f"The state of {name} was not read: {error.message}")
                self.evidence.unread_stacks.append(name)
        return warnings

    def confirm(self, check: LiveCheck) -> None:
        """Reads the cloud for a check. A stack that cannot be read confirms nothing."""
        for label, stack in self.opened.items():
            deployed = [one for one in self.evidence.deployed if one.stack == label]
            if check.is_needed_for(deployed):
                self.progress(f"Reading resources of {label}, to confirm renamed properties")
                with suppress(AssistantError), open_sources(stack) as sources:
                    plugin = NewPlugin(sources, self.package, self.version, self.options)
                    check.read(plugin, deployed)

    def _read_own(self, project: Project, chosen: Sequence[StackLike] | None) -> None:
        """The code serves every stack, so one that cannot be read is an error."""
        stacks = _all_stacks(project) if chosen is None else chosen
        folder, deployed = self.workspace.path_of(project.program_folder), self.evidence.deployed
        # The caller's own stacks were read without knowing where the program's folder is.
        deployed[:] = [
            replace(one, project=folder) if one.project == "." else one for one in deployed
        ]
        try:
            self._add(project, stacks, "")
        except AssistantError as error:
            others = " To go on without a stack, name the others with --stack." * (len(stacks) > 1)
            error.advice = f"No file was changed. {error.advice}{others}"
            raise
        # A stack of another backend is known only by its config file.
        pattern, read = project.config_file("*"), {project.config_file(s.name) for s in stacks}
        unread = sorted(set(pattern.parent.glob(pattern.name)) - read)
        self.evidence.unread_stacks += [file.stem.removeprefix("Pulumi.") for file in unread]

    def _add(self, project: Project, stacks: Sequence[StackLike], prefix: str) -> None:
        folder = self.workspace.path_of(project.program_folder)
        for stack in stacks:
            label = prefix + stack.name
            if label not in self.evidence.stacks:
                with open_sources(stack, self.progress) as sources:
                    self.evidence.add(
                        sources, self.package, self.version, self.options, folder, label
                    )
            self.opened[label] = stack


def _all_stacks(project: Project) -> list[StackHandle]:
    workspace = open_workspace(project.folder)
    return [StackHandle(name, workspace) for name in stack_names(workspace)[0]]
