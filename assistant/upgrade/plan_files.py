"""Writes and reads plan files, for `--save-plan` and `--plan`."""

from os import PathLike
from pathlib import Path

from assistant.files.documents import read_json_object, validated
from assistant.files.text import write_output
from assistant.model.plan import Plan


def save_plan(plan: Plan, path: str | PathLike[str]) -> None:
    """Write a plan for review and a later `apply_repair`. It holds no secret."""
    write_output(Path(path), plan.model_dump_json(indent=1) + "\n")


def load_plan(path: str | PathLike[str]) -> Plan:
    """Read a saved plan. `apply_repair` checks that it is unedited and still applies."""
    file = Path(path)
    return validated(Plan, read_json_object(file, "a plan"), file, "a plan")
