"""`assistant upgrade --undo`: shows what it would put back, asks, and does it."""

import os
from collections.abc import Sequence
from os.path import relpath
from pathlib import Path

from assistant.cli.wizard.dialogue import Dialogue
from assistant.model.errors import BackupError, DeclinedError
from assistant.program.project import Project
from assistant.project.journal import Journal
from assistant.project.sharing import SharedPackages
from assistant.project.undoing import Undo, apply_undo, plan_undo
from assistant.reports.outline import Code, Line, count, listing


def undo_upgrade(dialogue: Dialogue, projects: Sequence[Project], backup_dir: Path | None) -> None:
    """Undo the latest upgrade of one of these projects, and of those that were bumped with it."""
    terminal = dialogue.terminal
    journals = [journal for one in projects for journal in Journal.unfinished(one, backup_dir)]
    if not journals:
        if backup_dir and not backup_dir.is_dir():
            raise BackupError(f"The folder {backup_dir} does not exist", "Check --backup-dir.")
        names = ", ".join(project.name for project in projects)
        terminal.say(f"The wizard has no unfinished upgrade of {names}. Nothing was changed.")
        return
    latest = max(journals, key=lambda journal: journal.record.started)
    others = (Journal.unfinished(Project.find(one), backup_dir)[:1] for one in latest.together)
    group = [latest, *(one for found in others for one in found if one.versions == latest.versions)]
    # State goes back before the code does.
    group.sort(key=lambda journal: journal.record.bumped)
    undos = [plan_undo(journal, backup_dir, terminal.progress) for journal in group]
    releases = ", ".join(f"{name} {version}" for name, version in latest.versions.items())
    steps = [line for undo in undos for line in _steps(undo)]
    dialogue.chapter(f"Undo the upgrade to {releases}", *steps)
    if not dialogue.agrees("Undo it?"):
        raise DeclinedError("The undo was not confirmed", "No file was changed.")
    for undo in undos:
        packages = SharedPackages(undo.journal.project, os.environ, latest.versions)
        if kept := apply_undo(undo, packages, terminal.progress):
            terminal.say(f"Your edited files are kept in {kept}.", "yellow")
    terminal.say("The upgrade is undone.", "green")
    if {one.folder for one in journals} - {one.folder for one in group}:
        terminal.say("An earlier upgrade is unfinished too. Another `--undo` would undo that one.")


def _steps(undo: Undo) -> list[Line]:
    def names(files: Sequence[Path]) -> Line:
        return listing([relpath(file, undo.journal.project.folder) for file in files], 12)

    record = undo.journal.record
    prefix = f"{undo.journal.project.name}/" if record.together else ""
    lines: list[Line] = [
        [
            "  restore the state of ",
            Code(prefix + stack.name),
            f": {count(backup.resources, 'resource')}",
        ]
        for stack, backup in undo.repairs
    ]
    if undo.files:
        lines.append(["  put back ", *names(undo.files)])
    if undo.edited_since:
        lines.append(["  keep a copy of your edits to ", *names(undo.edited_since)])
    if record.upgrades and not (record.bumped or record.together):
        lines.append(["  The bump stays, since you made it yourself."])
    return lines
