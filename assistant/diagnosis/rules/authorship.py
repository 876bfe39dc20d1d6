"""Finds changed inputs that the provider may have written, and not the program.

A preview shows inputs after the provider has added its own. Bridged providers list most of those
in `__defaults`. Others list none.
"""

import re

from assistant.diagnosis.case import Case, Explanation
from assistant.model.comparison import Likeness, compare
from assistant.model.paths import Path, leaves, look_up, surely_overlaps, surely_overlaps_any
from assistant.model.provider_config import BOOKKEEPING, parsed
from assistant.model.values import DEFAULTS, Value, is_zero, opened

_DIGEST = re.compile(r"(?:sha\d+:)?[0-9a-f]{32,128}")
_DIGEST_NAME = re.compile(r"checksum|digest|hash|fingerprint|etag|sha\d", re.IGNORECASE)


def known_to_be_the_providers(case: Case, path: Path) -> Explanation | None:
    """Blame the provider for an input that a recipe file's `provider_inputs` says it writes."""
    if case.probe or case.likeness(path) is not Likeness.DIFFERENT:
        return None
    written = case.evidence.recipes.provider_inputs_of(case.type)
    edits = [edit for edit in case.edits if surely_overlaps(edit, path)]
    if not edits or not all(_is_inside(edit, written) for edit in edits):
        return None
    # A checksum follows the user's other edits.
    follows = not all(_is_inside(edit, written) for edit in case.edits)
    if case.bumped:
        return Explanation("provider-change", "only the provider writes this input")
    reason = "only the provider writes this input, and no other input says why it changes"
    return None if follows else Explanation("unexplained", reason)


def judge(case: Case, path: Path) -> Explanation | None:
    """Answer `unexplained` if a changed input may be the provider's default, and not an edit."""
    edits = [edit for edit in case.edits if surely_overlaps(edit, path)]
    if not edits:
        return None
    if case.probe:
        if case.bumped and all(
            surely_overlaps_any(edit, case.probe.changed_defaults) for edit in edits
        ):
            reason = "the old and the new release have different defaults for this input"
            return Explanation("unexplained", reason, "probed")
        return None
    if not (case.program_step and case.stored):
        return None
    if _differs_only_from_the_state_file(case, edits):
        return Explanation("unexplained", "the state file is not the state that was previewed")
    if case.bumped and _may_be_a_default(case, edits):
        return Explanation(
            "unexplained", "nothing says whether you or the provider wrote this input"
        )
    lists_defaults = DEFAULTS in case.program_step.inputs
    if not (lists_defaults or case.trial) and all(_is_digest(case, edit) for edit in case.edits):
        return Explanation(
            "unexplained", "only a checksum changes, and the provider may compute it"
        )
    return None


def _differs_only_from_the_state_file(case: Case, edits: list[Path]) -> bool:
    """True if the preview's own record of the stored inputs equals the program's."""
    step = case.step
    if case.trial or case.refresh or not (step and step.old and case.stored):
        return False
    return all(
        compare(shown, look_up(step.inputs, edit)) is Likeness.EQUAL
        and compare(shown, look_up(case.stored.inputs, edit)) is Likeness.DIFFERENT
        for edit in edits
        for shown in [look_up(step.old.inputs, edit)]
    )


def _is_inside(path: Path, others: list[Path]) -> bool:
    return any(path[: len(other)] == other for other in others)


def _may_be_a_default(case: Case, edits: list[Path]) -> bool:
    """True if these inputs may have been added, removed or changed by the provider."""
    stored = case.stored.inputs if case.stored else {}
    sent = case.program_step.inputs if case.program_step else {}
    if all(look_up(case.deployed, edit) is None for edit in edits):
        return _is_unlisted(case, sent, edits)
    if all(look_up(case.program, edit) is None for edit in edits):
        return _is_unlisted(case, stored, edits)
    if case.trial or DEFAULTS in stored or DEFAULTS in sent:
        return False
    return all(_looks_like_the_providers(case, edit) for edit in edits)


def _looks_like_the_providers(case: Case, path: Path) -> bool:
    """True for a flag, the provider's own version, or a change that another resource has too."""
    old, new = (opened(look_up(side, path)) for side in (case.deployed, case.program))
    if isinstance(old, bool) and isinstance(new, bool):
        return True
    if case.target and case.target.new.version and case.target.new.version in str(new):
        return True
    return any(
        other.urn != case.urn
        and other.type == case.type
        and other.old is not None
        and (look_up(other.old.inputs, path), look_up(other.inputs, path)) == (old, new)
        for other in case.evidence.preview.steps.values()
    )


def _is_unlisted(case: Case, inputs: Value, edits: list[Path]) -> bool:
    """True if `__defaults` would not show that the provider added these inputs."""
    return DEFAULTS not in inputs or any(_is_in_config(case, look_up(inputs, e)) for e in edits)


def _is_in_config(case: Case, value: Value) -> bool:
    """True if the value holds text from the provider's config.

    Providers copy a region or default tags into inputs, and do not list those as defaults.
    """
    configs = (case.target.entry.inputs, case.target.config) if case.target else ()
    settings = [parsed(v) for config in configs for k, v in config.items() if k not in BOOKKEEPING]
    return any(
        compare(item, setting) is Likeness.EQUAL
        for _, item in leaves([value])
        if isinstance(item, str) and not is_zero(item)
        for _, setting in leaves(settings)
    )


def _is_digest(case: Case, path: Path) -> bool:
    value = opened(look_up(case.program, path))
    is_named = bool(path) and _DIGEST_NAME.search(str(path[-1])) is not None
    return is_named and isinstance(value, str) and _DIGEST.fullmatch(value) is not None
