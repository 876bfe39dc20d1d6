"""Builds the finding for one property, with the old and new values that are safe to show."""

import json

from assistant.diagnosis.case import NOT_PLANNED, Case, Explanation
from assistant.model.comparison import Likeness
from assistant.model.paths import (
    Path,
    format_path,
    look_up,
    may_overlap,
    may_overlap_any,
    surely_overlaps,
)
from assistant.model.report import PropertyFinding
from assistant.model.serialized import PROVIDER_KEY
from assistant.model.state import digest
from assistant.model.values import MASK, Value, has_secret, is_zero, masked, opened


def property_finding(
    case: Case, path: Path, rule: str, explanation: Explanation
) -> PropertyFinding:
    before, after = (None, None) if rule == "culprit" else _before_and_after(case, path, rule)
    # Provider config holds credentials that are not always marked.
    is_config = case.stored is not None and case.stored.is_provider
    hidden = (is_config and not _is_public_config(case, path)) or path == (PROVIDER_KEY,)
    secret = has_secret([before, after, look_up(case.deployed, path)]) and len(path) > 0

    def shown(value: Value) -> str | None:
        if value is None or value is NOT_PLANNED or not path:
            return None
        if hidden:
            return "[hidden]"
        if value is after and is_zero(value) and _is_the_providers(case, path):
            return case.evidence.redactor.value(opened(value))  # The provider's own default.
        return MASK if secret and not has_secret(value) else case.evidence.redactor.value(value)

    is_cut = any(text and text.endswith("…") for text in (shown(before), shown(after)))
    return PropertyFinding(
        path=format_path(path),
        fingerprint=_fingerprint(case, before, after) if is_cut else "",
        cause=explanation.cause,
        evidence=explanation.evidence,
        rule=rule,
        reason=explanation.reason,
        replaces=_replaces(case, path, explanation),
        before=shown(before),
        after=shown(after),
    )


def _is_the_providers(case: Case, path: Path) -> bool:
    """True if the resource was read, and the plugin makes this change for an unchanged program."""
    is_unedited = case.likeness(path) in (None, Likeness.EQUAL, Likeness.MASKED)
    return bool(case.live and case.probe and case.probe.outcome.shows(path)) and is_unedited


def _fingerprint(case: Case, before: Value, after: Value) -> str:
    """Return a hash of two values that the report cuts short. Secrets are left out of it."""
    values = masked([before, None if after is NOT_PLANNED else after])
    return digest(case.evidence.redactor.text(json.dumps(values, sort_keys=True)))[:16]


def _replaces(case: Case, path: Path, explanation: Explanation) -> bool:
    """True if this change forces a replacement. For a real change, the rehearsal decides."""
    if (
        explanation.cause != "churn"
        and case.rehearsed
        and may_overlap_any(path, case.rehearsed.changes)
    ):
        return any(
            flag and may_overlap(path, other) for other, flag in case.rehearsed.changes.items()
        )
    if path not in case.changes:
        return any(flag and surely_overlaps(path, block) for block, flag in case.changes.items())
    return case.changes[path]


def _is_public_config(case: Case, path: Path) -> bool:
    """True if this provider setting is known to hold no credential, so its value may be shown."""
    keys = (key for key in case.evidence.recipes.target_keys if not key.private)
    return bool(path) and path[0] in ("version", *(name for key in keys for name in key.names))


def _before_and_after(case: Case, path: Path, rule: str) -> tuple[Value, Value]:
    """Return the old and the new value to show for a change that this rule decided."""
    if rule == "live-drift" and path in case.drifted:
        return case.stored_value(path), case.present_value(path)
    refresh = case.refresh
    if (
        rule in ("refreshed-computed", "refreshed-value")
        and refresh
        and refresh.old
        and refresh.new
    ):
        return look_up(refresh.old.outputs, path), look_up(refresh.new.outputs, path)
    if case.likeness(path) not in (None, Likeness.EQUAL) and not _is_the_providers(case, path):
        return look_up(case.deployed, path), look_up(case.program, path)
    return case.present_value(path), case.wanted_value(path)
