"""The rules that give a change its cause, in the order in which they are tried.

A rule returns None if it does not apply, and the first that answers decides. Resource rules judge a
step as a whole, and property rules one changed path. Their names appear in JSON reports.
"""

from collections.abc import Callable
from typing import Final

from assistant.diagnosis.case import Case, Explanation
from assistant.diagnosis.rules import (
    authorship,
    baseline,
    dependency,
    dynamic,
    edited,
    equal_values,
    failing,
    lifecycle,
    live,
    masked,
    new_field,
    new_value,
    provider_step,
    refresh,
    refreshed_input,
    rename,
    repaired,
    text,
    void,
)
from assistant.model.paths import Path

ResourceRule = Callable[[Case], Explanation | None]
PropertyRule = Callable[[Case, Path], Explanation | None]

RESOURCE_RULES: Final[dict[str, ResourceRule]] = {
    "rename": rename.paired,
    "possible-rename": rename.unpaired,
    "failure": failing.judge,
    "refreshed-drift": refresh.whole_object,
    "unfinished": baseline.unfinished,
    "text-step": text.whole_step,
    "inside-apply": lifecycle.inside_apply,
    "lifecycle": lifecycle.judge,
    "needed-though-quiet": repaired.needed_though_quiet,
    "missing-object": live.missing_object,
    "edited-in-both": live.edited_in_both,
}

PROPERTY_RULES: Final[dict[str, PropertyRule]] = {
    "text": text.judge,
    "provider-config": provider_step.config,
    "provider-replaced": provider_step.replaced,
    "dynamic-provider": dynamic.judge,
    "unknown-input": dependency.unknown_input,
    "forced": dependency.forced,
    "live-drift": live.drift,
    "live-moved": live.moved_value,
    "refreshed-computed": refresh.computed_value,
    "refreshed-value": refresh.changed_value,
    "quiet-after-repair": repaired.rehearsed,
    "refreshed-input": refreshed_input.judge,
    "void": void.judge,
    "dependency-edited": dependency.edited_input,
    "provider-input": authorship.known_to_be_the_providers,
    "unknown-author": authorship.judge,
    "edited": edited.judge,
    "baseline": baseline.judge,
    "live-value": live.value,
    "masked-secret": masked.judge,
    "config-edited": edited.provider_config,
    "repairable": repaired.probed,
    "side-effect": edited.side_effect,
    "unread": live.unread,
    "equal-values": equal_values.judge,
    "new-field": new_field.judge,
    "new-value": new_value.judge,
}

UNDECIDED: Final = Explanation("unexplained", "nothing shows what causes this change")
