"""Errors and panics, which come before any diff."""

from assistant.diagnosis.case import Case, Verdict
from assistant.model.failures import FailureKind


def judge(case: Case) -> Verdict | None:
    if case.op != "error":
        return None
    kind = case.failure.kind if case.failure else FailureKind.OTHER
    if case.component and case.component[2].urn == case.urn:
        return Verdict("program", "the component fails")  # Its package's version decides.
    if case.stored is None:
        return Verdict("unexplained", "the provider fails on a resource that is not in state")
    if probe := case.probe:
        if probe.bump.error is not None:
            reason = "the new plugin fails on state and inputs that the old one accepts"
            return Verdict("churn", reason, "probed")
        if case.rehearsed and case.key in case.evidence.repaired:
            return Verdict("churn", "the failure ends once state is repaired", "probed")
        if kind in (FailureKind.CRASH, FailureKind.LOST_PLUGIN):
            return Verdict("unexplained", "the plugin ended, perhaps over another resource")
        reason = "the plugin accepts the deployed inputs, and fails on the program's"
        return Verdict("program", reason, "probed")
    if case.trial:
        reason = "the plugin that state names cannot read it; if another wrote it, use --from"
        return Verdict("unexplained", case.trial.refusal or reason)
    return _by_kind(kind, case.bumped)


def _by_kind(kind: FailureKind, bumped: bool) -> Verdict:
    if kind is FailureKind.UNREADABLE_STATE:
        return Verdict("churn", "the provider cannot read the stored state")
    if kind is FailureKind.CRASH and bumped:
        return Verdict("churn", "the new release crashes on a resource that the old one deployed")
    if kind is FailureKind.UNKNOWN_TYPE and bumped:
        return Verdict("provider-change", "the new release does not have this type")
    if kind is FailureKind.REJECTED_INPUTS:
        return Verdict("unexplained", "the provider rejects the program's inputs")
    return Verdict("unexplained", "the error does not say whether state or inputs are at fault")
