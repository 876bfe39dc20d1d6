"""Applies the `[[accept]]` rules of assistant.toml, and writes the rules that a finding lacks.

A rule covers one property of one step, with the value that the reviewer saw. So another value, a
worse step or a new hazard is not covered.
"""

from collections.abc import Sequence
from typing import Any, Final

import tomli_w

from assistant.diagnosis.remedies import erases
from assistant.model.deploy_verdict import HARMFUL_DELETE, needing_review
from assistant.model.patterns import fits, is_pattern, names_stack, names_type
from assistant.model.report import DEFAULT_FAIL_ON, Finding, PropertyFinding, StackReport
from assistant.model.settings import AcceptRule
from assistant.model.urn import name_of
from assistant.model.values import MASK

NOT_SET: Final = "not set"
REASON_TO_FILL_IN: Final = "TODO: say why"
_HIDDEN: Final = (MASK, "[hidden]")
_MILDER_STEPS: Final = {"replace": ("update",)}


def with_acceptance(report: StackReport, rules: Sequence[AcceptRule]) -> StackReport:
    """Mark the findings that the rules accept, and give each other one the rules that it lacks."""
    own = [r for r in rules if not r.stack or names_stack(r.stack, report.project, report.stack)]
    in_question = {finding.urn for finding in needing_review(report.findings, DEFAULT_FAIL_ON)}
    findings = tuple(
        _reviewed(finding, report, own) if finding.urn in in_question else finding
        for finding in report.findings
    )
    return report.model_copy(update={"findings": findings})


def with_reason(accept_rules: str, reason: str) -> str:
    """A finding's `accept_rules`, with the user's reason filled in."""
    blank, filled = (
        tomli_w.dumps({"reason": text}).strip() for text in (REASON_TO_FILL_IN, reason)
    )
    return "\n".join(filled if line == blank else line for line in accept_rules.split("\n"))


def _reviewed(finding: Finding, report: StackReport, rules: Sequence[AcceptRule]) -> Finding:
    """Return the finding as accepted, or with the text of the rules that are missing."""
    wanted = _rules_for(finding, report)
    if not wanted:
        return finding
    covering = [next((r for r in rules if _covers(r, rule, finding)), None) for rule in wanted]
    if missing := [rule for rule, found in zip(wanted, covering, strict=True) if found is None]:
        return finding.model_copy(update={"accept_rules": "\n\n".join(map(_as_toml, missing))})
    reason = "; ".join(dict.fromkeys(rule.reason for rule in covering if rule))
    return finding.model_copy(update={"accepted": reason, "accept_rules": ""})


def _rules_for(finding: Finding, report: StackReport) -> list[AcceptRule]:
    """Return the narrowest rules that would accept a finding.

    Empty if none can, or none is needed.
    """
    op = finding.real_op
    hazards = [
        h for h in finding.hazards if op != "update" or h not in ("protected", "same-object")
    ]
    fails = op not in ("same", "create", "update", "replace", "delete", "import")
    if fails or {"protected", HARMFUL_DELETE} & {*hazards}:
        return []
    if finding.is_repairable and op == "same":
        return []
    if finding.is_repairable and finding.op_after_repair is None:
        return []  # No preview has shown what the repair leaves.
    items = _to_review(finding, bool(hazards))
    # A rule for a value that cannot be shown would cover any value.
    if items is None or any(text in _change(item)["after"] for item in items for text in _HIDDEN):
        return []
    name = name_of(finding.urn)
    is_unique = sum(name_of(f.urn) == name and f.type == finding.type for f in report.findings) == 1
    releases = (f"{upgrade.provider}@{upgrade.new}" for upgrade in report.upgrades)
    shared: dict[str, Any] = {
        "resource": name if is_unique and not is_pattern(name) else finding.urn,
        "type": finding.type,
        "release": finding.release or next(releases, None),
        "step": op,
        "hazards": tuple(hazards),
        "reason": REASON_TO_FILL_IN,
    }
    changes = [_change(item) for item in items if item.path]
    return [AcceptRule.model_construct(**shared, **change) for change in changes or [{}]]


def _change(item: PropertyFinding) -> dict[str, Any]:
    """A rule's `from` is the present value, and its `to` is what the deployment may write."""
    before, after = item.before or NOT_SET, item.after or NOT_SET
    if item.rule == "live-drift":
        before, after = after, before  # The finding goes from state's value to the cloud's.
    return {"property": item.path, "before": before, "after": after, "digest": item.fingerprint}


def _to_review(finding: Finding, has_hazard: bool) -> list[PropertyFinding] | None:
    """The properties that each need a rule. None if the repair leaves nothing to review."""
    false = ("churn", "renamed") if finding.is_repairable else ()
    left = [item for item in finding.properties if item.cause not in false]
    doubtful = [item for item in left if item.cause not in ("program", "cascade")]
    # A false change to a value is harmless in an update that a real change causes anyway.
    real = [item for item in doubtful if item.cause != "churn" or item.replaces] or doubtful
    if real and not has_hazard and finding.rule in ("", "unrecorded-settings"):
        return real
    if finding.is_repairable and not (
        doubtful or has_hazard or {"unexplained", "drift"} & {*finding.causes}
    ):
        return None
    return [item for item in left if item.rule != "side-effect"]


def _covers(rule: AcceptRule, wanted: AcceptRule, finding: Finding) -> bool:
    """True if the user's `rule` accepts the change that `wanted` describes."""
    names = (finding.urn, name_of(finding.urn))
    return (
        (not rule.resource or any(rule.resource == n or fits(rule.resource, n) for n in names))
        and (not rule.type or names_type(rule.type, finding.type))
        and wanted.step in (rule.step, *_MILDER_STEPS.get(rule.step, ()))
        and (rule.release, rule.property) == (wanted.release, wanted.property)
        and (rule.after, rule.digest) == (wanted.after, wanted.digest)
        and rule.before in (None, wanted.before)
        and {*wanted.hazards} <= {*rule.hazards}
    )


def _as_toml(rule: AcceptRule) -> str:
    fields = rule.model_dump(mode="json", by_alias=True)
    order = ("resource", "type", "release", "step", "property", "from", "to", "digest", "hazards")
    lines = (_toml_line(key, fields[key]) for key in (*order, "reason") if fields[key])
    before, after = (None if text == NOT_SET else text for text in (rule.before, rule.after))
    warning = ["# This rule lets `up` erase the value."] if erases(before, after) else []
    return "\n".join(("[[accept]]", *warning, *lines))


def _toml_line(key: str, value: object) -> str:
    """Format one key.

    A JSON value goes in single quotes, so that its own quotes need no escapes.
    """
    if isinstance(value, str) and '"' in value and "'" not in value and value.isprintable():
        return f"{key} = '{value}'"
    return tomli_w.dumps({key: value}).strip()
