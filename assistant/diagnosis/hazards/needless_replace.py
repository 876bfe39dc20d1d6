"""Finds replacements for an edit that another version of the provider makes in place."""

import re

from assistant.diagnosis.case import Case
from assistant.diagnosis.hazards.identity import renamed_in_place
from assistant.model.comparison import Likeness
from assistant.model.paths import Path, look_up, may_overlap_any, parse_path
from assistant.model.recipe import KnownIssue


def forcing_edits(case: Case) -> list[Path]:
    """The edits that force the replacement, or none if anything else forces it too."""
    step = case.rehearsed or case.step
    forcing = [path for path, replaces in step.changes.items() if replaces] if step else []
    return forcing if all(case.likeness(path) is Likeness.DIFFERENT for path in forcing) else []


def matching_issue(case: Case) -> KnownIssue | None:
    """Return the known issue that covers every edit which forces this replacement, if any."""
    forcing = forcing_edits(case)
    for issue in case.known_issues("needless-replace") if forcing else ():
        paths = [parse_path(path) for path in issue.paths] or forcing
        covered = all(may_overlap_any(path, paths) for path in forcing)
        if covered and (not issue.only_increase or all(_goes_up(case, p) for p in forcing)):
            return issue
    return None


def judge(case: Case) -> str | None:
    """Warn if a known issue, or the old plugin, says that this edit needs no replacement."""
    if issue := matching_issue(case):
        return issue.summary
    forcing, trial = forcing_edits(case), case.probe
    # Where the edit is to the ID, the version that does it in place is the faulty one.
    if not forcing or not trial or not trial.old_plugin_on_program or renamed_in_place(case):
        return None
    if trial.old_plugin_on_program.op == "update" and all(
        trial.old_plugin_on_program.shows(path) for path in forcing
    ):
        return f"{trial.old} makes this edit in place"
    return None


def _goes_up(case: Case, path: Path) -> bool:
    old, new = (
        [int(part) for part in re.findall(r"\d{1,9}", str(look_up(inputs, path)))]
        for inputs in (case.deployed, case.program)
    )
    return bool(old) and new > old
