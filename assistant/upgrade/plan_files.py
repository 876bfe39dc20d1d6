"""Writes and reads plan files, for `--save-plan` and `--plan`."""

from os import PathLike
from pathlib import Path

from assistant.files.documents import read_json_object, validated
from assistant.files.text import write_output
from assistant.model.plan import Expectation, Plan
from assistant.model.report import stored_urn


def save_plan(plan: Plan, path: str | PathLike[str]) -> None:
    """Write a plan for review and a later `apply_repair`. It holds no secret."""
    write_output(Path(path), plan.model_dump_json(indent=1) + "\n")


def load_plan(path: str | PathLike[str]) -> Plan:
    """Read a saved plan. `apply_repair` checks that it is unedited and still applies."""
    file = Path(path)
    return _migrated(validated(Plan, read_json_object(file, "a plan"), file, "a plan"))


def _migrated(plan: Plan) -> Plan:
    """Add the expected creates that the first release's plans list only among their findings."""
    listed = {expectation.urn for expectation in plan.expectations}
    creates = [
        Expectation(urn=finding.urn, op="import" if finding.op == "import" else "create")
        for finding in plan.report.findings
        if finding.urn not in listed and finding.matches(("create", "import"))
        # A rename is a create only if it is not repaired, and its delete is then expected.
        if finding.op in ("create", "import") or stored_urn(finding) in listed
    ]
    if not (creates and plan.rehearsed) or plan.checksum != plan.content_digest():
        return plan  # An edited plan must keep the checksum that shows it.
    return plan.model_copy(update={"expectations": (*plan.expectations, *creates)}).sealed()
