"""Applies the `[[ignore]]` rules of assistant.toml to a drift report."""

from collections.abc import Sequence
from datetime import date
from typing import Final

from assistant.model.patterns import fits, names_path, names_stack, names_type
from assistant.model.report import Finding, Ignored, PropertyFinding, StackReport
from assistant.model.settings import IgnoreRule
from assistant.model.urn import Urn

UNREAD: Final = "unread"
"""The `kind` of the error for one resource that could not be read. A rule can excuse only these."""


def with_ignores(stack: StackReport, rules: Sequence[IgnoreRule], today: date) -> StackReport:
    """The report with what the rules cover moved from its findings to its ignored ones."""
    if stack.drift is None:
        return stack
    own = [r for r in rules if not r.stack or names_stack(r.stack, stack.project, stack.stack)]
    active = [rule for rule in own if rule.expires is None or today <= rule.expires]
    findings, ignored = [], list(stack.drift.ignored)
    for finding in stack.findings:
        rest: Finding | None = finding
        for rule in active:
            if rest and _fits_resource(rule, finding.urn):
                taken, rest = _split(rest, rule)
                ignored += [Ignored(finding=taken, reason=rule.reason)] if taken else []
        findings += [rest] if rest else []
    excused = set()
    for urn in stack.unreached:
        if found := next((r for r in active if r.unreadable and _fits_resource(r, urn)), None):
            unread = Finding(urn=urn, type=Urn.parse(urn).type, op="error", causes=("unexplained",))
            ignored.append(Ignored(finding=unread, reason=found.reason))
            excused.add(urn)
    unreached = tuple(urn for urn in stack.unreached if urn not in excused)
    errors = tuple(e for e in stack.errors if not (e.kind == UNREAD and e.urn in excused))
    expired = [
        f"An ignore rule expired on {rule.expires}: {rule.reason}"
        for rule in own
        if rule not in active and any(_fits_resource(rule, f.urn) for f in findings)
    ]
    update = {
        "findings": tuple(findings),
        "unreached": unreached,
        "errors": errors,
        "complete": stack.complete or (bool(excused) and not errors and not unreached),
        "warnings": (*stack.warnings, *expired),
        "drift": stack.drift.model_copy(update={"ignored": tuple(ignored)}),
    }
    return stack.model_copy(update=update)


def _fits_resource(rule: IgnoreRule, urn: str) -> bool:
    by_type = not rule.type or names_type(rule.type, Urn.parse(urn).type)
    return by_type and (not rule.urn or fits(rule.urn, urn))


def _split(finding: Finding, rule: IgnoreRule) -> tuple[Finding | None, Finding | None]:
    """The part that the rule ignores, and the rest. A rule for a property ignores no deletion."""
    if rule.property is None:
        return finding.model_copy(update={"status": None}), None
    taken = [item for item in finding.properties if names_path(rule.property, item.path)]
    if not taken:
        return None, finding
    left = [item for item in finding.properties if item not in taken]
    return _only(finding, taken, None), _only(finding, left, finding.status) if left else None


def _only(finding: Finding, items: Sequence[PropertyFinding], status: str | None) -> Finding:
    causes = tuple(sorted({item.cause for item in items}))
    return finding.model_copy(
        update={"properties": tuple(items), "causes": causes, "status": status}
    )
