"""Dangers that a step has, whatever caused it. Each rule returns its reason, or None."""

from collections.abc import Callable
from typing import Final

from assistant.diagnosis.case import Case
from assistant.diagnosis.hazards import identity, needless_replace, same_object, surroundings
from assistant.diagnosis.successors import harmful_delete
from assistant.model.deploy_verdict import HARMFUL_DELETE

HAZARD_RULES: Final[dict[str, Callable[[Case], str | None]]] = {
    "needless-replace": needless_replace.judge,
    "missing-replace": identity.missing_replace,
    "same-object": same_object.judge,
    "target-changed": surroundings.target_changed,
    "protected": surroundings.protected,
    HARMFUL_DELETE: harmful_delete,
}
