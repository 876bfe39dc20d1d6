"""Dangers that stand beside a cause. Each gives its reason, or None."""

from collections.abc import Callable
from typing import Final

from assistant.diagnosis.case import Case
from assistant.diagnosis.hazards import identity, needless_replace, surroundings

HAZARD_RULES: Final[dict[str, Callable[[Case], str | None]]] = {
    "needless-replace": needless_replace.judge,
    "missing-replace": identity.missing_replace,
    "same-object": identity.same_object,
    "target-changed": surroundings.target_changed,
    "protected": surroundings.protected,
}
