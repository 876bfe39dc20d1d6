"""What to do about a finding, least invasive first."""

from collections.abc import Collection, Iterator, Sequence

from assistant.diagnosis.case import Case
from assistant.diagnosis.error_remedies import error_remedies, issues_with_this_error
from assistant.diagnosis.hazards.identity import renamed_in_place
from assistant.diagnosis.hazards.needless_replace import matching_issue
from assistant.diagnosis.hazards.same_object import has_real_edit
from assistant.diagnosis.keeping import keeping_first, stay_on_old_release
from assistant.diagnosis.rules.component import remedies_for_a_child
from assistant.diagnosis.successors import reimport_remedy
from assistant.diagnosis.wording import objection_text
from assistant.model.evidence import Unread
from assistant.model.failures import FailureKind
from assistant.model.paths import format_path, generalised, parse_path
from assistant.model.recipe import KnownIssue, Recipe
from assistant.model.report import PropertyFinding, Remedy
from assistant.model.serialized import PROVIDER_KEY
from assistant.model.shell import quoted
from assistant.model.text_preview import TextPreview
from assistant.model.urn import Urn, package_of
from assistant.model.values import MASK

_EMPTY = (None, '""', "[]", "{}")
_AFTER_NO_READ = {
    Unread.NOT_ALLOWED: "Run this again without --no-live, so that the cloud is read.",
    Unread.FAILED: "Check that your credentials can read this resource, then run this again.",
    Unread.NOT_FOUND: "Check that the object exists, and that the provider points at its account.",
}


def remedies(
    case: Case,
    causes: Collection[str],
    hazards: Collection[str],
    rule: str,
    properties: Sequence[PropertyFinding],
) -> tuple[Remedy, ...]:
    """Return the remedies for one resource. `rule` is the one that judged it as a whole, if any."""
    rules = {rule, *(item.rule for item in properties)}
    found = (
        *_other_versions(case, causes, hazards),
        *_for_a_component_package(case, causes, rules),
        *_more_evidence(case, causes, rules),
        *_program_edits(case, causes, hazards),
        *_new_values(case, properties),
        *_provider_inputs(case, properties),
        *_state_changes(case, causes),
        *error_remedies(case, causes),
        *_decisions(case, causes, hazards, properties),
    )
    distinct = [remedy for index, remedy in enumerate(found) if remedy not in found[:index]]
    distinct = remedies_for_a_child(case, case.evidence.components, causes, distinct)
    return tuple(keeping_first(case, causes, properties, distinct))


def _fixed_in(issue: KnownIssue) -> Iterator[Remedy]:
    if issue.fixed:
        summary = f"Use {issue.provider} {issue.fixed}, which does not have this fault."
        yield Remedy(kind="change-version", summary=summary, version=issue.fixed, link=issue.link)


def _other_versions(
    case: Case, causes: Collection[str], hazards: Collection[str]
) -> Iterator[Remedy]:
    """Advise another provider version, where one is known not to have the fault."""
    for symptom in ("churn", "missing-replace"):
        for issue in case.known_issues(symptom) if symptom in (*causes, *hazards) else ():
            yield from _fixed_in(issue)
    for issue in issues_with_this_error(case):
        yield from _fixed_in(issue)
        if not issue.fixed:
            summary = f"This is a known issue: {issue.summary}."
            yield Remedy(kind="review", summary=summary, link=issue.link)
    if "needless-replace" not in hazards:
        return
    if known := matching_issue(case):
        yield from _fixed_in(known)
    elif case.trial:
        summary = f"Deploy this edit on {case.trial.old} first, then upgrade."
        yield Remedy(kind="change-version", summary=summary, version=case.trial.old.version)


def _for_a_component_package(
    case: Case, causes: Collection[str], rules: Collection[str]
) -> Iterator[Remedy]:
    """Advise on a change that a component package's new version makes."""
    if "component-package" not in rules or case.component is None:
        return
    name, package, _ = case.component
    if package.new is None:
        yield Remedy(kind="review", summary=f"See whether {name} is still {package.old}.")
        return
    summary = f"Stay on {name} {package.old}, or try another version than {package.new}."
    yield Remedy(kind="change-version", summary=summary, version=package.old)
    # Deploying accepts the steps of all the package's children, so none may be destructive.
    if case.op != "error" and not _destroys_a_child(case, name):
        yield Remedy(kind="accept", summary=f"Or deploy, and accept what {name} now does.")


def _destroys_a_child(case: Case, package: str) -> bool:
    steps = case.evidence.preview.steps.values()
    destroyed = (Urn.parse(step.urn) for step in steps if step.op in ("replace", "delete"))
    return any(package_of(token) == package for urn in destroyed for token in urn.types[:-1])


