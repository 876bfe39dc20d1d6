"""Which of the project's stacks the wizard takes, and in which order."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from assistant.cli.wizard.dialogue import Dialogue
from assistant.engine.cli import StackHandle, open_workspace, stack_names
from assistant.model.errors import AssistantError, StackNotFoundError
from assistant.model.patterns import is_pattern, stacks_named
from assistant.program.project import Project


@dataclass(frozen=True)
class Stacks:
    """The stacks that the wizard takes, in order, and the project's others."""

    project: Project
    chosen: Sequence[StackHandle]
    others: Sequence[StackHandle]
    unlisted: AssistantError | None = None
    """The error from listing the stacks. If it is set, the project may have more of them."""


def choose_stacks(
    dialogue: Dialogue, folder: Path, wanted: Sequence[str], *, every: bool
) -> Stacks:
    """Choose the stacks by the flags, or else by asking. `every` is `--all`."""
    project = Project.find(folder)
    workspace = open_workspace(project.folder)
    try:
        (names, selected), unlisted = stack_names(workspace), None
    except AssistantError as error:
        if every or not wanted or any(map(is_pattern, wanted)):
            raise
        names, selected, unlisted = [], None, error
    if not (wanted or names):
        raise StackNotFoundError("The project has no stack", "Create one with `pulumi stack init`.")
    if every:
        wanted = [*wanted, "*"]
    elif not wanted and not dialogue.asking:
        # `--yes` consents for the selected stack alone, as it does for `pulumi up`.
        wanted = [selected] if selected else names
    elif not wanted:
        wanted = _asked(dialogue, names) if len(names) > 1 else names

    def listed_as(name: str) -> str:
        """The name as `pulumi stack ls` shows it, which may lack the organization."""
        return name if name in names else name.rpartition("/")[2]

    chosen: dict[str, str] = {}
    for word in wanted:
        for name in stacks_named(word, project.name, names):
            chosen.setdefault(listed_as(name), name)
    return Stacks(
        project,
        [StackHandle(name, workspace) for name in chosen.values()],
        [StackHandle(name, workspace) for name in names if name not in chosen],
        unlisted,
    )


def _asked(dialogue: Dialogue, names: Sequence[str]) -> list[str]:
    while True:
        reply = dialogue.terminal.ask("Which stacks, the least important first?", " ".join(names))
        words = reply.replace(",", " ").split()
        unknown = [word for word in words if word not in names]
        if words and not unknown:
            return words
        dialogue.terminal.say(f"The project's stacks are: {', '.join(names)}.", "yellow")
