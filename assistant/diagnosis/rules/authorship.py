"""Inputs that differ, and that a provider may have written: not every one lists its defaults."""

from assistant.diagnosis.case import Case, Verdict
from assistant.model.comparison import Likeness, compare
from assistant.model.paths import Path, among, leaves, look_up, overlaps
from assistant.model.provider_config import BOOKKEEPING, parsed
from assistant.model.values import DEFAULTS, Value, is_zero


def judge(case: Case, path: Path) -> Verdict | None:
    edits = [edit for edit in case.edits if overlaps(edit, path)]
    if not (case.bumped and edits):
        return None
    if case.probe:
        if all(among(edit, case.probe.changed_defaults) for edit in edits):
            reason = "the releases give this input different defaults, which state does not mark"
            return Verdict("unexplained", reason, "probed")
        return None
    added = all(look_up(case.deployed, edit) is None for edit in edits)
    removed = all(look_up(case.program, edit) is None for edit in edits)
    if not (added or removed) or not (case.program_step and case.stored):
        return None
    inputs = case.program_step.inputs if added else case.stored.inputs
    if DEFAULTS in inputs and not any(_is_in_config(case, look_up(inputs, e)) for e in edits):
        return None
    return Verdict(
        "unexplained", "nothing at hand says whether you or the provider wrote this input"
    )


def _is_in_config(case: Case, value: Value) -> bool:
    """Providers copy a region or default tags into inputs, and do not list those as defaults."""
    configs = (case.target.entry.inputs, case.target.config) if case.target else ()
    settings = [parsed(v) for config in configs for k, v in config.items() if k not in BOOKKEEPING]
    return any(
        compare(item, setting) is Likeness.EQUAL
        for _, item in leaves([value])
        if isinstance(item, str) and not is_zero(item)
        for _, setting in leaves(settings)
    )
