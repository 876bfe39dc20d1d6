"""`assistant upgrade --undo`: shows what it would put back, asks, and does it."""

import os
from collections.abc import Sequence
from os.path import relpath
from pathlib import Path

from assistant.cli.wizard.dialogue import Dialogue
from assistant.model.errors import BackupError, DeclinedError
from assistant.program.project import Project
from assistant.project.journal import Journal
from assistant.project.packages import Packages
from assistant.project.undoing import Undo, apply_undo, plan_undo
from assistant.reports.outline import Code, Line, count, listing


def undo_upgrade(dialogue: Dialogue, project: Project, backup_dir: Path | None) -> None:
    terminal, journals = dialogue.terminal, Journal.unfinished(project, backup_dir)
    if not journals:
        if backup_dir and not backup_dir.is_dir():
            raise BackupError(f"The folder {backup_dir} does not exist", "Check --backup-dir.")
        terminal.say(
            f"The wizard has no unfinished upgrade of {project.name}. Nothing was changed."
        )
        return
    undo = plan_undo(journals[0], backup_dir, terminal.progress)
    releases = ", ".join(f"{name} {version}" for name, version in undo.journal.versions.items())
    dialogue.chapter(f"Undo the upgrade to {releases}", *_steps(undo))
    if not dialogue.agrees("Undo it?"):
        raise DeclinedError("The undo was not confirmed", "No file was changed.")
    if kept := apply_undo(undo, Packages(project, os.environ), terminal.progress):
        terminal.say(f"Your edited files are kept in {kept}.", "yellow")
    terminal.say("The upgrade is undone.", "green")
    if journals[1:]:
        terminal.say("An earlier upgrade is unfinished too. Another `--undo` would undo that one.")


def _steps(undo: Undo) -> list[Line]:
    def names(files: Sequence[Path]) -> Line:
        return listing([relpath(file, undo.journal.project.folder) for file in files], 12)

    lines: list[Line] = [
        ["  restore the state of ", Code(stack.name), f": {count(backup.resources, 'resource')}"]
        for stack, backup in undo.repairs
    ]
    if undo.files:
        lines.append(["  put back ", *names(undo.files)])
    if undo.edited_since:
        lines.append(["  keep a copy of your edits to ", *names(undo.edited_since)])
    if undo.journal.record.upgrades and not undo.journal.record.bumped:
        lines.append(["  The bump stays, since you made it yourself."])
    return lines
