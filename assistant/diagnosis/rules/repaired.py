"""Changes that go away once state is repaired."""

from assistant.diagnosis.case import Case, Explanation
from assistant.model.paths import Path, may_overlap_any


def rehearsed(case: Case, path: Path) -> Explanation | None:
    """Judge a change that the preview shows, and the rehearsal on repaired state does not."""
    after = case.rehearsed
    if after is None or (not after.quiet and may_overlap_any(path, after.changes)):
        return None
    if after.op not in ("same", "update", "replace"):
        return None
    if case.probe and case.probe.candidate and case.key in case.evidence.repaired:
        return Explanation(
            "churn", "nothing really differs: the step disappears once state is repaired", "probed"
        )
    if roots := tuple(step.urn for step in case.changing_dependencies(path)):
        return Explanation(
            "cascade",
            "it disappears once the resources that it depends on are repaired",
            "probed",
            roots,
        )
    return None


def probed(case: Case, path: Path) -> Explanation | None:
    """Answer `churn` if the new plugin drops this change when it is given the repaired resource."""
    probe = case.probe
    if probe and probe.candidate and not probe.candidate.answer.shows(path):
        if probe.bump.shows(path):
            reason = f"{probe.old} sees no change, nor does {probe.new} once state is repaired"
            return Explanation("churn", reason, "probed")
    return None


def needed_though_quiet(case: Case) -> Explanation | None:
    """Answer `churn` if no step shows, but a recipe says that a refresh or delete would fail."""
    recipe = case.trial.quiet_recipe if case.trial and case.op == "same" else None
    if recipe is None:
        return None
    return Explanation("churn", f"the preview shows no step, but {recipe.reason}", "probed")
