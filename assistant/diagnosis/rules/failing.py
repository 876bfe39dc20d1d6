"""Decides what an error or a crash is about: stored state, the program's inputs, or neither."""

from assistant.diagnosis.case import Case, Explanation
from assistant.diagnosis.complaints import Complaint, complaint_in
from assistant.diagnosis.error_place import Holder, Place, named_paths, place_of_failure
from assistant.model.comparison import Likeness
from assistant.model.failures import FailureKind
from assistant.model.paths import format_path


def judge(case: Case) -> Explanation | None:
    """Give the cause of a resource's error, from the plugins' answers or else from its text."""
    if case.op != "error":
        return None
    if case.component and case.component[2].urn == case.urn:
        # This becomes another cause if the component's package is upgraded.
        return Explanation("program", "the component fails")
    if case.stored is None and case.evidence.state is not None:
        return Explanation("unexplained", "the provider fails on a resource that is not in state")
    if case.probe:
        return _by_asking_the_plugins(case)
    if case.trial is None:
        return _by_where_the_value_is(case) or _by_wording(case)
    bump = case.trial.bump
    if (
        case.trial.baseline.error is None
        and bump.rejected_inputs
        and (found := _by_where_the_value_is(case))
    ):
        return found
    reason = "the provider version in state cannot read it; name the one that wrote it with --from"
    return Explanation("unexplained", case.trial.refusal or reason)


def complaint_of(case: Case) -> Complaint | None:
    """Return what the preview's error complains about, if a known phrase matches it."""
    phrases = case.evidence.recipes.error_phrases
    return complaint_in(case.failure.message, phrases) if case.failure else None


def place_of(case: Case) -> Place | None:
    """Where state holds the value that the preview's error is about."""
    complaint = complaint_of(case)
    if not (complaint and case.failure and case.stored):
        return None
    return place_of_failure(case.stored, complaint, case.failure.message)


def _by_asking_the_plugins(case: Case) -> Explanation:
    if case.probe and case.probe.bump.error is not None:
        reason = "the new plugin fails on state and inputs that the old one accepts"
        return Explanation("churn", reason, "probed")
    if case.rehearsed and case.key in case.evidence.repaired:
        return Explanation("churn", "the failure ends once state is repaired", "probed")
    if case.failure and case.failure.kind in (FailureKind.CRASH, FailureKind.LOST_PLUGIN):
        return Explanation("unexplained", "the plugin stopped, perhaps because of another resource")
    # A preview also tries each update, which the cloud may refuse for reasons of its own.
    if case.drifted:
        return Explanation("unexplained", "the cloud differs from state, which may be why it fails")
    if case.program is not None and case.likeness(()) is Likeness.EQUAL:
        return Explanation("unexplained", "it fails although the program's inputs are unchanged")
    reason = "the plugin accepts the deployed inputs, and fails on the program's"
    return Explanation("program", reason, "probed")


def _by_where_the_value_is(case: Case) -> Explanation | None:
    """Judge an error by where state holds the failing value: input, default or output."""
    complaint, place = complaint_of(case), place_of(case)
    if complaint is None or case.stored is None:
        return None
    # Text and old CLIs do not always say which release the program uses.
    may_be_upgraded = case.bumped or case.target is None
    if complaint.about == "missing-input" and complaint.names and may_be_upgraded:
        is_top_level = len(complaint.names) == 1
        if is_top_level and not any(named_paths(case.stored.inputs, complaint.names)):
            name = case.evidence.redactor.text(complaint.names[0])
            reason = f"the provider now requires `{name}`, and this was deployed without it"
            return Explanation("provider-change", reason)
    if place is None:
        return None
    name = case.evidence.redactor.text(format_path(place.path))
    if place.holder is Holder.OUTPUT:
        return Explanation(
            "churn", f"the provider fails on the stored output `{name}`; no input has it"
        )
    if place.holder is Holder.DEFAULT:
        return Explanation(
            "churn", f"the provider rejects `{name}`, a default that it wrote into state"
        )
    if place.holder is Holder.BOTH:
        reason = (
            f"the provider wants another type for `{name}` than state and the deployed input have"
        )
        return Explanation("unexplained", reason)
    if may_be_upgraded:
        reason = f"the provider now rejects the input `{name}`, which it accepted when deployed"
        return Explanation("provider-change", reason)
    return Explanation(
        "unexplained", f"the release that deployed the input `{name}` now rejects it"
    )


def _by_wording(case: Case) -> Explanation:
    """Judge an error by its kind alone, when the failing value was not found in state."""
    kind = case.failure.kind if case.failure else FailureKind.OTHER
    complaint = complaint_of(case)
    about = complaint.about if complaint and kind is not FailureKind.PROGRAM else None
    if about == "state":
        return Explanation("churn", "the provider cannot read the stored state")
    if kind is FailureKind.CRASH and case.bumped:
        return Explanation(
            "churn", "the new release crashes on a resource that the old one deployed"
        )
    if kind is FailureKind.UNKNOWN_TYPE and case.bumped:
        return Explanation("provider-change", "the new release does not have this type")
    if kind is FailureKind.REJECTED_INPUTS or about in ("unknown-input", "missing-input"):
        return Explanation("unexplained", "the provider rejects the program's inputs")
    if about == "type" and complaint and complaint.names and complaint.expects and case.stored:
        reason = "state does not hold the failing value, so it is likely in the program's inputs"
        return Explanation("unexplained", reason)
    return Explanation("unexplained", "the error does not say whether state or inputs are at fault")
