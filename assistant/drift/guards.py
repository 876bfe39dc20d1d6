"""Which properties guard access, and so which findings have high severity.

The built-in guards are in guards.toml. Users add their own in assistant.toml.
"""

from collections.abc import Sequence
from typing import Final

from assistant.drift.values import parsed_json
from assistant.model.paths import Path, format_path, generalised, leaves, provider_path
from assistant.model.patterns import fits, names_path, names_type
from assistant.model.report import Finding, StackReport
from assistant.model.settings import Guard
from assistant.model.values import Value, is_zero, opened

GUARDED_RULE: Final = "guarded"
"""The `rule` of a drifted property that guards access."""
_LABELS: Final = frozenset({"tags", "tagsall", "labels", "annotations"})
"""Maps whose keys are the user's own words."""


def with_severities(stack: StackReport, guards: Sequence[Guard]) -> StackReport:
    """The report with a severity on each finding, and the severe ones first."""
    rated = (
        f.model_copy(update={"severity": "high" if _is_severe(f, guards) else "normal"})
        for f in stack.findings
    )
    findings = sorted(rated, key=lambda finding: (not finding.is_severe, finding.urn))
    return stack.model_copy(update={"findings": tuple(findings)})


def _is_severe(finding: Finding, guards: Sequence[Guard]) -> bool:
    return finding.op == "delete" or any(
        item.rule == GUARDED_RULE or is_guarded(finding.type, item.path, guards)
        for item in finding.properties
    )


def is_guarded(token: str, path: str, guards: Sequence[Guard]) -> bool:
    """True if a guard's pattern fits the path from its start, or one name in it, in any case."""
    path = path.lower()
    names = [part for part in provider_path(path) if isinstance(part, str)]
    patterns = [p.lower() for g in guards if names_type(g.type, token) for p in g.properties]
    if labels := _LABELS.intersection(names):
        # A tag called `policy` guards nothing, unless a pattern names the map too.
        return any(names_path(p, path) for p in patterns if any(word in p for word in labels))
    return any(names_path(p, path) or any(fits(p, name) for name in names) for p in patterns)


def holds_guarded_value(token: str, path: Path, value: Value, guards: Sequence[Guard]) -> bool:
    """True if a guarded property is set inside this value, or inside JSON text in it.

    False and 0 do not count, since providers return them for every field that is not set.
    """
    inside = {
        generalised(inner)
        for outer, leaf in leaves(value, path)
        for inner, item in leaves(parsed_json(opened(leaf)), outer)
        if not is_zero(item)
    }
    return any(is_guarded(token, format_path(found), guards) for found in inside)
