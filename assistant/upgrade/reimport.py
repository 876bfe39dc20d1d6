"""Writes the file for `pulumi import --file`, for removed types that cannot simply be renamed."""

from pathlib import Path

from assistant.files.text import write_output
from assistant.model.reimports import import_file_text
from assistant.model.report import StackReport


def write_import_file(report: StackReport, path: Path) -> int:
    """Write the file, and return how many resources it lists. With none, no file is written."""
    remedies = (remedy for finding in report.findings for remedy in finding.remedies)
    entries = [entry for remedy in remedies for entry in remedy.imports]
    if entries:
        write_output(path, import_file_text(entries))
    return len(entries)
