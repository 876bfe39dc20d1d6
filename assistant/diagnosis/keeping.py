"""Advice on keeping a cloud object that a step would destroy without the user asking for it."""

from collections.abc import Collection, Sequence
from typing import Final

from assistant.diagnosis.case import Case
from assistant.model.report import PropertyFinding, Remedy
from assistant.model.shell import quoted
from assistant.model.urn import package_of

_DESTRUCTIVE: Final = ("replace", "delete")
_REMEDIES_THAT_KEEP_IT: Final = frozenset(
    {"change-version", "alias", "pin", "repair", "reimport", "sync", "ignore-changes"}
)
_NOT_ASKED_FOR: Final = frozenset({"churn", "renamed", "provider-change", "unexplained"})


def keeping_first(
    case: Case,
    causes: Collection[str],
    properties: Sequence[PropertyFinding],
    remedies: Sequence[Remedy],
) -> list[Remedy]:
    """For an unwanted replacement or delete, put first a remedy that keeps the object.

    The remedies that say to accept the step are dropped. Other steps' remedies are unchanged.
    """
    if case.op not in _DESTRUCTIVE or _NOT_ASKED_FOR.isdisjoint(causes):
        return list(remedies)
    if case.rehearsed and case.rehearsed.op not in _DESTRUCTIVE:
        return list(remedies)  # The repair keeps it.
    rest = [remedy for remedy in remedies if remedy.kind != "accept"]
    # The edits that a recipe lists come before its repair, and belong to it.
    first = next(
        (remedy for remedy in rest if remedy.kind in _REMEDIES_THAT_KEEP_IT or not remedy.steps),
        None,
    )
    if first and first.kind in _REMEDIES_THAT_KEEP_IT:
        return rest
    return [_keep(case, properties), *rest]


def stay_on_old_release(case: Case, lead: str) -> Remedy | None:
    """Advise going back to the old version, in a sentence that starts with `lead`.

    Returns None if this resource's provider is not known to be upgraded.
    """
    for package, old, new in case.evidence.mapping.upgrades:
        if package == package_of(case.type) and old:
            summary = f"{lead} stay on {package} {old}, or try another version than {new}."
            return Remedy(kind="change-version", summary=summary, version=old)
    return None


def _keep(case: Case, properties: Sequence[PropertyFinding]) -> Remedy:
    if stay := stay_on_old_release(case, "To keep the object,"):
        return stay
    if case.op == "delete":
        summary = "To keep the object, keep it in the program."
        if case.stored and case.stored.urn in _urns_in_state(case):
            force = " --force" if case.stored.protected else ""
            command = f"pulumi state delete{force} {quoted(case.stored.urn)}"
            summary += f" Or have Pulumi forget it, without deleting it: `{command}`."
        return Remedy(kind="keep", summary=summary)
    doubtful = [item for item in properties if item.path and item.cause in _NOT_ASKED_FOR]
    forcing = [item for item in doubtful if item.replaces] or doubtful
    if forcing and not (case.stored and case.stored.is_provider):
        names = ", ".join(f"`{item.path}`" for item in forcing)
        summary = f"To keep the object, set `ignoreChanges` to {names}, and preview again."
        return Remedy(kind="ignore-changes", summary=summary)
    summary = "To keep the object, set the resource option `protect`, so that this step fails."
    return Remedy(kind="keep", summary=summary)


def _urns_in_state(case: Case) -> Collection[str]:
    """Return the URNs that are safe to put in a command. One parsed from a table may be a guess."""
    return case.evidence.state.by_urn if case.evidence.state else ()