def _more_evidence(case: Case, causes: Collection[str], rules: Collection[str]) -> Iterator[Remedy]:
    """Say how to get the evidence that would explain an unexplained change."""
    is_open = "unexplained" in causes and not case.trial
    if is_open and isinstance(case.evidence.preview, TextPreview) and case.op != "error":
        summary = "To learn more, run `pulumi preview --json | assistant check --events -`."
        yield Remedy(kind="check", summary=summary)
    elif is_open and {"unknown-author", "inside-apply", "new-field", "provider-input"} & {*rules}:
        summary = "Run `assistant check` on the stack, which asks the plugins and reads the cloud."
        yield Remedy(kind="check", summary=summary)
    problem = case.trial.read_problem if case.trial else None
    if problem and problem.kind in _AFTER_NO_READ and {"unread", "missing-object"} & {*rules}:
        yield Remedy(kind="read-live", summary=_AFTER_NO_READ[problem.kind])


def _program_edits(
    case: Case, causes: Collection[str], hazards: Collection[str]
) -> Iterator[Remedy]:
    """Advise edits to the program."""
    if "missing-replace" in hazards:
        names = ", ".join(f"`{format_path(p)}`" for p in renamed_in_place(case) or case.changes)
        summary = f"Set the resource option `replaceOnChanges` to {names}."
        yield Remedy(kind="replace-on-changes", summary=summary)
    if "same-object" in hazards and "program" in causes and "needless-replace" not in hazards:
        yield Remedy(kind="edit-code", summary=_against_same_object(case))
    if "renamed" in causes and case.stored and (not case.trial or case.trial.bump.op == "same"):
        enough = "That is enough here." if case.probe else "Then check again."
        summary = f"Give the resource an alias with the type `{case.stored.type}`. {enough}"
        yield Remedy(kind="alias", summary=summary)
    needed = (recipe for recipe in case.recipes if not _drops_only_unset_inputs(case, recipe))
    # If the rehearsal shows no change, the program already has all the edits that it needs.
    is_done = case.rehearsed is not None and case.rehearsed.quiet
    if steps := tuple(step for recipe in needed for step in recipe.code):
        if {*causes} - {"program", "cascade"} and not is_done:
            summary = "The program needs these edits, where it does not have them yet."
            yield Remedy(kind="edit-code", summary=summary, steps=steps)


def _against_same_object(case: Case) -> str:
    if case.op != "replace":
        return "If only its name in the program changed, add an alias to the old one."
    forcing = [path for path, replaces in case.changes.items() if replaces] or case.changes
    names = ", ".join(f"`{format_path(path)}`" for path in forcing if path)
    keep = f"To keep the object, undo the edit to {names}, or set `ignoreChanges` to {names}."
    if not has_real_edit(case):
        return keep
    return f"{keep} If the replacement is wanted, set `deleteBeforeReplace` or change the name."


def _drops_only_unset_inputs(case: Case, recipe: Recipe) -> bool:
    """True if the recipe only removes inputs that this resource never set."""
    if not (case.probe and case.probe.candidate) or recipe.successor:
        return False
    used = any(edit.source == recipe.id and edit.side == "inputs" for edit in case.probe.carrying)
    return {edit.op for edit in recipe.edits} == {"drop"} and not used


def _new_values(case: Case, properties: Sequence[PropertyFinding]) -> Iterator[Remedy]:
    """Advise setting the present value in the program, or accepting the new release's value."""
    items = [item for item in properties if _is_new_value(item)]
    if not items or any(recipe.steps for recipe in case.recipes):
        return
    pinnable = [item for item in items if case.can_pin(parse_path(item.path)) and item.before]
    for item in pinnable:
        value = _stored_value_text(item.before)
        todo = f"set `{item.path}` to {value}"
        if value != item.before and case.stored_value(parse_path(item.path)) is None:
            # Only the cloud has the value, and the report cannot show it.
            todo = f"look the value up there, and set `{item.path}` to it"
        summary = f"To keep what the cloud has, {todo} in the program."
        yield Remedy(kind="pin", summary=summary, path=item.path)
    is_shown = not any(item.after in (MASK, '"[unknown]"') for item in items)
    if is_shown and not any(item.replaces for item in items):
        yield accept_new_values(items, after_pins=bool(pinnable))


def accept_new_values(properties: Collection[PropertyFinding], *, after_pins: bool) -> Remedy:
    """Advise accepting the values that the new release writes, and say if one is an erasure."""
    items = filter(_is_new_value, properties)
    erased = [f"`{item.path}`" for item in items if erases(item.before, item.after)]
    what = f"the change, which erases {', '.join(erased)}" if erased else "the new value"
    return Remedy(kind="accept", summary=f"{'Or accept' if after_pins else 'Accept'} {what}.")


def erases(before: str | None, after: str | None) -> bool:
    """True if a change between two values, as a report shows them, leaves an empty one."""
    return before not in _EMPTY and after in _EMPTY


def _is_new_value(item: PropertyFinding) -> bool:
    return item.rule in ("new-value", "live-value") and item.cause == "provider-change"


def _provider_inputs(case: Case, properties: Sequence[PropertyFinding]) -> Iterator[Remedy]:
    if any(p.rule == "provider-input" and p.cause == "provider-change" for p in properties):
        yield _another_version(case, "Your program cannot set this input. To keep its value,")
        yield Remedy(kind="accept", summary="Or accept the new value.")


