"""Lays out a stack's backups."""

from assistant.model.plan import Backup, BackupList
from assistant.reports.outline import Code, Entry, Page, Section, count

_STATUS = {
    "writing": "interrupted before its write was confirmed",
    "unverified": "written, not verified",
    "verified": "written and verified",
    "restored": "undone",
    "unused": "never written",
    "superseded": "written, and the stack was updated since",
}


def backups_page(listed: BackupList) -> Page:
    summary = f"{count(len(listed.backups), 'backup')}, newest first."
    if listed.restored:
        summary = f"Restored the state from before the repair {listed.restored}."
    entries = [_entry(backup) for backup in listed.backups]
    sections = [Section("Backups", entries)] if entries else []
    return Page(["Stack ", Code(listed.stack)], [[summary]], sections)


def _entry(backup: Backup) -> Entry:
    what = f"a repair of {count(backup.resources, 'resource')}, {_STATUS[backup.status]}"
    what = "a rollback" if backup.kind == "rollback" else what
    return Entry([Code(backup.id), f": before {what}"], [[Code(backup.path)]])
