"""What to do about a finding, least invasive first."""

import shlex
from collections.abc import Collection, Iterator

from assistant.diagnosis.case import Case
from assistant.diagnosis.hazards.identity import renamed_in_place
from assistant.diagnosis.hazards.needless_replace import matching_issue
from assistant.diagnosis.successors import forget_steps, imports_for
from assistant.model.paths import format_path
from assistant.model.recipe import KnownIssue
from assistant.model.report import Remedy
from assistant.model.serialized import PROVIDER_KEY
from assistant.model.urn import Urn


def remedies(case: Case, causes: Collection[str], hazards: Collection[str]) -> tuple[Remedy, ...]:
    found = (
        *_versions(case, causes, hazards),
        *_live_read(case, causes),
        *_code(case, causes, hazards),
        *_state(case, causes),
        *_decisions(case, causes, hazards),
    )
    return tuple(remedy for index, remedy in enumerate(found) if remedy not in found[:index])


def _fixed_in(issue: KnownIssue) -> Iterator[Remedy]:
    if issue.fixed:
        summary = f"Use {issue.provider} {issue.fixed}, which does not have this fault."
        yield Remedy(kind="change-version", summary=summary, version=issue.fixed, link=issue.link)


def _versions(case: Case, causes: Collection[str], hazards: Collection[str]) -> Iterator[Remedy]:
    for symptom in ("churn", "missing-replace"):
        for issue in case.known_issues(symptom) if symptom in (*causes, *hazards) else ():
            yield from _fixed_in(issue)
    if "needless-replace" not in hazards:
        return
    if known := matching_issue(case):
        yield from _fixed_in(known)
    elif case.trial:
        summary = f"Deploy this edit on {case.trial.old} first, then upgrade."
        yield Remedy(kind="change-version", summary=summary, version=case.trial.old.version)


def _live_read(case: Case, causes: Collection[str]) -> Iterator[Remedy]:
    """A new release often records what the cloud had all along, such as the region."""
    probe = case.probe
    if not probe or not probe.bumped or probe.live:
        return
    if {"provider-change", "unexplained"} & {*causes}:
        if any(map(case.is_unrecorded, probe.outcome.changes)):
            summary = "The cloud may have the value already: try `assistant repair --live`."
            yield Remedy(kind="read-live", summary=summary)


def _code(case: Case, causes: Collection[str], hazards: Collection[str]) -> Iterator[Remedy]:
    if "missing-replace" in hazards:
        names = ", ".join(f"`{format_path(p)}`" for p in renamed_in_place(case) or case.changes)
        summary = f"Set the resource option `replaceOnChanges` to {names}."
        yield Remedy(kind="replace-on-changes", summary=summary)
    if "same-object" in hazards and "program" in causes and "needless-replace" not in hazards:
        summary = (
            "If the replacement is wanted, set `deleteBeforeReplace` or change the name."
            if case.op == "replace"
            else "If only its name in the program changed, add an alias to the old one."
        )
        yield Remedy(kind="edit-code", summary=summary)
    if "renamed" in causes and case.stored and (not case.trial or case.trial.bump.op == "same"):
        enough = "That is enough here." if case.probe else "Then check again."
        summary = f"Give the resource an alias with the type `{case.stored.type}`. {enough}"
        yield Remedy(kind="alias", summary=summary)
    if steps := tuple(step for recipe in case.recipes for step in recipe.code):
        if {*causes} - {"program", "cascade"}:
            summary = "The program needs these edits, where it does not have them yet."
            yield Remedy(kind="edit-code", summary=summary, steps=steps)
    if "provider-change" in causes and not any(recipe.steps for recipe in case.recipes):
        yield Remedy(kind="pin", summary="Set the present value in the program, to keep it.")
        yield Remedy(kind="accept", summary="Or deploy, and accept the new value.")


def _state(case: Case, causes: Collection[str]) -> Iterator[Remedy]:
    if steps := tuple(step for recipe in case.recipes for step in recipe.steps):
        summary = "Import the successor, and forget the old entry without deleting the object."
        yield Remedy(
            kind="reimport",
            summary=summary,
            steps=(*steps, *forget_steps(case)),
            imports=imports_for(case),
        )
        return
    if not {"churn", "renamed"} & {*causes}:
        return
    if (PROVIDER_KEY,) in case.changes:
        summary = "Run `assistant repair --sync-dynamic`, or deploy if `update` is harmless."
        yield Remedy(kind="sync", summary=summary)
    elif refusal := case.evidence.refusals.get(case.key):
        yield Remedy(kind="no-repair", summary=f"No repair is offered: {refusal}.")
    elif case.key in case.evidence.repaired:
        issues = case.known_issues("churn")
        warnings = [issue.repair_warning for issue in issues if issue.repair_warning]
        warnings += [warning for recipe in case.recipes for warning in recipe.warnings]
        if case.trial and case.trial.bumped:
            warnings.append(f"Going back to {case.trial.old} after the next `up` may fail.")
        flag = " --live" if case.trial and case.trial.live else ""
        yield Remedy(kind="repair", summary=" ".join([f"Run `assistant repair{flag}`.", *warnings]))
    elif case.trial is None and not (case.stored and case.stored.is_provider):
        warnings = [i.repair_warning for i in case.known_issues("churn") if i.repair_warning]
        summary = "Run `assistant repair` on the stack; it proves a repair before offering one."
        yield Remedy(kind="repair", summary=" ".join([summary, *warnings]))
    else:
        yield Remedy(kind="change-version", summary="State is not at fault. Try another version.")


def _decisions(case: Case, causes: Collection[str], hazards: Collection[str]) -> Iterator[Remedy]:
    pairing = case.evidence.pairing
    for urn in pairing.alike.get(case.key) or pairing.ambiguous.get(case.key) or ():
        flag = shlex.quote(f"{case.type}={Urn.parse(urn).type}")
        yield Remedy(kind="rename", summary=f"If the two are one object, pass `--rename {flag}`.")
    if "target-changed" in hazards:
        yield Remedy(kind="review", summary="Confirm where the provider should point.")
    if "drift" in causes:
        yield Remedy(kind="adopt", summary="Write the live value into the program, to keep it.")
        yield Remedy(kind="revert", summary="Or run `pulumi up --refresh` to put it back.")
    if "pre-existing" in causes and case.trial and not case.trial.bumped:
        summary = "If an older version wrote this state, name it with `--from`."
        yield Remedy(kind="review", summary=summary)
    if "unexplained" in causes:
        yield Remedy(kind="review", summary="Treat it as a real change until you know better.")
