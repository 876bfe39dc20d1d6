"""Changes that go away once state is repaired."""

from assistant.diagnosis.case import Case, Verdict
from assistant.model.paths import Path, touches


def rehearsed(case: Case, path: Path) -> Verdict | None:
    after = case.rehearsed
    if after is None or (not after.quiet and touches(path, after.changes)):
        return None
    if after.op not in ("same", "update", "replace"):
        return None
    if case.probe and case.probe.candidate and case.key in case.evidence.repaired:
        return Verdict("churn", "the program's own inputs are quiet on repaired state", "probed")
    if roots := tuple(step.urn for step in case.changing_dependencies(path)):
        return Verdict("cascade", "it is quiet once those are repaired", "probed", roots)
    return None


def probed(case: Case, path: Path) -> Verdict | None:
    probe = case.probe
    if probe and probe.candidate and not probe.candidate.answer.shows(path):
        if probe.bump.shows(path):
            reason = "the old plugin is quiet, and so is the new one on repaired state"
            return Verdict("churn", reason, "probed")
    return None
