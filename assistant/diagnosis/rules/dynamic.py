"""Judges a change to a dynamic provider's serialized code: churn if the code only moved."""

from assistant.diagnosis.case import Case, Explanation
from assistant.model.paths import Path
from assistant.model.serialized import DYNAMIC_PACKAGES, PROVIDER_KEY, Difference, difference
from assistant.model.urn import package_of
from assistant.model.values import opened


def judge(case: Case, path: Path) -> Explanation | None:
    if path != (PROVIDER_KEY,) or package_of(case.type) not in DYNAMIC_PACKAGES:
        return None
    old = opened(case.stored.inputs.get(PROVIDER_KEY)) if case.stored else None
    new = case.evidence.program_blobs.get(case.key) or (case.program or {}).get(PROVIDER_KEY)
    subject = (
        "only the serialized provider" if len(case.changes) == 1 else "the serialized provider"
    )
    found = difference(old, opened(new))
    if found is Difference.MOVED:
        return Explanation(
            "churn", f"{subject} changed: its code is the same, in another place or layout"
        )
    if found is Difference.CHANGED:
        return Explanation("program", f"{subject} changed: its code or captured values differ")
    return Explanation("unexplained", f"{subject} changed, and the two cannot be compared")
