"""Judges a change where the plugins' answers are unusable. Only a plain edit is then explained."""

import re

from assistant.diagnosis.case import Case, Explanation
from assistant.model.comparison import Likeness
from assistant.model.evidence import Trial
from assistant.model.paths import Path, look_up, may_overlap_any
from assistant.program.spelling import folded


def judge(case: Case, path: Path) -> Explanation | None:
    """Answer `unexplained` if the plugins' answers were discarded, unless this is a plain edit."""
    trial = case.trial
    if not (trial and trial.void):
        return None
    if case.likeness(path) is Likeness.DIFFERENT and not _may_be_required_by_upgrade(
        case, trial, path
    ):
        return None
    return Explanation("unexplained", trial.refusal or "the old plugin cannot read this state")


def _may_be_required_by_upgrade(case: Case, trial: Trial, path: Path) -> bool:
    """True if the upgrade may have required this edit, as the new spelling of the same value."""
    # An input on one side only may be another one under a new name.
    one_sided = None in (look_up(case.deployed, path), look_up(case.program, path))
    if trial.unmapped_inputs and (one_sided or may_overlap_any(path, trial.unmapped_inputs)):
        return True
    if not trial.bump.rejected_inputs:
        return False
    # A bridged provider's errors use Terraform's names.
    words = set(re.findall(r"\w+", folded(trial.bump.error or "")))
    edited = (other for other in case.changes if case.likeness(other) is Likeness.DIFFERENT)
    named = [other for other in edited if other and folded(str(other[0])) in words]
    return path in named or not named
