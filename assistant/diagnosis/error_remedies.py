"""What to do about a resource on which the preview fails."""

from collections.abc import Collection, Iterator

from assistant.diagnosis.case import Case
from assistant.diagnosis.error_place import Holder
from assistant.diagnosis.keeping import stay_on_old_release
from assistant.diagnosis.rules.failing import complaint_of, place_of
from assistant.model.paths import format_path
from assistant.model.recipe import KnownIssue
from assistant.model.release import in_range
from assistant.model.report import Remedy
from assistant.model.urn import package_of


def issues_with_this_error(case: Case) -> Iterator[KnownIssue]:
    """Yield the known issues whose `error` text is in the failure, if they fit its release."""
    for issue in case.evidence.recipes.known_issues if case.failure else ():
        if case.failure and issue.error and issue.error in case.failure.message:
            release = case.release
            in_release = release is None or in_range(release.version, issue.versions)
            if issue.provider == package_of(case.type) and in_release:
                yield issue


def error_remedies(case: Case, causes: Collection[str]) -> Iterator[Remedy]:
    """Yield advice for a failure that is judged from its text, without answers from the plugins."""
    if case.op != "error" or case.probe or case.failure is None:
        return
    if case.evidence.state is None and "unexplained" in causes:
        summary = (
            "To learn whether state is at fault, run `pulumi stack export --file state.json`, "
            "and run this again with `--state state.json`."
        )
        yield Remedy(kind="check", summary=summary)
    place, complaint = place_of(case), complaint_of(case)
    name = case.evidence.redactor.text(format_path(place.path)) if place else ""
    if place and place.holder is Holder.BOTH:
        summary = (
            f"Give `{name}` its new type in the program, if you have not yet. "
            "Then run `assistant repair`, which converts it in state."
        )
        yield Remedy(kind="edit-code", summary=summary)
    elif {"churn", "provider-change"}.isdisjoint(causes):
        return
    elif place and place.holder is Holder.DEFAULT and complaint and complaint.about == "value":
        summary = f"Set `{name}` in the program to a value that the error allows."
        yield Remedy(kind="edit-code", summary=summary)
    elif place and place.holder is Holder.INPUT:
        summary = f"Change `{name}` in the program as the error asks."
        if case.bumped and case.release:
            release = f"{case.release.package}@{case.release.version}"
            summary += f" `assistant codemod {release}` makes the edits that it can derive."
        yield Remedy(kind="edit-code", summary=summary)
    elif complaint and complaint.about == "missing-input":
        summary = "Add the input that the error names, with the value that the cloud has."
        yield Remedy(kind="edit-code", summary=summary)
    if place or "provider-change" in causes:
        summary = "To deploy meanwhile, go back to the provider version that you last deployed."
        yield stay_on_old_release(case, "To deploy meanwhile,") or Remedy(
            kind="change-version", summary=summary
        )
