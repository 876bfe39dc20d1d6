"""Where the experiments failed, only a plain edit can still be told."""

from assistant.diagnosis.case import Case, Verdict
from assistant.model.paths import Path, look_up
from assistant.model.values import Likeness


def judge(case: Case, path: Path) -> Verdict | None:
    if not (case.trial and case.trial.void):
        return None
    # An input on one side only may be another one under a new name.
    on_both_sides = None not in (look_up(case.deployed, path), look_up(case.program, path))
    plain = not case.trial.homeless or on_both_sides
    if plain and case.likeness(path) is Likeness.DIFFERENT:
        return None
    return Verdict("unexplained", case.trial.refusal or "the old plugin cannot read this state")
