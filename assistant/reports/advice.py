"""Lays out what to do about a group of findings: hazards, remedies and `[[accept]]` rules."""

from collections import Counter
from collections.abc import Sequence

from assistant.model.report import Finding
from assistant.model.urn import name_of
from assistant.reports.causes import DOUBTFUL, FALSE_CAUSES
from assistant.reports.outline import Action, Code, Line, listing

_AGAINST_CHURN = frozenset({"change-version", "alias", "edit-code", "repair", "no-repair", "sync"})
_MOST_RULES = 3
PrintedSteps = set[tuple[str, ...]]
"""The lists of steps that a page has already printed, so that it does not repeat them."""


def accept_actions(group: Sequence[Finding]) -> list[Action]:
    """Offer the `[[accept]]` rules for these findings, as text to paste."""
    rules = [finding.accept_rules for finding in group if finding.accept_rules]
    if not rules:
        return []
    if any(finding.real_op in ("replace", "delete") for finding in group):
        head = "Only if you mean to destroy the present object, add to `assistant.toml`:"
    elif any("\n\n" in text for text in rules):
        head = "For each change that you have reviewed and want, add its rule to `assistant.toml`:"
    else:
        head = (
            "If you have reviewed this and want `up` to make the change, add to `assistant.toml`:"
        )
    more = len(rules) - _MOST_RULES
    rest = [f"# {more:,} more are in `--format json`. Without `resource`, a rule covers the type."]
    return [Action([head], ["\n\n".join([*rules[:_MOST_RULES], *(rest if more > 0 else ())])])]


def hazard_lines(group: Sequence[Finding], *, of_replacing: bool = True) -> list[Line]:
    """List a group's hazards.

    Without `of_replacing`, those that only a replacement has are left out.
    """
    lines: list[Line] = []
    for hazard, number in Counter(name for finding in group for name in finding.hazards).items():
        if hazard in ("protected", "same-object") and not of_replacing:
            continue
        first = next(finding for finding in group if hazard in finding.hazards)
        share = f" ({number:,} of them)" if len(group) > 1 else ""
        lines.append([f"hazard {hazard}{share}: {first.hazard_reasons.get(hazard, '')}"])
        if hazard == "missing-replace" and first.dependents:
            lines.append(["dependents: ", *listing([name_of(urn) for urn in first.dependents])])
    return lines


def advice_lines(
    group: Sequence[Finding], printed_steps: PrintedSteps, *, churn: bool | None = None
) -> list[Line]:
    """List a group's hazards, notes and remedies.

    A finding with both false and doubtful changes is listed twice. `churn` then picks the remedies:
    True for those that end the false changes, and False for the rest.
    """
    twice = bool(FALSE_CAUSES & {*group[0].causes} and DOUBTFUL & {*group[0].causes})
    lines = hazard_lines(group)
    lines += [[note] for note in dict.fromkeys(note for finding in group for note in finding.notes)]
    for remedy in group[0].remedies:
        if twice and (remedy.kind in _AGAINST_CHURN) != churn:
            continue
        link: Line = [" See ", Code(remedy.link)] if remedy.link else []
        lines.append([f"→ {remedy.summary}", *link])
        if remedy.steps in printed_steps:
            lines.append(["  The steps are as above."])
        elif remedy.steps:
            printed_steps.add(remedy.steps)
            lines += [[f"  {number}. {step}"] for number, step in enumerate(remedy.steps, 1)]
    return lines
