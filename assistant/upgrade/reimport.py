"""Writes the file for `pulumi import --file`, for removed types that cannot simply be renamed."""

import json
from pathlib import Path

from assistant.files.text import write_output
from assistant.model.report import StackReport


def write_import_file(report: StackReport, path: Path) -> int:
    """Write the file, and return how many resources it lists. With none, no file is written."""
    names: dict[str, str] = {}
    resources = []
    for finding in report.findings:
        for entry in (entry for remedy in finding.remedies for entry in remedy.imports):
            # The file refers to parents and providers through a table of names.
            references = {
                key: names.setdefault(entry[key], f"{key}{len(names)}")
                for key in ("parent", "provider")
                if key in entry
            }
            resources.append(entry | references)
    if resources:
        table = {name: urn for urn, name in names.items()}
        write_output(
            path, json.dumps({"nameTable": table, "resources": resources}, indent=1) + "\n"
        )
    return len(resources)
