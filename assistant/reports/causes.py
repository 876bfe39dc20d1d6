"""Sorts the causes of changes into the kinds that a report lists apart."""

from assistant.model.report import Finding

FALSE_CAUSES = frozenset({"churn", "renamed"})
"""The causes of a step that would change nothing real in the cloud."""
DOUBTFUL = frozenset({"unexplained", "provider-change", "drift", "pre-existing"})
"""The causes of a step that may be real, and that the user did not write."""


def is_false(finding: Finding) -> bool:
    """True if only the upgrade causes this step, and nothing about the object really changes."""
    causes = set(finding.causes)
    return bool(causes & FALSE_CAUSES) and causes <= {*FALSE_CAUSES, "cascade"}


def is_doubtful(finding: Finding) -> bool:
    """True if a part of this step may be real, and the user did not write it."""
    return not DOUBTFUL.isdisjoint(finding.causes)
