"""After a repair, gives each remaining step the cause that it had before.

Once state names the new release, the old plugin is no longer asked. What the upgrade changes would
then look older than the upgrade, or like the user's own edit.
"""

from collections.abc import Sequence
from typing import Final

from assistant.diagnosis.remedies import accept_new_values
from assistant.model.repair_note import RepairNote
from assistant.model.report import CAUSES, Finding, PropertyFinding, Remedy, StackReport
from assistant.model.urn import package_of

_ABOUT_UNSET_INPUTS: Final = frozenset({"live-value", "new-value", "unread", "baseline"})
"""Rules that apply only while the program does not set the value. Once it does, it is an edit."""
_ABOUT_THE_CLOUD: Final = frozenset(
    {"live-drift", "edited-in-both", "missing-object", "unrecorded-settings"}
)
"""Rules that rest on a live read alone. Each run reads again, and its own answer stands."""
_DONE_BY_THE_REPAIR: Final = frozenset({"repair", "alias"})


def note_for(report: StackReport) -> RepairNote:
    """Build the note for state: the findings, and the parts of them, that the repair will leave."""
    left = (_without_repaired(f) for f in report.findings if f.real_op != "same")
    return RepairNote(upgrades=report.upgrades, findings=tuple(f for f in left if f.causes))


def unread_since(note: RepairNote) -> dict[str, str]:
    """Return, by URN, the old version of each resource left unrepaired for lack of a live read.

    If its provider is explicit, state now names the new release for it too. With the old version
    known, a later run can still repair it.
    """
    old = {upgrade.provider: upgrade.old for upgrade in note.upgrades}
    return {
        finding.urn: old[package_of(finding.type)]
        for finding in note.findings
        if package_of(finding.type) in old and any(p.rule == "unread" for p in finding.properties)
    }


def with_earlier_causes(report: StackReport, note: RepairNote) -> StackReport:
    """Return the report with the note's causes on the changes that are still the same."""
    earlier = {finding.urn: finding for finding in note.findings}
    findings = tuple(
        _with_earlier(now, earlier[now.urn]) if now.urn in earlier else now
        for now in report.findings
    )
    upgrades = tuple(dict.fromkeys((*note.upgrades, *report.upgrades)))
    return report.model_copy(update={"findings": findings, "upgrades": upgrades})


def _without_repaired(finding: Finding) -> Finding:
    update: dict[str, object] = {"accepted": None, "accept_rules": "", "dependents": ()}
    if finding.is_repairable:
        properties = tuple(item for item in finding.properties if not _is_repaired(item))
        whole = finding.rule == "beside-edit"
        update |= {
            "op": finding.real_op,
            "properties": properties,
            "causes": _in_report_order({*(i.cause for i in properties), *["unexplained"] * whole}),
            "rule": finding.rule if whole else "",
            "reason": finding.reason if whole else "",
            "remedies": tuple(r for r in finding.remedies if r.kind not in _DONE_BY_THE_REPAIR),
        }
    return finding.model_copy(update=update)


def _is_repaired(item: PropertyFinding) -> bool:
    return item.rule in ("quiet-after-repair", "repairable", "culprit")


def _with_earlier(now: Finding, before: Finding) -> Finding:
    """Merge in the earlier causes, where a property still changes to the same value.

    Any other change is a later edit, and keeps its new cause.
    """
    judged = {(item.path, item.after): item for item in before.properties}
    kept = {
        item.path: old
        for item in now.properties
        if (old := judged.get((item.path, item.after)))
        and _ABOUT_THE_CLOUD.isdisjoint((item.rule, old.rule))
        and not (item.cause == "program" and old.rule in _ABOUT_UNSET_INPUTS)
    }
    is_same_step = now.op == before.op and len(kept) == len(before.properties)
    if not (kept or is_same_step):
        return now
    properties = tuple(
        item.model_copy(update=old.model_dump(include={"cause", "rule", "reason", "evidence"}))
        if (old := kept.get(item.path))
        else item
        for item in now.properties
    )
    # A rule about the whole resource gave a cause that no property has.
    is_fresh = now.op == "delete" or not _ABOUT_THE_CLOUD.isdisjoint((now.rule, before.rule))
    whole = before if is_same_step and before.rule and not is_fresh else now
    own_causes = {*whole.causes} - {item.cause for item in whole.properties}
    causes = _in_report_order({*(item.cause for item in properties), *own_causes})
    hazards = now.hazard_reasons | (_hazards_to_keep(before) if is_same_step else {})
    remedies = _remedies_to_keep(before, kept)
    if len(kept) < len(properties) or now.rule in _ABOUT_THE_CLOUD:
        remedies += [remedy for remedy in now.remedies if remedy not in remedies]
    update = {
        "properties": properties,
        "causes": causes,
        "rule": whole.rule,
        "reason": whole.reason,
        "hazards": tuple(hazards),
        "hazard_reasons": hazards,
        "remedies": tuple(remedies),
        "evidence": before.evidence,
        "cohort": now.cohort if causes == now.causes else before.cohort,
    }
    return now.model_copy(update=update)


def _remedies_to_keep(before: Finding, kept: dict[str, PropertyFinding]) -> list[Remedy]:
    """Return the earlier advice, less what it said about properties that were settled since."""
    remedies = [remedy for remedy in before.remedies if remedy.path in (None, *kept)]
    earlier = accept_new_values(before.properties, after_pins=_has_pin(before.remedies))
    present = accept_new_values(kept.values(), after_pins=_has_pin(remedies))
    return [present if remedy == earlier else remedy for remedy in remedies]


def _has_pin(remedies: Sequence[Remedy]) -> bool:
    return any(remedy.kind == "pin" for remedy in remedies)


def _hazards_to_keep(before: Finding) -> dict[str, str]:
    """Return the earlier hazards that cannot be found again without the old plugin."""
    return {k: why for k, why in before.hazard_reasons.items() if k == "needless-replace"}


def _in_report_order(causes: set[str]) -> tuple[str, ...]:
    return tuple(cause for cause in CAUSES if cause in causes)