def _stored_value_text(shown: str | None) -> str:
    """Return the value to write, or where to find it if the report masks it or cuts it short."""
    if shown is None or MASK in shown or shown.endswith("…"):
        return "its value in `pulumi stack export --show-secrets`"
    return shown


def _state_changes(case: Case, causes: Collection[str]) -> Iterator[Remedy]:
    """Advise a repair of state or a new import, or say why neither is offered."""
    if remedy := reimport_remedy(case):
        yield remedy
        return
    skipped = case.op == "delete" and case.rehearsed is not None and case.rehearsed.new is not None
    if not ({"churn", "renamed"} & {*causes} or (skipped and case.key in case.evidence.repaired)):
        return
    if (PROVIDER_KEY,) in case.changes:
        summary = "Run `assistant repair --sync-dynamic`, or deploy if `update` is harmless."
        yield Remedy(kind="sync", summary=summary)
    elif objection := case.evidence.objections.get(case.key):
        summary = f"No repair is offered: {objection_text(objection)}."
        yield Remedy(kind="no-repair", summary=summary)
    elif case.key in case.evidence.repaired:
        issues = case.known_issues("churn")
        warnings = [issue.repair_warning for issue in issues if issue.repair_warning]
        warnings += [warning for recipe in case.recipes for warning in recipe.warnings]
        if case.trial and case.trial.bumped:
            going_back = f"Going back to {case.trial.old} after the next `up` may fail"
            warnings.append(f"{going_back}, with or without a repair.")
        yield Remedy(kind="repair", summary=" ".join(["Run `assistant repair`.", *warnings]))
    elif case.trial is None and not (case.stored and case.stored.is_provider):
        if case.failure and case.failure.kind is FailureKind.CRASH:
            yield _another_version(case, "The provider crashes, so")
        warnings = [i.repair_warning for i in case.known_issues("churn") if i.repair_warning]
        summary = "Run `assistant repair` on the stack; it tests a repair before offering one."
        yield Remedy(kind="repair", summary=" ".join([summary, *warnings]))
    else:
        yield _another_version(case, "No repair of state removes this step, so")


def _another_version(case: Case, lead: str) -> Remedy:
    unnamed = Remedy(kind="change-version", summary=f"{lead} try another version of the provider.")
    return stay_on_old_release(case, lead) or unnamed


def _live_value_text(shown: str | None) -> str:
    if shown is None:
        return "nothing"
    return "its value in the cloud" if MASK in shown or shown.endswith("…") else shown


def _decisions(
    case: Case,
    causes: Collection[str],
    hazards: Collection[str],
    properties: Sequence[PropertyFinding],
) -> Iterator[Remedy]:
    """Advise on what only the user can decide, such as drift or a possible rename."""
    computed = (parse_path(item.path) for item in properties if item.rule == "refreshed-computed")
    if names := ", ".join(dict.fromkeys(f"`{format_path(generalised(p))}`" for p in computed)):
        summary = f"If the cloud changes this by itself, set `ignoreChanges` to {names}."
        yield Remedy(kind="ignore-changes", summary=summary)
    pairing = case.evidence.mapping.pairing
    for urn in pairing.alike.get(case.key) or pairing.ambiguous.get(case.key) or ():
        create = case.evidence.preview.steps.get(urn)
        if case.component or (
            create and case.step and bool(create.provider) != bool(case.step.provider)
        ):
            continue  # A component is no cloud object, and a package's children are not the user's.
        flag = quoted(f"{case.type}={Urn.parse(urn).type}")
        yield Remedy(kind="rename", summary=f"If the two are one object, pass `--rename {flag}`.")
    if "target-changed" in hazards:
        yield Remedy(
            kind="review",
            summary="Confirm the account, region or cluster that the provider should point at.",
        )
    if "drift" in causes:
        if live := [item for item in properties if item.cause == "drift" and item.path]:
            values = ", ".join(
                f"`{item.path}` to {_live_value_text(_in_the_cloud(item))}" for item in live
            )
            summary = f"To keep what the cloud has, set {values} in the program."
            yield Remedy(kind="adopt", summary=summary)
        summary = (
            "To restore the deployed value, change it back in the cloud, or accept this step."
            if case.step_remains
            else "To restore the deployed value, run `pulumi up --refresh` once that is safe."
        )
        yield Remedy(kind="revert", summary=summary)
    if "pre-existing" in causes and case.trial and not (case.bumped or case.evidence.upgrading):
        summary = "If an older version wrote this state, name it with `--from`."
        yield Remedy(kind="review", summary=summary)
    if "unexplained" in causes:
        yield Remedy(kind="review", summary="Treat it as a real change until you know its cause.")


def _in_the_cloud(item: PropertyFinding) -> str | None:
    """Most drift goes from state's value to the cloud's. A step goes from the cloud's value."""
    return item.before if item.rule in ("refreshed-input", "live-moved") else item.after
